// Streams image files through the Sobel filter: reading, decoding, the device, compressing and writing all overlap.
#include <cstdint>
#include <cstdio>
#include <exception>
#include <filesystem>
#include <generator>
#include <sheen/sheen.hpp>
#include <utility>
#include <vector>

#include "common/files.hpp"
#include "common/image_codec.hpp"
#include "common/options.hpp"
#include "sobel/edges.hpp"
#include "sobel/jobs.hpp"
#include "sobel/tally.hpp"

namespace examples {
namespace {

using file_bytes = sheen::array<std::uint8_t>;

// An exception would stop the whole stream. A bad file travels on instead, as an empty array with its problem noted.
template <class Work> auto attempt(job& task, Work work) -> decltype(work()) {
  try {
    if (task.problem.empty()) return work();
  } catch (const std::exception& error) {
    task.problem = error.what();
  }
  return {};
}

[[= sheen::source]] std::generator<std::pair<file_bytes, job>> read(std::vector<job> jobs) {
  for (job& task : jobs) {
    file_bytes bytes = attempt(task, [&] { return file_bytes(read_file(task.input)); });
    co_yield {std::move(bytes), std::move(task)};
  }
}

[[ = sheen::host_stage, = sheen::workers{4} ]] std::pair<sheen::array<rgb, 2>, job> decode(
    std::pair<file_bytes, job> item) {
  auto& [bytes, task] = item;
  auto pixels = attempt(task, [&] {
    const image decoded = decode_image(bytes.host());
    task.pixel_count = decoded.pixels.size();
    return sheen::array<rgb, 2>(decoded.pixels, decoded.rows, decoded.columns);
  });
  return {std::move(pixels), std::move(task)};
}

[[ = sheen::host_stage, = sheen::workers{4} ]] std::pair<file_bytes, job> compress(
    std::pair<sheen::array<std::uint8_t, 2>, job> item) {
  auto& [grey, task] = item;
  const auto samples = grey.host();
  auto bytes = attempt(task, [&] { return file_bytes(encode_png(samples, grey.extent(0), grey.extent(1))); });
  return {std::move(bytes), std::move(task)};
}

[[= sheen::sink]] void write(std::pair<file_bytes, job> item, tally* results) {
  auto& [bytes, task] = item;
  const bool replaced = attempt(task, [&] { return write_file(task.output, bytes.host()); });
  results->add(task, replaced);
}

int run(const sobel_options& options) {
  const sheen::device device = options.open_device();
  const job_list list = plan_jobs(options.inputs, options.output_folder);
  make_folder(options.output_folder);
  tally results(list);

  using sheen::step;
  (step<read>(list.jobs) | step<decode>() | step<luma>() | step<edges>() | step<compress>() | step<write>(&results))
      .run(device);
  return results.finish(device.name());
}

}  // namespace
}  // namespace examples

int main(int argc, char** argv) try {
  return examples::run(examples::parse_sobel_options(argc, argv));
} catch (const std::exception& error) {
  std::fprintf(stderr, "sobel: %s\n", error.what());
  return 1;
}
