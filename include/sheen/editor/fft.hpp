// A Fourier transform's step as an editor sees it.
#pragma once

#include <sheen/editor/algorithms.hpp>

namespace sheen::detail {

using editor::operand;

template <int Axes, bool IsReal, bool IsInverse> editor::alike fourier_step(int axis = -1, long long length = -1);

}  // namespace sheen::detail
