// Keeps one copy of each kernel's description for the life of the process.
#include <atomic>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <tuple>

#include <sheen/abi/owned_description.hpp>
#include <sheen/detail/runtime/kernel_entry.hpp>

namespace sheen::detail {
namespace {

struct registry {
  std::mutex mutex;
  std::map<std::string, kernel_abi::owned_description> by_record;
  std::map<std::tuple<const kernel_abi::kernel_description*, int, bool>, kernel_abi::kernel_description> parts;
};

// Never destroyed, since a static object's destructor may still run a kernel.
registry& kept_descriptions() {
  static registry& kept = *new registry;
  return kept;
}

/// The first or the last so many stages in a name such as "luma|edges".
std::string_view part_of(std::string_view name, int stage_count, bool is_last) {
  std::size_t bar = is_last ? name.size() : 0;
  for (int stage = 0; stage < stage_count; ++stage) bar = is_last ? name.rfind('|', bar - 1) : name.find('|', bar + 1);
  return is_last ? name.substr(bar + 1) : name.substr(0, bar);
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

const kernel_abi::kernel_description& describe_part(const kernel_abi::kernel_description& whole, int stage_count,
                                                    bool is_reader, const kernel_abi::kernel_description*& known) {
  const std::atomic_ref shared(known);
  if (shared.load() != nullptr) return *shared.load();
  // Only a pure function is computed again, so every check and print is the reader's.
  const kernel_abi::kernel_description part{.name = part_of(whole.name, stage_count, is_reader),
                                            .words = {},
                                            .parameters = {},
                                            .features = {},
                                            .report = is_reader ? whole.report : kernel_abi::report_description{}};
  registry& kept = kept_descriptions();
  const std::scoped_lock lock(kept.mutex);
  shared.store(&kept.parts.try_emplace({&whole, stage_count, is_reader}, part).first->second);
  return *shared.load();
}

}  // namespace sheen::detail
