// The workloads whose stages read only their own element.
#include <algorithm>
#include <cmath>
#include <sheen/sheen.hpp>

#include "entries.hpp"
#include "workloads/workloads.hpp"

namespace bench {
namespace {

using sheen::step;

[[= sheen::stage]] float times(float x, float gain) { return x * gain; }
[[= sheen::stage]] float plus(float x, float offset) { return x + offset; }
[[= sheen::stage]] float absolute(float x) { return std::fabs(x); }
[[= sheen::stage]] float square(float x) { return x * x; }
[[= sheen::stage]] float at_most(float x, float ceiling) { return std::min(x, ceiling); }
[[= sheen::stage]] prices priced(option o, market m) { return price(o, m); }

[[ = sheen::stage, = sheen::fast_math ]] float fast_times(float x, float gain) { return x * gain; }
[[ = sheen::stage, = sheen::fast_math ]] float fast_plus(float x, float offset) { return x + offset; }
[[ = sheen::stage, = sheen::fast_math ]] float fast_absolute(float x) { return std::fabs(x); }
[[ = sheen::stage, = sheen::fast_math ]] float fast_square(float x) { return x * x; }
[[ = sheen::stage, = sheen::fast_math ]] float fast_at_most(float x, float ceiling) { return std::min(x, ceiling); }
[[ = sheen::stage, = sheen::fast_math ]] prices fast_priced(option o, market m) { return price(o, m); }

[[ = sheen::stage, = sheen::fast_math ]] prices priced_with_contracts(const option o, market m)
    pre(o.spot > 0 && o.strike > 0 && o.years > 0) pre(m.volatility > 0) post(r : r.call <= o.spot) {
  return price(o, m);
}

template <auto Times, auto Plus, auto Absolute, auto Square, auto AtMost> auto five_stages(const chain& job) {
  return sheen::array<float>(job.values) | step<Times>(chain::gain) | step<Plus>(chain::offset) | step<Absolute>() |
         step<Square>() | step<AtMost>(chain::ceiling);
}

template <auto Price> auto pricing(const black_scholes& job) {
  return sheen::array<option>(job.options) | step<Price>(black_scholes::conditions);
}

template <auto Times> auto one_stage(const launch& job) {
  return sheen::array<float>(job.values) | step<Times>(launch::gain);
}

const resident_entries<chain, five_stages<times, plus, absolute, square, at_most>,
                       five_stages<fast_times, fast_plus, fast_absolute, fast_square, fast_at_most>>
    chain_entries;
const resident_entries<black_scholes, pricing<priced>, pricing<fast_priced>> black_scholes_entries;
const contract_entries<black_scholes, pricing<priced_with_contracts>> black_scholes_contract_entries("contracts");
const resident_entries<launch, one_stage<times>, one_stage<fast_times>> launch_entries;

}  // namespace
}  // namespace bench
