#include "harness/registry.hpp"

#include <benchmark/benchmark.h>

#include <exception>
#include <format>
#include <fstream>
#include <optional>
#include <utility>

namespace bench {
namespace {

void iterate(const trial& ready, benchmark::State& state) {
  while (state.KeepRunning()) ready.run();
}

void iterate(const self_timed_trial& ready, benchmark::State& state) {
  while (state.KeepRunningBatch(state.max_iterations)) state.SetIterationTime(ready.run(state.max_iterations));
}

template <class Trial>
auto* add(std::string_view workload, std::string_view implementation, std::function<Trial()> prepare) {
  auto measure = [workload = std::string(workload), implementation = std::string(implementation),
                  prepare = std::move(prepare), ready = std::optional<Trial>()](benchmark::State& state) mutable {
    try {
      if (!current_settings().work_log.empty()) {
        const work_done work = prepare().work;
        std::ofstream(current_settings().work_log, std::ios::app)
            << std::format(R"({{"workload": "{}", "implementation": "{}", "elements": {}}})", workload, implementation,
                           1e6 * work.millions)
            << '\n';
        throw unsupported("it was run untimed");
      }
      if (!ready) ready = prepare();
      iterate(*ready, state);
      state.counters["millions"] = ready->work.millions;
      state.SetLabel(std::string(ready->work.unit));
    } catch (const unsupported& reason) {
      state.SkipWithMessage(reason.what());
    } catch (const std::exception& error) {
      const bool lacks_feature = std::string_view(error.what()).contains("' lacks; devices that have it");
      lacks_feature ? state.SkipWithMessage(error.what()) : state.SkipWithError(error.what());
    }
  };
  const std::string name = std::string(workload) + "/" + std::string(implementation);
  return benchmark::RegisterBenchmark(name, std::move(measure))->Unit(benchmark::kMillisecond);
}

}  // namespace

settings& current_settings() {
  static settings the_settings;
  return the_settings;
}

void add_trial(std::string_view workload, std::string_view implementation, std::function<trial()> prepare) {
  add(workload, implementation, std::move(prepare))->UseRealTime();
}

void add_self_timed_trial(std::string_view workload, std::string_view implementation,
                          std::function<self_timed_trial()> prepare) {
  add(workload, implementation, std::move(prepare))->UseManualTime();
}

}  // namespace bench
