// Prices a European call by simulation. Each path is computed from its number inside the reduction, and never stored.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <sheen/sheen.hpp>

namespace examples {

struct call_option {
  float spot, strike, years, interest, volatility;
};

struct moments {
  float sum, squares;
  friend moments operator+(moments a, moments b) { return {a.sum + b.sum, a.squares + b.squares}; }
};

/// Within (0, 1), and as good as independent for different counters.
inline float uniform(std::uint32_t counter) {
  for (int round = 0; round < 3; ++round) counter = (counter ^ (counter >> 15)) * 0x2C1B3C6DU + 0x9E3779B9U;
  return (float(counter >> 9) + 0.5f) / (1 << 23);
}

inline moments payoff(sheen::index<1> path, call_option option) {
  const float normal =
      std::sqrt(-2 * std::log(uniform(2U * path))) * std::cos(2 * std::numbers::pi_v<float> * uniform(2U * path + 1));
  const float spread = option.volatility * std::sqrt(option.years);
  const float worth = option.spot * std::exp(spread * (normal - spread / 2));
  const float gain = std::max(worth - option.strike * std::exp(-option.interest * option.years), 0.0f);
  return {gain, gain * gain};
}

struct estimate {
  double price, standard_error;
};

inline estimate monte_carlo(const call_option& option, int paths, const sheen::device& device) {
  const moments total = (sheen::indices(paths) | sheen::map<payoff>(option) | sheen::sum()).run(device).value();
  const double mean = double(total.sum) / paths;
  return {mean, std::sqrt((double(total.squares) / paths - mean * mean) / paths)};
}

}  // namespace examples
