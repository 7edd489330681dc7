// What it takes to copy a valid module while changing some of its instructions.
#pragma once

#include <spirv/unified1/spirv.hpp11>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <vector>

#include <sheen/abi/kernel_description.hpp>

#include "runtime/kernels/spirv_module.hpp"

namespace sheen::detail::vulkan {

class module_rewriter {
 public:
  std::vector<std::uint32_t> words;

 protected:
  using instruction = spirv_module::instruction;

  explicit module_rewriter(std::span<const std::uint32_t> module)
      : words(module.begin(), module.begin() + spirv_module::header_size),
        original(spirv_module::instructions_of(module)) {}

  template <class Enumeration> static constexpr std::uint32_t number(Enumeration value) {
    return static_cast<std::uint32_t>(value);
  }

  [[nodiscard]] bool is_generated() const { return words[generator] == kernel_abi::generator_version; }

  std::uint32_t new_id() { return words[id_bound]++; }

  void emit(spv::Op opcode, std::initializer_list<std::uint32_t> operands, instruction rest = {}) {
    words.push_back(spirv_module::first_word(opcode, 1 + operands.size() + rest.size()));
    words.append_range(operands);
    words.append_range(rest);
  }

  /// Emits an instruction that has a result, and gives its id.
  template <class... Ids> std::uint32_t emit_value(spv::Op opcode, std::uint32_t type, Ids... operands) {
    const std::uint32_t made = new_id();
    emit(opcode, {type, made, operands...});
    return made;
  }

  std::vector<instruction> original;

 private:
  static constexpr std::size_t generator = 2, id_bound = 3;
};

}  // namespace sheen::detail::vulkan
