// Decides which files to read, and where each result goes.
#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace examples {

struct job {
  std::filesystem::path input;
  std::filesystem::path output;
  std::string problem;  ///< Empty while all is well.
  std::size_t pixel_count = 0;
};

struct job_list {
  std::vector<job> jobs;
  std::vector<std::filesystem::path> skipped;  ///< What else the folders hold, hidden files aside.
};

/// One job for each named file, and for each PNG and JPEG directly in a named folder. A job that would destroy an
/// input, a neighbour of one, or another job's result has a problem from the start.
job_list plan_jobs(std::span<const std::filesystem::path> inputs, const std::filesystem::path& output_folder);

}  // namespace examples
