// Errors in a header, and in its macros, are shown where the user's code is written.
#pragma once

inline int library_gain = 3;

#define LIBRARY_SCALE(x) ((x) * library_gain)

inline int library_helper(int x) { return x + library_gain; }
