// Runs workgroup kernels on random data, and checks each result against plain loops on the host.
#include <algorithm>
#include <cstdio>
#include <exception>
#include <string>
#include <vector>

#include "common/options.hpp"
#include "trials.hpp"

int main(int argc, char** argv) try {
  using examples::kernels::trials;
  std::vector<std::string> known;
  known.reserve(trials.size());
  for (const auto& each : trials) known.emplace_back(each.name);
  const auto options = examples::parse_trial_options(
      "Runs workgroup kernels on random data, and checks each result against the host's.", argc, argv, known);
  const examples::kernels::target on{options.open_device()};
  std::printf("size %d, on %s\n", options.size, on.device.name().c_str());

  int status = 0;
  for (const std::string& name : options.names.empty() ? known : options.names) {
    std::printf("%-12s", name.c_str());
    std::fflush(stdout);
    try {
      std::ranges::find(trials, name, &examples::kernels::trial::name)
          ->run({options.size, options.size, options.size}, on);
      std::puts("agrees with the host");
    } catch (const std::exception& error) {
      std::printf("FAILED: %s\n", error.what());
      status = 1;
    }
  }
  return status;
} catch (const std::exception& error) {
  std::fprintf(stderr, "kernels: %s\n", error.what());
  return 1;
}
