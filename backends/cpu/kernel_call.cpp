#include "cpu/kernel_call.hpp"

#include <bit>
#include <cstring>
#include <string>

#include "runtime/diagnostics/report.hpp"

namespace sheen::detail::cpu {
namespace {

std::size_t in_whole_lines(std::size_t size) { return (size + host_alignment - 1) / host_alignment * host_alignment; }

}  // namespace

prepared_launch::prepared_launch(const launch& given)
    : work(&given),
      program(given.kernel->vectors()),
      block_(given.kernel->describe(), given,
             std::vector<std::uint64_t>(given.outputs.size() + given.arguments.size())) {
  arrays_.reserve(given.outputs.size() + given.arguments.size());
  for (const launch_output& each : given.outputs) arrays_.emplace_back(each.array ? each.array->write() : nullptr);
  for (const launch_argument& each : given.arguments) arrays_.emplace_back(each.array ? each.array->read() : nullptr);
  const kernel_abi::kernel_description& kernel = given.kernel->describe();
  if (kernel.report.prints.empty()) return;
  report_.resize(kernel.report.size());
  block_.set_report(kernel, std::bit_cast<std::uint64_t>(report_.data()));
}

target_run prepared_launch::elements_of(std::size_t output) const {
  const launch_output& it = work->outputs[output];
  return target_run::of(it.array->write(), it.extents.count(), it.element.size, it.plane_unit);
}

std::optional<contract_violation> prepared_launch::finish(const std::optional<failure>& failed, int group) const {
  const kernel_abi::kernel_description& kernel = work->kernel->describe();
  print_messages(report_, kernel);
  if (!failed) return std::nullopt;
  contract_violation::place where;
  if (failed->element >= 0) {
    where.element = failed->element;
  } else {
    where.group = group;
    if (failed->thread >= 0) where.thread = failed->thread;
  }
  return violation_at(kernel, work->extents, kernel.report.checks[failed->check - 1], where);
}

kernel_call::kernel_call(const prepared_launch& shared)
    : lanes(shared.program.lanes()),
      program_(&shared.program),
      outputs_(shared.work->outputs.size()),
      arrays_(shared.arrays_) {
  const vector_abi::requirements& needs = program_->needs;
  const std::size_t threads =
      needs.thread_size == 0 ? 0 : shared.work->kernel->describe().group_size + vector_abi::lane_limit;
  const std::size_t for_lanes = in_whole_lines(std::size_t{1} * needs.lane_size * lanes);
  std::byte* const start = memory_.emplace(needs.shared_size + for_lanes + (needs.thread_size * threads)).data();
  work = {.block = shared.block_.bytes().data(),
          .arrays = arrays_.data(),
          .tables = program_->tables,
          .shared = start,
          .lane_memory = start + needs.shared_size,
          .thread_memory = start + needs.shared_size + for_lanes,
          .report = shared.report_.data(),
          .position = {},
          .rows = 1,
          .columns = 0,
          .first_element = 0,
          .row_length = 0,
          .ahead = std::bit_cast<std::uintptr_t>(start),
          .ahead_step = 0};
  if (program_->entry == nullptr) stepwise_.emplace(*program_, lanes);
}

failure kernel_call::noted(int outcome, int count) const {
  const auto in = [&](std::ptrdiff_t area) {
    int found = 0;
    std::memcpy(&found, work.lane_memory + (area * count) + (sizeof found * (outcome % vector_abi::lane_limit)),
                sizeof found);
    return found;
  };
  return {.check = outcome / vector_abi::lane_limit,
          .element = in(vector_abi::noted_element),
          .thread = in(vector_abi::noted_thread)};
}

// A lower lane may fail a later check. But a subgroup cannot run in one lane, and a second run may go another way if it
// reads its outputs. An element's check depends on the inputs alone.
failure kernel_call::first_failure() {
  const failure found = noted(outcome_, lanes);
  const vector_abi::requirements& needs = program_->needs;
  if (lanes == 1 || needs.fewest_lanes > 1 || (needs.reads_outputs && found.element < 0)) return found;
  const int again = interpreter(*program_, 1).run(work);
  return again != 0 ? noted(again, 1) : found;
}

}  // namespace sheen::detail::cpu
