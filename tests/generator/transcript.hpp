// What the host compiler answered while the generator read one stage, as plain data that outlives the compilation.
#pragma once

#include <sheen/generator/front/oracle.hpp>

#include <cstdint>
#include <string_view>

namespace sheen::generator::testing {

struct transcript {
  struct answer {
    std::uint64_t question;  ///< A digest.
    int first_word;
  };

  bounded_list<entity, 1 << 12> entities;
  bounded_list<answer, 1 << 13> answers;
  bounded_list<std::uint64_t, 1 << 16> words;
  bounded_list<std::string_view, 1 << 12> strings;

  entity_id stage{};

  /// What the generator made of the stage inside the compiler.
  bounded_list<std::uint32_t, 1 << 16> module;
  std::string_view refusal;
};

}  // namespace sheen::generator::testing
