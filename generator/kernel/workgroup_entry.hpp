// The entry point of a workgroup kernel, which makes its group and its views, and has its body inlined.
#pragma once

#include <sheen/generator/kernel/fused_reads.hpp>
#include <sheen/generator/kernel/parameters.hpp>
#include <sheen/generator/lower/barriers.hpp>
#include <sheen/generator/spirv/writer.hpp>

namespace sheen::generator::kernel {

class workgroup_entry {
 public:
  /// Begins the function.
  constexpr workgroup_entry(lower::memory& store, source_index& texts, const workgroup_plan& wanted,
                            argument_block& block)
      : memory_(store),
        texts_(texts),
        plan_(wanted),
        block_(block),
        binder_(store, texts, block),
        fused_(store, texts, wanted.fused, block) {
    code_.current.label = "main";
    store.fused = &fused_;
    store.common = &common;
    store.failures = &failures;
  }

  constexpr id build() {
    const function& kernel = memory_.ir.functions[plan_.call.function];
    add_parameters(kernel);
    const lower::locals::outer_function outer_locals = memory_.local.begin_function();
    code_.where = kernel.where;
    list<lower::argument> arguments;
    if (kernel.has_object) arguments.push(binder_.object(plan_.call, slots_[0]));
    arguments.push({group(memory_.forms[parameter_type(memory_.ir, kernel, 0)]), true});
    const int count = plain_parameters(kernel);
    for (int i = 1; i < count; ++i) {
      arguments.push(binder_.pass(kernel, i, binder_.place_of(kernel, i, slots_[i], is_resident_argument(i))));
    }
    if (!plan_.fused.nodes.empty())
      arguments.push({fused_.make(memory_.forms[parameter_type(memory_.ir, kernel, count)]), true});
    workers_.body_start = code_.marker();
    lower::lowering(memory_, texts_).call_inline(plan_.call.function, arguments.begin(), kernel.where);
    failures.finish();
    memory_.local.end_function(outer_locals);
    code_.where = {};
    const id entry = code_.end_function(outer_, {}, {});

    // Atomic operations whose results are not used need fewer barriers.
    if (common.uses_atomics) spirv::writer(code_, texts_, nullptr).find_needed(entry);
    lower::barriers needed(code_, memory_.places, workers_, common.uses_atomics);
    if (needed.place(code_.functions.back().last)) memory_.packed.make_writes_coherent();
    return entry;
  }

  /// Whether the kernel asks for its group's position. It is known once the module is written.
  [[nodiscard]] constexpr bool tells_groups_apart() const { return code_.at[own_position_].is_live; }

 private:
  [[nodiscard]] constexpr bool is_resident_argument(int position) const {
    const int bound = plan_.numbers[position] - 1 - plan_.input_count;
    return bound >= 0 && is_resident(plan_.call, bound);
  }

  [[nodiscard]] constexpr int plain_parameters(const function& kernel) const {
    return parameter_count(kernel) - (plan_.fused.nodes.empty() ? 0 : 1);
  }

  constexpr void add_parameters(const function& kernel) {
    const int count = plain_parameters(kernel);
    for (int i = 0; i < count; ++i) slots_.push(0);
    for (int number = 0; number < count - 1; ++number) {
      int position = 1;
      while (plan_.numbers[position] != number) ++position;
      slots_[position] =
          number > plan_.input_count
              ? binder_.add_bound(kernel, position, is_resident_argument(position))
              : binder_.add_view(kernel, position, number == 0 ? parameter_kind::output : parameter_kind::input);
      if (number == plan_.input_count) slots_[0] = binder_.add_object(plan_.call);
    }
    if (!plan_.fused.nodes.empty()) fused_.add_to_block();
  }

  /// Its scalars are its position and the count of groups, slowest axis first, then its index and the total.
  constexpr value group(const layout& form) {
    const int rank = (form.scalars - 2) / 2;
    own_position_ = workers_.built_in(SpvBuiltInWorkgroupId, 3);
    id scalars[8]{};
    // A report has a load of its own, so that only the kernel can make this one live.
    failures.begin(locate(code_.emit(SpvOpLoad, code_.vector_type(3), code_.at[own_position_].a), rank, scalars));
    locate(own_position_, rank, scalars);
    return binder_.holding(form, scalars);
  }

  /// Gives the group's index.
  constexpr id locate(id own, int rank, id* scalars) {
    lower::arithmetic& compute = memory_.compute;
    id index = code_.number(0);
    id total = code_.number(1);
    for (int i = 0; i < rank; ++i) {
      const int axis = rank - 1 - i;
      scalars[i] = compute.natural(compute.add(code_.extract(own, code_.word, axis), block_.first_group(axis)));
      scalars[rank + i] = block_.group_count(axis);
      index = compute.natural(compute.add(compute.multiply(index, scalars[rank + i]), scalars[i]));
      total = compute.natural(compute.multiply(total, scalars[rank + i]));
    }
    scalars[(2 * rank) + 1] = total;
    return scalars[2 * rank] = index;
  }

  lower::memory& memory_;
  spirv::builder& code_ = memory_.code;
  source_index& texts_;
  const workgroup_plan& plan_;
  argument_block& block_;
  parameter_binder binder_;
  fused_reads fused_;
  id own_position_{};
  list<int> slots_;  ///< In the block: the object's, then each parameter's after the group.
  spirv::function_code outer_ = code_.begin_function();
  lower::team workers_{code_, memory_.compute, memory_.control, plan_.extents, memory_.ir.first_subgroup_loop != 0};

 public:
  lower::common_memory common{code_, memory_.compute, memory_.control, memory_.places, memory_.packed, workers_};
  lower::group_failures failures{code_,           memory_.compute, memory_.control, memory_.places.failure,
                                 memory_.written, workers_};
};

}  // namespace sheen::generator::kernel
