// The entry point of a workgroup kernel, which makes its group and its views, and has its body inlined.
#pragma once

#include <sheen/generator/lower/kernel/fused_reads.hpp>
#include <sheen/generator/lower/kernel/output_writers.hpp>

namespace sheen::generator::lower {

class workgroup_lowering {
 public:
  /// Begins the function.
  constexpr workgroup_lowering(memory& store, source_index& texts, const workgroup_plan& wanted, record_writer& record)
      : memory_(store),
        texts_(texts),
        plan_(wanted),
        binder_(store, texts, record),
        fused_(store, texts, wanted.fused, record) {
    code_.current.label = "main";
    store.fused = &fused_;
    store.group = &group;
  }

  constexpr void lower() {
    const function& kernel = tree_.functions[plan_.call.function];
    add_parameters(kernel);
    const locals::outer_function outer_locals = memory_.local.begin_function();
    code_.where = kernel.where;
    list<argument> arguments;
    if (kernel.has_object) arguments.push(binder_.object(plan_.call, slots_[0]));
    arguments.push({make_group(memory_.forms[parameter_type(tree_, kernel, 0)]), true});
    const int count = plain_parameters(kernel);
    for (int i = 1; i < count; ++i)
      arguments.push(binder_.pass(kernel, i, binder_.place_of(kernel, i, slots_[i], is_resident_argument(i))));
    if (!plan_.fused.nodes.empty())
      arguments.push({fused_.make(memory_.forms[parameter_type(tree_, kernel, count)]), true});
    lowering(memory_, texts_).call_inline(plan_.call.function, arguments.begin(), kernel.where);
    memory_.local.end_function(outer_locals);
    code_.end_function(outer_, {}, {});
  }

  /// Before any pass.
  [[nodiscard]] constexpr writers output_writers() const { return writer_analysis(code_, group).classify(); }

  /// Whether the kernel asks for its group's position. It is known once the dead code is gone.
  [[nodiscard]] constexpr bool tells_groups_apart() const {
    for (const value each : position_) {
      if (each && code_.is_used(each)) return true;
    }
    return false;
  }

 private:
  [[nodiscard]] constexpr bool is_resident_argument(int position) const {
    const int bound = plan_.numbers[position] - plan_.output_count - plan_.input_count;
    return bound >= 0 && is_resident(plan_.call, bound);
  }

  [[nodiscard]] constexpr int plain_parameters(const function& kernel) const {
    return parameter_count(kernel) - (plan_.fused.nodes.empty() ? 0 : 1);
  }

  constexpr void add_parameters(const function& kernel) {
    const int count = plain_parameters(kernel);
    const int views = plan_.output_count + plan_.input_count;
    for (int i = 0; i < count; ++i) slots_.push(0);
    for (int number = 0; number < count - 1; ++number) {
      int position = 1;
      while (plan_.numbers[position] != number) ++position;
      slots_[position] = number >= views ? binder_.add_bound(kernel, position, is_resident_argument(position))
                                         : binder_.add_view(kernel, position,
                                                            number < plan_.output_count ? parameter_kind::output
                                                                                        : parameter_kind::input);
      if (number == views - 1) slots_[0] = binder_.add_object(plan_.call);
    }
    if (!plan_.fused.nodes.empty()) fused_.add_to_block();
  }

  /// Its scalars are its position and the count of groups, slowest axis first, then its index and the total.
  constexpr value make_group(const layout& form) {
    const int rank = (form.scalars - 2) / 2;
    value scalars[8]{};
    {
      // A report has built-ins of its own, so that only the kernel can use the others.
      const ir::insertion first(code_, code_.current.prologue);
      code_.threads.group_index = locate(rank, scalars);
    }
    code_.threads.group_places[3] = locate(rank, scalars);
    for (int i = 0; i < rank; ++i) code_.threads.group_places[i] = scalars[i];
    return binder_.holding(form, scalars);
  }

  /// Gives the group's index.
  constexpr value locate(int rank, value* scalars) {
    ir::arithmetic& compute = memory_.compute;
    ir::argument_block& block = memory_.out.block;
    value index = code_.number(0);
    value total = code_.number(1);
    for (int i = 0; i < rank; ++i) {
      const int axis = rank - 1 - i;
      position_[axis] = code_.built_in(ir::built_in::group_position, axis);
      scalars[i] = compute.natural(compute.add(position_[axis], block.first_group(axis)));
      scalars[rank + i] = block.group_count(axis);
      index = compute.natural(compute.add(compute.multiply(index, scalars[rank + i]), scalars[i]));
      total = compute.natural(compute.multiply(total, scalars[rank + i]));
    }
    scalars[(2 * rank) + 1] = total;
    return scalars[2 * rank] = index;
  }

  constexpr ir::builder& with_extents() {
    for (int axis = 0; axis < 3; ++axis) code_.threads.extents[axis] = plan_.extents[axis];
    return memory_.out;
  }

  memory& memory_;
  program& tree_ = memory_.tree;
  ir::kernel& code_ = memory_.code;
  source_index& texts_;
  const workgroup_plan& plan_;
  parameter_binder binder_;
  fused_reads fused_;
  value position_[3]{};
  list<int> slots_;  ///< In the block: the object's, then each parameter's after the group.
  ir::kernel::suspended outer_ = code_.begin_function();
  workgroup workers_{with_extents(), memory_.control, tree_.first_subgroup_loop != 0};

 public:
  group_memory group{memory_.out, memory_.control, memory_.places, workers_};
};

}  // namespace sheen::generator::lower
