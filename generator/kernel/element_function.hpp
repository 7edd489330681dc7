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
  constexpr fusion(lower::memory& store, source_texts& texts, const plan& stages, argument_block& block, inputs& read)
      : fused_stages(store, texts, stages, block), inputs_(read) {}

  constexpr element_function build(std::string_view label) {
    const int root = plan_.nodes.size() - 1;
    const layout& form = result_of(root);
    block_.add(parameter_kind::output, "output", form, plan_.rank);
    for (int node = 0; node <= root; ++node) add_parameters(plan_.nodes[node]);

    const spirv::function_code outer_code = code_.begin_function();
    const lower::locals::outer_function outer_locals = memory_.local.begin_function();
    code_.current.label = label;
    if (ir_.has_prints) memory_.written.set_order(inputs_.own_index(), code_.number(0), code_.number(0));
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
    made.cost = code_.cost;
    made.has_loops = memory_.control.loop_count > 0;
    made.reads_buffers = memory_.buffer_reads > 0;
    made.code = code_.end_function(outer_code, parameters, results);
    return made;
  }

 private:
  constexpr id own_coordinate(int axis) override { return inputs_.own_coordinate(axis); }

  constexpr value read_array(const plan_node& reader, const plan_node& source, int array, type_id taken) override {
    const bool is_window = ir_.types[taken].role == record_role::window;
    const window_shape shape = is_window ? ir_.types[taken].window : window_shape{source.rank, {}, border::clamp};
    const int added = inputs_.add({array, &memory_.forms[source.element], shape, is_window, reader.own_extents});
    if (!is_window) return inputs_.element_at(added, nullptr);
    return holding(memory_.forms[taken], places_.add_object({lower::storage::window, nullptr, 0, {}, added}));
  }

  inputs& inputs_;
};

}  // namespace sheen::generator::kernel
