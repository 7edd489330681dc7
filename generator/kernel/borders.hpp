// Where a window reads along one axis, given what lies beyond the array's edge.
#pragma once

#include <spirv/unified1/GLSL.std.450.h>

#include <sheen/generator/kernel/argument_block.hpp>

namespace sheen::generator::kernel {

/// A coordinate or an index, which is always within the array.
struct location {
  id at{};
  id is_inside{};  ///< If set and false, the element reads as zeros.
};

class borders {
 public:
  constexpr explicit borders(lower::memory& store) : code_(store.code), compute_(store.compute), flow_(store.control) {}

  /// `from` is within the array.
  constexpr location resolve(id from, id distance, id extent, border edge) {
    const bool is_known = code_.at[distance].is_constant;
    const auto known = static_cast<std::int32_t>(code_.at[distance].bits);
    if (is_known && known == 0) return {from};
    const id at = compute_.add(from, distance);
    const id zero = code_.number(0);
    if (edge == border::clamp) {
      if (is_known && known < 0) return {code_.extended(GLSLstd450SMax, code_.word, at, zero)};
      const id last = compute_.plus(extent, -1);
      if (is_known) return {code_.extended(GLSLstd450UMin, code_.word, at, last)};
      return {code_.extended(GLSLstd450SClamp, code_.word, at, zero, last)};
    }
    const id is_inside = compute_.below(at, extent);
    if (edge == border::zero) return {compute_.select(is_inside, at, from), is_inside};
    if (is_known && (known == 1 || known == -1))
      return {compute_.select(is_inside, at, one_beyond(known, extent, edge))};
    // A radius may be many times the extent, which takes a division.
    lower::choice open = flow_.begin_choice(is_inside);
    flow_.next_arm(open);
    return {flow_.end_choice(open, at, edge == border::wrap ? wrapped_around(at, extent) : mirrored(at, extent))};
  }

 private:
  constexpr id one_beyond(int direction, id extent, border edge) {
    if (edge == border::wrap) return direction > 0 ? code_.number(0) : compute_.plus(extent, -1);
    if (direction > 0) return code_.extended(GLSLstd450SMax, code_.word, compute_.plus(extent, -2), code_.number(0));
    return code_.extended(GLSLstd450UMin, code_.word, compute_.plus(extent, -1), code_.number(1));
  }

  constexpr id remainder(id a, id b) { return compute_.binary(op::remainder, a, b, compute_.unsigned_word); }

  constexpr id wrapped_around(id at, id extent) {
    const id is_before = compute_.binary(op::less, at, code_.number(0), compute_.signed_word);
    const id outwards = compute_.select(is_before, compute_.unary(op::complement, at, compute_.unsigned_word), at);
    const id phase = remainder(outwards, extent);
    return compute_.select(is_before, compute_.subtract(compute_.plus(extent, -1), phase), phase);
  }

  constexpr id mirrored(id at, id extent) {
    const id there_and_back = compute_.plus(compute_.times(extent, 2), -2);
    const id period = code_.extended(GLSLstd450UMax, code_.word, there_and_back, code_.number(1));
    const id phase = remainder(code_.extended(GLSLstd450SAbs, code_.word, at), period);
    const id is_forwards = compute_.below(phase, extent);
    return compute_.select(is_forwards, phase, compute_.subtract(period, phase));
  }

  spirv::builder& code_;
  lower::arithmetic& compute_;
  lower::flow& flow_;
};

}  // namespace sheen::generator::kernel
