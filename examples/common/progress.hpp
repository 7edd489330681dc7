#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

namespace indicators {
class ProgressBar;  // NOLINT(readability-identifier-naming)
}

namespace examples {

/// A bar on standard error if that is a terminal, and nothing otherwise. It is erased at the end.
class progress {
 public:
  progress(const std::string& label, std::size_t total);
  progress(const progress&) = delete;
  progress& operator=(const progress&) = delete;
  ~progress();

  void advance(std::size_t count = 1);

  /// Prints a line on standard error, above the bar.
  void say(std::string_view line);

  /// Erases the bar for good.
  void close();

 private:
  void erase() const;

  std::unique_ptr<indicators::ProgressBar> bar_;
  std::size_t total_;
  std::size_t done_ = 0;
};

}  // namespace examples
