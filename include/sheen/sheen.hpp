// All of Sheen, and the standard headers that stages and sources are commonly written with.
#pragma once

// First, so that the generator finds the text of the file being compiled.
#include <sheen/embedded.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <generator>
#include <mdspan>
#include <span>

#include <sheen/algorithms.hpp>
#include <sheen/aligned.hpp>
#include <sheen/annotations.hpp>
#include <sheen/arithmetic.hpp>
#include <sheen/array.hpp>
#include <sheen/chain.hpp>
#include <sheen/compose.hpp>
#include <sheen/device.hpp>
#include <sheen/error.hpp>
#include <sheen/group.hpp>
#include <sheen/index.hpp>
#include <sheen/print.hpp>
#include <sheen/spirv.hpp>
#include <sheen/step.hpp>
#include <sheen/window.hpp>
