// A shader as an algorithm of one pass.
#pragma once

#include <meta>
#include <utility>

#include <sheen/algorithms/steps.hpp>
#include <sheen/detail/runtime/shader_call.hpp>
#include <sheen/detail/steps/element_layout.hpp>

namespace sheen::detail {

/// A `Rank` of -1 is the input's.
template <class Input, class Result, int Rank> struct shader_algorithm {
  static constexpr const char* name = "shader";
  static constexpr int operands = 1;

  static consteval checked_algorithm check(const item_types& inputs) {
    if (!std::meta::is_same_type(inputs[0].element, ^^Input))
      refuse({"this shader reads ", std::meta::dealias(^^Input), ", but is given ", inputs[0].element});
    return {std::meta::dealias(^^Result), Rank < 0 ? inputs[0].rank : Rank, 1, false, true};
  }

  template <class, class Stored> untyped_array run(const passes& device, Stored input) const {
    return run_shader(call, device.target(), std::move(input.array));
  }

  shader_call call;  // The only member: the run time reads it at the address of the options.
};

template <class Input, class Result, int Rank> auto shader_step(shader_call call) {
  return algorithm_step(shader_algorithm<Input, Result, Rank>{std::move(call)});
}

}  // namespace sheen::detail
