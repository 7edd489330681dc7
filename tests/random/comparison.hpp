// The run-time half of a batch: runs its programs on a device and on the host. It prints "pass N" or "fail N CAUSE" for
// each.
#pragma once

#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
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

template <int Count> struct results {
  u64 of[Count];
};

class comparison {
 public:
  /// `only` is the position of the one program to run, or null.
  explicit comparison(const char* only) : only_(only) {
    for (sample& each : samples_)
      fill(each.bools, each.i8s, each.u8s, each.i16s, each.u16s, each.ints, each.unsigneds, each.longs, each.u64s,
           each.floats, each.doubles);
  }

  /// `Stage` gives a result for each of the programs at `positions`.
  template <auto Stage> void functions(const std::vector<int>& positions) {
    std::vector<std::string> causes(positions.size());
    try {
      const auto chain = sheen::array<sample>(samples_) | sheen::step<Stage>();
      const std::pair<std::string, decltype(chain.run())> outputs[] = {{"the CPU", chain.run(cpu_)},
                                                                       {"the device", chain.run(device_)}};
      for (std::size_t at = samples_.size(); at-- > 0;) {
        const auto expected = Stage(samples_[at]);
        for (const auto& [name, output] : outputs) {
          for (std::size_t i = 0; i < positions.size(); ++i)
            if (output.host()[at].of[i] != expected.of[i])
              causes[i] = "differs on " + name + " at sample " + std::to_string(at);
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
      const sheen::array<u64> fused = (input | ... | steps).run(device_);
      const sheen::array<u64> unfused = one_by_one(device_, input, steps...);
      const sheen::array<u64> expected = one_by_one(sheen::device::open("host"), input, steps...);
      const sheen::array<u64> on_cpu = (input | ... | steps).run(cpu_);
      report(position, !std::ranges::equal(unfused.host(), expected.host())  ? "differs from the host"
                       : !std::ranges::equal(fused.host(), unfused.host())   ? "differs when fused"
                       : !std::ranges::equal(on_cpu.host(), expected.host()) ? "differs on the CPU"
                                                                             : "");
    } catch (const std::exception& error) {
      report(position, std::string("throws ") + error.what());
    }
  }

  template <int Rank, bool Repeats, auto... Stages> void grid(int position, auto... arguments) {
    try {
      report(position, compare_grid<Rank, Repeats, Stages...>(
                           grid_devices_ ? *grid_devices_ : grid_devices_.emplace(device_), arguments...));
    } catch (const std::exception& error) {
      report(position, std::string("throws ") + error.what());
    }
  }

  /// The checked device comes first, since it names a fault that may crash another.
  void on_each_device(int position, std::string (*compare)(const sheen::device&)) {
    const std::pair<std::string, sheen::device> devices[] = {
        {"the checked device", sheen::device::open("checked")}, {"the CPU", cpu_}, {"the device", device_}};
    for (const auto& [name, device] : devices) {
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
  // Unlike a plain run(), this never falls back to comparing the host with itself.
  sheen::device device_ = std::getenv("SHEEN_DEVICE") ? sheen::device::open() : sheen::device::open("vulkan");
  sheen::device cpu_ = sheen::device::open("cpu");
  std::vector<sample> samples_ = std::vector<sample>(251);
  std::optional<grid_devices> grid_devices_;
  sampler values_;
  bool failed_ = false;
};

}  // namespace random_programs
