// What the writer of workgroup kernels and their comparison agree on.
#pragma once

namespace random_programs {

inline constexpr int most_threads = 64;

/// Of each array. It holds four rows with a little more than an element for each thread, and any 8-bit subscript.
inline constexpr int kernel_cells = 4 * (most_threads + 4);

/// A group's part of the result is such an array, and then an element for each thread.
inline constexpr int results_of_group = kernel_cells + most_threads;

}  // namespace random_programs
