// What SPIR-V's instructions compute from the bits of their operands. Where the result is undefined it is some fixed
// value, since the generator may compute one and then not use it.
#pragma once

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "runtime/interpreter/liberties.hpp"
#include "runtime/interpreter/program.hpp"

namespace sheen::detail::interpreter {

inline std::int64_t with_sign(std::uint64_t bits, bool wide) {
  return wide ? static_cast<std::int64_t>(bits) : static_cast<std::int32_t>(bits);
}

inline std::uint64_t cut_to_width(std::uint64_t bits, bool wide) { return wide ? bits : bits & 0xFFFFFFFF; }

inline std::uint64_t bits_of(float value) { return std::bit_cast<std::uint32_t>(value); }
inline std::uint64_t bits_of(double value) { return std::bit_cast<std::uint64_t>(value); }

template <class Real> Real real_of(std::uint64_t bits) {
  if constexpr (sizeof(Real) == sizeof bits) {
    return std::bit_cast<Real>(bits);
  } else {
    return std::bit_cast<Real>(static_cast<std::uint32_t>(bits));
  }
}

template <class Number> std::uint64_t converted(Number value, bool wide) {
  return wide ? bits_of(static_cast<double>(value)) : bits_of(static_cast<float>(value));
}

inline std::uint64_t bit_field(std::uint64_t bits, std::uint64_t first, std::uint64_t count) {
  return (bits >> (first & 63)) & ((std::uint64_t{1} << (count & 63)) - 1);
}

template <class Real> std::uint64_t compute_real(const instruction& it, std::uint64_t a, std::uint64_t b) {
  if (it.code == SpvOpFNegate) return bits_of(-real_of<Real>(a));
  const Real x = flushed(real_of<Real>(a));
  const Real y = flushed(real_of<Real>(b));
  const Real limit = it.wide_result ? Real(0x1p64) : Real(0x1p32);
  switch (it.code) {
    case SpvOpFAdd: return bits_of(flushed(x + y));
    case SpvOpFSub: return bits_of(flushed(x - y));
    case SpvOpFMul: return bits_of(flushed(x * y));
    case SpvOpFDiv: return bits_of(flushed(worst_quotient(x, y)));
    case SpvOpFOrdEqual: return x == y;
    case SpvOpFUnordNotEqual: return x != y;
    case SpvOpFOrdLessThan: return x < y;
    case SpvOpFOrdLessThanEqual: return x <= y;
    case SpvOpFOrdGreaterThan: return x > y;
    case SpvOpFOrdGreaterThanEqual: return x >= y;
    case SpvOpFConvert:
      return it.wide_result ? bits_of(static_cast<double>(x)) : bits_of(flushed(static_cast<float>(x)));
    case SpvOpConvertFToS:
      return std::trunc(x) >= -limit / 2 && x < limit / 2 ? static_cast<std::int64_t>(x) : undefined_bits;
    case SpvOpConvertFToU: return x > -1 && x < limit ? static_cast<std::uint64_t>(x) : undefined_bits;
    default: unsupported("opcode", it.code);
  }
}

/// The caller cuts the result to its width, here and below.
inline std::uint64_t compute(const instruction& it, std::uint64_t a, std::uint64_t b, std::uint64_t c) {
  const bool shifts_too_far = b >= (it.wide ? 64 : 32);
  switch (it.code) {
    case SpvOpIAdd: return a + b;
    case SpvOpISub: return a - b;
    case SpvOpUMulExtended:
    case SpvOpIMul: return a * b;
    case SpvOpSNegate: return -a;
    case SpvOpNot: return ~a;
    case SpvOpLogicalNot: return a ^ 1;
    case SpvOpLogicalAnd:
    case SpvOpBitwiseAnd: return a & b;
    case SpvOpLogicalOr:
    case SpvOpBitwiseOr: return a | b;
    case SpvOpBitwiseXor: return a ^ b;
    case SpvOpShiftLeftLogical: return shifts_too_far ? undefined_bits : a << b;
    case SpvOpShiftRightLogical: return shifts_too_far ? undefined_bits : a >> b;
    case SpvOpShiftRightArithmetic: return shifts_too_far ? undefined_bits : with_sign(a, it.wide) >> b;
    case SpvOpBitFieldUExtract: return bit_field(a, b, c);
    case SpvOpBitCount: return std::popcount(a);
    case SpvOpSelect: return a != 0 ? b : c;
    case SpvOpLogicalEqual:
    case SpvOpIEqual: return a == b;
    case SpvOpLogicalNotEqual:
    case SpvOpINotEqual: return a != b;
    case SpvOpULessThan: return a < b;
    case SpvOpULessThanEqual: return a <= b;
    case SpvOpUGreaterThan: return a > b;
    case SpvOpUGreaterThanEqual: return a >= b;
    case SpvOpSLessThan: return with_sign(a, it.wide) < with_sign(b, it.wide);
    case SpvOpSLessThanEqual: return with_sign(a, it.wide) <= with_sign(b, it.wide);
    case SpvOpSGreaterThan: return with_sign(a, it.wide) > with_sign(b, it.wide);
    case SpvOpSGreaterThanEqual: return with_sign(a, it.wide) >= with_sign(b, it.wide);
    case SpvOpUConvert: return a;
    case SpvOpSConvert: return with_sign(a, it.wide);
    case SpvOpConvertUToF: return converted(a, it.wide_result);
    case SpvOpConvertSToF: return converted(with_sign(a, it.wide), it.wide_result);
    default: return it.wide ? compute_real<double>(it, a, b) : compute_real<float>(it, a, b);
  }
}

/// `b` is not zero.
inline std::uint64_t compute_division(const instruction& it, std::uint64_t a, std::uint64_t b) {
  if (it.code != SpvOpSDiv) return it.code == SpvOpUDiv ? a / b : a % b;
  // The host would trap on the least integer over -1.
  const std::int64_t divisor = with_sign(b, it.wide);
  return divisor == -1 ? -a : with_sign(a, it.wide) / divisor;
}

/// Those that only `fast_math` brings in, and only for floats.
inline float compute_fast_function(std::uint16_t code, float x, std::uint64_t b, float z) {
  const auto y = real_of<float>(b);
  switch (code) {
    case GLSLstd450Sin: return std::sin(x);
    case GLSLstd450Cos: return std::cos(x);
    case GLSLstd450Tan: return std::tan(x);
    case GLSLstd450Asin: return std::asin(x);
    case GLSLstd450Acos: return std::acos(x);
    case GLSLstd450Atan: return std::atan(x);
    case GLSLstd450Atan2: return std::atan2(x, y);
    case GLSLstd450Sinh: return std::sinh(x);
    case GLSLstd450Cosh: return std::cosh(x);
    case GLSLstd450Tanh: return std::tanh(x);
    case GLSLstd450Asinh: return std::asinh(x);
    case GLSLstd450Acosh: return std::acosh(x);
    case GLSLstd450Atanh: return std::atanh(x);
    case GLSLstd450Exp: return std::exp(x);
    case GLSLstd450Exp2: return std::exp2(x);
    case GLSLstd450Log: return std::log(x);
    case GLSLstd450Log2: return std::log2(x);
    case GLSLstd450Pow: return std::pow(x, y);
    case GLSLstd450Ldexp: return std::ldexp(x, static_cast<int>(b));
    case GLSLstd450Fma: return (x * y) + z;
    case GLSLstd450FMix: return (x * (1 - z)) + (y * z);
    case GLSLstd450NMin: return std::fmin(x, y);
    case GLSLstd450NMax: return std::fmax(x, y);
    default: unsupported("extended instruction", code);
  }
}

/// Those that the execution modes do not cover.
template <class Real> Real compute_uncovered(std::uint16_t code, Real given) {
  const Real x = flushed(given);
  switch (code) {
    case GLSLstd450Sqrt: return worst_root(x);
    case GLSLstd450FAbs: return without_specials(x, std::fabs(x));
    case GLSLstd450Floor: return without_specials(x, std::floor(x));
    case GLSLstd450Ceil: return without_specials(x, std::ceil(x));
    case GLSLstd450Trunc: return without_specials(x, std::trunc(x));
    default: return without_specials(x, std::rint(x));
  }
}

inline std::uint64_t compute_extended(const instruction& it, std::uint64_t a, std::uint64_t b, std::uint64_t c) {
  const std::int64_t signed_a = with_sign(a, it.wide);
  switch (it.code) {
    case GLSLstd450UMin: return std::min(a, b);
    case GLSLstd450SMax: return std::max(signed_a, with_sign(b, it.wide));
    case GLSLstd450SMin: return std::min(signed_a, with_sign(b, it.wide));
    case GLSLstd450SAbs: return signed_a < 0 ? -a : a;
    case GLSLstd450FindUMsb: return std::bit_width(a) - 1;
    case GLSLstd450FindILsb: return a != 0 ? std::countr_zero(a) : -1;
    case GLSLstd450FAbs:
    case GLSLstd450Sqrt:
    case GLSLstd450Floor:
    case GLSLstd450Ceil:
    case GLSLstd450Trunc:
    case GLSLstd450RoundEven:
      return it.wide ? bits_of(compute_uncovered(it.code, real_of<double>(a)))
                     : bits_of(compute_uncovered(it.code, real_of<float>(a)));
    default:
      if (it.wide) unsupported("64-bit extended instruction", it.code);
      return bits_of(compute_fast_function(it.code, real_of<float>(a), b, real_of<float>(c)));
  }
}

/// What an atomic instruction that writes leaves in memory.
inline std::uint64_t compute_update(const instruction& it, std::uint64_t old, std::uint64_t value) {
  switch (it.code) {
    case SpvOpAtomicStore:
    case SpvOpAtomicExchange:
    case SpvOpAtomicCompareExchange: return value;
    case SpvOpAtomicIAdd: return old + value;
    case SpvOpAtomicISub: return old - value;
    case SpvOpAtomicSMin: return std::min(with_sign(old, it.wide), with_sign(value, it.wide));
    case SpvOpAtomicSMax: return std::max(with_sign(old, it.wide), with_sign(value, it.wide));
    case SpvOpAtomicUMin: return std::min(old, value);
    case SpvOpAtomicUMax: return std::max(old, value);
    case SpvOpAtomicAnd: return old & value;
    case SpvOpAtomicOr: return old | value;
    case SpvOpAtomicXor: return old ^ value;
    default: unsupported("opcode", it.code);
  }
}

}  // namespace sheen::detail::interpreter
