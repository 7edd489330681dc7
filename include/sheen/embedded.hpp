// The text of the file being compiled, and of the headers that sheen_device_headers names. The generator finds these
// objects by reflection, so that nothing else in Sheen differs from one translation unit to the next.
#pragma once

#include <cstddef>
#include <meta>

namespace sheen::generator::embedded {

/// The reflection makes this a compile-time-only type, which keeps the text out of the binary.
template <std::size_t Size> struct embedded_text {
  std::meta::info compile_time_only;
  const char* path;
  unsigned char bytes[Size];
};

using byte_list = unsigned char[];

// clang-format off
/// Sheen's headers that hold device code, each under its file's stem.
namespace own {

inline constexpr unsigned char aligned[] = {
#embed "aligned.hpp" suffix(, 0)
};

inline constexpr unsigned char primitives[] = {
#embed "detail/primitives.hpp" suffix(, 0)
};
inline constexpr unsigned char group[] = {
#embed "group.hpp" suffix(, 0)
};
inline constexpr unsigned char index[] = {
#embed "index.hpp" suffix(, 0)
};
inline constexpr unsigned char shared[] = {
#embed "shared.hpp" suffix(, 0)
};
inline constexpr unsigned char subgroup[] = {
#embed "subgroup.hpp" suffix(, 0)
};
inline constexpr unsigned char thread[] = {
#embed "thread.hpp" suffix(, 0)
};

inline constexpr unsigned char force[] = {
#embed "compose/force.hpp" suffix(, 0)
};
inline constexpr unsigned char levels[] = {
#embed "compose/levels.hpp" suffix(, 0)
};
inline constexpr unsigned char pull[] = {
#embed "compose/pull.hpp" suffix(, 0)
};
inline constexpr unsigned char push[] = {
#embed "compose/push.hpp" suffix(, 0)
};

inline constexpr unsigned char adaptors[] = {
#embed "algorithms/kernels/adaptors.hpp" suffix(, 0)
};
inline constexpr unsigned char fused_input[] = {
#embed "algorithms/kernels/fused_input.hpp" suffix(, 0)
};
inline constexpr unsigned char lookups[] = {
#embed "algorithms/kernels/lookups.hpp" suffix(, 0)
};
inline constexpr unsigned char matrices[] = {
#embed "algorithms/kernels/matrices.hpp" suffix(, 0)
};
inline constexpr unsigned char placement[] = {
#embed "algorithms/kernels/placement.hpp" suffix(, 0)
};
inline constexpr unsigned char prefixes[] = {
#embed "algorithms/kernels/prefixes.hpp" suffix(, 0)
};
inline constexpr unsigned char reductions[] = {
#embed "algorithms/kernels/reductions.hpp" suffix(, 0)
};
inline constexpr unsigned char sort_passes[] = {
#embed "algorithms/kernels/sort_passes.hpp" suffix(, 0)
};

}  // namespace own

namespace {

#ifdef SHEEN_DEFINITIONS
constexpr embedded_text<sizeof(byte_list{0,
#embed SHEEN_DEFINITIONS
})> definitions{{}, "<command line>", {
#embed SHEEN_DEFINITIONS
}};
#else
constexpr embedded_text<1> definitions{{}, "<command line>", {}};
#endif

#if __has_embed(__BASE_FILE__)
constexpr embedded_text<sizeof(byte_list{0,
#embed __BASE_FILE__
})> main_text{{}, __BASE_FILE__, {
#embed __BASE_FILE__
}};
#else
constexpr embedded_text<1> main_text{{}, "<not found>", {}};
#endif

#ifdef SHEEN_DEVICE_HEADERS
#include SHEEN_DEVICE_HEADERS
#endif

}  // namespace
// clang-format on

}  // namespace sheen::generator::embedded
