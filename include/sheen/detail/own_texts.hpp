// The embedded texts that are the same in every translation unit, and so can be precompiled.
#pragma once

#include <cstddef>
#include <meta>
#include <string_view>

#define SHEEN_SPELLING(...) #__VA_ARGS__
#define SHEEN_EXPANSION(...) SHEEN_SPELLING(__VA_ARGS__)

namespace sheen::generator::embedded {

/// The reflection makes this a compile-time-only type, which keeps the text out of the binary.
template <std::size_t Size> struct embedded_text {
  std::meta::info compile_time_only;
  const char* path;
  unsigned char bytes[Size];
};

using byte_list = unsigned char[];

/// The macros that change what the generator makes, as they stood when it was parsed.
inline constexpr std::string_view switches = SHEEN_EXPANSION(NDEBUG, SHEEN_CHECKED, SHEEN_CONTRACTS);

// clang-format off
/// Sheen's headers that hold device code, each under its file's stem.
namespace own {

inline constexpr unsigned char aligned[] = {
#embed "../aligned.hpp" suffix(, 0)
};

inline constexpr unsigned char primitives[] = {
#embed "primitives.hpp" suffix(, 0)
};
inline constexpr unsigned char group[] = {
#embed "../group.hpp" suffix(, 0)
};
inline constexpr unsigned char index[] = {
#embed "../index.hpp" suffix(, 0)
};
inline constexpr unsigned char shared[] = {
#embed "../shared.hpp" suffix(, 0)
};
inline constexpr unsigned char subgroup[] = {
#embed "../subgroup.hpp" suffix(, 0)
};
inline constexpr unsigned char thread[] = {
#embed "../thread.hpp" suffix(, 0)
};

inline constexpr unsigned char force[] = {
#embed "../compose/force.hpp" suffix(, 0)
};
inline constexpr unsigned char levels[] = {
#embed "../compose/levels.hpp" suffix(, 0)
};
inline constexpr unsigned char pull[] = {
#embed "../compose/pull.hpp" suffix(, 0)
};
inline constexpr unsigned char push[] = {
#embed "../compose/push.hpp" suffix(, 0)
};

inline constexpr unsigned char adaptors[] = {
#embed "../algorithms/kernels/adaptors.hpp" suffix(, 0)
};
inline constexpr unsigned char fused_input[] = {
#embed "../algorithms/kernels/fused_input.hpp" suffix(, 0)
};
inline constexpr unsigned char lookups[] = {
#embed "../algorithms/kernels/lookups.hpp" suffix(, 0)
};
inline constexpr unsigned char matrices[] = {
#embed "../algorithms/kernels/matrices.hpp" suffix(, 0)
};
inline constexpr unsigned char placement[] = {
#embed "../algorithms/kernels/placement.hpp" suffix(, 0)
};
inline constexpr unsigned char prefixes[] = {
#embed "../algorithms/kernels/prefixes.hpp" suffix(, 0)
};
inline constexpr unsigned char reductions[] = {
#embed "../algorithms/kernels/reductions.hpp" suffix(, 0)
};
inline constexpr unsigned char sort_passes[] = {
#embed "../algorithms/kernels/sort_passes.hpp" suffix(, 0)
};

}  // namespace own

// clang-format on

/// The generator reads the last namespace of user texts. This one stands in until <sheen/embedded.hpp> adds another.
namespace no_inclusion {
inline constexpr embedded_text<1> definitions{{}, "<command line>", {}};
inline constexpr embedded_text<1> main_text{{}, "<precompiled header>", {}};
}  // namespace no_inclusion

}  // namespace sheen::generator::embedded
