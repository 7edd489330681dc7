// In Chronopoulos and Gear's order (1989), both inner products of an iteration are taken at once. It is then five
// dispatches: the update of the vectors, the product with the matrix, two for the sums, and the next step's lengths.
#include "sparse/solver.hpp"

#include <sheen/sheen.hpp>
#include <stdexcept>
#include <tuple>
#include <utility>

namespace examples::sparse {
namespace {

struct products {
  double r_r, r_ar;

  friend products operator+(products a, products b) { return {a.r_r + b.r_r, a.r_ar + b.r_ar}; }
};

/// The first iteration has a step of zero, and so only measures `b`.
struct progress {
  double alpha = 0, beta = 0;
  double error = 0, goal = 0;  ///< Squared lengths of the residual.
  int iterations = -1;
  bool is_definite = true;
};

std::tuple<double, double, double, double> advance(double x, double r, double p, double ap, double ar, progress step) {
  p = r + (step.beta * p);
  ap = ar + (step.beta * ap);
  return {x + (step.alpha * p), r - (step.alpha * ap), p, ap};
}

std::pair<progress, bool> next_step(products sums, progress last, double tolerance) {
  const bool is_first = last.iterations < 0;
  const double beta = is_first ? 0 : sums.r_r / last.error,
               goal = is_first ? tolerance * tolerance * sums.r_r : last.goal;
  const double p_ap = sums.r_ar - (is_first ? 0 : beta * sums.r_r / last.alpha);
  const bool is_done = sums.r_r <= goal;
  return {{sums.r_r / p_ap, beta, sums.r_r, goal, last.iterations + 1, is_done || p_ap > 0}, !is_done && p_ap > 0};
}

}  // namespace

solution solve(const matrix& a, const sheen::array<double>& b, double tolerance, int most,
               const sheen::device& device) {
  const auto times_a = [&](auto vector) {
    return sheen::map(
        sheen::indices(a.rows()), [a](int row, const sheen::array<double>& x) { return a.row_times(row, x); }, vector);
  };
  const auto iterate = [&](auto x, auto r, auto p, auto ap, auto ar, auto step, auto /*goes_on*/) {
    const auto vectors = sheen::unzip(sheen::map<advance>(sheen::zip(x, r, p, ap, ar), step));
    const auto residual = sheen::elements<1>(vectors);
    const auto image = times_a(residual);
    const auto sums =
        sheen::sum(sheen::zip(residual, image), [](double u, double v) { return products{u * u, u * v}; });
    return std::tuple(vectors, image, sheen::unzip(sums | sheen::map<next_step>(step, tolerance)));
  };
  const auto goes_on = [](auto, auto, auto, auto, auto, auto, auto flag) { return flag; };

  const sheen::array<double> zeros(b.size());
  const auto start =
      sheen::zip(zeros, b, zeros, zeros, zeros, sheen::array<progress, 0>(), sheen::array<bool, 0>(true));
  const auto results = (start | sheen::repeat_while(goes_on, most + 1LL, iterate)).run(device);
  const progress last = std::get<5>(results).value();
  if (!last.is_definite) throw std::runtime_error("the matrix is not positive definite, or its numbers overflow");
  return {std::get<0>(results), last.iterations, last.error <= last.goal};
}

}  // namespace examples::sparse
