// Decides how a pipeline runs, for every back end: which stages share a kernel, and what lies between kernels.
#pragma once

#include <sheen/generator/schedule/choose_layout.hpp>
#include <sheen/generator/schedule/choose_producers.hpp>
#include <sheen/generator/schedule/fuse.hpp>
#include <sheen/generator/schedule/rotate_loops.hpp>

namespace sheen::generator::schedule {

/// Gives whether any node is contested, so that the schedule that `stores_contested` differs.
constexpr bool schedule_graph(const graph& chain, graph& scheduled, bool stores_contested) {
  loop_rotation(chain, scheduled).run();
  find_twins(scheduled);
  fusion(scheduled).run(stores_contested);
  choose_layout(scheduled);
  choose_producers(scheduled);
  bool is_contested = false;
  for (const kernel_abi::node& each : scheduled.nodes) is_contested = is_contested || each.is_contested;
  return is_contested;
}

}  // namespace sheen::generator::schedule
