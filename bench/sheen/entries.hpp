// What the Sheen implementations share.
#pragma once

#include <sheen/sheen.hpp>
#include <string>
#include <string_view>
#include <utility>

#include "harness/registry.hpp"

namespace bench {

inline sheen::device open_device(bool vulkan) {
  return sheen::device::open(vulkan ? std::string_view(current_settings().vulkan_device) : "cpu");
}

/// Runs the chain that `Make` builds for a workload, whose input stays on the device from one run to the next.
template <class Workload, auto Make> class resident {
 public:
  resident(const Workload& job, bool vulkan) : device_(open_device(vulkan)), chain_(Make(job)) {}

  void run() {
    output_ = {};
    output_ = chain_.run(device_);
    device_.wait();
  }

  [[nodiscard]] auto result() const { return output_.host(); }

 private:
  using chain = decltype(Make(std::declval<const Workload&>()));
  sheen::device device_;
  chain chain_;
  decltype(std::declval<chain>().run()) output_;
};

/// `Fast` has its floating-point stages marked `fast_math`, and so follows the same rules as its peer, GLSL.
template <class Workload, class Exact, class Fast> struct entries {
  entry<Workload, Fast> vulkan{"sheen_vulkan", true};
  entry<Workload, Exact> vulkan_exact{"sheen_vulkan_exact", true};
  entry<Workload, Exact> cpu{"sheen_cpu", false};
  entry<Workload, Fast> cpu_fast{"sheen_cpu_fast", false};
};

template <class Workload, auto MakeExact, auto MakeFast> using resident_entries =
    entries<Workload, resident<Workload, MakeExact>, resident<Workload, MakeFast>>;

/// The same job with contracts that hold, to be compared with `sheen_vulkan` and `sheen_cpu_fast`.
template <class Workload, auto Make> struct contract_entries {
  explicit contract_entries(const std::string& suffix)
      : vulkan("sheen_vulkan_" + suffix, true), cpu("sheen_cpu_" + suffix, false) {}

  entry<Workload, resident<Workload, Make>> vulkan, cpu;
};

}  // namespace bench
