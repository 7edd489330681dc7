// The `ispc` baseline: stages.ispc, with ISPC's default maths and target, on OpenMP's threads.
#include <algorithm>
#include <vector>

#include "workloads/everyday_workloads.hpp"
#include "workloads/workloads.hpp"

namespace ispc {
extern "C" {
void mandelbrot(int first, int last, void* out, int size, int limit);
void haversine(int first, int last, void* out, const void* places, float home_latitude, float home_longitude);
void n_body(int first, int last, void* out, const void* all, int count);
void bilinear(int first, int last, void* out, const void* image, int size, float cosine, float sine);
void ray_march(int first, int last, void* out, int size);
void hashing(int first, int last, void* out, const void* keys, int rounds);
void black_scholes(int first, int last, void* out, const void* options, float interest, float volatility);
}
}  // namespace ispc

namespace bench {
namespace {

template <class Function, class... Arguments>
void in_pieces(Function* function, std::size_t count, Arguments... arguments) {
  const int all = static_cast<int>(count), piece = std::max(all / 64, 1);
#pragma omp parallel for schedule(dynamic)
  for (int first = 0; first < all; first += piece) function(first, std::min(first + piece, all), arguments...);
}

void compute(const mandelbrot& job, void* out) { in_pieces(ispc::mandelbrot, job.size, out, job.size, job.limit); }
void compute(const ray_march& job, void* out) { in_pieces(ispc::ray_march, job.size, out, job.size); }
void compute(const hashing& job, void* out) {
  in_pieces(ispc::hashing, job.keys.size(), out, job.keys.data(), job.rounds);
}

void compute(const haversine& job, void* out) {
  in_pieces(ispc::haversine, job.places.size(), out, job.places.data(), job.home.latitude, job.home.longitude);
}

void compute(const n_body& job, void* out) {
  in_pieces(ispc::n_body, job.particles.size(), out, job.particles.data(), static_cast<int>(job.particles.size()));
}

void compute(const bilinear& job, void* out) {
  in_pieces(ispc::bilinear, job.size, out, job.image.data(), job.size, job.cosine, job.sine);
}

template <class Workload> struct by_ispc {
  const Workload& job;
  std::vector<typename Workload::element> output = std::vector<typename Workload::element>(job.expected.size());

  void run() { compute(job, output.data()); }
  [[nodiscard]] const auto& result() const { return output; }
};

struct ispc_black_scholes {
  const black_scholes& job;
  std::vector<prices> output = std::vector<prices>(job.options.size());

  void run() {
    in_pieces(ispc::black_scholes, output.size(), output.data(), job.options.data(), black_scholes::conditions.interest,
              black_scholes::conditions.volatility);
  }
  [[nodiscard]] const auto& result() const { return output; }
};

const entry<mandelbrot, by_ispc<mandelbrot>> mandelbrot_entry("ispc");
const entry<haversine, by_ispc<haversine>> haversine_entry("ispc");
const entry<n_body, by_ispc<n_body>> n_body_entry("ispc");
const entry<bilinear, by_ispc<bilinear>> bilinear_entry("ispc");
const entry<ray_march, by_ispc<ray_march>> ray_march_entry("ispc");
const entry<hashing, by_ispc<hashing>> hashing_entry("ispc");
const entry<black_scholes, ispc_black_scholes> black_scholes_entry("ispc");

}  // namespace
}  // namespace bench
