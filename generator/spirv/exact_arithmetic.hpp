// The bodies of the functions that stand in for inexact instructions. They count only on what Vulkan promises: sums and
// products that are rounded to nearest, and quotients and roots of moderate numbers that have most of a float's digits.
// They need no 64-bit integers, and they keep subnormals on any device.
//
// A quotient or a root of significands is found in two halves, as in long division. Products of halves are exact, and
// so is the last remainder, which decides the rounding.
#pragma once

#include <bit>
#include <cstdint>

#include <sheen/generator/ir/builder.hpp>

namespace sheen::generator::spirv {

using ir::opcode;
using ir::value;

class exact_arithmetic {
 public:
  constexpr exact_arithmetic(ir::builder& out, ir::type of)
      : code_(out.code), compute_(out.compute), packed_(out.packed), of_(of) {}

  constexpr value quotient(value x, value y) {
    const words a = words_of(x), b = words_of(y);
    const value is_odd = compute_.either(is_unusual(a), is_unusual(b));
    const scaled top = split(a, is_odd), bottom = split(b, is_odd);
    const value divisor = bottom.fraction, doubles = less(top.fraction, divisor);
    const value dividend = compute_.select(doubles, add(top.fraction, top.fraction), top.fraction);
    const value inverse = reciprocal(divisor), upper = rounded(divisor, half_), lower = subtract(divisor, upper);
    const auto rest_of = [&](value whole, value digits) {
      return subtract(subtract(whole, multiply(digits, upper)), multiply(digits, lower));
    };
    const value first = rounded(multiply(dividend, inverse), half_), rest = rest_of(dividend, first);
    const value second = rounded(multiply(rest, inverse), digits_), last = rest_of(rest, second);
    const value limit = multiply(divisor, power(-digits_ - 1));
    const value up = less(limit, last), down = less(last, code_.emit(opcode::negate, of_, limit));
    const value fraction = add(first, corrected(second, up, down));
    const value shift = compute_.add(compute_.subtract(top.exponent, bottom.exponent),
                                     compute_.select(doubles, code_.number(-1), code_.number(0)));

    const words usual = scale(fraction, shift);
    const value is_normal = compute_.below(compute_.plus(shift, bias_ - 1), code_.number(2 * bias_));
    const value rare = code_.begin_if(compute_.either(is_odd, compute_.unary(opcode::logical_not, is_normal)));
    const value excess = compute_.select(up, real(-1), compute_.select(down, real(1), last));
    words made = choose(compute_.is_negative(shift), subnormal(fraction, shift, excess), constant(infinity_));
    made = choose(is_normal, usual, made);
    const value vanishes = compute_.either(is_zero(a), is_infinite(b)),
                overflows = compute_.either(is_infinite(a), is_zero(b));
    made = choose(vanishes, constant(0), choose(overflows, constant(infinity_), made));
    made = choose(compute_.either(compute_.both(vanishes, overflows), compute_.either(is_nan(a), is_nan(b))),
                  constant(nan_), made);
    return with_sign(merge(rare, made, usual), compute_.binary(opcode::bit_xor, a.high, b.high));
  }

  constexpr value root(value x) {
    const words a = words_of(x);
    const value is_odd =
        compute_.binary(opcode::greater_equal, compute_.plus(a.high, -hidden_), code_.number(infinity_ - hidden_));
    const scaled parts = split(a, is_odd);
    const value exponent = compute_.plus(parts.exponent, -bias_);
    const value square = compute_.select(compute_.is_zero(compute_.mask(exponent, 1)), parts.fraction,
                                         add(parts.fraction, parts.fraction));
    value guess = code_.emit(opcode::math, of_, square, {}, {}, static_cast<int>(math_function::sqrt));
    if (of_ == ir::float64) guess = multiply(add(guess, multiply(square, reciprocal(guess))), real(0.5));
    const value first = rounded(guess, half_), rest = subtract(square, multiply(first, first));
    const value second = rounded(multiply(rest, reciprocal(add(guess, first))), digits_);
    const value last = subtract(subtract(rest, multiply(add(first, first), second)), multiply(second, second));
    const value limit = multiply(add(first, second), power(-digits_));
    const value down = code_.emit(opcode::less_equal, ir::boolean, last, code_.emit(opcode::negate, of_, limit));
    const value fraction = add(first, corrected(second, less(limit, last), down));

    const words usual = scale(fraction, compute_.binary(opcode::shift_right, exponent, code_.number(1), true));
    const value rare = code_.begin_if(is_odd);
    const value is_own =
        compute_.either(is_zero(a), compute_.binary(opcode::greater_equal, a.high, code_.number(infinity_), true));
    return real_of(merge(rare, choose(is_own, a, choose(compute_.is_negative(a.high), constant(nan_), usual)), usual));
  }

  constexpr value absolute(value x) { return real_of(magnitude(words_of(x))); }

  /// One of the functions that round to a whole number.
  constexpr value whole(math_function which, value x) {
    const words a = words_of(x);
    const value rounds = compute_.below(magnitude(a).high, code_.number(std::int64_t{bias_ + digits_} * hidden_));
    const words made = words_of(code_.emit(opcode::math, of_, x, {}, {}, static_cast<int>(which)));
    return with_sign(magnitude(choose(rounds, made, a)), a.high);
  }

 private:
  /// A float has only the high one.
  struct words {
    value high{}, low{};
  };

  /// From 1 up to 2, and with the format's bias.
  struct scaled {
    value fraction, exponent;
  };

  constexpr value exact(opcode code, value a, value b) {
    const value made = code_.emit(code, of_, a, b);
    code_.at[made].is_exact = true;
    return made;
  }
  constexpr value add(value a, value b) { return exact(opcode::add, a, b); }
  constexpr value subtract(value a, value b) { return exact(opcode::subtract, a, b); }
  constexpr value multiply(value a, value b) { return exact(opcode::multiply, a, b); }
  constexpr value less(value a, value b) { return code_.emit(opcode::less, ir::boolean, a, b); }
  constexpr value real(double given) { return code_.constant(of_, float_bits(given, ir::format_of(of_, true))); }
  static constexpr double two_to(int exponent) { return std::bit_cast<double>(std::uint64_t(exponent + 1023) << 52); }
  constexpr value power(int exponent) { return real(two_to(exponent)); }

  /// To so many binary places.
  constexpr value rounded(value x, int places) {
    const value large = real(1.5 * two_to(digits_ - places));
    return subtract(add(x, large), large);
  }

  constexpr value corrected(value digits, value up, value down) {
    return add(digits, compute_.select(up, power(-digits_), compute_.select(down, real(-two_to(-digits_)), real(0))));
  }

  /// With well over half of the digits.
  constexpr value reciprocal(value x) {
    const value guess = code_.emit(opcode::divide, of_, real(1), x);
    return of_ == ir::float32 ? guess : multiply(guess, subtract(real(2), multiply(x, guess)));
  }

  constexpr words words_of(value x) {
    value bits[2]{};
    packed_.pack(bits, 0, x);
    return of_ == ir::float32 ? words{bits[0]} : words{bits[1], bits[0]};
  }

  constexpr value real_of(words it) {
    const value bits[] = {it.low ? it.low : it.high, it.high};
    return packed_.unpack(bits, 0, of_);
  }

  constexpr words constant(std::uint32_t high) {
    return {code_.number(high), of_ == ir::float64 ? code_.number(0) : value{}};
  }
  constexpr words magnitude(words it) { return {compute_.mask(it.high, 0x7FFFFFFF), it.low}; }
  constexpr value with_sign(words it, value sign) {
    return real_of({compute_.merge(it.high, compute_.mask(sign, 0x80000000)), it.low});
  }

  constexpr words choose(value condition, words a, words b) {
    const value high = compute_.select(condition, a.high, b.high);
    return {high, a.low ? compute_.select(condition, a.low, b.low) : value{}};
  }

  /// Ends an `if_`, of which the first arm has been emitted.
  constexpr words merge(value opener, words a, words b) {
    const value middle = code_.control(opcode::else_, opener);
    code_.end(opener);
    const value high = code_.merge(middle, a.high, b.high);
    return {high, a.low ? code_.merge(middle, a.low, b.low) : value{}};
  }

  /// The high word without its sign, and with a trace of the low one.
  constexpr value summary(words it) {
    const value high = magnitude(it).high;
    return it.low ? compute_.merge(high, compute_.min(it.low, code_.number(1))) : high;
  }
  constexpr value is_zero(words it) { return compute_.is_zero(summary(it)); }
  constexpr value is_infinite(words it) { return compute_.equal(summary(it), code_.number(infinity_)); }
  constexpr value is_nan(words it) { return compute_.below(code_.number(infinity_), summary(it)); }
  constexpr value exponent_of(words it) {
    return compute_.mask(compute_.shift_right(it.high, high_digits_), (2 * bias_) + 1);
  }
  constexpr value is_unusual(words it) {
    return compute_.binary(opcode::greater_equal, compute_.plus(exponent_of(it), -1), code_.number(2 * bias_));
  }
  constexpr value fraction_of(words it) {
    return real_of(
        {compute_.merge(compute_.mask(it.high, hidden_ - 1), code_.number(std::int64_t{bias_} * hidden_)), it.low});
  }

  /// Of a number that is finite and not zero. It is normal unless `is_odd`.
  constexpr scaled split(words it, value is_odd) {
    const scaled usual{fraction_of(it), exponent_of(it)};
    const value rare = code_.begin_if(is_odd);
    const words normal = words_of(subtract(usual.fraction, real(1)));
    const value is_subnormal = compute_.is_zero(usual.exponent);
    const value fraction = compute_.select(is_subnormal, fraction_of(normal), usual.fraction);
    const value exponent = compute_.select(is_subnormal, compute_.plus(exponent_of(normal), 1 - bias_), usual.exponent);
    const words merged = merge(rare, {fraction, exponent}, {usual.fraction, usual.exponent});
    return {merged.high, merged.low};
  }

  constexpr words scale(value fraction, value exponent) {
    const words it = words_of(fraction);
    return {compute_.add(it.high, compute_.shift_left(exponent, high_digits_)), it.low};
  }

  /// Adding 1 rounds as the format does below its normal numbers. Where that is a tie, the sign of what the fraction
  /// has lost decides instead.
  constexpr words subnormal(value fraction, value exponent, value excess) {
    const value small =
        real_of(scale(fraction, compute_.signed_max(compute_.plus(exponent, bias_ - 1), code_.number(-digits_ - 2))));
    const value sum = add(small, real(1)), lost = subtract(small, subtract(sum, real(1)));
    const value up =
        compute_.both(code_.emit(opcode::equal, ir::boolean, lost, power(-digits_ - 1)), less(real(0), excess));
    const value down =
        compute_.both(code_.emit(opcode::equal, ir::boolean, lost, real(-two_to(-digits_ - 1))), less(excess, real(0)));
    const words made = words_of(corrected(sum, up, down));
    return {compute_.plus(made.high, -std::int64_t{bias_} * hidden_), made.low};
  }

  ir::kernel& code_;
  ir::arithmetic& compute_;
  ir::packing& packed_;
  ir::type of_;
  int digits_ = of_ == ir::float32 ? 23 : 52, high_digits_ = digits_ % 32, bias_ = of_ == ir::float32 ? 127 : 1023;
  int half_ = (digits_ - 1) / 2;
  int hidden_ = 1 << high_digits_, infinity_ = ((2 * bias_) + 1) * hidden_, nan_ = infinity_ + (hidden_ / 2);
};

}  // namespace sheen::generator::spirv
