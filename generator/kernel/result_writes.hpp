// Who writes a workgroup kernel's result. Only if each thread has elements of its own do the result's extents say how
// many groups the kernel needs.
#pragma once

#include <sheen/generator/lower/common_memory.hpp>

namespace sheen::generator::kernel {

class result_writes {
 public:
  constexpr result_writes(const spirv::builder& code, const lower::pointers& places, const lower::common_memory& common)
      : code_(code), places_(places), common_(common) {}

  constexpr writers classify() {
    if (common_.accumulates) return writers::anyone;
    const lower::team& workers = common_.workers;
    for (int i = 1; i < workers.accesses.size(); ++i) {
      const lower::access& each = workers.accesses[i];
      if (each.writes && places_.objects[each.place.root].kind == lower::storage::buffer &&
          follows_thread(each.place.index))
        return writers::threads;
    }
    return follows_data_ ? writers::anyone : writers::groups;
  }

 private:
  /// Other than through memory. A local variable, such as a loop's counter, is taken to.
  constexpr bool follows_thread(spirv::id value) {
    if (!value || code_.at[value].is_constant) return false;
    if (common_.workers.is_position(value) || value == common_.workers.lane || --budget_ < 0) return true;
    const spirv::instruction& it = code_.at[value];
    if (it.opcode == SpvOpLoad) {
      const std::uint32_t storage = code_.words[code_.tails[code_.at[code_.at[it.a].type].rest].words.first];
      if (value > common_.workers.body_start && storage != SpvStorageClassPushConstant) follows_data_ = true;
      return storage == SpvStorageClassFunction;
    }
    if (it.opcode >= SpvOpAtomicLoad && it.opcode <= SpvOpAtomicXor) {
      follows_data_ = true;
      return false;
    }
    if (it.rest) {
      const spirv::tail& rest = code_.tails[it.rest];
      for (int i = rest.literals; i < rest.words.count; ++i) {
        if (follows_thread(static_cast<spirv::id>(code_.words[rest.words.first + i]))) return true;
      }
    }
    if (it.opcode == SpvOpFunctionCall) return false;
    return follows_thread(it.b) || follows_thread(it.a) || follows_thread(it.c);
  }

  const spirv::builder& code_;
  const lower::pointers& places_;
  const lower::common_memory& common_;
  bool follows_data_ = false;
  int budget_ = 2000;  ///< Of instructions, which cost compile time.
};

}  // namespace sheen::generator::kernel
