#include "runtime/host/processor_backend.hpp"

#include <utility>
#include <vector>

#include "runtime/diagnostics/trace.hpp"
#include "runtime/diagnostics/verdict.hpp"
#include "runtime/host/stages.hpp"
#include "runtime/host/workgroups.hpp"
#include "runtime/memory/planes.hpp"

namespace sheen::detail::host {

void processor_backend::dispatch(const launch& work) {
  if (inherits_violation(work)) return;
  const trace::span running("kernel", work.kernel->describe().name, work.extents.count());
  if (std::optional<contract_violation> violation = compute(work)) set_origin(work, verdict::of(*std::move(violation)));
}

std::optional<contract_violation> processor_backend::compute(const launch& work) {
  const std::vector<launch_argument> packed = packed_arguments(work);
  launch on_host = work;
  on_host.arguments = packed;
  message_buffer messages;
  auto violation = (work.kernel->host_group != nullptr ? run_groups : run_stages)(on_host, &messages);
  if (!messages.empty()) messages.write(work.kernel->describe().name);
  return violation;
}

}  // namespace sheen::detail::host
