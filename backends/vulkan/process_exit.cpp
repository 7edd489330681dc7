#include "vulkan/process_exit.hpp"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <mutex>
#include <vector>

#include <sheen/error.hpp>

namespace sheen::detail::vulkan {
namespace {

struct open_devices {
  std::mutex mutex;
  std::vector<std::weak_ptr<backend>> devices;
  std::atomic<bool> exiting = false;
  std::atomic<unsigned> forks = 0;
};

// Never destroyed, since the program's static objects need it to the end.
open_devices& registry() {
  static auto* const all = new open_devices;  // NOLINT(cppcoreguidelines-owning-memory)
  return *all;
}

void drain() {
  const std::scoped_lock lock(registry().mutex);
  for (const std::weak_ptr<backend>& each : registry().devices) {
    try {
      if (const auto device = each.lock()) device->finish();
    } catch (const error&) {  // NOLINT(bugprone-empty-catch): no one is left to read what was lost.
    }
  }
}

// The main thread's objects are destroyed before any static one, even those that a driver makes on first use.
struct main_thread_guard {
  main_thread_guard() = default;
  main_thread_guard(const main_thread_guard&) = delete;
  main_thread_guard& operator=(const main_thread_guard&) = delete;
  ~main_thread_guard() {
    drain();
    // Another thread may have loaded the library, and then its end is not the program's. If it is, this runs next.
    static_cast<void>(std::atexit([] { registry().exiting = true; }));
  }
};

[[maybe_unused]] const bool guarded = [] {
  thread_local const main_thread_guard guard;
  // A child would wait for ever on its parent's devices, or on a lock that a thread of the parent held.
  pthread_atfork([] { registry().mutex.lock(); }, [] { registry().mutex.unlock(); },
                 [] {
                   registry().devices.clear();
                   ++registry().forks;
                   registry().mutex.unlock();
                 });
  return true;
}();

}  // namespace

void drain_at_exit(const std::shared_ptr<backend>& device) {
  const std::scoped_lock lock(registry().mutex);
  std::erase_if(registry().devices, [](const auto& each) { return each.expired(); });
  registry().devices.push_back(device);
  static_cast<void>(std::atexit([] {
    if (!registry().exiting.exchange(true)) drain();
  }));
}

bool exiting() { return registry().exiting; }

unsigned fork_count() { return registry().forks; }

}  // namespace sheen::detail::vulkan
