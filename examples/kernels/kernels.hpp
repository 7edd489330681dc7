// Nine algorithms written as workgroup kernels. Each has a header of its own, and kernels.cpp compiles them all, so
// that their callers need not.
#pragma once

#include <cstdint>
#include <mdspan>
#include <sheen/array.hpp>
#include <sheen/device.hpp>
#include <span>
#include <vector>

namespace examples::kernels {

template <class T> using matrix = std::mdspan<T, std::dims<2, int>>;

/// Where the kernels run, and which instances of their templates.
struct target {
  sheen::device device;

  /// Many threads with little work each. A processor, also behind a software driver, wants the opposite.
  bool gpu_shapes = device.info().kind < sheen::device_kind::software;

  /// For `multiply` and `hotspot`.
  bool fast_math = false;
};

struct alignas(16) body {
  float x, y, z, mass;
};

struct acceleration {
  float x, y, z;
};

/// What one time step does to a cell's temperature.
struct chip {
  float vertical = 0.12f, horizontal = 0.1f;  ///< The part of the difference that comes from each neighbour.
  float cooling = 0.002f;                     ///< The same for the air.
  float ambient = 25;                         ///< The air's temperature.
  float heating = 0.2f;                       ///< Degrees for each unit of power.
};

sheen::array<int> reverse(const sheen::array<int>& values, const target& on);
sheen::array<int, 2> transpose(const sheen::array<int, 2>& values, const target& on);

/// The sum, as the only element.
sheen::array<int> reduce(const sheen::array<int>& values, const target& on);

/// Throws `std::invalid_argument` unless `left` has as many columns as `right` has rows.
sheen::array<float, 2> multiply(const sheen::array<float, 2>& left, const sheen::array<float, 2>& right,
                                const target& on);

/// The pull of all bodies on each, with a gravitational constant of 1. `softening`, above zero, is added to each
/// distance in quadrature.
sheen::array<acceleration> n_body(const sheen::array<body>& bodies, float softening, const target& on);

/// How often each of the 256 values occurs.
sheen::array<int> histogram(const sheen::array<std::uint8_t>& values, const target& on);

/// The temperatures of a chip with insulated edges after some steps. Throws `std::invalid_argument` if the extents
/// differ.
sheen::array<float, 2> hotspot(sheen::array<float, 2> temperature, const sheen::array<float, 2>& power,
                               const chip& model, int steps, const target& on);

/// The least sum of cells on a way from the top row to each cell of the bottom one, in steps straight or diagonally
/// down.
sheen::array<int> pathfinder(const sheen::array<int, 2>& wall, const target& on);

inline constexpr int most_letters = 32;

/// At `[y, x]`, the score of the best alignment of the first y + 1 letters of `down` with the first x + 1 of `across`.
/// A letter of `down` is a row of `similarity`, and one of `across` a column. Each letter that is left out costs `gap`.
/// It fills in `scores`, and throws `std::invalid_argument` unless that has a cell for each pair of letters, or if
/// an alphabet has more than `most_letters`.
sheen::array<int, 2> needleman_wunsch(const sheen::array<int>& down, const sheen::array<int>& across,
                                      const sheen::array<int, 2>& similarity, int gap, sheen::array<int, 2> scores,
                                      const target& on);

/// The same as plain loops, to check against.
namespace host {

std::vector<int> reverse(std::span<const int> values);
std::vector<int> transpose(matrix<const int> values);
int reduce(std::span<const int> values);
std::vector<float> multiply(matrix<const float> left, matrix<const float> right);
std::vector<acceleration> n_body(std::span<const body> bodies, float softening);
std::vector<int> histogram(std::span<const std::uint8_t> values);
std::vector<float> hotspot(matrix<const float> temperature, matrix<const float> power, const chip& model, int steps);
std::vector<int> pathfinder(matrix<const int> wall);
std::vector<int> needleman_wunsch(std::span<const int> down, std::span<const int> across, matrix<const int> similarity,
                                  int gap);

}  // namespace host

}  // namespace examples::kernels
