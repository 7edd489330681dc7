// Ordinary memory as a buffer, and the choice of where a new array's memory comes from.
#pragma once

#include <cstddef>
#include <memory>

#include <sheen/detail/runtime/untyped_array.hpp>

#include "runtime/backend.hpp"
#include "runtime/memory/pool.hpp"

namespace sheen::detail {

/// Aligned bytes, and a few more that a kernel may read. Throws `error` if there is no memory for them.
class host_block {
 public:
  explicit host_block(std::size_t capacity, std::size_t alignment = host_alignment);
  host_block(const host_block&) = delete;
  host_block& operator=(const host_block&) = delete;
  ~host_block();

  [[nodiscard]] std::byte* data() const { return data_; }
  [[nodiscard]] std::size_t capacity() const { return capacity_; }
  [[nodiscard]] static bool busy() { return false; }

 private:
  std::byte* data_;
  std::size_t capacity_;
  std::size_t alignment_;
};

using host_pool = pool<host_block>;

/// Takes its memory from `reuse` and returns it there, unless that is null.
std::shared_ptr<buffer> make_host_buffer(std::size_t size, std::shared_ptr<host_pool> reuse = nullptr);

/// Memory for an array that the host is about to fill.
std::shared_ptr<buffer> allocate_for_host(std::size_t size);

/// While one lives, the arrays that this thread makes are bound for `device`, and take their memory from it. That is
/// how a source fills a stream's ring of buffers in place, without knowing of it.
class allocation_scope {
 public:
  explicit allocation_scope(backend* device);
  allocation_scope(const allocation_scope&) = delete;
  allocation_scope& operator=(const allocation_scope&) = delete;
  ~allocation_scope();

 private:
  backend* outer_;
};

}  // namespace sheen::detail
