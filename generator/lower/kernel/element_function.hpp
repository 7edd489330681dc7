// Fuses a plan's stages into one function of the IR, which computes one element of each output.
#pragma once

#include <string_view>

#include <sheen/generator/lower/kernel/fused_stages.hpp>

namespace sheen::generator::lower {

class element_lowering final : fused_stages {
 public:
  using fused_stages::fused_stages;

  /// `producer` is for the one stage, if any, that another reads through a window.
  constexpr void lower(std::string_view label, ir::element_function& element, ir::element_function& producer) {
    for (const int node : plan_.outputs)
      block_.parameters[binder_.add(parameter_kind::output, "output", result_of(node), plan_.rank)].is_planar =
          plan_.has_planar_output;
    add_parameters();
    bool has_index = false;
    for (const plan_node& node : plan_.nodes)
      has_index = has_index || (node.function && takes_index(tree_, tree_.functions[node.function]));
    if (has_index) block_.add_origin();
    if (const int windowed = windowed_stage(); windowed >= 0)
      lower_function({&windowed, 1}, plan_.nodes[windowed].name, producer);
    lower_function({plan_.outputs.begin(), plan_.outputs.end()}, label, element);
  }

 private:
  constexpr int windowed_stage() {
    for (const plan_node& node : plan_.nodes) {
      if (node.sources.count != 1) continue;
      const function& stage = tree_.functions[node.function];
      const int source = plan_.edges[node.sources.first];
      const type_id taken = parameter_type(tree_, stage, takes_index(tree_, stage) ? 1 : 0);
      if (plan_.nodes[source].function && tree_.types[taken].role == record_role::window) return source;
    }
    return -1;
  }

  constexpr void lower_function(std::span<const int> roots, std::string_view label, ir::element_function& made) {
    made_ = &made;
    const ir::kernel::suspended outer_code = code_.begin_function();
    const locals::outer_function outer_locals = memory_.local.begin_function();
    code_.current.label = label;
    if (tree_.has_prints && roots[0] == plan_.outputs[0]) {
      code_.store(code_.global(ir::global::place), own_index());
      code_.store(code_.global(ir::global::phase), code_.number(0));
      code_.store(code_.global(ir::global::thread), code_.number(0));
    }
    int scalars = 0;
    for (const int root : roots) scalars += result_of(root).scalars;
    made.stores_results = scalars > small_object_limit;
    list<value> results;
    for (const int root : roots) add_output(root, results);
    memory_.local.end_function(outer_locals);
    made.cost = code_.cost;
    made.has_loops = code_.loops > 0;
    made.code = code_.end_function(outer_code, {}, results);
  }

  constexpr void add_output(int root, list<value>& results) {
    const layout& form = result_of(root);
    const value result = compute(root);
    const int array = made_->outputs.size();
    made_->outputs.push({array, {results.size(), made_->stores_results ? 0 : form.scalars}});
    if (made_->stores_results)
      return put(places_.advance(memory_.inputs.unchecked_elements(array, form), own_index(), form.size), form, result);
    const part* parts = memory_.forms.parts_of(form);
    for (int i = 0; i < form.scalars; ++i) {
      made_->parts.push({parts[i].form->held_as, parts[i].offset});
      results.push(form.is_scalar ? result : memory_.load(places_.offset_by(result, parts[i].offset), *parts[i].form));
    }
  }

  constexpr value own_index() {
    return made_->index ? made_->index : made_->index = code_.built_in(ir::built_in::element_index);
  }

  constexpr value own_coordinate(int axis) override {
    value& within_tile = made_->coordinates[axis];
    if (!within_tile) within_tile = code_.built_in(ir::built_in::coordinate, axis);
    return axis > 0 ? within_tile : memory_.compute.natural(memory_.compute.add(within_tile, block_.origin));
  }

  constexpr int scalar_size_of(const layout& element) {
    if (element.scalars == 0 || element.scalars > small_object_limit) return 0;
    const int size = element.size / element.scalars;
    const part* parts = memory_.forms.parts_of(element);
    for (int i = 0; i < element.scalars; ++i) {
      if (parts[i].form->size != size || parts[i].offset % size != 0) return 0;
    }
    return size * element.scalars == element.size ? size : 0;
  }

  constexpr value read_array(const plan_node& reader, const plan_node& source, int array, type_id taken) override {
    const bool is_window = tree_.types[taken].role == record_role::window;
    const window_shape shape = is_window ? tree_.types[taken].window : window_shape{source.rank, {}, border::clamp};
    const layout& element = memory_.forms[source.element];
    const int added = memory_.inputs.add(
        {array, element.size, scalar_size_of(element), shape, is_window, reader.own_extents}, element);
    return is_window ? window_on(added, taken) : memory_.inputs.element_at(added, nullptr);
  }

  // The producer has read the first window.
  constexpr value read_produced(int producer, type_id taken) override {
    if (code_.windows.size() != 1)
      refuse(code_.where, "this window's producer cannot be computed again for each neighbour", "store it");
    const layout& element = result_of(producer);
    const ir::window made{code_.windows[0].array, element.size, 0, tree_.types[taken].window, true, false, true};
    return window_on(memory_.inputs.add(made, element), taken);
  }

  constexpr value window_on(int window, type_id taken) {
    return holding(memory_.forms[taken], places_.add_object({storage::window, nullptr, 0, {}, window}));
  }

  ir::element_function* made_ = nullptr;
};

}  // namespace sheen::generator::lower
