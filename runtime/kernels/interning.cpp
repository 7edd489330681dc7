// Keeps one copy of each kernel's description for the life of the process.
#include <atomic>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

#include <sheen/abi/owned_description.hpp>
#include <sheen/detail/runtime/kernel_entry.hpp>

namespace sheen::detail {
namespace {

struct registry {
  std::mutex mutex;
  std::map<std::string, kernel_abi::owned_description> by_record;
};

// Never destroyed, since a static object's destructor may still run a kernel.
registry& kept_descriptions() {
  static registry& kept = *new registry;
  return kept;
}

const kernel_abi::kernel_description& find_or_add(const kernel_abi::record_header& record) {
  registry& kept = kept_descriptions();
  const std::string_view bytes(reinterpret_cast<const char*>(&record), record.mark.size);
  const std::scoped_lock lock(kept.mutex);
  const auto [found, is_new] = kept.by_record.try_emplace(std::string(bytes));
  if (is_new) found->second.read(bytes);
  return found->second.kernel;
}

}  // namespace

const kernel_abi::kernel_description& intern(const kernel_abi::record_header& record,
                                             const kernel_abi::kernel_description*& known) {
  const std::atomic_ref shared(known);
  if (shared.load() == nullptr) shared.store(&find_or_add(record));
  return *shared.load();
}

}  // namespace sheen::detail
