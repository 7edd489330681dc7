// The stages of everyday_stages.hpp, products of matrices, and Fourier transforms.
#include <cstdint>
#include <sheen/fft.hpp>
#include <span>

#include "entries.hpp"
#include "workloads/everyday_workloads.hpp"
#include "workloads/program_workloads.hpp"

namespace bench::everyday {
namespace {

using sheen::step;

[[= sheen::stage]] int escape(sheen::index<2> at, int size, int limit) { return escape_time(at.y, at.x, size, limit); }
[[= sheen::stage]] float distance(place from, place to) { return great_circle(from, to); }
[[= sheen::stage]] force pull(particle own, std::span<const particle> all) { return pull_on(own, all); }
[[= sheen::stage]] float march(sheen::index<2> at, int size) { return shade(at.y, at.x, size); }
[[= sheen::stage]] std::uint32_t scramble(std::uint32_t key, int rounds) { return scrambled(key, rounds); }

[[= sheen::stage]] float sample(sheen::index<2> at, std::span<const float> image, int size, float cosine, float sine) {
  return turned(at.y, at.x, image, size, cosine, sine);
}

auto escapes(const mandelbrot& job) { return sheen::indices(job.size, job.size) | step<escape>(job.size, job.limit); }
auto distances(const haversine& job) { return sheen::array<place>(job.places) | step<distance>(job.home); }
auto pixels(const ray_march& job) { return sheen::indices(job.size, job.size) | step<march>(job.size); }
auto hashes(const hashing& job) { return sheen::array<std::uint32_t>(job.keys) | step<scramble>(job.rounds); }

auto pulls(const n_body& job) {
  const sheen::array<particle> all(job.particles);
  return all | step<pull>(all);
}

auto samples(const bilinear& job) {
  return sheen::indices(job.size, job.size) |
         step<sample>(sheen::array<float>(job.image), job.size, job.cosine, job.sine);
}

auto multiplied(const product& job) {
  return sheen::matmul(sheen::array<float, 2>(job.left, job.rows, job.inner),
                       sheen::array<float, 2>(job.right, job.inner, job.columns));
}

sheen::array<std::complex<float>, 2> points_of(const fourier_job& job) {
  return {std::span(reinterpret_cast<const std::complex<float>*>(job.numbers.data()), job.numbers.size() / 2), job.rows,
          job.columns};
}

auto line_spectrum(const fourier_job& job) { return sheen::fft(points_of(job)); }
auto plane_spectrum(const fourier_job& job) { return sheen::fft2(points_of(job)); }
auto real_spectrum(const fourier_job& job) {
  return sheen::rfft2(sheen::array<float, 2>(job.numbers, job.rows, job.columns));
}

template <class Workload, auto Make> struct on_both {
  entry<Workload, resident<Workload, Make>> vulkan{"sheen_vulkan_exact", true}, cpu{"sheen_cpu", false};
};

const on_both<mandelbrot, escapes> mandelbrot_entry;
const on_both<haversine, distances> haversine_entry;
const on_both<n_body, pulls> n_body_entry;
const on_both<bilinear, samples> bilinear_entry;
const on_both<ray_march, pixels> ray_march_entry;
const on_both<hashing, hashes> hashing_entry;
const on_both<product_square, multiplied> square_entry;
const on_both<product_narrow, multiplied> narrow_entry;
const on_both<product_tall, multiplied> tall_entry;
const on_both<product_deep, multiplied> deep_entry;
const on_both<fft_line, line_spectrum> fft_line_entry;
const on_both<fft_square, plane_spectrum> fft_square_entry;
const on_both<fft_mixed, plane_spectrum> fft_mixed_entry;
const on_both<fft_prime, line_spectrum> fft_prime_entry;
const on_both<fft_real, real_spectrum> fft_real_entry;

}  // namespace
}  // namespace bench::everyday
