#include "vulkan/open_device.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <string>
#include <utility>
#include <vector>

#include <sheen/error.hpp>

#include "runtime/diagnostics/trace.hpp"
#include "runtime/diagnostics/verdict.hpp"
#include "runtime/environment.hpp"
#include "vulkan/process_exit.hpp"

namespace sheen::detail::vulkan {

/// Keeps its device open, and returns its block to the pool.
class vulkan_buffer final : public buffer {
 public:
  explicit vulkan_buffer(open_device& owner)
      : owner_(std::static_pointer_cast<open_device>(owner.shared_from_this())) {}
  ~vulkan_buffer() override {
    if (!lease.empty()) owner_->memory_.give_back(lease);
  }

  [[nodiscard]] const open_device* owner() const { return owner_.get(); }

  [[nodiscard]] std::shared_ptr<backend> device() const override { return owner_; }
  [[nodiscard]] bool host_visible() const override { return lease.front().where() == placement::host; }
  [[nodiscard]] bool is_borrowed() const override { return lease.front().is_borrowed(); }
  const std::byte* read() override { return lease.front().read(); }
  std::byte* write() override { return lease.front().write(); }
  std::shared_ptr<buffer> download(std::size_t size) override {
    owner_->count(&device_counters::bytes_downloaded, size);
    return owner_->transfer(lease.front(), placement::host, size);
  }

  /// Filled in once the buffer exists, so that a block which may be busy is never simply dropped.
  mutable memory::lease lease;

 private:
  std::shared_ptr<open_device> owner_;
};

open_device::open_device(std::unique_ptr<const instance> vulkan, adapter chosen, VkDevice adopted)
    : command_target(chosen.info),
      instance_(std::move(vulkan)),
      adapter_(std::move(chosen)),
      budget_(std::min(adapter_.memory_budget, environment_size("SHEEN_MEMORY_BUDGET").value_or(UINT64_MAX))),
      device_(adapter_.is_adopted ? vk::raii::Device(adapter_.physical, adopted) : create_device(adapter_),
              !adapter_.is_adopted),
      queues_(device_, adapter_),
      importer_(adapter_, device_, queues_.state()),
      memory_(*instance_, adapter_, device_, queues_),
      pipelines_(*instance_, adapter_, device_, queues_.state()),
      shaders_(adapter_, device_, pipelines_, queues_.state()),
      reports_(memory_, queues_, working_memory()) {}

std::shared_ptr<open_device> open_device::make(std::unique_ptr<const instance> vulkan, adapter chosen,
                                               VkDevice adopted) {
  const std::string name = chosen.info.name;
  try {
    const std::shared_ptr<open_device> device(new open_device(std::move(vulkan), std::move(chosen), adopted),
                                              [](open_device* unused) { unused->close(); });
    drain_at_exit(device);
    return device;
  } catch (const vk::SystemError& failure) {
    throw error("the driver of '" + name + "' failed (" + failure.what() + ")");
  }
}

// Unsubmitted work is dropped, since no array is left to read it. What may still be running is left to the system.
void open_device::close() {
  if (exiting() || queues_.state().is_inherited() || !queues_.drain()) return;
  try {
    reports_.collect();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): all that is lost is what kernels printed.
  }
  delete this;
}

void open_device::finish() {
  queues_.finish();
  reports_.collect();
  memory_.return_borrowed();
}

std::shared_ptr<buffer> open_device::make_buffer(placement where, std::size_t size, std::optional<lane> writer) {
  queues_.state().check_process();
  auto made = std::make_shared<vulkan_buffer>(*this);
  made->lease = memory_.take(where, size, writer);
  return made;
}

std::shared_ptr<buffer> open_device::borrow(borrowed_memory lent) {
  auto made = std::make_shared<vulkan_buffer>(*this);
  made->lease = memory_.borrow(std::move(lent));
  return made;
}

std::shared_ptr<buffer> open_device::allocate(std::size_t size) {
  return make_buffer(working_memory(), size, lane::compute);
}

std::shared_ptr<buffer> open_device::allocate_intermediate(std::size_t size) {
  return adapter_.has_private_memory ? make_buffer(placement::device, size, lane::compute) : allocate(size);
}

std::shared_ptr<buffer> open_device::allocate_host(std::size_t size) {
  return make_buffer(placement::host, size, std::nullopt);
}

const vulkan_buffer* open_device::own(const buffer& candidate) const {
  const auto* found = dynamic_cast<const vulkan_buffer*>(&candidate);
  return found != nullptr && found->owner() == this ? found : nullptr;
}

block& open_device::block_of(const buffer& own) { return static_cast<const vulkan_buffer&>(own).lease.front(); }

bool open_device::can_read(const buffer& candidate) const {
  return own(candidate) != nullptr && (adapter_.shares_memory || !candidate.host_visible());
}

std::shared_ptr<buffer> open_device::upload(buffer& from, std::size_t size) {
  queues_.state().check_process();
  std::optional<borrowed_memory> pages = importer_.import_pages(from);
  std::shared_ptr<buffer> imported = pages ? borrow(*std::move(pages)) : nullptr;
  if (imported && adapter_.shares_memory) return imported;
  count(&device_counters::bytes_uploaded, size);
  if (imported || own(from) != nullptr) return transfer(block_of(imported ? *imported : from), working_memory(), size);
  return upload_bytes({from.read(), size});
}

std::shared_ptr<buffer> open_device::upload_bytes(std::span<const std::byte> bytes) {
  auto mapped = allocate_host(bytes.size());
  {
    const trace::span copying("transfer", "copy for the device", 0, bytes.size());
    std::memcpy(mapped->write(), bytes.data(), bytes.size());
  }
  return adapter_.shares_memory ? mapped : transfer(block_of(*mapped), placement::device, bytes.size());
}

block& open_device::tables_of(const kernel_abi::kernel_description& kernel) {
  const std::scoped_lock lock(tables_mutex_);
  memory::lease& kept = tables_[&kernel];
  // Only the block is kept, since a buffer would keep its device open.
  if (kept.empty()) kept.swap(own(*upload_bytes(std::as_bytes(kernel.tables.words)))->lease);
  return kept.front();
}

std::shared_ptr<buffer> open_device::transfer(block& from, placement where, std::size_t size) {
  const bool is_upload = where == placement::device;
  return copy(from, where, size, queues_.for_copy(is_upload ? lane::upload : lane::download, size),
              is_upload ? "upload" : "download");
}

std::shared_ptr<buffer> open_device::copy(block& from, placement where, std::size_t size, lane route,
                                          const char* name) {
  auto result = make_buffer(where, size, route);
  block& to = block_of(*result);
  queues_.record(route, std::array{&to.as_output()}, std::array{&from.as_input()},
                 copy_command{.from = from.place(), .to = to.place(), .size = size},
                 {.category = "transfer", .name = name, .bytes = size});
  return result;
}

std::shared_ptr<buffer> open_device::duplicate(buffer& from, std::size_t size) {
  return copy(block_of(from), working_memory(), size, lane::compute, "copy");
}

void open_device::add(command next, std::span<block* const> outputs, std::span<block* const> inputs,
                      const command_note& note) {
  std::vector<usage*> read(inputs.size());
  std::ranges::transform(inputs, read.begin(), [](block* each) { return &each->as_input(); });
  std::vector<usage*> written(outputs.size());
  std::ranges::transform(outputs, written.begin(), [](block* each) { return &each->as_output(); });
  queues_.record(lane::compute, written, read, std::move(next), note);
}

bool open_device::may_follow_failure(const launch& work) const { return !origins_of(work).empty(); }

void open_device::run(prepared_launch& prepared, const launch& work) {
  prepared.tune();
  reports_.enqueue(prepared, work);
}

}  // namespace sheen::detail::vulkan
