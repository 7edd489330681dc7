// Runs programs that are built from the algorithms on random problems, and checks each answer on the host.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <exception>
#include <map>
#include <numeric>
#include <string>
#include <vector>

#include "common/options.hpp"
#include "conjugate_gradient.hpp"
#include "gaussian_elimination.hpp"
#include "kernels/random_data.hpp"
#include "monte_carlo.hpp"
#include "power_iteration.hpp"
#include "quicksort.hpp"

namespace examples {
namespace {

std::vector<double> random_numbers(int count, float least, float most) {
  const std::vector<float> numbers = kernels::random_data().floats(count, least, most);
  return {numbers.begin(), numbers.end()};
}

bool report(const char* what, double error, double allowed) {
  std::printf("%s %.1e", what, error);
  return error <= allowed;
}

bool try_power_iteration(int size, const sheen::device& device) {
  const std::vector matrix = random_numbers(size * size, 0, 1);
  const sheen::array<double> result = power_iteration({matrix, size, size}, 1e-12, device);
  const std::span x = result.host();
  std::vector<double> image(size);
  for (int y = 0; y < size; ++y) image[y] = std::inner_product(x.begin(), x.end(), &matrix[y * size], 0.0);
  const double eigenvalue = std::inner_product(x.begin(), x.end(), image.begin(), 0.0);
  double worst = 0;
  for (int y = 0; y < size; ++y) worst = std::max(worst, std::abs(image[y] / eigenvalue - x[y]));
  std::printf("eigenvalue %.6f, ", eigenvalue);
  return report("residual", worst, 1e-10);
}

bool try_conjugate_gradient(int size, const sheen::device& device) {
  const std::vector source = random_numbers(size * size, -1, 1);
  const grid result = conjugate_gradient({source, size, size}, 1e-8, device);
  const auto at = [&, u = result.host()](int y, int x) {
    return std::min(y, x) < 0 || std::max(y, x) >= size ? 0 : u[y * size + x];
  };
  double worst = 0;
  for (int i = 0; i < size * size; ++i) {
    const int y = i / size, x = i % size;
    worst =
        std::max(worst, std::abs(4 * at(y, x) - at(y - 1, x) - at(y + 1, x) - at(y, x - 1) - at(y, x + 1) - source[i]));
  }
  return report("residual", worst, 1e-8);
}

bool try_gaussian_elimination(int size, const sheen::device& device) {
  std::vector system = random_numbers(size * (size + 1), -1, 1);
  if (size > 1) system[0] = 0;  // Nothing works without a pivot.
  const sheen::array<double> result = gaussian_elimination({system, size, size + 1}, device);
  const std::span x = result.host();
  double worst = 0;
  for (int y = 0; y < size; ++y) {
    const double* row = &system[y * (size + 1)];
    worst = std::max(worst, std::abs(std::inner_product(x.begin(), x.end(), row, 0.0) - row[size]));
  }
  return report("residual", worst, 1e-7);
}

bool try_quicksort(int size, const sheen::device& device) {
  std::vector values = kernels::random_data().floats(size, -1, 1);
  const sheen::array<float> result = quicksort(sheen::array<float>(values), device);
  std::ranges::sort(values);
  std::printf("%zu values", result.size());
  return std::ranges::equal(result.host(), values);
}

bool try_monte_carlo(int size, const sheen::device& device) {
  constexpr call_option option{.spot = 100, .strike = 105, .years = 1, .interest = 0.03f, .volatility = 0.25f};
  const int paths = std::max(size * size, 10'000);
  const sheen::device_counters before = device.counters();
  const estimate found = monte_carlo(option, paths, device);

  const double spread = option.volatility * std::sqrt(option.years);
  const double discounted = option.strike * std::exp(-option.interest * option.years);
  const double d = std::log(option.spot / discounted) / spread;
  const auto normal = [](double x) { return std::erfc(-x / std::sqrt(2)) / 2; };
  const double exact = option.spot * normal(d + spread / 2) - discounted * normal(d - spread / 2);
  std::printf("%.3f +- %.3f, by Black-Scholes %.3f; %d paths in %d bytes", found.price, found.standard_error, exact,
              paths, int((device.counters() - before).bytes_written));
  return std::abs(found.price - exact) < 5 * found.standard_error;
}

}  // namespace
}  // namespace examples

int main(int argc, char** argv) try {
  using namespace examples;
  const std::map<std::string, bool (*)(int, const sheen::device&)> trials{
      {"conjugate_gradient", try_conjugate_gradient},
      {"gaussian_elimination", try_gaussian_elimination},
      {"monte_carlo", try_monte_carlo},
      {"power_iteration", try_power_iteration},
      {"quicksort", try_quicksort}};
  std::vector<std::string> known;
  for (const auto& each : trials) known.push_back(each.first);
  const auto options =
      parse_trial_options("Solves random problems with Sheen's algorithms, and checks each answer.", argc, argv, known);
  const sheen::device device = options.open_device();
  std::printf("size %d, on %s\n", options.size, device.name().c_str());

  int status = 0;
  for (const std::string& name : options.names.empty() ? known : options.names) {
    std::printf("%-22s", name.c_str());
    std::fflush(stdout);
    const bool is_right = trials.at(name)(options.size, device);
    std::puts(is_right ? ": right" : ": WRONG");
    if (!is_right) status = 1;
  }
  return status;
} catch (const std::exception& error) {
  std::fprintf(stderr, "algorithms: %s\n", error.what());
  return 1;
}
