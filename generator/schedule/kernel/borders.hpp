// Where a window reads, given what lies beyond the array's edge, and how an array's layout is addressed.
#pragma once

#include <cstdint>

#include <sheen/generator/ir/builder.hpp>

namespace sheen::generator::schedule {

using ir::opcode;
using ir::value;
using kernel_abi::border;

/// A coordinate or an index, which is always within the array.
struct location {
  value at{};
  value is_inside{};  ///< If set and false, the element reads as zeros.
};

class borders {
 public:
  constexpr explicit borders(ir::builder& out) : code_(out.code), compute_(out.compute), block_(out.block) {}

  /// The coordinate along an axis of a window at some distance from one within the array.
  constexpr location resolve(const ir::window& it, int axis, value from, value distance) {
    const bool is_known = code_.at[distance].is_constant;
    const auto known = static_cast<std::int32_t>(code_.at[distance].bits);
    if (is_known && known == 0) return {from};
    const value at = compute_.add(from, distance);
    const value extent = block_.extent(it.array, axis);
    const border edge = it.shape.edge;
    if (edge == border::clamp) {
      if (!is_known) return {kernel_abi::apply_border(compute_, at, extent, edge)};
      return {known < 0 ? compute_.signed_max(at, code_.number(0)) : compute_.min(at, compute_.plus(extent, -1))};
    }
    const value is_inside = compute_.below(at, extent);
    if (edge == border::zero) return {compute_.select(is_inside, at, from), is_inside};
    if (is_known && (known == 1 || known == -1))
      return {compute_.select(is_inside, at, one_beyond(known, extent, edge))};
    // The whole rule takes a division.
    const value opener = code_.begin_if(is_inside);
    const value middle = code_.control(opcode::else_, opener);
    const value beyond = kernel_abi::apply_border(compute_, at, extent, edge);
    code_.end(opener);
    return {code_.merge(middle, at, beyond)};
  }

  /// Extends an index over the axes before `axis` by a coordinate along it.
  constexpr location descend(const ir::window& it, int axis, location outer, location inner) {
    if (!outer.at) return inner;
    const value start = compute_.multiply(outer.at, block_.extent(it.array, axis));
    return {compute_.add(start, inner.at), compute_.both(outer.is_inside, inner.is_inside)};
  }

  /// Addresses count bytes as the host lays them out, even in an array that is laid out field by field.
  constexpr ir::kernel::address in_layout(const ir::kernel::address& it, int unit) {
    const int array = code_.object_of(it.memory).number;
    if (!block_.parameters[array].is_planar) return it;
    const int size = static_cast<int>(block_.parameters[array].size);
    value element{}, field{};
    if (it.scale % size == 0) {
      element = compute_.offset_in(size, it.index, it.scale, it.offset);
      field = code_.number(((it.offset % size) + size) % size / unit);
    } else {
      const value scalar = compute_.offset_in(unit, it.index, it.scale, it.offset);
      element = compute_.divide(scalar, code_.number(size / unit));
      field = compute_.subtract(scalar, compute_.times(element, size / unit));
    }
    return {it.memory, compute_.add(element, compute_.multiply(field, block_.plane_length(array))), unit};
  }

  constexpr value or_zero(value is_inside, value scalar) {
    return is_inside ? compute_.select(is_inside, scalar, code_.constant(code_.at[scalar].of, 0)) : scalar;
  }

 private:
  constexpr value one_beyond(int direction, value extent, border edge) {
    if (edge == border::wrap) return direction > 0 ? code_.number(0) : compute_.plus(extent, -1);
    return direction > 0 ? compute_.signed_max(compute_.plus(extent, -2), code_.number(0))
                         : compute_.min(compute_.plus(extent, -1), code_.number(1));
  }

  ir::kernel& code_;
  ir::arithmetic& compute_;
  ir::argument_block& block_;
};

}  // namespace sheen::generator::schedule
