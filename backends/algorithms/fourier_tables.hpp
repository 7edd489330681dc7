// How a Fourier transform is cut into passes, and the tables that those read.
#pragma once

#include <cstddef>
#include <vector>

#include <sheen/detail/runtime/untyped_array.hpp>

namespace sheen::detail::fourier {

/// The lengths of the passes, each at most `longest`, and at least `fewest` of them. None if the length has a prime
/// factor above 7.
std::vector<int> pass_lengths(int length, int longest, int fewest);

/// The least length from this one on that has passes.
long long smooth_length(long long length);

/// As `algorithm_kernels::fourier::pass` describes them.
struct pass_tables {
  untyped_array roots = {}, places = {};
  unsigned radices = 0;
  int low_bits = 0, first_high = 0, first_of_columns = 0;
};

// Recent tables are kept on the host. `size` is that of a real number.

pass_tables tables_for_pass(std::size_t size, int length, int rest);

/// Bluestein's `exp(-i pi k^2 / length)`.
untyped_array chirp(std::size_t size, int length);

/// The transform of `period` points that hold its conjugate at `k` and at `-k`. The period must have passes.
untyped_array chirp_spectrum(std::size_t size, int length, int period);

/// What `untangle` reads.
untyped_array untangling_roots(std::size_t size, int half, bool is_inverse);

}  // namespace sheen::detail::fourier
