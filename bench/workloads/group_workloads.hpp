// The jobs for workgroup kernels: their random data, their sizes, and the host's results.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "harness/registry.hpp"
#include "kernels/kernels.hpp"

namespace bench {

/// The host's result, and how far a right one may lie from it.
template <class Number> struct checked {
  using element = Number;
  std::vector<Number> expected;
  double tolerance = 0;

  void check(std::span<const Number> result) const;
};

struct reverse : checked<int> {
  static constexpr std::string_view name = "reverse";
  int count;
  std::vector<int> values;

  reverse();
  [[nodiscard]] work_done work() const { return {1e-6 * count, "elements"}; }
};

struct transpose : checked<int> {
  static constexpr std::string_view name = "transpose";
  int size;
  std::vector<int> values;

  transpose();
  [[nodiscard]] work_done work() const { return {1e-6 * size * size, "elements"}; }
};

struct matmul : checked<float> {
  static constexpr std::string_view name = "matmul";
  int size;
  std::vector<float> left, right;

  matmul();
  [[nodiscard]] work_done work() const { return {1e-6 * size * size * size, "multiply-adds"}; }
};

struct hotspot : checked<float> {
  static constexpr std::string_view name = "hotspot";
  static constexpr int steps = 96;
  static constexpr examples::kernels::chip chip{};
  int size;
  std::vector<float> temperature, power;

  hotspot();
  [[nodiscard]] work_done work() const { return {1e-6 * steps * size * size, "cell updates"}; }
};

struct pathfinder : checked<int> {
  static constexpr std::string_view name = "pathfinder";
  static constexpr int rows = 256;
  int columns;
  std::vector<int> wall;

  pathfinder();
  [[nodiscard]] work_done work() const { return {1e-6 * rows * columns, "cells"}; }
};

/// Every score of the Needleman-Wunsch alignment of two sequences of one length.
struct nw : checked<int> {
  static constexpr std::string_view name = "nw";
  static constexpr int letters = 24;
  static constexpr int gap = 10;
  int length;
  std::vector<int> down, across, similarity;

  nw();
  [[nodiscard]] work_done work() const { return {1e-6 * length * length, "cells"}; }
};

}  // namespace bench
