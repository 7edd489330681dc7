#include "runtime/memory/upload_cache.hpp"

#include <utility>

namespace sheen::detail {

std::shared_ptr<upload_cache::entry> upload_cache::add(std::shared_ptr<buffer> uploaded) {
  const std::scoped_lock lock(mutex_);
  if (handles_ == 0) return std::make_shared<entry>();
  // Leaving as much room as there are entries keeps the cost of an addition constant on average.
  if (entries_.size() == entries_.capacity()) {
    std::erase_if(entries_, [](const auto& each) { return each.expired(); });
    entries_.reserve(2 * entries_.size());
  }
  auto made = std::make_shared<entry>(std::move(uploaded));
  entries_.push_back(made);
  return made;
}

bool upload_cache::drop_handle() noexcept {
  if (--handles_ != 0) return false;
  const std::scoped_lock lock(mutex_);
  for (const std::weak_ptr<entry>& each : std::exchange(entries_, {})) {
    if (const auto found = each.lock()) found->store(nullptr);
  }
  return true;
}

}  // namespace sheen::detail
