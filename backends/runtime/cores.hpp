#pragma once

#include <oneapi/tbb/info.h>

namespace sheen::detail {

/// The threads that can run at once on the host. Asking oneTBB each time would show in a small launch.
inline int core_count() {
  static const int count = tbb::info::default_concurrency();
  return count;
}

}  // namespace sheen::detail
