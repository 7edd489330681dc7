// How an implementation of a workload joins the run.
//
// A workload is a struct with a `name`, the shared data, a `check` that throws for a wrong result, and its `work()`.
// An implementation is a class that is built from the workload and has `run()`, which does the job once and waits for
// it, and `result()`. Each folder of implementations registers its own, so that adding one changes nothing else.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

namespace bench {

struct settings {
  std::string vulkan_device = "vulkan";  ///< As `sheen::device::open` takes it.
  std::string vulkan_name;               ///< The driver's name for that device.
  bool gpu_shapes = false;               ///< Workgroup kernels take the constants that suit a GPU.
  bool large = false;                    ///< Sizes beyond a GPU's last-level cache.
  int scale = 1;                         ///< The workloads of stages have so many times their usual elements.

  /// If there is such a file, each implementation is only run once, checked and closed. It then adds a line of JSON.
  std::string work_log;
};

settings& current_settings();

inline int sized(int small, int large) { return current_settings().large ? large : small; }
inline int scaled(int small, int large) { return sized(small, large) * current_settings().scale; }

/// An implementation that throws this is left out with that reason, and has not failed.
struct unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// What one run gets done, in millions of `unit`.
struct work_done {
  double millions = 0;
  std::string_view unit;
};

struct trial {
  std::function<void()> run;
  work_done work;
};

/// `prepare` is called at most once, and only if the benchmark is selected.
void add_trial(std::string_view workload, std::string_view implementation, std::function<trial()> prepare);

/// For an implementation in another process. `run` does the job so many times, and gives the seconds that they took.
struct self_timed_trial {
  std::function<double(std::int64_t times)> run;
  work_done work;
};

void add_self_timed_trial(std::string_view workload, std::string_view implementation,
                          std::function<self_timed_trial()> prepare);

/// Every implementation gets this one object, and so the same data.
template <class Workload> const Workload& shared() {
  static const Workload workload;
  return workload;
}

/// Define one at namespace scope. `options` follow the workload as arguments of the implementation's constructor.
template <class Workload, class Implementation> struct entry {
  template <class... Options> explicit entry(std::string_view name, Options... options) {
    add_trial(Workload::name, name, [options...] {
      const Workload& workload = shared<Workload>();
      auto implementation = std::make_shared<Implementation>(workload, options...);
      // The first run compiles kernels and uploads data. It is the second that resembles the timed ones.
      implementation->run();
      if (current_settings().work_log.empty()) implementation->run();
      workload.check(implementation->result());
      return trial{[implementation] { implementation->run(); }, workload.work()};
    });
  }
};

}  // namespace bench
