// What `fast_math` allows on a processor: algebra, reciprocals, and short forms of the functions that a GPU has
// instructions for. Those are as accurate as Vulkan demands. The emitter contracts.
#pragma once

#include <bit>
#include <initializer_list>

#include <sheen/generator/simd/graph.hpp>
#include <sheen/generator/support/folding.hpp>

namespace sheen::generator::simd {

class fast_math {
 public:
  constexpr explicit fast_math(graph& code) : code_(code) {}

  /// An addition, a subtraction, a multiplication or a division.
  constexpr int operate(opcode code, int a, int b) {
    if (code == opcode::divide) return divide(a, b);
    if (code != opcode::subtract && at_[a].is_invariant && at_[b].code != opcode::constant) std::swap(a, b);
    if (is(b, 0)) return code == opcode::multiply ? b : a;
    if (code == opcode::multiply && is(b, 1)) return a;
    if ((code == opcode::multiply && is(b, -1)) || is(a, 0))
      return code == opcode::add ? b : code == opcode::subtract ? negate(b) : is(a, 0) ? a : negate(a);
    if (code != opcode::multiply && at_[b].code == opcode::negate)
      return operate(code == opcode::add ? opcode::subtract : opcode::add, a, at_[b].a);
    // What is the same for every element is computed once.
    if (code != opcode::subtract && at_[b].is_invariant && at_[a].code == code && !at_[a].is_exact &&
        !at_[a].is_invariant && at_[at_[a].b].is_invariant)
      return make(code, at_[a].a, make(code, at_[a].b, b));
    return make(code, a, b);
  }

  constexpr int call(math_function which, int x, int y, int z) {
    using enum math_function;
    switch (which) {
      case fma: return add(make(opcode::multiply, x, y), z);
      case lerp: return add(multiply(subtract(y, x), z), x);
      case fmin: return code_.select(less(y, x), y, x);
      case fmax: return code_.select(less(x, y), y, x);
      case ldexp: return scaled(x, y);
      case exp2: return power_of_two(x);
      case exp: return power_of_two(multiply(x, number(1 / ln2)));
      case log2: return logarithm(x);
      case log: return multiply(logarithm(x), number(ln2));
      case pow: return power_of_two(multiply(y, logarithm(x)));
      case sin: return sine(x, false);
      case cos: return sine(x, true);
      case tan: return make(opcode::divide, sine(x, false), sine(x, true));
      case atan: return angle(x, number(1));
      case atan2: return angle(x, y);
      case asin: return angle(x, other_side(x));
      case acos: return angle(other_side(x), x);
      default: return hyperbolic(which, x);
    }
  }

  /// Of `float`. Any other is an instruction here too.
  static constexpr bool has(math_function which) {
    using enum math_function;
    return which < highest_bit && which != sqrt && which != fabs && which != floor && which != ceil && which != trunc &&
           which != rint;
  }

  int scope = 0;  ///< It changes wherever earlier values may go out of reach.

 private:
  static constexpr float ln2 = 0x1.62e43p-1F, pi = 0x1.921fb6p+1F, rounder = 0x1.8p23F;

  constexpr int make(opcode code, int a, int b = 0) {
    const int made = code_.emit(code, at_[a].of, a, b);
    if (at_[a].is_invariant && (!b || at_[b].is_invariant)) at_[made].is_invariant = true;
    return made;
  }

  [[nodiscard]] constexpr bool is(int each, double wanted) const {
    if (at_[each].code != opcode::constant) return false;
    return wanted == (at_[each].of == ir::float32 ? std::bit_cast<float>(static_cast<std::uint32_t>(at_[each].bits))
                                                  : std::bit_cast<double>(at_[each].bits));
  }

  constexpr int one_like(int each) {
    return at_[each].of == ir::float32 ? number(1) : code_.constant(ir::float64, std::bit_cast<std::uint64_t>(1.0));
  }

  /// A reciprocal pays if it serves every element, or a second division. The first then becomes a product too.
  constexpr int divide(int a, int b) {
    if (at_[b].is_invariant) return operate(opcode::multiply, a, make(opcode::divide, one_like(b), b));
    int& first = quotients_[b, scope];
    if (!first) return first = make(opcode::divide, a, b);
    if (at_[first].code == opcode::divide) {
      const scoped_value before(code_.cursor, first);
      const int reciprocal = make(opcode::divide, one_like(b), b);
      at_[first].code = opcode::multiply;
      at_[first].b = reciprocal;
    }
    return make(opcode::multiply, a, at_[first].b);
  }

  constexpr int number(float given) { return code_.constant(ir::float32, std::bit_cast<std::uint32_t>(given)); }
  constexpr int negate(int a) { return at_[a].code == opcode::negate ? at_[a].a : make(opcode::negate, a); }
  constexpr int add(int a, int b) { return make(opcode::add, a, b); }
  constexpr int subtract(int a, int b) { return make(opcode::subtract, a, b); }
  constexpr int multiply(int a, int b) { return operate(opcode::multiply, a, b); }
  constexpr int less(int a, int b) { return code_.emit(opcode::less, ir::boolean, a, b); }
  constexpr int bits(int a) { return code_.bit_cast(a, ir::int32); }
  constexpr int real(int a) { return code_.bit_cast(a, ir::float32); }
  constexpr int absolute(int a) { return code_.math(math_function::fabs, a); }
  constexpr int root(int a) { return code_.math(math_function::sqrt, a); }
  constexpr int flip(int a, int sign) { return real(code_.emit(opcode::bit_xor, ir::int32, bits(a), sign)); }
  constexpr int sign_of(int a) { return code_.with(opcode::bit_and, bits(a), 0x80000000); }

  constexpr int polynomial(int x, std::initializer_list<float> highest_first) {
    int sum = 0;
    for (const float each : highest_first) sum = sum ? add(make(opcode::multiply, sum, x), number(each)) : number(each);
    return sum;
  }

  constexpr int scaled(int x, int exponent) {
    const int bounded =
        code_.math(math_function::signed_min, code_.math(math_function::signed_max, exponent, code_.number(-252)),
                   code_.number(254));
    const int half = code_.with(opcode::shift_right, bounded, 1, true);
    for (const int part : {half, code_.emit(opcode::subtract, ir::int32, bounded, half)})
      x = make(opcode::multiply, x, real(code_.with(opcode::shift_left, code_.plus(part, 127), 23)));
    return x;
  }

  constexpr int within(int x, float least, float most) {
    x = code_.select(less(x, number(least)), number(least), x);
    return code_.select(less(number(most), x), number(most), x);
  }

  constexpr int power_of_two(int x) {
    x = within(x, -127, 128);
    const int shifted = add(x, number(rounder));
    const int near = polynomial(subtract(x, subtract(shifted, number(rounder))),
                                {0x1.5bba14p-10F, 0x1.3cea88p-7F, 0x1.c6b752p-5F, 0x1.ebf9bcp-3F, 0x1.62e42ap-1F, 1});
    return real(code_.add(bits(near), code_.with(opcode::shift_left, bits(shifted), 23)));
  }

  constexpr int logarithm(int x) {
    constexpr int root_of_half = 0x3F3504F3;
    const int moved = code_.plus(bits(x), -root_of_half);
    const int rest = subtract(real(code_.plus(code_.with(opcode::bit_and, moved, 0x7FFFFF), root_of_half)), number(1));
    const int series = polynomial(rest, {-0x1.2a9f3ap-3F, 0x1.df5192p-3F, -0x1.fdb32ap-3F, 0x1.25fd34p-2F,
                                         -0x1.70e2a8p-2F, 0x1.ec7724p-2F, -0x1.715528p-1F, 0x1.715474p+0F});
    const int whole = code_.convert(code_.with(opcode::shift_right, moved, 23, true), ir::float32, true);
    return code_.select(less(number(0), x), add(make(opcode::multiply, series, rest), whole),
                        real(code_.number(0xFF800000)));
  }

  constexpr int sine(int x, bool is_cosine) {
    const int half_turns = make(opcode::multiply, x, number(1 / pi));
    const int shifted = add(is_cosine ? add(half_turns, number(0.5F)) : half_turns, number(rounder));
    int count = subtract(shifted, number(rounder));
    if (is_cosine) count = subtract(count, number(0.5F));
    for (const float piece : {0x1.92p+1F, 0x1.fb4p-11F, 0x1.4442d2p-23F})
      x = subtract(x, make(opcode::multiply, count, number(piece)));
    // Past 2^22 half turns the count is wrong, but the result stays a sine of something.
    x = within(x, -pi / 2, pi / 2);
    return flip(odd_series(x, {0x1.5d7c56p-19F, -0x1.9f6b96p-13F, 0x1.110ebcp-7F, -0x1.55554cp-3F}),
                code_.with(opcode::shift_left, bits(shifted), 31));
  }

  /// x + x^3 p(x^2)
  constexpr int odd_series(int x, std::initializer_list<float> highest_first) {
    const int square = make(opcode::multiply, x, x);
    return add(make(opcode::multiply, make(opcode::multiply, x, square), polynomial(square, highest_first)), x);
  }

  constexpr int other_side(int x) { return root(multiply(subtract(number(1), x), add(x, number(1)))); }

  constexpr int angle(int y, int x) {
    const int rise = absolute(y), width = absolute(x), is_steep = less(width, rise);
    const int longer = code_.select(is_steep, rise, width);
    const int slope = make(opcode::divide, code_.select(is_steep, width, rise), longer);
    int made = odd_series(code_.select(less(number(0), longer), slope, number(0)),
                          {-0x1.3c0c98p-8F, 0x1.953e16p-6F, -0x1.ed2f0cp-5F, 0x1.984efep-4F, -0x1.1f90fep-3F,
                           0x1.991268p-3F, -0x1.5552dep-2F});
    made = code_.select(is_steep, subtract(number(pi / 2), made), made);
    return flip(code_.select(less(x, number(0)), subtract(number(pi), made), made), sign_of(y));
  }

  constexpr int hyperbolic(math_function which, int x) {
    using enum math_function;
    const int one = number(1), size = absolute(x);
    if (which == asinh) return flip(call(log, add(size, root(add(multiply(x, x), one))), 0, 0), sign_of(x));
    if (which == acosh) return call(log, add(x, root(multiply(subtract(x, one), add(x, one)))), 0, 0);
    if (which == atanh)
      return multiply(logarithm(make(opcode::divide, add(x, one), subtract(one, x))), number(ln2 / 2));
    if (which == tanh) {
      const int small = call(exp, multiply(size, number(-2)), 0, 0);
      return flip(make(opcode::divide, subtract(one, small), add(small, one)), sign_of(x));
    }
    const int half = power_of_two(subtract(multiply(size, number(1 / ln2)), one));
    const int other = make(opcode::divide, number(0.25F), half);
    return which == cosh ? add(half, other) : flip(subtract(half, other), sign_of(x));
  }

  graph& code_;
  items_of<node>& at_ = code_.at;
  table<int> quotients_;
};

}  // namespace sheen::generator::simd
