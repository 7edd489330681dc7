// European options by the Black-Scholes formula. The host, OpenMP and Sheen all call this code.
#pragma once

#include <cmath>

namespace bench {

struct option {
  float spot, strike, years;
};

struct market {
  float interest, volatility;
};

struct prices {
  float call, put;
};

/// Abramowitz and Stegun's approximation 26.2.17.
inline float normal_distribution(float x) {
  float k = 1 / (1 + 0.2316419f * std::fabs(x));
  float series = k * (0.31938153f + k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
  float tail = 0.39894228f * std::exp(-0.5f * x * x) * series;
  return x > 0 ? 1 - tail : tail;
}

inline prices price(option o, market m) {
  float spread = m.volatility * std::sqrt(o.years);
  float d1 = (std::log(o.spot / o.strike) + (m.interest + 0.5f * m.volatility * m.volatility) * o.years) / spread;
  float discounted = o.strike * std::exp(-m.interest * o.years);
  float call = o.spot * normal_distribution(d1) - discounted * normal_distribution(d1 - spread);
  return {call, call - o.spot + discounted};
}

}  // namespace bench
