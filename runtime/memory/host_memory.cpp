#include "runtime/memory/host_memory.hpp"

#include <unistd.h>

#include <cstring>
#include <new>
#include <string>
#include <utility>

#include <sheen/detail/runtime/untyped_array.hpp>
#include <sheen/error.hpp>

#include "runtime/memory/idle_memory.hpp"

namespace sheen::detail {
namespace {

backend*& destination() {
  thread_local backend* device = nullptr;
  return device;
}

std::byte* allocate_bytes(std::size_t size, std::size_t alignment) {
  void* bytes = ::operator new(size, std::align_val_t{alignment}, std::nothrow);
  if (bytes == nullptr) {
    free_all_idle_memory();
    bytes = ::operator new(size, std::align_val_t{alignment}, std::nothrow);
  }
  if (bytes == nullptr) throw error("sheen: out of host memory for an array of " + std::to_string(size) + " bytes");
  return static_cast<std::byte*>(bytes);
}

class host_buffer final : public buffer {
 public:
  host_buffer(std::size_t size, std::shared_ptr<host_pool> reuse) : reuse_(std::move(reuse)) {
    const std::size_t capacity = reuse_ ? pooled_capacity(size) : size;
    if (reuse_) block_ = reuse_->take(capacity);
    if (block_.empty()) block_.emplace_back(capacity);
  }
  ~host_buffer() override {
    if (reuse_) reuse_->give_back(block_);
  }

  [[nodiscard]] bool host_visible() const override { return true; }
  const std::byte* read() override { return block_.front().data(); }
  std::byte* write() override { return block_.front().data(); }

  std::shared_ptr<buffer> download(std::size_t size) override {
    auto copy = make_host_buffer(size, reuse_);
    std::memcpy(copy->write(), read(), size);
    return copy;
  }

 private:
  std::shared_ptr<host_pool> reuse_;
  host_pool::lease block_;
};

/// Large enough for a device to import, instead of copying it.
class lendable_buffer final : public buffer {
 public:
  // Below this, a copy takes no longer than the driver's work on the page tables.
  static constexpr std::size_t smallest = std::size_t{1} << 18;

  explicit lendable_buffer(std::size_t size) : size_(size), pages_(allocate_pages(size)) {}

  [[nodiscard]] bool host_visible() const override { return true; }
  const std::byte* read() override { return pages_->data(); }

  std::byte* write() override {
    const bool is_lent = pages_.use_count() > 1;
    // The copy of the pointer is what synchronises with the threads that have ended their loans.
    const std::shared_ptr<host_block> old = pages_;
    if (is_lent) {
      pages_ = allocate_pages(size_);
      std::memcpy(pages_->data(), old->data(), size_);
    }
    return pages_->data();
  }

  std::shared_ptr<buffer> download(std::size_t size) override {
    auto copy = make_host_buffer(size);
    std::memcpy(copy->write(), read(), size);
    return copy;
  }

  loan lend() override { return {.bytes = {pages_->data(), pages_->capacity()}, .owner = pages_}; }

 private:
  static std::shared_ptr<host_block> allocate_pages(std::size_t size) {
    static const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    return std::make_shared<host_block>((size + kernel_abi::buffer_alignment + page - 1) / page * page, page);
  }

  std::size_t size_;
  std::shared_ptr<host_block> pages_;
};

}  // namespace

host_block::host_block(std::size_t capacity, std::size_t alignment)
    : data_(allocate_bytes(capacity + kernel_abi::buffer_alignment, alignment)),
      capacity_(capacity),
      alignment_(alignment) {}

host_block::~host_block() { ::operator delete(data_, std::align_val_t{alignment_}); }

std::shared_ptr<buffer> make_host_buffer(std::size_t size, std::shared_ptr<host_pool> reuse) {
  if (!reuse && size >= lendable_buffer::smallest) return std::make_shared<lendable_buffer>(size);
  return std::make_shared<host_buffer>(size, std::move(reuse));
}

std::shared_ptr<buffer> allocate_for_host(std::size_t size) {
  if (destination() == nullptr) return make_host_buffer(size);
  try {
    return destination()->allocate_host(size);
  } catch (const error&) {
    // The array may be a host function's scratch space. If it does reach the device, the error comes again then.
    return make_host_buffer(size);
  }
}

allocation_scope::allocation_scope(backend* device) : outer_(std::exchange(destination(), device)) {}

allocation_scope::~allocation_scope() { destination() = outer_; }

}  // namespace sheen::detail
