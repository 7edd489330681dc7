// What only a workgroup kernel can do: loops over threads and subgroups, and the intrinsics of their classes.
#pragma once

#include <atomic>

#include <sheen/generator/lower/lowering.hpp>

namespace sheen::generator::lower {

constexpr group_memory& lowering::cooperation(position where) {
  if (memory_.group) return *memory_.group;
  refuse(where, "only a workgroup kernel has threads, shared memory and atomic operations",
         "annotate the function with [[=sheen::kernel]], and give it a sheen::group as its first parameter");
}

constexpr void lowering::spread(const statement& it) {
  workgroup& workers = cooperation(it.where).workers;
  if (workers.current == level::thread) {
    refuse(it.where, "this loop over threads or subgroups is inside a thread loop, where each thread runs alone",
           "end the outer loop first, and keep its values in a sheen::per_thread");
  }
  if (workers.current == level::subgroup && it.kind != statement_kind::subgroup_threads) {
    refuse(it.where, "this loop needs the whole group, but is inside a loop over its subgroups",
           "go through the subgroup's own threads()");
  }
  workers.in_phase(it.kind == statement_kind::subgroups ? ir::phase::subgroups : ir::phase::threads, [&] {
    flow_.begin_block(by_continue);
    execute(it.body, by_continue);
    flow_.end_block();
  });
}

constexpr value lowering::cooperate(const function& callee, const argument* arguments, value into) {
  const position where = memory_.blamed;
  group_memory& group = cooperation(where);
  workgroup& workers = group.workers;
  const value first = callee.parameters.count > 0 ? arguments[0].given : value{};
  if ((callee.built_in == intrinsic::ballot || callee.built_in == intrinsic::read_lane) &&
      workers.current != level::subgroup) {
    refuse(where, "this needs the whole subgroup, but is inside a thread loop, where each thread runs alone",
           "put the values in a sheen::per_thread, and make the call between two thread loops");
  }
  switch (callee.built_in) {
    case intrinsic::thread_coordinate: return workers.threads.coordinates[at_[first].bits];
    case intrinsic::thread_index: return workers.threads.index;
    case intrinsic::lane_index: return workers.threads.lane;
    case intrinsic::subgroup_index: return workers.threads.subgroup;
    case intrinsic::subgroup_width: return workers.threads.subgroup_size;
    case intrinsic::shared_memory:
      return group.pieces.make_shared(forms_[tree_.types[callee.result].target],
                                      static_cast<std::int64_t>(at_[first].bits), where);
    case intrinsic::private_memory:
      return group.pieces.make_private(memory_.local.make(forms_[tree_.types[callee.result].target]));
    case intrinsic::ballot:
      return code_.extract(workers.ballot(first), ir::int32, static_cast<int>(at_[arguments[1].given].bits));
    case intrinsic::read_lane: {
      const layout& form = forms_[callee.result];
      if (form.holds_pointers)
        refuse(where, "a pointer cannot pass from one thread to another", "pass an index instead");
      list<value> bits = bits_of(first, form);
      for (value& word : bits) word = at_[word].is_constant ? word : workers.read_lane(word, arguments[1].given);
      return from_bits(bits, form, into);
    }
    case intrinsic::working_on: memory_.work_on(first); return {};
    case intrinsic::read_fused: return memory_.fused->read(first, forms_[callee.result], into);
    case intrinsic::atomic:
    case intrinsic::unshared_atomic: return atomic(arguments[2].given, callee, arguments);
    default:
      refuse(where, "a device goes through threads and subgroups only with a range-for",
             "write for (auto t : g.threads())");
  }
}

constexpr value lowering::atomic(value target, const function& callee, const argument* arguments) {
  const layout& form = forms_[callee.result];
  const pointer& it = places_[target];
  if (it.condition) return memory_.either(it, [&](value arm) { return atomic(arm, callee, arguments); });
  const auto operation = static_cast<atomic_operation>(at_[arguments[0].given].bits);
  if (!memory_.group->holds(it)) {
    if (!it.root ||
        (operation == atomic_operation::load && places_.objects[places_.underlying(it.root)].kind != storage::local))
      return memory_.load(target, form);
    refuse(memory_.blamed, "on a device, std::atomic_ref works only on shared memory and on the kernel's result",
           "make the variable a sheen::shared<T>, and refer to *variable");
  }
  // Vulkan has nothing stronger than acquiring and releasing.
  const ir::instruction& given = at_[arguments[1].given];
  const auto order = given.is_constant ? static_cast<std::memory_order>(given.bits) : std::memory_order::seq_cst;
  const bool acquires = order != std::memory_order::relaxed && order != std::memory_order::release;
  const bool releases = order >= std::memory_order::release;
  return memory_.group->atomic(memory_.guarded(it, form.size), form,
                               {operation, acquires, releases, arguments[3].given, arguments[4].given,
                                callee.built_in == intrinsic::unshared_atomic},
                               memory_.blamed);
}

/// A copy of what other threads can see would be read or written when the source does neither.
constexpr bool lowering::refers_to_group_memory(const function& callee, const argument* arguments) {
  for (int i = 0; memory_.group && i < callee.parameters.count; ++i) {
    if (tree_.types.is_reference(parameter(callee, i).type) && memory_.group->holds(places_[arguments[i].given]))
      return true;
  }
  return false;
}

}  // namespace sheen::generator::lower
