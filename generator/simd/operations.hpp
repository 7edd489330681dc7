// Chooses the instructions for a pure node. It follows the range of each integer, and computes in lanes of 16 bits
// where the operands came narrow and the result fits.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include <sheen/generator/simd/values.hpp>

namespace sheen::generator::simd {

class operations final : public values {
 public:
  using values::values;

  constexpr int compute(node& it) override {
    const form of = form_of(it);
    if (it.code < opcode::negate) return source_of(it, of);
    if (it.code <= opcode::bit_xor && it.of != ir::boolean)
      return of == f32 || of == varying_f32 || it.of == ir::float64 ? of_floats(it, of) : of_integers(it, of);
    switch (it.code) {
      case opcode::select: return select(it);
      case opcode::convert: return convert(it, of);
      case opcode::bit_cast: return out_.put(op::copy, of, form_like(it, it.a), as(it.a, form_like(it, it.a)));
      case opcode::math: return math(it, of);
      case opcode::extract: return held(it.a) + static_cast<int>(it.bits);
      default: return it.code >= opcode::equal ? compare(it) : of_conditions(it);
    }
  }

  int narrow_count = 0, wide_count = 0;  ///< Of the nodes that are vectors of 16 bits, and of 64.

 private:
  static constexpr range shorts = type_ranges[static_cast<int>(ir::int16)],
                         unsigned_shorts = type_ranges[static_cast<int>(ir::uint16)];

  constexpr int source_of(const node& it, form of) {
    const auto bits = static_cast<std::int64_t>(it.bits);
    if (it.code == opcode::constant) return out_.constant(of, it.of == ir::boolean ? -bits : bits);
    if (it.code == opcode::parameter) return 0;
    if (it.code != opcode::built_in) {
      const int start = scalar(it.a), index = it.b ? scalar(it.b) : 0;
      const int made = out_.put(it.code == opcode::memory ? op::address : op::load, of, u32, start, index, 0, bits);
      out_.at[made].scale = it.scale;
      return made;
    }
    switch (source(it.bits)) {
      case source::call_address: return out_.put(op::call_address, u64);
      case source::lane_count: return lane_count;
      case source::lane: return out_.constant(u32, 0);
      default: return first_thread;
    }
  }

  /// That of an operand's type, for a node's instruction.
  [[nodiscard]] constexpr form form_like(const node& it, int operand) const {
    return form_of(at_[operand].of, it.stride == irregular);
  }

  constexpr int binary(op code, form of, int a, int b) {
    const int first = as(a, of);
    return out_.put(code, of, of, first, as(b, of));
  }

  /// A product that an inexact sum may absorb.
  [[nodiscard]] constexpr bool is_product(const node& sum, int each) const {
    return at_[each].code == opcode::multiply && !at_[each].is_exact && at_[each].stride == sum.stride;
  }

  constexpr int of_floats(const node& it, form of) {
    if (it.of == ir::float64) ++wide_count;
    if (it.code == opcode::negate) return out_.compute(op::negate, as(it.a, of));
    if (!it.is_exact && it.code <= opcode::subtract && of >= varying &&
        (is_product(it, it.a) || is_product(it, it.b))) {
      const bool is_last = is_product(it, it.b), subtracts = it.code == opcode::subtract;
      const node& product = at_[is_last ? it.b : it.a];
      int first = as(product.a, of), added = as(is_last ? it.a : it.b, of);
      if (subtracts) (is_last ? first : added) = out_.compute(op::negate, is_last ? first : added);
      return out_.compute(op::multiply_add, first, as(product.b, of), added);
    }
    constexpr op codes[] = {op::add, op::subtract, op::multiply, op::divide};
    return binary(codes[static_cast<int>(it.code) - static_cast<int>(opcode::add)], of, it.a, it.b);
  }

  static constexpr void set_range(node& it, range found) {
    if (!found.is_within(word_range) || word_range.is_within(found)) return;
    it.has_range = true;
    it.low = found.low;
    it.high = found.high;
  }

  [[nodiscard]] constexpr range result_range(const node& it) const {
    const range a = range_of(at_[it.a]), b = range_of(at_[it.b]);
    const bool is_known = b.low == b.high, is_positive = a.low >= 0;
    switch (it.code) {
      case opcode::negate: return {-a.high, -a.low};
      case opcode::add: return {a.low + b.low, a.high + b.high};
      case opcode::subtract: return {a.low - b.high, a.high - b.low};
      case opcode::multiply:
        return {std::min(std::min(a.low * b.low, a.low * b.high), std::min(a.high * b.low, a.high * b.high)),
                std::max(std::max(a.low * b.low, a.low * b.high), std::max(a.high * b.low, a.high * b.high))};
      case opcode::divide:
        return is_known && b.low > 0 && (is_positive || it.is_signed) ? range{a.low / b.low, a.high / b.low}
                                                                      : word_range;
      case opcode::remainder:
        return is_known && b.low > 0 && (is_positive || !it.is_signed) ? range{0, b.low - 1} : word_range;
      case opcode::shift_left: return is_known ? range{a.low << (b.low & 31), a.high << (b.low & 31)} : word_range;
      case opcode::shift_right:
        if (!is_known) return word_range;
        return is_positive || it.is_signed ? range{a.low >> (b.low & 31), a.high >> (b.low & 31)}
                                           : range{0, 0xFFFFFFFF >> (b.low & 31)};
      case opcode::bit_and:
        if (!is_positive && b.low < 0) return word_range;
        return {0, std::min<std::int64_t>(is_positive ? a.high : INT_MAX, b.low >= 0 ? b.high : INT_MAX)};
      case opcode::bit_or:
      case opcode::bit_xor:
        if (!is_positive || b.low < 0) return word_range;
        return {0, (std::int64_t{1} << std::bit_width(static_cast<std::uint64_t>(a.high | b.high))) - 1};
      default: return word_range;
    }
  }

  /// Whether each is held in narrow lanes or is uniform, and some is not uniform.
  constexpr bool came_narrow(int a, int b) {
    const auto is_narrow = [&](int each) {
      return !each || at_[each].stride == 0 || (at_[each].stride == irregular && out_.at[held(each)].of <= varying_u16);
    };
    return (at_[a].stride | at_[b].stride) != 0 && is_narrow(a) && is_narrow(b);
  }

  /// Whether an operation that looks at whole values can have them in 16 bits. It may then need another sign.
  constexpr bool narrows(int a, int b, bool& is_signed) {
    if (at_[a].of != ir::int32 || !came_narrow(a, b)) return false;
    const range first = range_of(at_[a]), second = b ? range_of(at_[b]) : first;
    const range both{std::min(first.low, second.low), std::max(first.high, second.high)};
    if (!both.is_within(unsigned_shorts) && !(is_signed && both.is_within(shorts))) return false;
    is_signed = both.is_within(shorts);
    ++narrow_count;
    return true;
  }

  constexpr int of_integers(node& it, form of) {
    if (of == varying_u32) set_range(it, result_range(it));
    if (of == varying_u64) ++wide_count;
    if (it.code == opcode::divide || it.code == opcode::remainder) return divide(it, of);
    if (it.code == opcode::shift_left || it.code == opcode::shift_right) return shift(it, of);
    if (is_short(it) && came_narrow(it.a, it.b)) {
      of = varying_u16;
      ++narrow_count;
    }
    switch (it.code) {
      case opcode::negate: return out_.compute(op::negate, as(it.a, of));
      case opcode::complement: return invert(as(it.a, of));
      case opcode::add: return binary(op::add, of, it.a, it.b);
      case opcode::subtract: return binary(op::subtract, of, it.a, it.b);
      case opcode::multiply: return binary(op::multiply, of, it.a, it.b);
      default: return binary(bit_operation(it.code), of, it.a, it.b);
    }
  }

  static constexpr bool is_short(const node& it) {
    return it.has_range && (range_of(it).is_within(shorts) || range_of(it).is_within(unsigned_shorts));
  }

  static constexpr op bit_operation(opcode code) {
    return code == opcode::bit_and ? op::bit_and : code == opcode::bit_or ? op::bit_or : op::bit_xor;
  }

  constexpr int invert(int given) { return out_.compute(op::bit_xor, given, out_.constant(out_.at[given].of, -1)); }

  constexpr int shift(const node& it, form of) {
    bool is_signed = it.is_signed;
    const bool is_left = it.code == opcode::shift_left, is_uniform = of >= varying && at_[it.b].stride == 0;
    if (at_[it.b].code == opcode::constant && at_[it.b].bits < 16 &&
        (is_left ? is_short(it) && came_narrow(it.a, 0) : narrows(it.a, 0, is_signed)))
      of = varying_u16;
    const int shifted = as(it.a, of), count = as(it.b, is_uniform ? vector_abi::alone(of) : of);
    return out_.with_variant(out_.compute(is_left     ? op::shift_left
                                          : is_signed ? op::signed_shift_right
                                                      : op::shift_right,
                                          shifted, count),
                             is_uniform);
  }

  /// No processor divides vectors of integers, but `double` gives the quotient of words exactly.
  constexpr int divide(const node& it, form of) {
    const bool is_known = at_[it.b].code == opcode::constant && at_[it.b].bits != 0 && at_[it.b].bits >> 31 == 0;
    const bool is_positive = it.of == ir::int32 && range_of(at_[it.a]).low >= 0 && range_of(at_[it.b]).low >= 0;
    bool is_signed = it.is_signed && !is_positive;
    if (is_known && narrows(it.a, it.b, is_signed)) of = varying_u16;
    const int a = as(it.a, of), b = as(it.b, of);
    int quotient = 0;
    if (of == varying_u32 && !is_known) {
      const op converts = is_signed || is_positive ? op::signed_convert : op::convert;
      const int dividend = out_.put(converts, varying_f64, of, a);
      quotient = out_.put(converts, of, varying_f64,
                          out_.compute(op::divide, dividend, out_.put(converts, varying_f64, of, b)));
    } else {
      const bool is_uniform = is_known && of >= varying;
      quotient = out_.with_variant(
          out_.compute(is_signed ? op::signed_divide : op::divide, a, is_uniform ? as(it.b, vector_abi::alone(of)) : b),
          is_uniform);
    }
    return it.code == opcode::divide ? quotient
                                     : out_.compute(op::subtract, a, out_.compute(op::multiply, quotient, b));
  }

  /// A condition stays as wide as what was compared.
  constexpr form condition_form(const node& it) {
    return it.stride == 0 ? u32 : out_.at[held(at_[it.a].stride != 0 ? it.a : it.b)].of;
  }

  constexpr int of_conditions(const node& it) {
    const form of = condition_form(it);
    return it.b ? binary(bit_operation(it.code), of, it.a, it.b) : invert(as(it.a, of));
  }

  constexpr int compare(const node& it) {
    const bool is_word = at_[it.a].of == ir::int32, is_equality = it.code <= opcode::not_equal;
    bool is_signed =
        it.is_signed || (is_word && (is_equality || (range_of(at_[it.a]).low >= 0 && range_of(at_[it.b]).low >= 0)));
    form from = at_[it.a].of == ir::boolean ? condition_form(it) : form_like(it, it.a);
    if (narrows(it.a, it.b, is_signed)) from = varying_u16;
    const bool is_reversed = it.code >= opcode::greater,
               is_strict = it.code == opcode::less || it.code == opcode::greater;
    const op code = is_equality ? (it.code == opcode::equal ? op::equal : op::not_equal)
                                : op(static_cast<int>(is_strict ? op::less : op::less_equal) + is_signed);
    const int made = binary(code, from, is_reversed ? it.b : it.a, is_reversed ? it.a : it.b);
    out_.at[made].of = form(vector_abi::integer_form(form_sizes[from]) | (from & varying));
    return made;
  }

  constexpr int extreme(node& it, bool is_least, bool is_signed, int a, int b) {
    form of = form_of(it);
    if (of == varying_u32) {
      const range x = range_of(at_[a]), y = range_of(at_[b]);
      if (is_signed || (x.low >= 0 && y.low >= 0)) {
        set_range(it, is_least ? range{std::min(x.low, y.low), std::min(x.high, y.high)}
                               : range{std::max(x.low, y.low), std::max(x.high, y.high)});
      }
      if (it.has_range && narrows(a, b, is_signed)) of = varying_u16;
    }
    return binary(op(static_cast<int>(is_least ? op::minimum : op::maximum) + is_signed), of, a, b);
  }

  constexpr int select(node& it) {
    form of = form_of(it);
    if (const node& test = at_[it.a]; of >= varying && (test.code == opcode::less || test.code == opcode::greater) &&
                                      ((test.a == it.b && test.b == it.c) || (test.a == it.c && test.b == it.b)))
      return extreme(it, (test.code == opcode::less) == (test.a == it.b), test.is_signed, it.b, it.c);
    if (of == varying_u32 && it.of == ir::int32) {
      const range x = range_of(at_[it.b]), y = range_of(at_[it.c]);
      set_range(it, {std::min(x.low, y.low), std::max(x.high, y.high)});
      const bool are_uniform = (at_[it.b].stride | at_[it.c].stride) == 0;
      if (is_short(it) && (are_uniform ? came_narrow(it.a, 0) : came_narrow(it.b, it.c))) of = varying_u16;
    }
    const int condition = as(it.a, form(vector_abi::integer_form(form_sizes[of]) | (of & varying)));
    const int first = as(it.b, of);
    return out_.put(op::select, of, of, condition, first, as(it.c, of));
  }

  constexpr int convert(node& it, form of) {
    const node& given = at_[it.a];
    const form from = form_like(it, it.a);
    if (ir::is_float(given.of)) {
      if (!ir::is_narrow(it.of))
        return out_.put(it.is_signed && !ir::is_float(it.of) ? op::signed_convert : op::convert, of, from,
                        as(it.a, from));
      const form word = form_of(ir::int32, of >= varying);
      return out_.put(op::convert, of, word, out_.put(op::signed_convert, word, from, as(it.a, from)));
    }
    const range known = range_of(given);
    if (given.of == ir::int64 || ir::is_float(it.of) || it.of == ir::int64) {
      const form whole = ir::is_narrow(given.of) ? form_of(ir::int32, of >= varying) : from;
      const bool is_signed = it.is_signed || (given.of != ir::int64 && (known.low >= 0 || ir::is_narrow(given.of)));
      return out_.put(is_signed && it.of > ir::int32 ? op::signed_convert : op::convert, of, whole, as(it.a, whole));
    }
    // A value that fits stays as it is held.
    if (it.of != ir::int32 && !known.is_within(range_of(it))) return as(it.a, of);
    set_range(it, known);
    return given.stride == 0 || given.stride == irregular ? held(it.a) : lanes(it.a);
  }

  constexpr int math(node& it, form of) {
    using enum math_function;
    switch (math_function(it.bits)) {
      case sqrt: return out_.compute(op::root, as(it.a, of));
      case fma: {
        const int a = as(it.a, of), b = as(it.b, of);
        return out_.compute(op::fused_multiply_add, a, b, as(it.c, of));
      }
      case floor: return out_.compute(op::floor, as(it.a, of));
      case ceil: return out_.compute(op::ceiling, as(it.a, of));
      case trunc: return out_.compute(op::truncate, as(it.a, of));
      case rint: return out_.compute(op::round, as(it.a, of));
      case highest_bit: return out_.compute(op::highest_bit, as(it.a, of));
      case lowest_bit: return out_.compute(op::lowest_bit, as(it.a, of));
      case bit_count: return out_.compute(op::bit_count, as(it.a, of));
      case multiply_high: return binary(op::multiply_high, of, it.a, it.b);
      case signed_min: return extreme(it, true, true, it.a, it.b);
      case signed_max: return extreme(it, false, true, it.a, it.b);
      case unsigned_min: return extreme(it, true, false, it.a, it.b);
      default: return out_.compute(op::absolute, as(it.a, of));
    }
  }
};

}  // namespace sheen::generator::simd
