// The annotations that give a function its role in a chain, and their options.
#pragma once

#include <cstdint>

#include <sheen/generator/marks.hpp>

// Tells the scanner that the files in this folder, and below it, are Sheen's own.
#ifdef SHEEN_SCANNING
#pragma sheen folder
#endif

namespace sheen {

namespace detail {
enum class role : std::uint8_t { none, source, stage, host_stage, sink, kernel };
struct unordered_mark {};
struct no_init_mark {};
}  // namespace detail

/// Runs on the host, and returns an input range of items: arrays, or pairs of an array and a tag.
inline constexpr detail::role source = detail::role::source;

/// Runs on the device, and returns one output element.
inline constexpr detail::role stage = detail::role::stage;

/// Runs on the device, for each group of threads, and writes its result through a view.
inline constexpr detail::role kernel = detail::role::kernel;

/// Runs on the host: takes an item and returns one.
inline constexpr detail::role host_stage = detail::role::host_stage;

/// Runs on the host, and takes each item in source order.
inline constexpr detail::role sink = detail::role::sink;

/// On a kernel: it writes every element of its result, which then need not be set to zero first.
inline constexpr detail::no_init_mark no_init;

/// On a stage or a kernel: its floating-point arithmetic follows the driver's rules and instructions, as in GLSL.
inline constexpr generator::fast_math_mark fast_math;

/// On a stage or a kernel: its subscripts and its divisions of integers are not checked, nor those of what it calls.
inline constexpr generator::checking unchecked = generator::checking::off;

/// On a stage or a kernel: the kernel that it is part of also checks the preconditions of the library's functions, and
/// ignores `unchecked`.
inline constexpr generator::checked_mark checked;

/// On a stage, a kernel or a recursive function: `recursion_depth(n)` lets recursion go n calls deep, instead of 64.
using generator::recursion_depth;

/// On a host stage, or on an unordered sink: how many threads call it at once.
struct workers {
  int count;
};

/// On a host stage or a sink: it takes items as they become ready, instead of in source order.
inline constexpr detail::unordered_mark unordered;

}  // namespace sheen
