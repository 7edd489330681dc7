#pragma once

#include <oneapi/tbb/cache_aligned_allocator.h>

#include <vector>

namespace bench {

/// Starts at a cache line, so that no vector of a row lies in two.
template <class T> using aligned_vector = std::vector<T, tbb::cache_aligned_allocator<T>>;

}  // namespace bench
