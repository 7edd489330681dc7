// The run-time half of a batch: runs its programs on every device and on the host. It prints "pass N" or "fail N CAUSE"
// for each.
#pragma once

#include <array>
#include <cstdint>
#include <cstdio>
#include <exception>

#include <optional>
#include <sheen/sheen.hpp>
#include <string>
#include <vector>

#include "algorithm_comparison.hpp"
#include "grid_comparison.hpp"
#include "sampler.hpp"
#include "workgroup_comparison.hpp"

namespace random_programs {

/// Arguments of each type, for up to four parameters.
struct sample {
  bool bools[4];
  i8 i8s[4];
  u8 u8s[4];
  i16 i16s[4];
  u16 u16s[4];
  int ints[4];
  unsigned unsigneds[4];
  long longs[4];
  u64 u64s[4];
  float floats[4];
  double doubles[4];
};

template <class T, int Count> struct results {
  T of[Count];
};

class comparison {
 public:
  /// `only` is the position of the one program to run, or null. Only narrow programs run on a device without 64 bits.
  comparison(const char* only, bool is_narrow) : only_(only) {
    for (const sheen::device_info& each : sheen::device::list()) {
      if (!each.id.starts_with("vulkan")) continue;
      sheen::device opened = sheen::device::open(each.id);
      if (is_narrow || has_wide_types(opened)) devices_.push_back(std::move(opened));
    }
    if (devices_.size() == 2) throw std::runtime_error("no Vulkan device can run these programs");
    for (sample& each : samples_)
      fill(each.bools, each.i8s, each.u8s, each.i16s, each.u16s, each.ints, each.unsigneds, each.longs, each.u64s,
           each.floats, each.doubles);
  }

  /// `Stage` gives a result for each of the programs at `positions`.
  template <auto Stage> void functions(const std::vector<int>& positions) {
    std::vector<std::string> causes(positions.size());
    try {
      const auto chain = sheen::array<sample>(samples_) | sheen::step<Stage>();
      for (const sheen::device& device : devices_) {
        const auto output = chain.run(device);
        for (std::size_t at = samples_.size(); at-- > 0;) {
          const auto expected = Stage(samples_[at]);
          for (std::size_t i = 0; i < positions.size(); ++i)
            if (output.host()[at].of[i] != expected.of[i])
              causes[i] = "differs on " + device.name() + " at sample " + std::to_string(at);
        }
      }
    } catch (const std::exception& error) {
      causes.assign(positions.size(), std::string("throws ") + error.what());
    }
    for (std::size_t i = 0; i < positions.size(); ++i) report(positions[i], causes[i]);
  }

  template <class T, class... Steps> void chain(int position, T (sample::*member)[4], const Steps&... steps) {
    try {
      sheen::array<T> input(samples_.size());
      for (std::size_t at = 0; at < samples_.size(); ++at) input.edit()[at] = (samples_[at].*member)[0];
      const auto expected = one_by_one(sheen::device::open("host"), input, steps...);
      for (const sheen::device& device : devices_) {
        const auto fused = (input | ... | steps).run(device), unfused = one_by_one(device, input, steps...);
        if (!std::ranges::equal(unfused.host(), expected.host()))
          return report(position, "differs on " + device.name());
        if (!std::ranges::equal(fused.host(), expected.host()))
          return report(position, "differs when fused on " + device.name());
      }
      report(position, "");
    } catch (const std::exception& error) {
      report(position, std::string("throws ") + error.what());
    }
  }

  template <int Rank, bool Repeats, auto... Stages> void grid(int position, auto... arguments) {
    try {
      report(position, compare_grid<Rank, Repeats, Stages...>(
                           grid_devices_ ? *grid_devices_ : grid_devices_.emplace(devices_.back()), arguments...));
    } catch (const std::exception& error) {
      report(position, std::string("throws ") + error.what());
    }
  }

  void on_each_device(int position, std::string (*compare)(const sheen::device&)) {
    for (const sheen::device& device : devices_) {
      const std::string name = device.name();
      try {
        if (const std::string where = compare(device); !where.empty())
          return report(position, "differs on " + name + " " + where);
      } catch (const std::exception& error) {
        return report(position, "throws on " + name + " " + error.what());
      }
    }
    report(position, "");
  }

  [[nodiscard]] bool wants(int position) const { return !only_ || only_ == std::to_string(position); }
  [[nodiscard]] int status() const { return failed_ ? 1 : 0; }

 private:
  static bool has_wide_types(const sheen::device& device) {
    try {
      const auto result =
          (sheen::array<long>(1) | sheen::step<[][[= sheen::stage]](long x) { return double(x * x) + 1; }>())
              .run(device);
      return result.host()[0] == 1;
    } catch (const sheen::error& refusal) {
      if (!std::string_view(refusal.what()).contains("lacks")) throw;
      return false;
    }
  }

  static auto one_by_one(const sheen::device& device, const auto& input, const auto& first, const auto&... rest) {
    auto output = (input | first).run(device);
    if constexpr (sizeof...(rest) == 0) {
      return output;
    } else {
      return one_by_one(device, output, rest...);
    }
  }

  void report(int position, std::string cause) {
    std::ranges::replace(cause, '\n', ' ');
    std::printf("%s %d %s\n", cause.empty() ? "pass" : "fail", position, cause.c_str());
    std::fflush(stdout);
    failed_ |= !cause.empty();
  }

  template <class... T> void fill(T (&... arrays)[4]) {
    for (int i = 0; i < 4; ++i) ((arrays[i] = values_.any<T>()), ...);
  }

  const char* only_;
  /// The checked device comes first, since it names a fault that may crash another.
  std::vector<sheen::device> devices_{sheen::device::open("checked"), sheen::device::open("cpu")};
  std::vector<sample> samples_ = std::vector<sample>(251);
  std::optional<grid_devices> grid_devices_;
  sampler values_;
  bool failed_ = false;
};

}  // namespace random_programs
