// Whether two accesses can reach one byte from different threads. An offset is seen as a sum: a constant, a multiple
// of each of the thread's coordinates, and multiples of values that are not looked into.
#pragma once

#include <cstdint>
#include <optional>

#include <sheen/generator/passes/uniformity.hpp>

namespace sheen::generator::passes {

class footprints {
 public:
  constexpr footprints(ir::kernel& code, const ir::function& whole)
      : code_(code), at_(code.at), threads_(code.threads), whole_(whole) {}

  /// Of two accesses to one object. `on_later_trip` says that a loop may have gone round between them.
  constexpr bool may_collide(ir::value first, ir::value second, bool on_later_trip) {
    if (--budget_ < 0) return true;
    const sum& a = sum_of(first);
    const sum& b = sum_of(second);
    if (!a.is_known || !b.is_known) return true;
    const std::int64_t period = period_of(a, b, on_later_trip);
    const int a_size = size_of(first);
    const int b_size = size_of(second);
    if (period == 0 && (highest(a) + a_size <= lowest(b) || highest(b) + b_size <= lowest(a))) return false;
    for (int axis = 0; axis < 3; ++axis) {
      if (a.strides[axis] != b.strides[axis]) return true;
    }

    // Each thread may have a slot of its own, in a pattern that repeats with the period.
    const slots own = slots_of(a);
    if (own.size == 0 || (period != 0 && own.span > period)) return true;
    std::int64_t distance = b.constant - a.constant;
    if (period != 0) distance = ((distance % period) + period) % period;
    if (period != 0 && distance >= own.size) distance -= period;
    const std::int64_t end = distance + b_size > a_size ? distance + b_size : a_size;
    return end - (distance < 0 ? distance : 0) > own.size;
  }

 private:
  using value = ir::value;
  using opcode = ir::opcode;

  static constexpr int term_limit = 6, depth_limit = 12;
  static constexpr std::int64_t factor_limit = std::int64_t{1} << 30;

  struct term {
    std::int64_t factor = 0;
    /// Equal numbers are equal values, in all threads: within a trip of every loop, and across trips. Zero is unknown.
    int value_numbers[2]{};
  };

  /// In bytes.
  struct sum {
    bool is_examined = false, is_known = true;
    std::int64_t constant = 0;
    std::int64_t strides[3]{};
    term terms[term_limit]{};
    int term_count = 0;
  };

  struct slots {
    std::int64_t size = 0, span = 0;
  };

  static constexpr std::int64_t magnitude(std::int64_t x) { return x < 0 ? -x : x; }

  [[nodiscard]] constexpr int size_of(value access) const {
    return ir::size_of(at_[access].c ? at_[at_[access].c].of : at_[access].of);
  }

  constexpr const sum& sum_of(value which) {
    sum& found = sums_[which];
    if (found.is_examined) return found;
    found.is_examined = true;
    const ir::kernel::address place = code_.address_of(which);
    found.constant = place.offset;
    if (place.index) add(found, place.index, place.scale, depth_limit);
    // Sums that are this large may have wrapped around.
    found.is_known = found.is_known && highest(found) < factor_limit && lowest(found) > -factor_limit;
    return found;
  }

  [[nodiscard]] constexpr std::int64_t known(value constant) const {
    return static_cast<std::int32_t>(at_[constant].bits);
  }

  constexpr void add(sum& to, value each, std::int64_t factor, int depth) {
    const ir::instruction& it = at_[each];
    if (magnitude(factor) > factor_limit || magnitude(to.constant) > factor_limit) to.is_known = false;
    if (!to.is_known) return;
    if (it.is_constant) return void(to.constant += factor * known(each));
    if (add_position(to, each, factor)) return;
    const opcode code = depth > 0 ? it.code : opcode::marker;
    if (code == opcode::guard) {
      add(to, it.b, factor, depth);
    } else if (code == opcode::add || code == opcode::subtract) {
      add(to, it.a, factor, depth - 1);
      add(to, it.b, code == opcode::add ? factor : -factor, depth - 1);
    } else if (code == opcode::multiply && (at_[it.a].is_constant || at_[it.b].is_constant)) {
      const bool on_left = at_[it.a].is_constant;
      add(to, on_left ? it.b : it.a, factor * known(on_left ? it.a : it.b), depth - 1);
    } else if (code == opcode::shift_left && at_[it.b].is_constant && at_[it.b].bits < 31) {
      add(to, it.a, factor * (std::int64_t{1} << at_[it.b].bits), depth - 1);
    } else if (to.term_count == term_limit) {
      to.is_known = false;
    } else {
      to.terms[to.term_count++] = {
          factor, {value_number(each, false, depth_limit / 2), value_number(each, true, depth_limit / 2)}};
    }
  }

  constexpr bool add_position(sum& to, value each, std::int64_t factor) const {
    for (int axis = 0; axis < 3 && each == threads_.index; factor *= threads_.extents[axis++]) {
      if (threads_.extents[axis] > 1) to.strides[axis] += factor;
    }
    if (each == threads_.index) return true;
    for (int axis = 0; axis < 3; ++axis) {
      if (each == threads_.coordinates[axis]) return to.strides[axis] += factor, true;
    }
    return false;
  }

  // Two phases that may be skipped each compute their own subscripts, so equal values need not be one instruction.
  constexpr int value_number(value each, bool across_trips, int depth) {
    if (!uniform_) uniform_.emplace(code_, whole_);
    if (uniform_->varies(each)) return 0;
    const ir::instruction& it = at_[each];
    if (it.code >= opcode::add && it.code <= opcode::bit_xor && depth > 0) {
      const int a = value_number(it.a, across_trips, depth - 1);
      const int b = a ? value_number(it.b, across_trips, depth - 1) : 0;
      if (b)
        return values_((std::uint64_t(a) << 32) | std::uint64_t(b), (2 * static_cast<int>(it.code)) + it.is_signed);
    }
    return across_trips && uniform_->is_in_loop(each) ? 0 : values_(each, 0);
  }

  /// The terms that do not cancel differ by a multiple of this power of two, even if they wrap around. Zero if all do.
  static constexpr std::int64_t period_of(const sum& a, const sum& b, bool across_trips) {
    std::int64_t bits = 0;
    unsigned cancelled = 0;
    for (int i = 0; i < a.term_count; ++i) {
      const int wanted = a.terms[i].value_numbers[across_trips];
      int k = wanted ? 0 : b.term_count;
      while (k < b.term_count && ((cancelled >> k & 1) || b.terms[k].value_numbers[across_trips] != wanted ||
                                  b.terms[k].factor != a.terms[i].factor))
        ++k;
      k < b.term_count ? void(cancelled |= 1U << k) : void(bits |= a.terms[i].factor);
    }
    for (int k = 0; k < b.term_count; ++k) bits |= cancelled >> k & 1 ? 0 : b.terms[k].factor;
    return bits & -bits;
  }

  [[nodiscard]] constexpr std::int64_t extreme(const sum& it, int sign) const {
    std::int64_t found = it.constant;
    for (int axis = 0; axis < 3; ++axis)
      found += it.strides[axis] * sign > 0 ? it.strides[axis] * (threads_.extents[axis] - 1) : 0;
    return found;
  }
  [[nodiscard]] constexpr std::int64_t lowest(const sum& it) const { return extreme(it, -1); }
  [[nodiscard]] constexpr std::int64_t highest(const sum& it) const { return extreme(it, 1); }

  /// None unless each stride passes over all that the smaller ones reach.
  [[nodiscard]] constexpr slots slots_of(const sum& it) const {
    slots found;
    for (unsigned done = 0;;) {
      int next = -1;
      for (int axis = 0; axis < 3; ++axis) {
        if (threads_.extents[axis] > 1 && !(done >> axis & 1) &&
            (next < 0 || magnitude(it.strides[axis]) < magnitude(it.strides[next])))
          next = axis;
      }
      if (next < 0) return found;
      const std::int64_t stride = magnitude(it.strides[next]);
      if (stride == 0 || stride < found.span) return {};
      if (done == 0) found = {stride, stride};
      found.span += stride * (threads_.extents[next] - 1);
      done |= 1U << next;
    }
  }

  ir::kernel& code_;
  const items_of<ir::instruction>& at_;
  const ir::workgroup& threads_;
  const ir::function& whole_;
  std::optional<uniformity> uniform_;
  table<sum> sums_;
  numbering values_;
  int budget_ = 8000;  ///< Of comparisons, which cost compile time.
};

}  // namespace sheen::generator::passes
