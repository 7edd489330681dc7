// Fuses a plan's stages into one SPIR-V function that computes one output element.
#pragma once

#include <string>

#include <sheen/generator/kernel/fused_stages.hpp>
#include <sheen/generator/kernel/inputs.hpp>

namespace sheen::generator::kernel {

/// Its parameters are those of `inputs::own` that exist, then the taps.
struct element_function {
  id code{};
  const layout* result = nullptr;
  bool stores_result = false;  ///< It is too large to be returned as scalars.
  int cost = 0;
  bool has_loops = false, reads_buffers = false;
};

class fusion final : fused_stages {
 public:
  constexpr fusion(lower::memory& store, source_index& texts, const plan& stages, argument_block& block, inputs& read)
      : fused_stages(store, texts, stages, block), inputs_(read) {}

  constexpr element_function build(std::string_view label) {
    const int root = plan_.nodes.size() - 1;
    block_.add(parameter_kind::output, "output", result_of(root), plan_.rank);
    if (plan_.nodes[root].is_planar) block_.make_planar(argument_block::output);
    bool has_index = false;
    for (const plan_node& node : plan_.nodes) {
      add_parameters(node);
      has_index = has_index || (node.function && takes_index(ir_, ir_.functions[node.function]));
    }
    if (has_index) block_.add_origin();
    if (const int producer = windowed_stage(); producer >= 0) build_producer(producer);
    return build_function(root, label);
  }

 private:
  /// The one stage, if any, that another reads through a window.
  constexpr int windowed_stage() {
    for (const plan_node& node : plan_.nodes) {
      if (node.sources.count != 1) continue;
      const function& stage = ir_.functions[node.function];
      const int source = plan_.sources[node.sources.first];
      const type_id taken = parameter_type(ir_, stage, takes_index(ir_, stage) ? 1 : 0);
      if (plan_.nodes[source].function && ir_.types[taken].role == record_role::window) return source;
    }
    return -1;
  }

  // It reads one array, so its taps say what to load at each neighbour.
  constexpr void build_producer(int node) {
    const element_function made = build_function(node, plan_.nodes[node].name);
    if (made.reads_buffers || made.stores_result || !inputs_.is_only_taps()) inputs_.refuse_recomputing();
    inputs_.producer.code = made.code;
    for (const tap& each : inputs_.taps) inputs_.producer.taps.push(each);
    inputs_.taps.truncate(0);
  }

  constexpr element_function build_function(int root, std::string_view label) {
    const layout& form = result_of(root);
    const spirv::function_code outer_code = code_.begin_function();
    const lower::locals::outer_function outer_locals = memory_.local.begin_function();
    code_.current.label = label;
    const int cost_before = code_.cost;
    if (ir_.has_prints && root == plan_.nodes.size() - 1)
      memory_.written.set_order(inputs_.own_index(), code_.number(0), code_.number(0));
    const value result = compute(root);

    element_function made{{}, &form, form.scalars > lower::small_object_limit};
    list<id> results;
    if (made.stores_result) {
      memory_.copy(places_.advance(block_.elements(argument_block::output), inputs_.own_index(), form.size), result,
                   form);
    } else {
      const lower::part* parts = memory_.forms.parts_of(form);
      for (int i = 0; i < form.scalars; ++i) {
        results.push(form.is_scalar ? result
                                    : memory_.load(places_.offset_by(result, parts[i].offset), *parts[i].form));
      }
    }
    places_.failure.is_possible = false;
    if (memory_.written.checks_emitted > 0) {
      const spirv::insertion first(code_, code_.current.prologue);
      places_.failure.store(code_.number(0));
    }
    memory_.local.end_function(outer_locals);

    list<id> parameters;
    if (inputs_.own.index) parameters.push(inputs_.own.index);
    for (const id coordinate : inputs_.own.coordinates) {
      if (coordinate) parameters.push(coordinate);
    }
    for (const tap& each : inputs_.taps) parameters.push(each.parameter);
    made.cost = code_.cost - cost_before;
    made.has_loops = memory_.control.loop_count > 0;
    made.reads_buffers = memory_.buffer_reads > 0;
    made.code = code_.end_function(outer_code, parameters, results);
    return made;
  }

  constexpr id own_coordinate(int axis) override {
    const id within_tile = inputs_.own_coordinate(axis);
    return axis > 0 ? within_tile : memory_.compute.natural(memory_.compute.add(within_tile, block_.origin()));
  }

  constexpr value read_array(const plan_node& reader, const plan_node& source, int array, type_id taken) override {
    const bool is_window = ir_.types[taken].role == record_role::window;
    const window_shape shape = is_window ? ir_.types[taken].window : window_shape{source.rank, {}, border::clamp};
    const layout* element = &memory_.forms[source.element];
    const int added = inputs_.add({array, element, element, shape, is_window, reader.own_extents});
    return is_window ? window_on(added, taken) : inputs_.element_at(added, nullptr);
  }

  constexpr value read_produced(int producer, type_id taken) override {
    const input& stored = inputs_.arrays[0];
    return window_on(
        inputs_.add({stored.array, &result_of(producer), stored.element, ir_.types[taken].window, true, false, true}),
        taken);
  }

  constexpr value window_on(int input, type_id taken) {
    return holding(memory_.forms[taken], places_.add_object({lower::storage::window, nullptr, 0, {}, input}));
  }

  inputs& inputs_;
};

}  // namespace sheen::generator::kernel
