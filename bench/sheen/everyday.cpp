// The stages of everyday_stages.hpp, and products of matrices.
#include <cstdint>
#include <sheen/sheen.hpp>
#include <span>

#include "entries.hpp"
#include "workloads/everyday_workloads.hpp"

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

}  // namespace
}  // namespace bench::everyday
