// The passes, in their order. They are the same for every back end.
#pragma once

#include <sheen/generator/passes/guard_failures.hpp>
#include <sheen/generator/passes/merge_common_subexpressions.hpp>
#include <sheen/generator/passes/place_barriers.hpp>
#include <sheen/generator/passes/promote_variables.hpp>
#include <sheen/generator/passes/remove_dead_code.hpp>
#include <sheen/generator/passes/share_failures.hpp>
#include <sheen/generator/passes/unwind_recursion.hpp>
#include <sheen/generator/passes/write_messages.hpp>

namespace sheen::generator::passes {

/// Sees the kernel after each step of its making. Tests verify it there.
class observer {
 public:
  constexpr virtual ~observer() = default;
  constexpr virtual void after(const char* /*step*/, const ir::kernel& /*code*/) {}
};

/// The kernel's last function is a workgroup kernel, or else an element function.
constexpr void run_passes(ir::builder& out, bool is_workgroup_kernel, observer& watcher) {
  const auto run = [&](const char* name, auto pass, auto& subject) {
    pass(subject);
    watcher.after(name, out.code);
  };
  run("unwind_recursion", unwind_recursion, out);
  if (is_workgroup_kernel) run("share_failures", share_failures, out);
  run("guard_failures", guard_failures, out);
  run("write_messages", write_messages, out);
  run("promote_variables", promote_variables, out.code);
  run("merge_common_subexpressions", merge_common_subexpressions, out.code);
  run("remove_dead_code", remove_dead_code, out.code);
  if (is_workgroup_kernel) run("place_barriers", place_barriers, out.code);
}

}  // namespace sheen::generator::passes
