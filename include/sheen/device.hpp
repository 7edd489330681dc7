#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace sheen {

namespace detail {
class backend;
struct access;
}  // namespace detail

/// In the order in which `device::open("vulkan")` prefers them.
enum class device_kind : std::uint8_t {
  discrete_gpu,
  integrated_gpu,
  other_gpu,  ///< Virtual, or of a kind that its driver does not state.
  software,   ///< A Vulkan driver that runs on the processor.
  cpu,        ///< Sheen's native back end.
};

struct device_info {
  std::string id;    ///< What `device::open` takes: "vulkan:N" or "cpu".
  std::string name;  ///< The driver's name for it.
  device_kind kind;
  /// Whether it is sure to keep the subnormal numbers of each type. If not, they may become zero.
  bool keeps_float_subnormals = false, keeps_double_subnormals = false;
};

/// What has been enqueued on a device since it was opened.
struct device_counters {
  std::uint64_t dispatches = 0;     ///< Launches of kernels. One that a device's limits split counts once.
  std::uint64_t bytes_read = 0;     ///< The sizes of the arrays that they were given.
  std::uint64_t bytes_written = 0;  ///< The sizes of their results.
  std::uint64_t bytes_uploaded = 0;
  std::uint64_t bytes_downloaded = 0;  ///< None where the host reads the device's memory in place.

  bool operator==(const device_counters&) const = default;
  device_counters operator-(const device_counters& earlier) const;
};

/// Where stages run. Copies refer to the same device, which several threads may use at once. It stays open for as long
/// as a copy or an array that it made lives.
class device {
 public:
  /// Opens "cpu", "vulkan" (the best Vulkan device, software included), "vulkan:N", "host" (your compiler's build of
  /// the functions, for a debugger), or "checked" or "checked:N" (which finds the faults of workgroup kernels, and
  /// takes every liberty that Vulkan allows). Throws an `error` that names the cause and lists what is available.
  [[nodiscard]] static device open(std::string_view id);

  /// The device that `run()` uses: the one that `SHEEN_DEVICE` names, else a discrete GPU, an integrated GPU or the CPU
  /// back end. It is chosen once, and opened again if it has failed.
  [[nodiscard]] static device open();

  /// Every device that can be opened but "host" and "checked", ending with the CPU back end.
  [[nodiscard]] static std::vector<device_info> list();

  // No move operations, so that a device is never empty.
  device(const device& other) noexcept;
  device& operator=(const device& other) noexcept;
  ~device();

  /// The driver's name for the device.
  [[nodiscard]] std::string name() const;
  [[nodiscard]] const device_info& info() const;

  [[nodiscard]] device_counters counters() const;

  /// Waits for all that has been enqueued, without downloading anything. Throws `error` if the device failed.
  void wait() const;

 private:
  friend detail::access;
  explicit device(std::shared_ptr<detail::backend> backend);

  std::shared_ptr<detail::backend> data_;
};

}  // namespace sheen
