#include "vulkan/launches.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <string>
#include <utility>

#include "runtime/diagnostics/verdict.hpp"
#include "vulkan/dispatches.hpp"
#include "vulkan/gate.hpp"
#include "vulkan/open_device.hpp"

namespace sheen::detail::vulkan {

void command_target::dispatch(const launch& work) {
  prepared_launch prepared(*this, work);
  run(prepared, work);
}

void command_target::dispatch_shader(const launch& work, const shader_launch& shader) {
  prepared_launch prepared(*this, work, shader);
  run(prepared, work);
}

std::size_t slot_size(const kernel_abi::kernel_description& kernel) {
  constexpr std::size_t unit = kernel_abi::buffer_alignment;
  return (kernel.report.size() + sizeof(gate_ticket) + unit - 1) / unit * unit;
}

void prepared_launch::find_blocks() {
  for (const launch_argument& argument : work_->arguments) {
    if (argument.array) inputs_.push_back(&target_->block_of(*argument.array));
  }
  for (const launch_output& output : work_->outputs) {
    outputs_.push_back(&target_->block_of(*output.array));
    if (output.start == output_start::kept) inputs_.push_back(outputs_.back());
  }
}

prepared_launch::prepared_launch(command_target& target, const launch& work) : target_(&target), work_(&work) {
  const kernel_abi::kernel_description& kernel = work.kernel->describe();
  name_ = kernel.name;
  shape_ = choose_shape(kernel, work, target.is_gpu());
  // A kernel that can fail tends to follow itself, and a software driver would be slow to compile it again for that.
  shape_.heeds_alarm = kernel.report.alarm_offset != 0 &&
                       ((!kernel.report.checks.empty() && !target.is_gpu()) || target.may_follow_failure(work));
  pipeline_ = target.root().kernel_pipelines().get(kernel, shape_);
  find_blocks();
  std::vector<std::uint64_t> addresses(outputs_.size());
  std::ranges::transform(outputs_, addresses.begin(), &block::address);
  auto input = inputs_.begin();
  for (const launch_argument& argument : work.arguments)
    addresses.push_back(argument.array ? (*input++)->address() : 0);
  arguments_.emplace(kernel, work, addresses);
  if (!kernel.tables.words.empty())
    arguments_->set_tables(kernel, inputs_.emplace_back(&target.root().tables_of(kernel))->address());
}

prepared_launch::prepared_launch(command_target& target, const launch& work, const shader_launch& shader)
    : target_(&target), work_(&work), name_(shader.module->name), needs_gate_(shader.module->interface.has_loops) {
  find_blocks();
  // A range cannot be empty, but one that is shorter than an element has a length of zero too.
  const auto range_of = [](const block& data, std::size_t size) {
    return vk::DescriptorBufferInfo{
        .buffer = data.place().handle, .offset = data.place().offset, .range = std::max<std::size_t>(size, 1)};
  };
  std::vector<vk::DescriptorBufferInfo> buffers;
  buffers.reserve(work.arguments.size() + 1);
  for (std::size_t at = 0; at < work.arguments.size(); ++at) {
    buffers.push_back(range_of(*inputs_[at], work.arguments[at].extents.count() * work.arguments[at].element_size));
  }
  buffers.insert(buffers.begin() + static_cast<std::ptrdiff_t>(shader.result_place),
                 range_of(*outputs_.front(), work.outputs.front().size()));
  shader_ = target.root().shader_pipelines().prepare(
      shader, buffers,
      {static_cast<std::uint32_t>(work.groups.x), static_cast<std::uint32_t>(work.groups.y),
       static_cast<std::uint32_t>(work.groups.z)});
}

dispatch_command prepared_launch::dispatch_of(const kernel_pipeline& pipeline, const group_triple& groups) const {
  return {.pipeline = pipeline.handle, .layout = target_->root().kernel_pipelines().layout(), .groups = groups};
}

void prepared_launch::add_shader(const launch_guard& guard) {
  dispatch_command dispatch = *shader_;
  if (guard.reports != nullptr) {
    const gate_arguments arguments{
        .alarm = guard.alarm->address(), .ticket = guard.reports->address() + guard.offset, .groups = dispatch.groups};
    dispatch_command gate = dispatch_of(target_->root().kernel_pipelines().get(gate_kernel(), {}), {1, 1, 1});
    gate.set_constants(std::as_bytes(std::span(&arguments, 1)));
    target_->add(std::move(gate), {}, inputs_, {.category = "report", .name = "gate"});
    dispatch.counts = guard.reports->place();
    dispatch.counts.offset += guard.offset + offsetof(gate_ticket, groups);
  }
  const std::uint64_t elements = work_->extents.count();
  target_->add(std::move(dispatch), outputs_, inputs_,
               {.category = "kernel",
                .name = name_,
                .elements = elements,
                .load = static_cast<double>(elements) / elements_in_a_batch});
}

void prepared_launch::add_kernel(dispatch_command dispatch, command_note note) {
  std::shared_ptr<buffer> spilled;
  if (work_->kernel->describe().block_in_buffer()) {
    spilled = target_->upload_bytes(arguments_->bytes());
    const vk::DeviceAddress address = inputs_.emplace_back(&target_->block_of(*spilled))->address();
    dispatch.set_constants(std::as_bytes(std::span(&address, 1)));
  } else {
    dispatch.set_constants(arguments_->bytes());
  }
  // Arguments in a buffer may have to be copied there first.
  note.is_further_part = note.is_further_part && !spilled;
  target_->add(std::move(dispatch), outputs_, inputs_, note);
  if (spilled) inputs_.pop_back();
}

void prepared_launch::set_guard(const launch_guard& guard) {
  if (guard.reports == nullptr) return;
  inputs_.insert(inputs_.end(), {guard.reports, guard.alarm});
  if (shader_) return;
  arguments_->set_report(work_->kernel->describe(), guard.reports->address() + guard.offset);
  arguments_->set_alarm(work_->kernel->describe(), guard.alarm->address());
}

void prepared_launch::enqueue(const launch_guard& guard) {
  const launch& work = *work_;
  set_guard(guard);
  for (std::size_t at = 0; at < outputs_.size(); ++at) {
    const std::size_t size = (work.outputs[at].size() + 3) / 4 * 4;
    if (work.outputs[at].start != output_start::zeros || size == 0) continue;
    target_->add(fill_command{.to = outputs_[at]->place(), .size = size}, std::array{outputs_[at]}, {},
                 {.category = "transfer", .name = "clear", .bytes = size});
  }
  if (shader_) return add_shader(guard);

  const kernel_abi::kernel_description& kernel = work.kernel->describe();
  for (const dispatch_part& part : split_launch(kernel, work, pipeline_.group_size, shape_, arguments_->work_of(kernel),
                                                target_->root().abilities())) {
    if (kernel.workgroup.is_workgroup_kernel) {
      arguments_->set_first_group(part.first);
    } else {
      arguments_->set_first_invocation((work.skipped_before / shape_.segment) + (part.first[0] * pipeline_.group_size));
    }
    add_kernel(dispatch_of(pipeline_, part.count), {.category = "kernel",
                                                    .name = name_,
                                                    .elements = part.elements,
                                                    .load = part.load,
                                                    .is_further_part = part.first != group_triple{}});
  }
}

// Stages only write their output, so running them again does no harm. What they report meanwhile is dropped.
void prepared_launch::tune() {
  constexpr std::uint64_t fewest_elements = 1 << 16;
  if (!pipeline_.wants_tuning || !origins_of(*work_).empty()) return;
  const kernel_abi::kernel_description& kernel = work_->kernel->describe();
  open_device& device = target_->root();
  const std::uint64_t most = std::min(
      {invocation_count(*work_, shape_),
       static_cast<std::uint64_t>(std::min(double{elements_in_a_batch}, instructions_in_a_batch(device.info().kind) /
                                                                            (1 + arguments_->work_of(kernel)))) /
           shape_.elements(),
       std::uint64_t{device.abilities().max_group_count[0]} * pipelines::smallest_group_size});
  if (most * shape_.elements() < fewest_elements || most < pipelines::largest_group_size) return;
  const auto invocations = static_cast<std::uint32_t>(most - (most % pipelines::largest_group_size));
  arguments_->set_first_invocation(work_->skipped_before / shape_.segment);
  const std::size_t own_inputs = inputs_.size();
  const std::shared_ptr<buffer> scratch = device.upload_bytes(std::vector<std::byte>(2 * slot_size(kernel)));
  set_guard({.reports = &device.block_of(*scratch), .offset = slot_size(kernel), .alarm = &device.block_of(*scratch)});
  pipeline_ = device.kernel_pipelines().tune(kernel, shape_, [&](const kernel_pipeline& rival) {
    return device.work().state().attempt([&] { return time_of(rival, invocations); },
                                         [&] { return "sheen: tuning kernel '" + std::string(name_) + "'"; });
  });
  inputs_.resize(own_inputs);
}

double prepared_launch::time_of(const kernel_pipeline& pipeline, std::uint32_t invocations) {
  open_device& device = target_->root();
  const auto stopwatch = std::make_shared<vk::raii::QueryPool>(
      device.handle(), vk::QueryPoolCreateInfo{.queryType = vk::QueryType::eTimestamp, .queryCount = 2});
  device.work().finish();
  dispatch_command trial = dispatch_of(pipeline, {invocations / pipeline.group_size, 1, 1});
  trial.stopwatch = **stopwatch;
  trial.resources = stopwatch;
  add_kernel(std::move(trial),
             {.category = "kernel", .name = name_, .elements = std::uint64_t{invocations} * shape_.elements()});
  device.work().finish();
  const auto [outcome, ticks] =
      stopwatch->getResult<std::array<std::uint64_t, 2>>(0, 2, sizeof(std::uint64_t), vk::QueryResultFlagBits::e64);
  if (outcome != vk::Result::eSuccess) return std::numeric_limits<double>::infinity();
  return static_cast<double>(ticks_between(ticks[0], ticks[1], device.abilities().queues.front().timestamp_bits));
}

}  // namespace sheen::detail::vulkan
