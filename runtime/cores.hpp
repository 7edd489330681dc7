#pragma once

#include <oneapi/tbb/info.h>

#include <sheen/device.hpp>

#include "runtime/diagnostics/counted.hpp"

namespace sheen::detail {

/// The threads that can run at once on the host. Asking oneTBB each time would show in a small launch.
inline int core_count() {
  static const int count = tbb::info::default_concurrency();
  return count;
}

inline device_info processor_info() {
  return {.id = "cpu",
          .name = "CPU, " + counted(core_count(), "thread"),
          .kind = device_kind::cpu,
          .keeps_float_subnormals = true,
          .keeps_double_subnormals = true};
}

}  // namespace sheen::detail
