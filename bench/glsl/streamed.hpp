// The host's side of `sobel_stream`, for any filter that gives the commands from an image to its edges.
#pragma once

#include <array>
#include <cstring>
#include <vector>

#include "glsl/runner.hpp"
#include "workloads/workloads.hpp"

namespace bench::glsl {

// Three frames are in flight, so that the host's copies overlap the device's work. Staging buffers are used only where
// device memory cannot be mapped.
template <class Filter> class streamed {
 public:
  explicit streamed(const sobel_stream& job) : job_(job), filter_{job.rows, job.columns}, edges_(job.blank_results()) {}

  void run() {
    for (std::size_t frame = 0; frame < job_.frames.size() + ring_.size(); ++frame) {
      const slot& current = ring_[frame % ring_.size()];
      if (frame >= ring_.size()) {
        current.commands.wait();
        std::memcpy(edges_[frame - ring_.size()].data(), current.download.mapped, current.download.size);
      }
      if (frame < job_.frames.size()) {
        std::memcpy(current.upload.mapped, job_.frames[frame].data(), current.upload.size);
        current.commands.submit();
      }
    }
  }

  [[nodiscard]] const sobel_stream::results& result() const { return edges_; }

 private:
  struct slot {
    buffer upload, download;
    batch commands;
  };

  [[nodiscard]] slot make_slot() const {
    const buffer edges(job_.frames.front().size(), memory::device);
    const buffer image(edges.size * sizeof(rgb), memory::device);
    const buffer upload = image.mapped_twin();
    const buffer download = edges.mapped_twin();
    std::vector<command> commands{copy{upload, image}};
    commands.append_range(filter_(image, edges));
    commands.emplace_back(copy{edges, download});
    return {upload, download, batch(commands)};
  }

  const sobel_stream& job_;
  Filter filter_;
  sobel_stream::results edges_;
  std::array<slot, 3> ring_{make_slot(), make_slot(), make_slot()};
};

}  // namespace bench::glsl
