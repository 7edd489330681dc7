#include <algorithm>
#include <string>
#include <string_view>

#include <sheen/detail/runtime/kernel_entry.hpp>
#include <sheen/error.hpp>

#include "runtime/environment.hpp"

namespace sheen::detail {
namespace {

int supported_bits() {
#ifdef __x86_64__
  // The processors that have AVX-512 without VBMI lower their clock for it.
  if (__builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("x86-64-v4")) return 512;
  if (__builtin_cpu_supports("x86-64-v3")) return 256;
#endif
  return 128;
}

int allowed_bits() {
  const std::string given(environment_text("SHEEN_VECTOR_BITS"));
  if (given.empty()) return 512;
  if (given == "128" || given == "256" || given == "512") return std::stoi(given);
  throw error("sheen: SHEEN_VECTOR_BITS must be 128, 256 or 512, not '" + given + "'");
}

}  // namespace

int vector_bits() {
  static const int bits = std::min(supported_bits(), allowed_bits());
  return bits;
}

}  // namespace sheen::detail
