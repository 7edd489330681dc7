// What the run time asks of a back end. Every function may be called from several threads at once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <utility>

#include <sheen/detail/runtime/operation.hpp>
#include <sheen/detail/runtime/shape.hpp>
#include <sheen/device.hpp>

#include "runtime/launch.hpp"
#include "runtime/memory/upload_cache.hpp"

namespace sheen::detail {

class verdict;

/// Whole pages of the host's memory, which keep their contents for as long as `owner` is held.
struct loan {
  std::span<std::byte> bytes;
  std::shared_ptr<const void> owner;
};

/// One copy of an array's bytes. It may be dropped while enqueued work still uses it.
class buffer : public std::enable_shared_from_this<buffer> {
 public:
  buffer() = default;
  buffer(const buffer&) = delete;
  buffer& operator=(const buffer&) = delete;
  virtual ~buffer() = default;

  /// Null for the host's own memory.
  [[nodiscard]] virtual std::shared_ptr<backend> device() const { return nullptr; }

  /// Whether `read` and `write` may be called.
  [[nodiscard]] virtual bool host_visible() const = 0;

  /// Waits for the enqueued work that writes it.
  virtual const std::byte* read() = 0;

  /// Waits for all enqueued work that uses it.
  virtual std::byte* write() = 0;

  /// Enqueues a copy of the first `size` bytes to a buffer that the host can see.
  virtual std::shared_ptr<buffer> download(std::size_t size) = 0;

  /// Its bytes and the spare ones after them, for a device to read in place. Empty if that is not possible or does not
  /// pay.
  virtual loan lend() { return {}; }

  /// Whether its memory is another buffer's or an application's, and so must not be written.
  [[nodiscard]] virtual bool is_borrowed() const { return false; }

  /// Null if no check can have failed on the way to these bytes. Whoever copies them copies this too.
  std::shared_ptr<verdict> origin;

  /// Whether an application may write it at any time, so that no copy of it stays current.
  bool may_change = false;
};

/// Work takes effect in the order in which it is enqueued.
class backend : public std::enable_shared_from_this<backend> {
 public:
  explicit backend(device_info info) : info_(std::move(info)) {}
  backend(const backend&) = delete;
  backend& operator=(const backend&) = delete;
  virtual ~backend() = default;

  [[nodiscard]] const device_info& info() const { return info_; }

  [[nodiscard]] device_counters counters() const {
    const std::scoped_lock lock(counting_);
    return counters_;
  }

  void count(std::uint64_t device_counters::* which, std::uint64_t amount) {
    const std::scoped_lock lock(counting_);
    counters_.*which += amount;
  }

  void count_dispatch(std::uint64_t bytes_read, std::uint64_t bytes_written) {
    const std::scoped_lock lock(counting_);
    ++counters_.dispatches;
    counters_.bytes_read += bytes_read;
    counters_.bytes_written += bytes_written;
  }

  /// How many bytes of arrays its kernels can have at once, and how many one array can have. Neither changes.
  [[nodiscard]] virtual std::uint64_t memory_budget() const { return UINT64_MAX; }
  [[nodiscard]] virtual std::uint64_t largest_array() const { return UINT64_MAX; }

  /// Whether algorithms should give it many threads with little work each.
  [[nodiscard]] virtual bool is_gpu() const { return info_.kind < device_kind::software; }

  /// False if it only notes what it is asked to do.
  [[nodiscard]] virtual bool computes() const { return true; }

  /// Whether each kernel's result is compared with the host's. Set before the device is first used.
  bool verifies = false;

  upload_cache uploads;

  /// Whether it can never be used again.
  [[nodiscard]] virtual bool has_failed() const { return false; }

  /// Frees what it keeps for reuse.
  virtual void free_idle_memory() noexcept {}

  /// Memory for a kernel's output.
  virtual std::shared_ptr<buffer> allocate(std::size_t size) = 0;

  /// The same for one that the host is not expected to read.
  virtual std::shared_ptr<buffer> allocate_intermediate(std::size_t size) { return allocate(size); }

  /// Memory for the host to fill, from which this device reads or uploads most cheaply.
  virtual std::shared_ptr<buffer> allocate_host(std::size_t size) = 0;

  /// Whether kernels can read it where it is.
  [[nodiscard]] virtual bool can_read(const buffer& candidate) const = 0;

  /// Whether they can also change it, given that no array needs it any more.
  [[nodiscard]] virtual bool can_write(const buffer& readable) const { return !readable.is_borrowed(); }

  /// Enqueues a copy of the first `size` bytes of a buffer that the host can see, or borrows them.
  virtual std::shared_ptr<buffer> upload(buffer& from, std::size_t size) = 0;

  /// Enqueues a copy of the first `size` bytes of a buffer that kernels can read, for a kernel to change.
  virtual std::shared_ptr<buffer> duplicate(buffer& from, std::size_t size) { return from.download(size); }

  /// Throws the `error` that a dispatch would, if the device lacks a feature or a limit that the kernel needs.
  virtual void check_support(const kernel_abi::kernel_description& /*kernel*/) const {}

  /// Sets the output's `origin`. A kernel does not run on what a failed one wrote.
  virtual void dispatch(const launch& work) = 0;

  // The first two are asked about launches of stages that may lack their buffers.

  /// Whether it lays the output out field by field where the module does.
  [[nodiscard]] virtual bool takes_planes(const launch& /*work*/) const { return true; }

  /// Whether it gains by running launches together, a tile at a time. Each reads the one before through a window.
  [[nodiscard]] virtual bool can_tile(std::span<const launch> /*chain*/) const { return false; }

  /// Runs such launches, of which only the last has an output. False if a check failed: they must then run one by one.
  virtual bool dispatch_tiled(std::span<const launch> /*chain*/) { return false; }

  /// Starts the enqueued work.
  virtual void submit() = 0;

  /// Starts it, and waits for it.
  virtual void finish() = 0;

 private:
  device_info info_;
  mutable std::mutex counting_;
  device_counters counters_;
};

}  // namespace sheen::detail
