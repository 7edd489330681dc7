#include <sheen/device.hpp>

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <utility>

#include <sheen/error.hpp>

#include "checked/checked_backend.hpp"
#include "cpu/cpu_backend.hpp"
#include "host/host_backend.hpp"
#include "runtime/backend.hpp"
#include "runtime/device_choice.hpp"
#include "runtime/diagnostics/trace.hpp"
#include "runtime/diagnostics/verification.hpp"
#include "vulkan/vulkan_backend.hpp"

namespace sheen {

std::string detail::default_device_id(std::span<const device_info> available) {
  const auto best = std::ranges::min_element(available, {}, &device_info::kind);
  return best != available.end() && best->kind <= device_kind::integrated_gpu ? best->id : "cpu";
}

std::string detail::to_string(std::span<const device_info> devices) {
  std::string text;
  for (const device_info& each : devices) text += (text.empty() ? "" : ", ") + each.id + " (" + each.name + ")";
  return text;
}

namespace {

std::shared_ptr<detail::backend> open_backend(std::string_view id, const std::string& origin) {
  std::string cause = R"(the name must be "cpu", "host", "vulkan", "vulkan:N", "checked" or "checked:N")";
  try {
    detail::trace::follow_environment();
    if (id == "cpu") return detail::cpu::open();
    if (id == "host") return detail::host::open();
    if (id == "vulkan" || id.starts_with("vulkan:")) return detail::vulkan::open(id);
    if (id == "checked" || id.starts_with("checked:")) return detail::checked::open(id, detail::cpu::open());
  } catch (const error& failure) {
    cause = failure.what();
  }
  throw error("sheen: cannot open device '" + std::string(id) + "'" + origin + ": " + cause +
              "; available: " + detail::to_string(device::list()));
}

std::shared_ptr<detail::backend> open_default_backend() {
  const char* named = std::getenv("SHEEN_DEVICE");  // NOLINT(concurrency-mt-unsafe): there is no safe alternative.
  if (named != nullptr && *named != '\0') return open_backend(named, ", which SHEEN_DEVICE names");
  return open_backend(detail::default_device_id(device::list()), "");
}

}  // namespace

device::device(std::shared_ptr<detail::backend> backend) : data_(std::move(backend)) {
  data_->verifies = detail::verification_requested() && (info().kind != device_kind::cpu || info().id == "cpu");
  data_->uploads.add_handle();
}

device::device(const device& other) noexcept : data_(other.data_) { data_->uploads.add_handle(); }

device& device::operator=(const device& other) noexcept {
  device copy = other;
  data_.swap(copy.data_);
  return *this;
}

// Its results may keep it open for long, and have no use for a pool.
device::~device() {
  if (data_->uploads.drop_handle()) data_->free_idle_memory();
}

device device::open(std::string_view id) { return device(open_backend(id, "")); }

device device::open() {
  static std::mutex mutex;
  static device chosen(open_default_backend());
  const std::scoped_lock lock(mutex);
  if (chosen.data_->has_failed()) chosen = open(chosen.info().id);
  return chosen;
}

std::vector<device_info> device::list() {
  std::vector<device_info> devices = detail::vulkan::list();
  devices.push_back(detail::processor_info());
  return devices;
}

std::string device::name() const { return info().name; }

const device_info& device::info() const { return data_->info(); }

device_counters device::counters() const { return data_->counters(); }

device_counters device_counters::operator-(const device_counters& earlier) const {
  return {.dispatches = dispatches - earlier.dispatches,
          .bytes_read = bytes_read - earlier.bytes_read,
          .bytes_written = bytes_written - earlier.bytes_written,
          .bytes_uploaded = bytes_uploaded - earlier.bytes_uploaded,
          .bytes_downloaded = bytes_downloaded - earlier.bytes_downloaded};
}

void device::wait() const { data_->finish(); }

}  // namespace sheen
