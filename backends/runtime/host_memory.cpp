#include "runtime/host_memory.hpp"

#include <cstring>
#include <new>
#include <string>
#include <utility>

#include <sheen/detail/untyped_array.hpp>
#include <sheen/error.hpp>

namespace sheen::detail {
namespace {

backend*& destination() {
  thread_local backend* device = nullptr;
  return device;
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

}  // namespace

host_block::host_block(std::size_t capacity)
    : data_(static_cast<std::byte*>(::operator new(capacity, std::align_val_t{host_alignment}, std::nothrow))),
      capacity_(capacity) {
  if (data_ == nullptr) throw error("sheen: out of host memory for an array of " + std::to_string(capacity) + " bytes");
}

host_block::~host_block() { ::operator delete(data_, std::align_val_t{host_alignment}); }

std::shared_ptr<buffer> make_host_buffer(std::size_t size, std::shared_ptr<host_pool> reuse) {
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
