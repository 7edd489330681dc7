// Finds the best angle at which to throw a ball, for many speeds at once, by differentiating a simulation twice.
#include <cstdio>
#include <exception>
#include <format>
#include <numbers>
#include <sheen/sheen.hpp>
#include <string>
#include <vector>

#include "common/files.hpp"
#include "common/options.hpp"
#include "dual.hpp"
#include "flight.hpp"

struct best_throw {
  double degrees, range;
  double gain;  // Metres for each further metre a second.
};

[[= sheen::stage]] best_throw optimise(double speed, double drag) {
  using std::numbers::pi;
  auto range_by_angle = [=]<typename T>(T angle) { return flight::range<T>(speed, angle, drag); };
  const double angle = ad::find_root(ad::derivative(range_by_angle), pi / 5);

  auto range_by_speed = [&](auto v) { return flight::range(v, decltype(v)(angle), drag); };
  const auto [range, gain] = ad::differentiate(range_by_speed, speed);
  return {.degrees = angle * 180 / pi, .range = range, .gain = gain};
}

int main(int argc, char** argv) try {
  const auto options = examples::parse_autodiff_options(argc, argv);
  const auto device = options.open_device();
  examples::make_folder(options.output_folder);

  std::vector<double> speeds;
  for (int i = 1; i <= options.count; ++i) speeds.push_back(100.0 * i / options.count);
  const auto throws = (sheen::array<double>(speeds) | sheen::step<optimise>(options.drag)).run(device);

  std::string table = "speed,degrees,range,gain\n";
  for (auto speed = speeds.begin(); const auto& [degrees, range, gain] : throws.host())
    table += std::format("{},{},{},{}\n", *speed++, degrees, range, gain);
  const auto file = options.output_folder / "throws.csv";
  const bool replaced = examples::write_file(file, std::vector<std::uint8_t>(table.begin(), table.end()));
  std::printf("%s %s, on %s\n", replaced ? "replaced" : "wrote", file.c_str(), device.name().c_str());
} catch (const std::exception& error) {
  std::fprintf(stderr, "autodiff: %s\n", error.what());
  return 1;
}
