// The timeline that `SHEEN_TRACE` asks for, in the JSON trace format that Perfetto reads.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace sheen::detail::trace {

using moment = std::chrono::steady_clock::time_point;

inline moment now() { return std::chrono::steady_clock::now(); }

struct label {
  const char* category;
  std::string name;
  std::uint64_t elements = 0;
  std::uint64_t bytes = 0;
};

/// Starts the file that `SHEEN_TRACE` names, unless that is under way. Throws `error` if it cannot be written.
void follow_environment();

bool is_on();

/// A row for what is not a thread, such as a device's queue.
int add_track(const std::string& name);

void add(int track, const label& what, moment start, moment end) noexcept;

/// Its lifetime, on the row of its thread.
class span {
 public:
  span(const char* category, std::string_view name, std::uint64_t elements = 0, std::uint64_t bytes = 0) {
    if (!is_on()) return;
    what_ = label{category, std::string(name), elements, bytes};
    start_ = now();
  }
  span(const span&) = delete;
  span& operator=(const span&) = delete;
  ~span() {
    if (what_) end();
  }

 private:
  void end() const noexcept;

  std::optional<label> what_;
  moment start_;
};

}  // namespace sheen::detail::trace
