// A kernel with all that emits into it. Each phase after the front end takes one of these.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <sheen/generator/ir/argument_block.hpp>
#include <sheen/generator/ir/packing.hpp>

namespace sheen::generator::ir {

struct builder {
  kernel code;
  arithmetic compute{code};
  packing packed{code, compute};
  argument_block block{code, compute};
  bool may_print = false;      ///< The report has room for messages.
  bool skips_checks = false;   ///< Some access or division is unchecked.
  bool has_contracts = false;  ///< Some check is left that the source asks for.
  list<int> check_sites;       ///< For each check that is left, the number that lowering gave it.

  [[nodiscard]] constexpr std::uint32_t records_offset() const {
    return sizeof(kernel_abi::report_header) + (may_print ? 4 * kernel_abi::message_words : 0);
  }
  [[nodiscard]] constexpr std::uint32_t report_size() const {
    const std::size_t records = check_sites.size() * sizeof(kernel_abi::check_record);
    return records == 0 && !may_print ? 0 : records_offset() + static_cast<std::uint32_t>(records);
  }
};

/// What the positions in a kernel stand for.
class source_map {
 public:
  struct place {
    int file, line, column;
  };

  constexpr virtual ~source_map() = default;
  constexpr virtual place locate(position where) = 0;
  constexpr virtual std::string name_at(position where) = 0;
  constexpr virtual std::string file_name(int file) = 0;  ///< Without its folder.
};

/// One of the arrays that stages write.
struct output {
  int array = 0;
  run parts;  ///< In `element_function::parts`.
};

/// The function that computes one element of each output of some fused stages. It gives their scalars.
struct element_function {
  value code{};
  value index{}, coordinates[3]{};  ///< The built-ins that it uses.
  list<output> outputs;
  list<part> parts;
  bool stores_results = false;  ///< They are too many to be given, so it writes them itself.
  bool has_loops = false;
  int cost = 0;
};

}  // namespace sheen::generator::ir
