#pragma once

#include <chrono>
#include <cstddef>
#include <string>

#include "common/progress.hpp"
#include "sobel/jobs.hpp"

namespace examples {

/// Tells the user how the jobs go.
class tally {
 public:
  explicit tally(const job_list& list);

  void add(const job& done, bool replaced_a_file);

  /// Prints the totals, and returns the exit status.
  int finish(const std::string& device_name);

 private:
  progress progress_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::size_t written_ = 0, replaced_ = 0, failed_ = 0, pixels_ = 0;
};

}  // namespace examples
