// Heat on a chip: a five-point stencil, with several time steps in one pass over memory.
//
// A subgroup walks down a strip, and each of its threads has a few columns. As a row comes in, the row above it can
// take its first step, the row above that its second, and so on. Each step spoils one more row and column at the
// strip's edges, so strips overlap by a ghost zone as wide as the number of steps. Beyond the chip lies its mirror
// image, through which no heat flows.
#pragma once

#include <algorithm>
#include <array>
#include <sheen/sheen.hpp>
#include <stdexcept>
#include <utility>
#include <vector>

#include "runs.hpp"

namespace examples::kernels {

/// A cell's next temperature is a weighted sum.
struct heat_weights {
  float own, vertical, horizontal, power, constant;

  explicit heat_weights(const chip& c)
      : own(1 - 2 * c.vertical - 2 * c.horizontal - c.cooling),
        vertical(c.vertical),
        horizontal(c.horizontal),
        power(c.heating),
        constant(c.cooling * c.ambient) {}

  /// The part that is the same in every step.
  [[nodiscard]] float gain(float cell_power) const { return power * cell_power + constant; }

  [[nodiscard]] float next(float here, float north_and_south, float west_and_east, float cell_gain) const {
    return own * here + vertical * north_and_south + horizontal * west_and_east + cell_gain;
  }
};

/// `Columns` are a thread's, and `Rows` a strip's.
template <int Threads, int Columns, int Rows, int Steps, row_length Known> struct heat_strip {
  static_assert(Steps % Columns == 0, "a thread is a ghost as a whole, or not at all");
  static_assert(4 * Columns > 2 * Steps, "a subgroup may have just four threads");
  static constexpr int threads = Threads, columns = Columns, rows = Rows, steps = Steps;
  static constexpr row_length known = Known;

  static constexpr int useful_columns(int lanes) { return lanes * Columns - 2 * Steps; }
};

/// A thread's part of the two latest rows of one time step.
template <int Columns> struct heat_rows {
  using run = std::array<float, Columns>;
  run above, here, gains;

  /// Takes the row below and its gains, and leaves in their place the row `here`, one step later.
  void advance(run& row, run& row_gains, float west, float east, const heat_weights& weights) {
    run later;
    for (int j = 0; j < Columns; ++j) {
      const float sides = (j == 0 ? west : here[j - 1]) + (j == Columns - 1 ? east : here[j + 1]);
      later[j] = weights.next(here[j], above[j] + row[j], sides, gains[j]);
    }
    above = here;
    here = row;
    row = later;
    std::swap(gains, row_gains);
  }
};

template <class Strip> void heat_one_strip(const sheen::subgroup& s, int top, int number, matrix<const float> before,
                                           matrix<const float> power, matrix<float> after,
                                           const heat_weights& weights) {
  const int bottom = std::min(top + Strip::rows, before.extent(0));
  constexpr int ghosts = Strip::steps / Strip::columns;
  sheen::per_thread<run_place<Strip::columns, Strip::known>> place;
  for (auto t : s.threads()) place[t] = {number * (s.size - 2 * ghosts) - ghosts + t.lane, before.extent(1)};
  sheen::per_thread<std::array<heat_rows<Strip::columns>, Strip::steps>> held;
  sheen::per_thread<std::array<float, Strip::steps>> first, last;

  for (int y = top - Strip::steps; y < bottom + Strip::steps; ++y) {
    const auto west = s.shuffle_up(last, 1);
    const auto east = s.shuffle_down(first, 1);
    const int from = mirrored(y, before.extent(0));
    for (auto t : s.threads()) {
      auto row = place[t].read(before, from);
      auto gains = place[t].read(power, from);
      for (float& each : gains) each = weights.gain(each);
      for (int step = 0; step < Strip::steps; ++step) {
        first[t][step] = row.front();
        last[t][step] = row.back();
        held[t][step].advance(row, gains, west[t][step], east[t][step], weights);
      }
      if (const int done = y - Strip::steps;
          done >= top && done < bottom && t.lane >= ghosts && t.lane < s.size - ghosts)
        write_run<Strip::known>(after, done, place[t].x, row);
    }
  }
}

template <class Strip, auto Math>[[ = sheen::kernel, = sheen::no_init, = Math ]] void heat_strips(
    sheen::group<1, Strip::threads> g, matrix<const float> before, matrix<const float> power, matrix<float> after,
    heat_weights weights) pre(before.extent(0) > 0 && suits<Strip::columns, Strip::known>(before.extent(1)))
    pre(have_same_extents(before, power) && have_same_extents(before, after)) {
  for (auto s : g.subgroups()) {
    // The device decides how wide a strip is, so a subgroup may have to take several.
    const int width = Strip::useful_columns(s.size);
    for (int number = g.x * s.count + s.index; number * width < before.extent(1); number += g.count.x * s.count)
      heat_one_strip<Strip>(s, g.y * Strip::rows, number, before, power, after, weights);
  }
}

/// One step, for those that are left over.
[[= sheen::stage]] inline float heat_cell(sheen::window<float, 1> w, float power, heat_weights weights) {
  return weights.next(w[0, 0], w[-1, 0] + w[1, 0], w[0, -1] + w[0, 1], weights.gain(power));
}

template <class Strip, auto Math>
sheen::array<float, 2> hotspot_by(sheen::array<float, 2> state, const sheen::array<float, 2>& power,
                                  heat_weights weights, int steps, const sheen::device& device) {
  const auto [rows, columns] = state.extents();
  const auto strips = sheen::step<heat_strips<Strip, Math>>(weights).groups(
      pieces(rows, Strip::rows), pieces(columns, Strip::useful_columns(Strip::threads)));
  const bool mirror_covers_ghosts = std::min(rows, columns) >= Strip::steps;
  for (; mirror_covers_ghosts && steps >= Strip::steps; steps -= Strip::steps)
    state = (sheen::zip(std::move(state), power) | strips).run(device);
  for (; steps > 0; --steps)
    state = (sheen::zip(std::move(state), power) | sheen::step<heat_cell>(weights)).run(device);
  return state;
}

sheen::array<float, 2> hotspot(sheen::array<float, 2> temperature, const sheen::array<float, 2>& power,
                               const chip& model, int steps, const target& on) {
  if (temperature.extents() != power.extents()) throw std::invalid_argument("temperature and power differ in extents");
  const auto with = [&]<class Strip>(Strip) {
    const auto run = on.fast_math ? hotspot_by<Strip, sheen::fast_math> : hotspot_by<Strip, exact_math>;
    return run(std::move(temperature), power, heat_weights(model), steps, on.device);
  };
  if (power.extent(1) % 4 != 0) return with(heat_strip<32, 4, 128, 4, row_length::any>());
  if (on.gpu_shapes || power.extent(1) % 8 != 0) return with(heat_strip<32, 4, 128, 4, row_length::whole_runs>());
  return with(heat_strip<8, 8, 512, 8, row_length::whole_runs>());
}

std::vector<float> host::hotspot(matrix<const float> temperature, matrix<const float> power, const chip& model,
                                 int steps) {
  const int rows = power.extent(0);
  const int columns = power.extent(1);
  std::vector<float> state(temperature.data_handle(), temperature.data_handle() + temperature.size());
  std::vector<float> next(state.size());
  for (int step = 0; step < steps; ++step) {
    const matrix<float> now(state.data(), rows, columns);
    for (int y = 0; y < rows; ++y) {
      for (int x = 0; x < columns; ++x) {
        const float here = now[y, x];
        const float vertical = now[std::max(y - 1, 0), x] + now[std::min(y + 1, rows - 1), x] - 2 * here;
        const float horizontal = now[y, std::max(x - 1, 0)] + now[y, std::min(x + 1, columns - 1)] - 2 * here;
        next[y * columns + x] = here + model.vertical * vertical + model.horizontal * horizontal +
                                model.cooling * (model.ambient - here) + model.heating * power[y, x];
      }
    }
    state.swap(next);
  }
  return state;
}

}  // namespace examples::kernels
