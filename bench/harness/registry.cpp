#include "harness/registry.hpp"

#include <benchmark/benchmark.h>

#include <exception>
#include <optional>
#include <utility>

namespace bench {

settings& current_settings() {
  static settings the_settings;
  return the_settings;
}

void add_trial(std::string_view workload, std::string_view implementation, std::function<trial()> prepare) {
  auto measure = [prepare = std::move(prepare), ready = std::optional<trial>()](benchmark::State& state) mutable {
    try {
      if (!ready) ready = prepare();
      while (state.KeepRunning()) ready->run();
      state.counters["millions"] = ready->work.millions;
      state.SetLabel(std::string(ready->work.unit));
    } catch (const std::exception& error) {
      state.SkipWithError(error.what());
    }
  };
  const std::string name = std::string(workload) + "/" + std::string(implementation);
  benchmark::RegisterBenchmark(name, std::move(measure))->UseRealTime()->Unit(benchmark::kMillisecond);
}

}  // namespace bench
