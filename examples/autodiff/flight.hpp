// The flight of a ball through air, for any type of number.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>

namespace flight {

inline constexpr double gravity = 9.81;
inline constexpr double scale_height = 8500;  // Of the atmosphere.

enum component { x, y, vx, vy, component_count };

template <typename T> using state = std::array<T, component_count>;

template <typename T, std::size_t N>
std::array<T, N> advanced(std::array<T, N> from, const std::array<T, N>& rate, const T& time) {
  for (std::size_t i = 0; i < N; ++i) from[i] += time * rate[i];
  return from;
}

/// One step of Ralston's second-order Runge-Kutta method.
template <typename State, typename T, typename Rate> State integrate(const State& now, const T& time, Rate rate_at) {
  const auto first = rate_at(now);
  const auto second = rate_at(advanced(now, first, time * 2 / 3));
  return advanced(advanced(now, first, time / 4), second, time * 0.75);
}

/// How far the ball flies over level ground. At the ground, it slows by `drag` times the square of its speed.
template <typename T> T range(T speed, T angle, double drag) {
  using std::cos, std::exp, std::sin, std::sqrt;
  auto rate_at = [drag](const state<T>& s) {
    T friction = drag * exp(-s[y] / scale_height) * sqrt(s[vx] * s[vx] + s[vy] * s[vy]);
    return state<T>{s[vx], s[vy], -friction * s[vx], -friction * s[vy] - gravity};
  };

  state<T> ball{0, 0, speed * cos(angle), speed * sin(angle)};
  const T tick = speed / (1000 * gravity);
  for (int refinements = 0; refinements < 3;) {
    // Once it has landed, steps go back to the moment of impact, whose derivatives matter too.
    const bool landed = refinements > 0 || ball[y] < 0;
    ball = integrate(ball, landed ? -ball[y] / ball[vy] : tick, rate_at);
    refinements += landed;
  }
  return ball[x];
}

}  // namespace flight
