// Runs the host's build of device code so that a failed check ends the run and not the program, and so that what it
// prints is kept as a device would keep it.
#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <sheen/abi/kernel_description.hpp>

#include "runtime/diagnostics/messages.hpp"

namespace sheen::detail::host {

/// The messages of one launch. Threads may add to it at once.
class message_buffer {
 public:
  void add(std::size_t order, std::string_view format, std::span<const printed_value> values);
  [[nodiscard]] bool empty() const { return printed_ == 0; }
  void write(std::string_view kernel);

 private:
  std::atomic<std::size_t> printed_ = 0, reserved_ = 0;
  std::mutex mutex_;
  std::vector<message> messages_;
};

/// Where the messages of some elements, or of a group, go. Without a buffer they are dropped.
struct message_route {
  message_buffer* buffer = nullptr;
  std::size_t order = 0;
};

/// Calls `code`, and gives the check that failed in it, if one did. `code` is then left by a long jump, because
/// neither `assert` nor a `noexcept` function lets an exception through. So it may own nothing but group memory.
std::optional<kernel_abi::check_site> watch(message_route route, std::function_ref<void()> code);

/// The kernel's own description of a check that failed on the host, if it has that check.
kernel_abi::check_site as_described(const kernel_abi::check_site& failed, const kernel_abi::kernel_description& kernel);

}  // namespace sheen::detail::host
