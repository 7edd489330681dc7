#include <sheen/detail/recipe.hpp>

#include <cstring>
#include <iterator>
#include <string>

#include <sheen/array.hpp>
#include <sheen/error.hpp>

#include "runtime/evaluator.hpp"
#include "runtime/itinerary.hpp"
#include "runtime/rehearsal.hpp"
#include "runtime/step_state.hpp"
#include "runtime/stream.hpp"

namespace sheen::detail {
namespace {

[[noreturn]] void throw_moved_from() { throw error("sheen: this chain, or a part of it, was moved from"); }

}  // namespace

recipe::recipe() noexcept = default;
recipe::recipe(const recipe& other) = default;
recipe::recipe(recipe&& other) noexcept = default;
recipe& recipe::operator=(const recipe& other) = default;
recipe& recipe::operator=(recipe&& other) noexcept = default;
recipe::~recipe() = default;

recipe recipe::of_stage() {
  recipe result;
  result.steps_.emplace_back();
  return result;
}

recipe recipe::of_zip() { return of_stage(); }

recipe recipe::of_array(untyped_array input, const element_field* layout) {
  recipe result = of_stage();
  result.last().input = std::move(input);
  result.last().layout = layout;
  return result;
}

recipe recipe::of_indices(const shape& extents) {
  recipe result = of_stage();
  result.set_extents(extents);
  return result;
}

recipe recipe::of_algorithm(box options, const element_field* layout) {
  recipe result = of_host_step(std::move(options), nullptr);
  result.last().layout = layout;
  return result;
}

recipe recipe::of_repeat(long long count) {
  if (count < 0) throw error("sheen: repeat needs a count of 0 or more, not " + std::to_string(count));
  recipe result = of_stage();
  result.last().repetitions = count;
  return result;
}

recipe recipe::of_source(box function, source_call call) {
  recipe result = of_host_step(std::move(function), nullptr);
  result.last().produce = call;
  return result;
}

recipe recipe::of_host_step(box function, item_call call) {
  recipe result = of_stage();
  result.last().function = std::make_shared<box>(std::move(function));
  result.last().process = call;
  return result;
}

void recipe::bind(const void* value, std::size_t size, const element_field* layout) {
  auto bytes = std::make_shared<host_block>(size);
  std::memcpy(bytes->data(), value, size);
  last().bound.push_back({.value = std::move(bytes), .array = {}, .chain = nullptr, .layout = layout});
}

void recipe::bind(untyped_array argument, const element_field* layout) {
  last().bound.push_back({.value = nullptr, .array = std::move(argument), .chain = nullptr, .layout = layout});
}

void recipe::bind(recipe argument) {
  if (argument.steps_.empty()) throw_moved_from();
  last().bound.push_back(
      {.value = nullptr, .array = {}, .chain = std::make_shared<std::vector<step_state>>(std::move(argument.steps_))});
}

void recipe::set_extents(const shape& extents) { last().extents = extents; }

void recipe::set_extents(box function) { last().function = std::make_shared<box>(std::move(function)); }

void recipe::set_groups(const shape& counts) { last().groups = counts; }

void recipe::set_groups(box function) { last().groups_function = std::make_shared<box>(std::move(function)); }

void recipe::append(recipe next) {
  steps_.insert(steps_.end(), std::move_iterator(next.steps_.begin()), std::move_iterator(next.steps_.end()));
}

untyped_array recipe::run(std::span<const operation> plan, backend& device) && {
  std::vector<step_state> steps = std::exchange(steps_, {});
  if (steps.size() != plan.size()) throw_moved_from();
  if (plan.front().kind == step_kind::source) {
    run_stream({plan, steps}, device);
    return {};
  }
  untyped_array result = evaluate({plan, steps}, device);
  device.submit();
  return result;
}

std::vector<step_state> recipe::states_for(std::span<const operation> plan) const {
  if (steps_.size() != plan.size()) throw_moved_from();
  return steps_;
}

std::string recipe::explain(std::span<const operation> plan, const backend& device, explanation form) const {
  if (steps_.size() != plan.size()) throw_moved_from();
  const itinerary found = rehearse(plan, steps_, device);
  return form == explanation::text ? as_text(found) : as_graphviz(found);
}

std::shared_ptr<backend> recipe::holder() const {
  for (const step_state& step : steps_) {
    if (auto found = step.input.holder()) return found;
  }
  return nullptr;
}

device nearest_device(const recipe& steps) {
  std::shared_ptr<backend> holder = steps.holder();
  return holder ? access::wrap<device>(std::move(holder)) : device::open();
}

step_state& recipe::last() {
  if (steps_.empty()) throw_moved_from();
  return steps_.back();
}

}  // namespace sheen::detail
