// Keeps one copy of each kernel's description for the life of the process.
#include <algorithm>
#include <atomic>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <sheen/detail/operation.hpp>

namespace sheen::detail {
namespace {

using generator::kernel_description;

/// A description that owns all that it points to.
class owned_description {
 public:
  explicit owned_description(const kernel_description& original)
      : words_(std::from_range, original.words),
        tables_(std::from_range, original.tables.words),
        parameters_(std::from_range, original.parameters),
        features_(std::from_range, original.features),
        checks_(std::from_range, original.report.checks),
        prints_(std::from_range, original.report.prints),
        copy_(original) {
    own(copy_.name);
    for (auto& each : parameters_) own(each.name);
    for (auto& each : features_) own(each.location);
    for (auto& each : checks_) own(each.file), own(each.predicate);
    for (auto& each : prints_) own(each.format), own(each.arguments);
    copy_.words = words_;
    copy_.tables.words = tables_;
    copy_.parameters = parameters_;
    copy_.features = features_;
    copy_.report.checks = checks_;
    copy_.report.prints = prints_;
  }

  [[nodiscard]] const kernel_description& get() const { return copy_; }

 private:
  void own(std::string_view& text) { text = texts_.emplace_back(text); }

  std::deque<std::string> texts_;
  std::vector<std::uint32_t> words_, tables_;
  std::vector<generator::kernel_parameter> parameters_;
  std::vector<generator::feature_use> features_;
  std::vector<generator::check_site> checks_;
  std::vector<generator::print_site> prints_;
  kernel_description copy_;
};

// Compares by contents. Aggregates are taken apart, so that a new member cannot be left out.

bool same(const auto& a, const auto& b) { return a == b; }
template <class T> bool same(std::span<T> a, std::span<T> b);

template <class T>
  requires std::is_aggregate_v<T>
bool same(const T& a, const T& b) {
  const auto& [... left] = a;
  const auto& [... right] = b;
  return (same(left, right) && ...);
}

template <class T> bool same(std::span<T> a, std::span<T> b) {
  return std::ranges::equal(a, b, [](const T& x, const T& y) { return same(x, y); });
}

const kernel_description& find_or_add(const kernel_description& kernel) {
  struct registry {
    std::mutex mutex;
    std::multimap<std::string_view, std::unique_ptr<const owned_description>> by_name;
  };
  // Never destroyed, since a static object's destructor may still run a kernel.
  static registry& kept = *new registry;

  const std::scoped_lock lock(kept.mutex);
  for (auto [at, end] = kept.by_name.equal_range(kernel.name); at != end; ++at) {
    if (same(at->second->get(), kernel)) return at->second->get();
  }
  auto made = std::make_unique<const owned_description>(kernel);
  const kernel_description& copy = made->get();
  kept.by_name.emplace(copy.name, std::move(made));
  return copy;
}

}  // namespace

const kernel_description& intern(const kernel_description& kernel, const kernel_description*& known) {
  const std::atomic_ref shared(known);
  if (shared.load() == nullptr) shared.store(&find_or_add(kernel));
  return *shared.load();
}

}  // namespace sheen::detail
