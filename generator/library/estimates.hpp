// The two operations that a device may get wrong by 2.5 ULP. The maths routines use them through these names alone,
// so that a test can put the worst permitted device in this file's place.
#pragma once

#include <sheen/generator/library/instructions.hpp>

namespace sheen::generator::library::detail {

template <class T> T rough_quotient(T a, T b) { return a / b; }
template <class T> T rough_root(T x) { return sqrt(x); }

}  // namespace sheen::generator::library::detail
