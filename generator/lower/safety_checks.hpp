// The checks that the source does not ask for: of subscripts, pointers and divisions of integers. A shader runs on
// after a failure, so most come with a guard, which gives a harmless operand in place of the faulty one.
#pragma once

#include <climits>

#include <sheen/generator/ir/builder.hpp>
#include <sheen/generator/lower/pointers.hpp>
#include <sheen/generator/lower/report_sites.hpp>

namespace sheen::generator::lower {

/// They add nothing to the code's `cost`, since most are proved and removed.
class safety_checks {
 public:
  constexpr safety_checks(ir::builder& out, pointers& places, report_sites& sites)
      : out_(out), places_(places), sites_(sites) {}

  /// An integer of any width as a word. One that does not fit becomes a word that is in no array.
  constexpr value word_of(value index) {
    const value low = compute_.width.low_word(index);
    if (at_[index].of != ir::int64 || mode != checking::on) return low;
    const scoped_value free(code_.cost);
    if (!at_[index].is_constant && compute_.width.is_from_words(index)) {
      if (has_product(index)) require(compute_.equal(high_word(index), sign_of(low)), check_kind::bounds);
      return low;
    }
    const value moved = compute_.add(index, compute_.constant(1U << 31, ir::int64));
    return compute_.select(compute_.below(moved, compute_.constant(1ULL << 32, ir::int64)), low,
                           code_.number(1U << 31));
  }

  /// Of a view, whose elements are then reached through a pointer that has a guard.
  constexpr void subscript(value index, value size) {
    const scoped_value free(code_.cost);
    require(compute_.below(index, size), check_kind::bounds);
  }

  /// Of an array.
  constexpr value guarded_subscript(value index, int length) {
    if (at_[index].is_constant && at_[index].bits < std::uint64_t(length)) return index;
    const scoped_value free(code_.cost);
    const value holds = compute_.below(index, code_.number(length));
    return require(holds, check_kind::bounds) ? guard(holds, index, 0) : index;
  }

  constexpr void window_distance(value distance, int radius) {
    const scoped_value free(code_.cost);
    require(compute_.below(compute_.plus(distance, radius), code_.number((2 * radius) + 1)), check_kind::bounds);
  }

  constexpr value guarded_divisor(value dividend, value divisor, const layout& form) {
    const ir::type of = form.held_as;
    const scoped_value free(code_.cost);
    const auto differs = [&](value a, std::uint64_t b) {
      return compute_.binary(opcode::not_equal, a, compute_.constant(b, of));
    };
    if (at_[divisor].is_constant && at_[divisor].is_natural && at_[divisor].bits != 0) return divisor;
    value holds = differs(divisor, 0);
    if (form.is_signed) {
      const value is_other = differs(divisor, ~std::uint64_t{0});
      holds =
          compute_.both(holds, compute_.either(is_other, differs(dividend, std::uint64_t{1} << ((8 * form.size) - 1))));
    }
    if (!require(holds, check_kind::division)) return divisor;
    const ir::narrow_form narrow = of == ir::int64 ? compute_.width.narrow(divisor) : ir::narrow_form{};
    return narrow.value ? compute_.width.widen(guard(holds, narrow.value, 1), !narrow.by_zeros)
                        : guard(holds, divisor, 1);
  }

  /// A signed product must not overflow. If that of a group's position would, it stays at its highest, past the end of
  /// every array. So `g.x * 64 + t` is known not to be negative.
  constexpr value saturated(value factor, value other) {
    const auto scale = static_cast<std::int32_t>(at_[other].bits);
    if (!code_.threads.group_index || mode != checking::on || !at_[other].is_constant || scale < 2) return factor;
    for (const value each : code_.threads.group_places) {
      if (each != factor) continue;
      const scoped_value free(code_.cost);
      const value highest = code_.number(INT_MAX / scale);
      return compute_.select(compute_.binary(opcode::less, factor, highest, true), factor, highest);
    }
    return factor;
  }

  /// Whatever a pointer has been through, the `size` bytes that it reaches must lie in its object.
  constexpr pointer guarded_pointer(const pointer& it, int size) {
    const object& whole = places_.objects[it.root];
    if (whole.is_window) return within_neighbour(it, size);
    if (const trusted_bytes* known = it.index && !trusted_.empty() ? find_trusted(it) : nullptr;
        known != nullptr && it.offset + size <= known->start.offset + known->size)
      return out_.skips_checks = true, it;
    const bool is_fixed =
        whole.kind == storage::table || whole.kind == storage::neighbour || whole.kind == storage::local;
    const int bytes = is_fixed ? whole.form->size : whole.size;
    if (bytes == 0 || (!it.index && it.offset >= 0 && it.offset + size <= bytes && !whole.is_array)) return it;

    const scoped_value free(code_.cost);
    const int scale = it.index ? it.scale : bytes;
    const std::int64_t skipped = floor_of(it.offset, scale);
    const value index = it.index ? it.index : code_.number(0);
    const value holds =
        lies_within(compute_.plus(index, skipped), scale, it.offset - (skipped * scale) + size, whole, bytes);
    if (!require(holds, check_kind::bounds)) return it;
    return at_[holds].is_constant ? pointer{it.root}
                                  : pointer{it.root, guard(holds, index, -skipped), scale, it.offset};
  }

  /// The same for bytes that move as one, and so must be aligned.
  constexpr pointer guarded_block(const pointer& it, int size) {
    const pointer guarded = guarded_pointer(it, size);
    const scoped_value free(code_.cost);
    const int alignment = static_cast<int>(ir::common_divisor(size, 16));
    const std::int64_t rest = it.offset - (floor_of(it.offset, alignment) * alignment);
    const int unit = static_cast<int>(ir::common_divisor(ir::common_divisor(it.scale, rest), alignment));
    if (unit == alignment) return guarded;
    const value place = compute_.offset_in(unit, it.index, it.scale, rest);
    require(compute_.is_zero(compute_.mask(place, (alignment / unit) - 1)), check_kind::alignment);
    return guarded;
  }

  /// For a reference that trusted code passes to other code.
  constexpr void trust(value reference, int size) {
    if (const pointer& it = places_[reference]; it.index && !it.condition) trusted_.push({it, size});
  }

  checking mode = checking::on;

 private:
  struct trusted_bytes {
    pointer start;
    int size;
  };

  /// Among those of the latest call.
  constexpr const trusted_bytes* find_trusted(const pointer& it) {
    for (int i = trusted_.size() - 1; i >= 0 && i >= trusted_.size() - 4; --i) {
      const pointer& start = trusted_[i].start;
      if (start.root == it.root && start.index == it.index && start.scale == it.scale && start.offset <= it.offset)
        return &trusted_[i];
    }
    return nullptr;
  }

  // Of a 64-bit integer that is made from words, and so needs no 64-bit instruction.

  [[nodiscard]] constexpr bool has_product(value wide) const {
    const ir::instruction& it = at_[wide];
    return it.code == opcode::multiply || (it.b && (has_product(it.a) || has_product(it.b)));
  }

  constexpr value sign_of(value word) {
    return at_[word].is_natural ? code_.number(0) : compute_.binary(opcode::shift_right, word, code_.number(31), true);
  }

  constexpr value high_word(value wide) {
    const ir::instruction& it = at_[wide];
    if (it.is_constant) return code_.number(static_cast<std::int64_t>(it.bits >> 32));
    if (it.code == opcode::convert) return it.is_signed ? sign_of(it.a) : code_.number(0);
    const value a = compute_.width.low_word(it.a), b = compute_.width.low_word(it.b);
    const value high_a = high_word(it.a), high_b = high_word(it.b);
    if (it.code == opcode::multiply) {
      const value carried = compute_.math(math_function::multiply_high, ir::int32, a, b);
      const value crossed = compute_.multiply(a, high_b);
      return compute_.add(compute_.add(carried, crossed), compute_.multiply(high_a, b));
    }
    const value plain = compute_.binary(it.code, high_a, high_b);
    if (it.code != opcode::add && it.code != opcode::subtract) return plain;
    const value carries = it.code == opcode::add ? compute_.below(compute_.add(a, b), a) : compute_.below(a, b);
    return compute_.binary(it.code, plain, compute_.select(carries, code_.number(1), code_.number(0)));
  }

  static constexpr std::int64_t floor_of(std::int64_t a, int b) { return (a - (((a % b) + b) % b)) / b; }

  /// Gives whether there is a check.
  constexpr bool require(value holds, check_kind kind) {
    if (at_[holds].is_constant && at_[holds].bits) return false;
    if (mode != checking::on) return !(out_.skips_checks = true);
    at_[sites_.add(holds, kind)].is_plain = true;
    return true;
  }

  constexpr value guard(value holds, value given, std::int64_t harmless) {
    const value other = compute_.constant(static_cast<std::uint64_t>(harmless), at_[given].of);
    if (at_[holds].is_constant) return other;
    const value made = code_.emit(opcode::guard, at_[given].of, holds, given, other);
    at_[made].is_natural = at_[given].is_natural && harmless >= 0;
    return made;
  }

  /// Whether the object has the bytes from `item * scale` to `end` bytes further on. An index is compared in its own
  /// unit, where it has not wrapped around.
  constexpr value lies_within(value item, int scale, std::int64_t end, const object& whole, int bytes) {
    if (!whole.is_array && !whole.is_per_subgroup) {
      return bytes < end ? code_.truth(false) : compute_.below(item, code_.number(((bytes - end) / scale) + 1));
    }
    const int unit = static_cast<int>(ir::common_divisor(bytes, scale)), step = scale / unit;
    const value units = whole.is_array ? out_.block.times_count(whole.number, bytes / unit)
                                       : compute_.times(code_.threads.subgroup_count, bytes / unit);
    const std::int64_t last = (end - 1) / unit;
    const value limit = compute_.divide(compute_.plus(units, step - 1 - (last % step)), code_.number(step));
    const value starts = compute_.below(item, limit);
    return last < step ? starts : compute_.both(starts, compute_.below(compute_.plus(item, last / step), limit));
  }

  // Such an element is always there, so only a pointer that has moved within it can be wrong. The array's size would
  // not tell, because the CPU back end reads windows from copies.
  constexpr pointer within_neighbour(const pointer& it, int size) {
    const int bytes = places_.objects[it.root].form->size;
    if (at_[it.index].code == opcode::neighbour_index && it.offset >= 0 && it.offset + size <= bytes) return it;
    const scoped_value free(code_.cost);
    value neighbour = it.index;
    while (at_[neighbour].code == opcode::add || at_[neighbour].code == opcode::multiply) neighbour = at_[neighbour].a;
    if (at_[neighbour].code != opcode::neighbour_index) return out_.skips_checks = true, it;
    const value start = compute_.times(neighbour, bytes / it.scale);
    const std::int64_t skipped = floor_of(it.offset, it.scale);
    const value item = compute_.plus(compute_.subtract(it.index, start), skipped);
    const value holds = lies_within(item, it.scale, it.offset - (skipped * it.scale) + size, {}, bytes);
    if (!require(holds, check_kind::bounds)) return it;
    const value harmless = compute_.plus(start, -skipped);
    return {it.root, code_.emit(opcode::guard, ir::int32, holds, it.index, harmless), it.scale, it.offset};
  }

  ir::builder& out_;
  ir::kernel& code_ = out_.code;
  ir::arithmetic& compute_ = out_.compute;
  items_of<ir::instruction>& at_ = code_.at;
  pointers& places_;
  report_sites& sites_;
  list<trusted_bytes> trusted_;
};

}  // namespace sheen::generator::lower
