#include "sobel/tally.hpp"

#include <cstdio>

namespace examples {
namespace {

const char* plural(std::size_t count) { return count == 1 ? "" : "s"; }

}  // namespace

tally::tally(const job_list& list) : progress_("sobel", list.jobs.size()) {
  if (list.skipped.empty()) return;
  const std::size_t others = list.skipped.size() - 1;
  progress_.say("sobel: skipping " + list.skipped.front().string() +
                (others == 0 ? "" : " and " + std::to_string(others) + " more") +
                ": of a folder, only the PNG and JPEG files directly in it are read");
}

void tally::add(const job& done, bool replaced_a_file) {
  if (done.problem.empty()) {
    ++written_;
    replaced_ += replaced_a_file ? 1 : 0;
    pixels_ += done.pixel_count;
  } else {
    ++failed_;
    progress_.say("sobel: " + done.input.string() + ": " + done.problem);
  }
  progress_.advance();
}

int tally::finish(const std::string& device_name) {
  progress_.close();
  const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  if (written_ > 0) {
    std::printf("%zu image%s in %.2f s on %s: %.1f million pixels a second, files included\n", written_,
                plural(written_), seconds, device_name.c_str(), 1e-6 * static_cast<double>(pixels_) / seconds);
  }
  if (replaced_ > 0) std::printf("replaced %zu existing file%s\n", replaced_, plural(replaced_));
  if (failed_ > 0) std::fprintf(stderr, "sobel: %zu input%s failed\n", failed_, plural(failed_));
  return failed_ == 0 ? 0 : 1;
}

}  // namespace examples
