// What the back ends that compute in the host's memory share. Their work is done by the time it has been enqueued.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include <sheen/error.hpp>

#include "runtime/backend.hpp"
#include "runtime/memory/host_memory.hpp"

namespace sheen::detail::host {

class processor_backend : public backend {
 public:
  using backend::backend;

  std::shared_ptr<buffer> allocate(std::size_t size) override { return make_host_buffer(size, memory_); }
  std::shared_ptr<buffer> allocate_host(std::size_t size) override { return allocate(size); }
  [[nodiscard]] bool can_read(const buffer& candidate) const override { return candidate.host_visible(); }
  std::shared_ptr<buffer> upload(buffer& from, std::size_t size) override { return from.download(size); }
  void free_idle_memory() noexcept override { memory_->clear(); }
  void submit() override {}
  void finish() override {}

  void dispatch(const launch& work) override;

 protected:
  /// By default, with the host compiler's build of the functions. That needs packed outputs.
  virtual std::optional<contract_violation> compute(const launch& work);

 private:
  // Fresh memory costs a page fault for every 4 KiB, which is more than most stages do.
  static constexpr std::size_t idle_memory_limit = std::size_t{1} << 30;

  std::shared_ptr<host_pool> memory_ = std::make_shared<host_pool>(idle_memory_limit);
};

}  // namespace sheen::detail::host
