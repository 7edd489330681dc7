#include "runtime/graph/bound_graph.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace sheen::detail {
namespace {

bool are_same(const bound_argument& a, const bound_argument& b) {
  if (!a.value || !b.value) return a.value == b.value && a.array.is_same_as(b.array);
  return a.value->capacity() == b.value->capacity() &&
         std::memcmp(a.value->data(), b.value->data(), a.value->capacity()) == 0;
}

bool hold_the_same(const step_state& a, const step_state& b) {
  return a.input.is_same_as(b.input) && a.function == b.function && a.repetitions == b.repetitions &&
         a.sizes == b.sizes && std::ranges::equal(a.bound, b.bound, are_same);
}

}  // namespace

bound_graph::bound_graph(const chain_plan& plan, recipe steps)
    : states_(std::move(steps).states_for(plan)), graph_(plan.usual) {
  if (number_values()) {
    graph_ = plan.storing_contested;
    number_values();
  }
  choose_holders();
  find_last_uses();
}

bool bound_graph::number_values() {
  facts_.assign(size(), {});
  bool is_contested = false;
  for (int at = 1; at < size(); ++at) {
    int twin = node(at).twin;
    while (twin != 0 && !have_one_value(twin, at)) twin = node(twin).twin;
    facts_[at] = {.value = twin != 0 ? facts_[twin].value : at, .holder = at};
    is_contested = is_contested || (twin != 0 && node(at).is_contested);
  }
  return is_contested;
}

// The starts of two loops count as one value if they start alike. Only their ends are ever shared, and those read the
// whole body.
bool bound_graph::have_one_value(int earlier, int later) const {
  const auto value_of = [&](const kernel_abi::edge& each) { return facts_[each.node].value; };
  return std::ranges::equal(edges(earlier), edges(later), {}, value_of, value_of) &&
         hold_the_same(state(earlier), state(later));
}

int bound_graph::stored_twin(int number) const {
  for (int twin = node(number).twin; twin != 0; twin = node(twin).twin) {
    const bool is_at_hand = node(twin).scope == node(number).scope && !node(twin).is_fused();
    if (is_at_hand && facts_[twin].value == facts_[number].value && node(twin).plane_unit == node(number).plane_unit)
      return holder(twin);
  }
  return 0;
}

// What gives several arrays is left out only if a twin has each of them.
void bound_graph::choose_holders() {
  std::vector<int> outputs;
  for (int at = 1; at < size(); ++at) {
    const kernel_abi::node& it = node(at);
    for (int twin = it.fused_twin, back = 1; twin != 0 && facts_[at].twin_word == 0;
         twin = node(twin).fused_twin, ++back) {
      if (facts_[twin].value == facts_[at].value) facts_[at].twin_word = back;
    }
    if (it.twin == 0 || it.kind <= node_kind::source || it.kind == node_kind::repeat || it.kind == node_kind::output)
      continue;
    outputs.clear();
    for (int each = it.launched_by == at ? it.first_fused : 0; each != 0; each = node(each).next_fused) {
      if (!node(each).is_fused()) outputs.push_back(each);
    }
    for (int each = at; it.kind != node_kind::stage && each <= at + it.further_outputs; ++each) outputs.push_back(each);
    if (std::ranges::contains(outputs, 0, [&](int each) { return stored_twin(each); })) continue;
    for (const int each : outputs) facts_[each].holder = stored_twin(each);
  }
}

int bound_graph::loop_around(int reader) const {
  const kernel_abi::node& it = node(reader);
  const int scope = it.kind == node_kind::end_repeat ? it.partner
                    : it.kind == node_kind::repeat   ? node(it.partner).scope
                                                     : it.scope;
  return node(scope).kind == node_kind::repeat ? scope : 0;
}

void bound_graph::find_last_uses() {
  for (int at = 1; at < size(); ++at) {
    const kernel_abi::node& it = node(at);
    const int user = it.kind == node_kind::stage ? it.launched_by : at;
    if (it.kind == node_kind::output || holder(user) != user) continue;
    for (const kernel_abi::edge& each : edges(at)) {
      int& last = facts_[holder(each.node)].last_use;
      // What a loop reads from outside must last for all its trips.
      last = std::max(last, holder(each.node) < loop_around(user) ? size() - 1 : user);
    }
  }
  for (int at = 1; at < size(); ++at) {
    if (last_use(at) != 0) facts_[at].next_released = std::exchange(facts_[last_use(at)].first_released, at);
  }
}

}  // namespace sheen::detail
