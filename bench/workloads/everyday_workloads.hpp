// The jobs that compare the CPU back end with ISPC, and `sheen::matmul` with OpenBLAS and a plain loop.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "harness/registry.hpp"
#include "workloads/everyday_stages.hpp"

namespace bench {

/// The host's result. Another rounding may send a loop another way, so a share of the numbers may lie beyond the
/// tolerance.
template <class Element> struct mostly_checked {
  using element = Element;
  std::vector<Element> expected;
  double tolerance = 0, outliers = 0;
  int terms = 0;  ///< Of each element of a product.

  void check(std::span<const Element> result) const;
  [[nodiscard]] work_done work() const {
    return {1e-6 * static_cast<double>(expected.size()) * std::max(terms, 1), terms > 0 ? "multiply-adds" : "elements"};
  }
};

struct mandelbrot : mostly_checked<int> {
  static constexpr std::string_view name = "mandelbrot";
  int size = 768, limit = 256;
  mandelbrot();
};

struct haversine : mostly_checked<float> {
  static constexpr std::string_view name = "haversine";
  place home{0.9f, 0.2f};
  std::vector<place> places;
  haversine();
};

struct n_body : mostly_checked<force> {
  static constexpr std::string_view name = "n_body";
  std::vector<particle> particles;
  n_body();
};

struct bilinear : mostly_checked<float> {
  static constexpr std::string_view name = "bilinear";
  int size = 1024;
  float cosine = 0.8f, sine = 0.6f;
  std::vector<float> image;
  bilinear();
};

struct ray_march : mostly_checked<float> {
  static constexpr std::string_view name = "ray_march";
  int size = 640;
  ray_march();
};

struct hashing : mostly_checked<std::uint32_t> {
  static constexpr std::string_view name = "hashing";
  int rounds = 8;
  std::vector<std::uint32_t> keys;
  hashing();
};

struct product : mostly_checked<float> {
  int rows, inner, columns;
  std::vector<float> left, right;

  product(int m, int k, int n);
};

struct product_square : product {
  static constexpr std::string_view name = "product_square";
  product_square() : product(1024, 1024, 1024) {}
};

struct product_narrow : product {
  static constexpr std::string_view name = "product_narrow";
  product_narrow() : product(2000, 100, 10) {}
};

struct product_tall : product {
  static constexpr std::string_view name = "product_tall";
  product_tall() : product(200'000, 3, 3) {}
};

struct product_deep : product {
  static constexpr std::string_view name = "product_deep";
  product_deep() : product(8, 200'000, 8) {}
};

}  // namespace bench
