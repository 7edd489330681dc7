// All of Sheen, and the standard headers that stages and sources are commonly written with. It has no include guard,
// for the sake of its last line.

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <generator>
#include <mdspan>
#include <span>

#include <sheen/aligned.hpp>
#include <sheen/annotations.hpp>
#include <sheen/array.hpp>
#include <sheen/compose.hpp>
#include <sheen/device.hpp>
#include <sheen/error.hpp>
#include <sheen/group.hpp>
#include <sheen/index.hpp>
#include <sheen/print.hpp>
#include <sheen/window.hpp>

// These use reflection, which clangd cannot parse.
#ifdef SHEEN_EDITOR
#include <sheen/editor/algorithms.hpp>
#else
#include <sheen/algorithms.hpp>
#include <sheen/arithmetic.hpp>
#include <sheen/chain.hpp>
#include <sheen/spirv.hpp>
#include <sheen/step.hpp>
#endif

#include <sheen/detail/same_switches.hpp>
