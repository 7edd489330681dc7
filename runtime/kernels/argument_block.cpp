#include "runtime/kernels/argument_block.hpp"

#include <algorithm>
#include <cstring>
#include <string>
#include <utility>

#include <sheen/error.hpp>

namespace sheen::detail {
namespace {

template <class T> std::span<const std::byte> bytes_of(const T& value) { return std::as_bytes(std::span(&value, 1)); }

}  // namespace

argument_block::argument_block(const kernel_abi::kernel_description& kernel, const launch& work,
                               std::span<const std::uint64_t> addresses)
    : size_((std::size_t{kernel.block_size} + 3) / 4 * 4), bytes_(size_ + kernel_abi::buffer_alignment) {
  const host_position& groups = work.groups;
  const kernel_abi::group_header launched{
      .first = {},
      .count = {static_cast<std::uint32_t>(groups.x), static_cast<std::uint32_t>(groups.y),
                static_cast<std::uint32_t>(groups.z)}};
  const kernel_abi::dispatch_header header{
      .first_invocation = 0, .element_count = static_cast<std::uint32_t>(work.extents.count() - work.skipped_after)};
  const std::size_t outputs = work.outputs.size();
  bool matches = kernel.parameters.size() == outputs + work.arguments.size() &&
                 put(0, kernel.workgroup.is_workgroup_kernel ? bytes_of(launched) : bytes_of(header));
  for (std::size_t at = 0; matches && at < outputs; ++at) {
    const launch_output& output = work.outputs[at];
    matches = kernel.parameters[at].size == output.element.size &&
              put_array(kernel.parameters[at], addresses[at], output.extents);
  }
  for (std::size_t at = outputs; matches && at < kernel.parameters.size(); ++at) {
    const kernel_abi::kernel_parameter& parameter = kernel.parameters[at];
    const launch_argument& argument = work.arguments[at - outputs];
    if (parameter.kind == kernel_abi::parameter_kind::value) {
      matches = parameter.size == argument.value.size() && put(parameter.offset, argument.value);
    } else {
      matches = parameter.size == argument.element_size && put_array(parameter, addresses[at], argument.extents);
    }
  }
  if (work.reads_index) matches = matches && put(kernel.block_size - sizeof work.origin, bytes_of(work.origin));
  if (!matches) {
    throw error("sheen: internal error, please report it: the arguments of kernel '" + std::string(kernel.name) +
                "' do not match its description");
  }
}

void argument_block::set_report(const kernel_abi::kernel_description& kernel, std::uint64_t address) {
  if (kernel.report.offset != 0) put(kernel.report.offset, bytes_of(address));
}

void argument_block::set_alarm(const kernel_abi::kernel_description& kernel, std::uint64_t address) {
  if (kernel.report.alarm_offset != 0) put(kernel.report.alarm_offset, bytes_of(address));
}

double argument_block::work_of(const kernel_abi::kernel_description& kernel) const {
  using enum kernel_abi::work_step;
  std::vector<double> stack;
  for (std::size_t at = 0; at < kernel.work.size(); ++at) {
    const auto step = static_cast<kernel_abi::work_step>(kernel.work[at]);
    if (step <= argument) {
      auto given = static_cast<std::int32_t>(kernel.work[++at]);
      if (step == argument) std::memcpy(&given, &bytes_[sizeof given * given], sizeof given);
      stack.push_back(given);
      continue;
    }
    const double b = stack.back();
    stack.pop_back();
    double& a = stack.back();
    switch (step) {
      case add: a += b; break;
      case subtract: a -= b; break;
      case multiply: a *= b; break;
      case divide: a = b != 0 ? a / b : 0; break;
      case min: a = std::min(a, b); break;
      default: a = std::max(a, b);
    }
  }
  return stack.empty() ? 0 : stack.front();
}

void argument_block::set_tables(const kernel_abi::kernel_description& kernel, std::uint64_t address) {
  if (!kernel.tables.words.empty()) put(kernel.tables.offset, bytes_of(address));
}

void argument_block::set_first_invocation(std::uint32_t invocation) {
  put(offsetof(kernel_abi::dispatch_header, first_invocation), bytes_of(invocation));
}

void argument_block::set_first_group(const std::array<std::uint32_t, 3>& group) {
  put(offsetof(kernel_abi::group_header, first), bytes_of(group));
}

bool argument_block::put(std::size_t offset, std::span<const std::byte> value) {
  if (offset + value.size() > size_) return false;
  std::ranges::copy(value, bytes_.data() + offset);
  return true;
}

bool argument_block::put_array(const kernel_abi::kernel_parameter& parameter, std::uint64_t address, shape extents) {
  // A span sees an array of any rank as one row.
  if (parameter.rank == 1) extents = {.rank = 1, .extents = {static_cast<int>(extents.count())}};
  return std::cmp_equal(parameter.rank, extents.rank) && put(parameter.offset, bytes_of(address)) &&
         put(parameter.offset + sizeof address, std::as_bytes(std::span(extents.extents).first(parameter.rank)));
}

}  // namespace sheen::detail
