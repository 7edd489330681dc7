#include <algorithm>
#include <cstdint>
#include <functional>
#include <generator>
#include <sheen/sheen.hpp>
#include <utility>

#include "entries.hpp"
#include "sobel/edges.hpp"
#include "workloads/workloads.hpp"

namespace bench {
namespace {

using examples::edges;
using examples::luma;
using sheen::step;

[[ = sheen::stage, = sheen::fast_math ]] std::uint8_t fast_edges(sheen::window<std::uint8_t, 1> w) { return edges(w); }

template <auto Edges> auto filter(const sobel& job) {
  return sheen::array<rgb, 2>(job.image, job.rows, job.columns) | step<luma>() | step<Edges>();
}

// Only the precondition reads the argument, so that the rest of the work is that of `fast_edges`.
[[ = sheen::stage, = sheen::fast_math ]] std::uint8_t guarded_edges(sheen::window<std::uint8_t, 1> w,
                                                                    [[maybe_unused]] float gain) pre(gain > 0) {
  return edges(w);
}

[[= sheen::stage]] std::uint8_t bounded_luma(const rgb p) post(r : r <= std::max(p.r, std::max(p.g, p.b))) {
  return luma(p);
}

template <auto Luma> auto filter_with_contracts(const sobel& job) {
  return sheen::array<rgb, 2>(job.image, job.rows, job.columns) | step<Luma>() | step<guarded_edges>(1.0f);
}

[[= sheen::source]] std::generator<std::pair<sheen::array<rgb, 2>, int>> frames(const sobel_stream& job) {
  for (int i = 0; i < sobel_stream::frame_count; ++i) {
    co_yield {sheen::array<rgb, 2>(job.frames[i], job.rows, job.columns), i};
  }
}

[[= sheen::sink]] void store(const std::pair<sheen::array<std::uint8_t, 2>, int>& frame, sobel_stream::results* all) {
  std::ranges::copy(frame.first.host(), (*all)[frame.second].begin());
}

template <auto Edges> class streamed {
 public:
  streamed(const sobel_stream& job, bool vulkan) : job_(job), device_(open_device(vulkan)) {}

  void run() { (step<frames>(std::cref(job_)) | step<luma>() | step<Edges>() | step<store>(&edges_)).run(device_); }
  [[nodiscard]] const sobel_stream::results& result() const { return edges_; }

 private:
  const sobel_stream& job_;
  sheen::device device_;
  sobel_stream::results edges_ = job_.blank_results();
};

const resident_entries<sobel, filter<edges>, filter<fast_edges>> sobel_entries;
const contract_entries<sobel, filter_with_contracts<luma>> sobel_contract_entries("contracts");
const contract_entries<sobel, filter_with_contracts<bounded_luma>> sobel_pixel_contract_entries("pixel_contracts");
const entries<sobel_stream, streamed<edges>, streamed<fast_edges>> sobel_stream_entries;

}  // namespace
}  // namespace bench
