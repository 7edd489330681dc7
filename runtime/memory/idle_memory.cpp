#include "runtime/memory/idle_memory.hpp"

#include <mutex>
#include <set>
#include <utility>

namespace sheen::detail {
namespace {

struct pool_list {
  std::mutex mutex;
  std::set<const idle_memory*> members;
};

// Never destroyed, since the program's static devices need it to the end.
pool_list& all_pools() {
  static auto* const all = new pool_list;  // NOLINT(cppcoreguidelines-owning-memory)
  return *all;
}

}  // namespace

idle_memory::idle_memory(std::function<void()> free) : free_(std::move(free)) {
  const std::scoped_lock lock(all_pools().mutex);
  all_pools().members.insert(this);
}

idle_memory::~idle_memory() {
  const std::scoped_lock lock(all_pools().mutex);
  all_pools().members.erase(this);
}

void free_all_idle_memory() {
  const std::scoped_lock lock(all_pools().mutex);
  for (const idle_memory* each : all_pools().members) each->free_();
}

}  // namespace sheen::detail
