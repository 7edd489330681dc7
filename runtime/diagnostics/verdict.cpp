#include "runtime/diagnostics/verdict.hpp"

#include <algorithm>
#include <utility>

#include "runtime/backend.hpp"

namespace sheen::detail {

std::shared_ptr<verdict> verdict::of(contract_violation violation) {
  auto made = std::make_shared<verdict>();
  made->pronounce(std::move(violation));
  return made;
}

const contract_violation* verdict::await() {
  if (!is_known_) settle();
  return violation_ ? &*violation_ : nullptr;
}

void verdict::pronounce(std::optional<contract_violation> violation) {
  violation_ = std::move(violation);
  is_known_ = true;
}

void raise_violation(const buffer& data) {
  if (const contract_violation* violation = data.origin ? data.origin->await() : nullptr) throw *violation;
}

void set_origin(const launch& work, const std::shared_ptr<verdict>& origin) {
  for (const launch_output& each : work.outputs) each.array->origin = origin;
}

bool inherits_violation(const launch& work) {
  for (const std::shared_ptr<verdict>& origin : origins_of(work)) {
    if (origin->await() == nullptr) continue;
    set_origin(work, origin);
    return true;
  }
  set_origin(work, nullptr);
  return false;
}

std::vector<std::shared_ptr<verdict>> origins_of(const launch& work) {
  std::vector<std::shared_ptr<verdict>> found;
  const auto add = [&](const buffer* data) {
    if (data != nullptr && data->origin && !std::ranges::contains(found, data->origin)) found.push_back(data->origin);
  };
  for (const launch_output& output : work.outputs) add(output.array.get());
  for (const launch_argument& argument : work.arguments) add(argument.array.get());
  return found;
}

}  // namespace sheen::detail
