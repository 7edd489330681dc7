// What it takes to copy a valid module while changing some of its instructions.
#pragma once

#include <spirv/unified1/spirv.hpp11>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <vector>

namespace sheen::detail::vulkan {

class module_rewriter {
 public:
  std::vector<std::uint32_t> words;

 protected:
  using instruction = std::span<const std::uint32_t>;

  explicit module_rewriter(std::span<const std::uint32_t> module)
      : words(module.begin(), module.begin() + header_size) {
    for (std::size_t at = header_size; at < module.size(); at += original.back().size())
      original.push_back(module.subspan(at, module[at] >> spv::WordCountShift));
  }

  template <class Enumeration> static constexpr std::uint32_t number(Enumeration value) {
    return static_cast<std::uint32_t>(value);
  }

  static spv::Op opcode_of(instruction it) { return static_cast<spv::Op>(it[0] & spv::OpCodeMask); }

  std::uint32_t new_id() { return words[id_bound]++; }

  void emit(spv::Op opcode, std::initializer_list<std::uint32_t> operands, instruction rest = {}) {
    words.push_back((static_cast<std::uint32_t>(1 + operands.size() + rest.size()) << spv::WordCountShift) |
                    number(opcode));
    words.append_range(operands);
    words.append_range(rest);
  }

  std::vector<instruction> original;

 private:
  static constexpr std::size_t header_size = 5, id_bound = 3;
};

}  // namespace sheen::detail::vulkan
