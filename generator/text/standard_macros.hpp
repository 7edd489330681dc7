// The macros of the compiler and the standard headers, with the values that the host compiler gives them here.
#pragma once

#include <sheen/generator/text/literal.hpp>

#include <bit>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdint>
#include <string_view>

namespace sheen::generator {

constexpr literal literal_from(int value) { return {literal_type::signed_int, static_cast<std::uint64_t>(value)}; }
constexpr literal literal_from(unsigned value) { return {literal_type::unsigned_int, value}; }
constexpr literal literal_from(long value) { return {literal_type::signed_long, static_cast<std::uint64_t>(value)}; }
constexpr literal literal_from(unsigned long value) { return {literal_type::unsigned_long, value}; }
constexpr literal literal_from(unsigned long long value) { return {literal_type::unsigned_long_long, value}; }
constexpr literal literal_from(long long value) {
  return {literal_type::signed_long_long, static_cast<std::uint64_t>(value)};
}
constexpr literal literal_from(float value) { return {literal_type::single, std::bit_cast<std::uint32_t>(value)}; }
constexpr literal literal_from(double value) {
  return {literal_type::double_precision, std::bit_cast<std::uint64_t>(value)};
}

/// The value of a standard constant macro; unsupported for any other name.
constexpr literal standard_constant(name word) {
#define SHEEN_CONSTANT(macro) \
  case #macro ""_n: return literal_from(macro);
  switch (word) {
    // clang-format off
    // NOLINTBEGIN(bugprone-branch-clone)
    SHEEN_CONSTANT(M_E) SHEEN_CONSTANT(M_LOG2E) SHEEN_CONSTANT(M_LOG10E) SHEEN_CONSTANT(M_LN2) SHEEN_CONSTANT(M_LN10)
    SHEEN_CONSTANT(M_PI) SHEEN_CONSTANT(M_PI_2) SHEEN_CONSTANT(M_PI_4) SHEEN_CONSTANT(M_1_PI) SHEEN_CONSTANT(M_2_PI)
    SHEEN_CONSTANT(M_2_SQRTPI) SHEEN_CONSTANT(M_SQRT2) SHEEN_CONSTANT(M_SQRT1_2) SHEEN_CONSTANT(INFINITY)
    SHEEN_CONSTANT(NAN) SHEEN_CONSTANT(HUGE_VAL) SHEEN_CONSTANT(HUGE_VALF) SHEEN_CONSTANT(FP_NAN)
    SHEEN_CONSTANT(FP_INFINITE) SHEEN_CONSTANT(FP_ZERO) SHEEN_CONSTANT(FP_SUBNORMAL) SHEEN_CONSTANT(FP_NORMAL)
    SHEEN_CONSTANT(FP_ILOGB0) SHEEN_CONSTANT(FP_ILOGBNAN)
    SHEEN_CONSTANT(FLT_MIN) SHEEN_CONSTANT(FLT_MAX) SHEEN_CONSTANT(FLT_EPSILON) SHEEN_CONSTANT(FLT_TRUE_MIN)
    SHEEN_CONSTANT(FLT_MANT_DIG) SHEEN_CONSTANT(FLT_DIG) SHEEN_CONSTANT(FLT_MIN_EXP) SHEEN_CONSTANT(FLT_MAX_EXP)
    SHEEN_CONSTANT(DBL_MIN) SHEEN_CONSTANT(DBL_MAX) SHEEN_CONSTANT(DBL_EPSILON) SHEEN_CONSTANT(DBL_TRUE_MIN)
    SHEEN_CONSTANT(DBL_MANT_DIG) SHEEN_CONSTANT(DBL_DIG) SHEEN_CONSTANT(DBL_MIN_EXP) SHEEN_CONSTANT(DBL_MAX_EXP)
    SHEEN_CONSTANT(FLT_RADIX) SHEEN_CONSTANT(CHAR_BIT) SHEEN_CONSTANT(CHAR_MIN) SHEEN_CONSTANT(CHAR_MAX)
    SHEEN_CONSTANT(SCHAR_MIN) SHEEN_CONSTANT(SCHAR_MAX) SHEEN_CONSTANT(UCHAR_MAX) SHEEN_CONSTANT(SHRT_MIN)
    SHEEN_CONSTANT(SHRT_MAX) SHEEN_CONSTANT(USHRT_MAX) SHEEN_CONSTANT(INT_MIN) SHEEN_CONSTANT(INT_MAX)
    SHEEN_CONSTANT(UINT_MAX) SHEEN_CONSTANT(LONG_MIN) SHEEN_CONSTANT(LONG_MAX) SHEEN_CONSTANT(ULONG_MAX)
    SHEEN_CONSTANT(LLONG_MIN) SHEEN_CONSTANT(LLONG_MAX) SHEEN_CONSTANT(ULLONG_MAX) SHEEN_CONSTANT(INT8_MIN)
    SHEEN_CONSTANT(INT8_MAX) SHEEN_CONSTANT(UINT8_MAX) SHEEN_CONSTANT(INT16_MIN) SHEEN_CONSTANT(INT16_MAX)
    SHEEN_CONSTANT(UINT16_MAX) SHEEN_CONSTANT(INT32_MIN) SHEEN_CONSTANT(INT32_MAX) SHEEN_CONSTANT(UINT32_MAX)
    SHEEN_CONSTANT(INT64_MIN) SHEEN_CONSTANT(INT64_MAX) SHEEN_CONSTANT(UINT64_MAX) SHEEN_CONSTANT(SIZE_MAX)
    SHEEN_CONSTANT(PTRDIFF_MIN) SHEEN_CONSTANT(PTRDIFF_MAX) SHEEN_CONSTANT(UINTPTR_MAX) SHEEN_CONSTANT(__cplusplus)
    SHEEN_CONSTANT(__GNUC__) SHEEN_CONSTANT(__GNUC_MINOR__) SHEEN_CONSTANT(__BYTE_ORDER__)
    SHEEN_CONSTANT(__ORDER_LITTLE_ENDIAN__) SHEEN_CONSTANT(__ORDER_BIG_ENDIAN__)
    // NOLINTEND(bugprone-branch-clone)
    default: return {};
    // clang-format on
  }
#undef SHEEN_CONSTANT
}

/// The type that INT64_C and its kin give their argument.
constexpr literal_type constant_macro_type(name word) {
  switch (word) {
    case "INT8_C"_n:
    case "INT16_C"_n:
    case "INT32_C"_n:
    case "UINT8_C"_n:
    case "UINT16_C"_n: return literal_type::signed_int;
    case "UINT32_C"_n: return literal_type::unsigned_int;
    case "INT64_C"_n: return literal_from(INT64_C(0)).type;
    case "UINT64_C"_n: return literal_from(UINT64_C(0)).type;
    default: return literal_type::unsupported;
  }
}

/// Which header defines a standard constant.
enum constant_family : std::uint8_t {
  built_in_constants,
  math_constants,
  float_constants,
  limit_constants,
  width_constants
};
inline constexpr int constant_family_count = width_constants + 1;

constexpr constant_family family_of(std::string_view macro) {
  if (macro.starts_with("__")) return built_in_constants;
  if (macro.starts_with("FLT_") || macro.starts_with("DBL_")) return float_constants;
  if (!macro.ends_with("_MIN") && !macro.ends_with("_MAX") && !macro.ends_with("_BIT") && !macro.ends_with("_C"))
    return math_constants;
  const bool has_width = macro.find_first_of("1368") != std::string_view::npos;
  return has_width || macro.contains("PTR") || macro == "SIZE_MAX" ? width_constants : limit_constants;
}

constexpr bool defines_family(name header, int family) {
  switch (header) {
    case "sheen/sheen.hpp"_n: return true;
    case "cmath"_n:
    case "math.h"_n: return family == math_constants;
    case "cfloat"_n:
    case "float.h"_n: return family == float_constants;
    case "climits"_n:
    case "limits.h"_n: return family == limit_constants;
    case "cstdint"_n:
    case "stdint.h"_n: return family == width_constants;
    default: return false;
  }
}

/// What the host compiler makes of a macro that names a compiler or a platform: the name itself if it is not defined.
/// Null for any other name.
constexpr const char* platform_macro_text(name word) {
#define SHEEN_TEXT(...) #__VA_ARGS__
#define SHEEN_PLATFORM(macro) \
  case #macro ""_n: return SHEEN_TEXT(macro);
  switch (word) {
    // clang-format off
    // NOLINTBEGIN(bugprone-branch-clone)
    SHEEN_PLATFORM(__CUDACC__) SHEEN_PLATFORM(__CUDA_ARCH__) SHEEN_PLATFORM(__NVCC__) SHEEN_PLATFORM(__HIPCC__)
    SHEEN_PLATFORM(__HIP__) SHEEN_PLATFORM(__HIP_DEVICE_COMPILE__) SHEEN_PLATFORM(__OPENCL_VERSION__)
    SHEEN_PLATFORM(__METAL_VERSION__) SHEEN_PLATFORM(__SYCL_DEVICE_ONLY__) SHEEN_PLATFORM(_MSC_VER)
    SHEEN_PLATFORM(_WIN32) SHEEN_PLATFORM(_WIN64) SHEEN_PLATFORM(__INTEL_COMPILER) SHEEN_PLATFORM(__EMSCRIPTEN__)
    SHEEN_PLATFORM(__clang__) SHEEN_PLATFORM(__linux__) SHEEN_PLATFORM(__unix__) SHEEN_PLATFORM(__APPLE__)
    SHEEN_PLATFORM(__ANDROID__) SHEEN_PLATFORM(__MINGW32__) SHEEN_PLATFORM(__x86_64__) SHEEN_PLATFORM(__i386__)
    SHEEN_PLATFORM(__aarch64__) SHEEN_PLATFORM(__arm__) SHEEN_PLATFORM(_M_X64) SHEEN_PLATFORM(_M_IX86)
    SHEEN_PLATFORM(__SIZEOF_INT128__) SHEEN_PLATFORM(_OPENMP)
    // NOLINTEND(bugprone-branch-clone)
    default: return nullptr;
    // clang-format on
  }
#undef SHEEN_PLATFORM
#undef SHEEN_TEXT
}

/// Whether it is a macro that portable code tests, and that only other compilers or platforms define.
constexpr bool is_foreign_macro(name word) {
  const char* text = platform_macro_text(word);
  return text && name_of(text) == word;
}

}  // namespace sheen::generator
