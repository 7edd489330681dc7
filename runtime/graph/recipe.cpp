#include <sheen/detail/runtime/recipe.hpp>

#include <algorithm>
#include <cstring>
#include <iterator>
#include <ranges>
#include <string>

#include <sheen/array.hpp>
#include <sheen/detail/runtime/value_parts.hpp>
#include <sheen/error.hpp>

#include "runtime/graph/dry_run.hpp"
#include "runtime/graph/evaluator.hpp"
#include "runtime/graph/explanation.hpp"
#include "runtime/graph/step_state.hpp"
#include "runtime/streams/stream.hpp"

namespace sheen::detail {
namespace {

[[noreturn]] void throw_moved_from() { throw error("sheen: this chain, or a part of it, was moved from"); }

given_size& size_in(step_state& step, int slot) {
  if (std::ssize(step.sizes) <= slot) step.sizes.resize(slot + 1);
  return step.sizes[slot];
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as arguments nest in the chain's type.
void line_up(std::vector<step_state> steps, std::vector<step_state>& all) {
  for (step_state& each : steps) line_up(std::exchange(all.emplace_back(std::move(each)).argument_steps, {}), all);
}

// NOLINTNEXTLINE(misc-no-recursion)
std::shared_ptr<backend> holder_in(std::span<const step_state> steps) {
  for (const step_state& step : steps) {
    if (auto found = step.input.holder()) return found;
    for (const bound_argument& each : step.bound) {
      if (auto found = each.array.holder()) return found;
    }
    if (auto found = holder_in(step.argument_steps)) return found;
  }
  return nullptr;
}

}  // namespace

recipe::recipe() noexcept = default;
recipe::recipe(const recipe& other) = default;
recipe::recipe(recipe&& other) noexcept = default;
recipe& recipe::operator=(const recipe& other) = default;
recipe& recipe::operator=(recipe&& other) noexcept = default;
recipe::~recipe() = default;

recipe recipe::of_step() {
  recipe result;
  result.steps_.emplace_back();
  return result;
}

recipe recipe::of_array(untyped_array input, const element_field* layout) {
  recipe result = of_step();
  result.last().input = std::move(input);
  result.last().layout = layout;
  return result;
}

recipe recipe::of_indices(const shape& extents) {
  recipe result = of_step();
  result.set_size(extents_slot, extents);
  return result;
}

recipe recipe::of_algorithm(box options, const element_field* layout) {
  recipe result = of_host_step(std::move(options), nullptr);
  result.last().layout = layout;
  return result;
}

recipe recipe::of_repeat(long long count) {
  if (count < 0) throw error("sheen: repeat needs a count of 0 or more, not " + std::to_string(count));
  recipe result = of_step();
  result.last().repetitions = count;
  return result;
}

recipe recipe::of_source(box function, source_call call) {
  recipe result = of_host_step(std::move(function), nullptr);
  result.last().produce = call;
  return result;
}

recipe recipe::of_host_step(box function, item_call call) {
  recipe result = of_step();
  result.last().function = std::make_shared<box>(std::move(function));
  result.last().process = call;
  return result;
}

void recipe::bind(const void* value, std::size_t size, const element_field* layout) {
  auto bytes = std::make_shared<host_block>(size);
  std::memcpy(bytes->data(), value, size);
  last().bound.push_back({.value = std::move(bytes), .layout = layout});
}

void recipe::bind(untyped_array argument, const element_field* layout) {
  last().bound.push_back({.array = std::move(argument), .layout = layout});
}

void recipe::bind(const void* value, const value_parts& parts) {
  for (const held_array& each : parts.arrays) bind(each.in(value), each.layout);
  if (parts.packed_size > 0) bind(parts.packed(value).data(), parts.packed_size);
}

void recipe::bind(recipe argument) {
  if (argument.steps_.empty()) throw_moved_from();
  last().bound.push_back({.is_chain = true});
  last().argument_steps.append_range(std::views::as_rvalue(argument.steps_));
}

void recipe::set_size(int slot, const shape& extents) { size_in(last(), slot) = {.extents = extents}; }

void recipe::set_size(int slot, box function) {
  size_in(last(), slot) = {.function = std::make_shared<box>(std::move(function))};
}

void recipe::append(recipe next) {
  steps_.insert(steps_.end(), std::move_iterator(next.steps_.begin()), std::move_iterator(next.steps_.end()));
}

void recipe::run(const chain_plan& plan, backend& device, untyped_array* results) && {
  bound_graph graph(plan, std::move(*this));
  if (graph.node(1).kind == node_kind::source) return run_stream(graph, device);
  std::ranges::move(evaluate(graph, device), results);
  device.submit();
}

std::vector<step_state> recipe::states_for(const chain_plan& plan) && {
  std::vector<step_state> states(1);
  states.reserve(plan.step_count + 1);
  line_up(std::exchange(steps_, {}), states);
  if (std::ssize(states) != plan.step_count + 1) throw_moved_from();
  return states;
}

std::string recipe::explain(const chain_plan& plan, const backend& device, explanation form) const {
  const explained_run found = dry_run({plan, *this}, device);
  return form == explanation::text ? as_text(found) : as_graphviz(found);
}

std::shared_ptr<backend> recipe::holder() const { return holder_in(steps_); }

device nearest_device(const recipe& steps) {
  std::shared_ptr<backend> holder = steps.holder();
  return holder ? access::wrap<device>(std::move(holder)) : device::open();
}

step_state& recipe::last() {
  if (steps_.empty()) throw_moved_from();
  return steps_.back();
}

}  // namespace sheen::detail
