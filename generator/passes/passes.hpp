// The passes, in their order. They are the same for every back end.
#pragma once

#include <sheen/generator/passes/guard_failures.hpp>
#include <sheen/generator/passes/merge_common_subexpressions.hpp>
#include <sheen/generator/passes/place_barriers.hpp>
#include <sheen/generator/passes/promote_variables.hpp>
#include <sheen/generator/passes/refuse_races.hpp>
#include <sheen/generator/passes/remove_checks.hpp>
#include <sheen/generator/passes/remove_dead_code.hpp>
#include <sheen/generator/passes/share_failures.hpp>
#include <sheen/generator/passes/skip_after_checks.hpp>
#include <sheen/generator/passes/unwind_recursion.hpp>
#include <sheen/generator/passes/write_messages.hpp>

namespace sheen::generator::passes {

/// Sees the kernel after each step of its making. Tests verify it there.
class observer {
 public:
  constexpr virtual ~observer() = default;
  constexpr virtual void after(const char* /*step*/, const ir::kernel& /*code*/) {}
};

struct pass_options {
  bool is_workgroup_kernel = false;
  bool refuses_races = false;
  bool may_have_alarm = false;
};

/// The kernel's last function is a workgroup kernel, or else an element function.
constexpr void run_passes(ir::builder& out, pass_options options, observer& watcher) {
  const auto run = [&](const char* name, auto pass, auto& subject) {
    pass(subject);
    watcher.after(name, out.code);
  };
  run("unwind_recursion", unwind_recursion, out);
  run("promote_variables", promote_variables, out.code);
  run("merge_common_subexpressions", merge_common_subexpressions, out.code);
  const bool had_checks = out.code.functions.back().has_checks;
  if (options.is_workgroup_kernel && out.code.functions.back().has_checks) {
    run("skip_after_preconditions", skip_after_preconditions, out.code);
    run("merge_common_subexpressions", merge_common_subexpressions, out.code);
  }
  run("remove_checks", remove_checks, out);
  const ir::function& whole = out.code.functions.back();
  if (options.refuses_races) refuse_races(out.code);
  const bool has_alarm = options.may_have_alarm && (whole.has_checks || heeds_alarm(out));
  out.may_print = whole.has_prints;
  if (has_alarm || whole.has_checks || whole.has_prints) out.block.add_report(has_alarm);
  if (options.is_workgroup_kernel) run("share_failures", share_failures, out);
  run("guard_failures", guard_failures, out);
  run("write_messages", write_messages, out);
  if (had_checks) run("merge_common_subexpressions", merge_common_subexpressions, out.code);
  run("remove_dead_code", remove_dead_code, out.code);
  if (options.is_workgroup_kernel) run("place_barriers", place_barriers, out.code);
}

}  // namespace sheen::generator::passes
