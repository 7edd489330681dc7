#include "vulkan/commands.hpp"

#include <algorithm>

namespace sheen::detail::vulkan {
namespace {

using access_bits = vk::AccessFlagBits;
using stage_bits = vk::PipelineStageFlagBits;

void write_barrier(const vk::raii::CommandBuffer& target, vk::PipelineStageFlags before, vk::AccessFlags written,
                   vk::PipelineStageFlags after, vk::AccessFlags used) {
  target.pipelineBarrier(before, after, {}, vk::MemoryBarrier{.srcAccessMask = written, .dstAccessMask = used}, {}, {});
}

void write_timestamp(const vk::raii::CommandBuffer& target, vk::QueryPool pool, std::size_t number) {
  if (pool) target.writeTimestamp(stage_bits::eBottomOfPipe, pool, static_cast<std::uint32_t>(number));
}

void write_command(const vk::raii::CommandBuffer& /*target*/, const empty_command& /*nothing*/) {}

void write_command(const vk::raii::CommandBuffer& target, const fill_command& fill) {
  target.fillBuffer(fill.to.handle, fill.to.offset, fill.size, fill.word);
}

void write_command(const vk::raii::CommandBuffer& target, const copy_command& copy) {
  target.copyBuffer(copy.from.handle, copy.to.handle,
                    vk::BufferCopy{.srcOffset = copy.from.offset, .dstOffset = copy.to.offset, .size = copy.size});
}

void write_command(const vk::raii::CommandBuffer& target, const dispatch_command& work) {
  target.bindPipeline(vk::PipelineBindPoint::eCompute, work.pipeline);
  if (work.descriptors)
    target.bindDescriptorSets(vk::PipelineBindPoint::eCompute, work.layout, 0, work.descriptors, {});
  if (work.constant_size != 0) {
    const auto constants = std::span(work.constants).first(work.constant_size);
    target.pushConstants<std::byte>(work.layout, vk::ShaderStageFlagBits::eCompute, 0, constants);
  }
  if (work.stopwatch) target.resetQueryPool(work.stopwatch, 0, 2);
  write_timestamp(target, work.stopwatch, 0);
  if (work.counts.handle) {
    write_barrier(target, stage_bits::eComputeShader, access_bits::eShaderWrite, stage_bits::eDrawIndirect,
                  access_bits::eIndirectCommandRead);
    target.dispatchIndirect(work.counts.handle, work.counts.offset);
  } else {
    target.dispatch(work.groups[0], work.groups[1], work.groups[2]);
  }
  write_timestamp(target, work.stopwatch, 1);
}

}  // namespace

void dispatch_command::set_constants(std::span<const std::byte> bytes) {
  std::ranges::copy(bytes, constants.begin());
  constant_size = static_cast<std::uint32_t>(bytes.size());
}

void write_batch(const vk::raii::CommandBuffer& target, std::span<const ordered_command> batch,
                 const batch_style& style) {
  vk::AccessFlags writes = access_bits::eTransferWrite;
  vk::AccessFlags uses = writes | access_bits::eTransferRead;
  if (style.stages & stage_bits::eComputeShader) {
    writes |= access_bits::eShaderWrite;
    uses |= access_bits::eShaderWrite | access_bits::eShaderRead;
  }
  if (style.shares_queue)
    write_barrier(target, stage_bits::eAllCommands, access_bits::eMemoryWrite, style.stages, uses);
  for (std::size_t at = 0; at < batch.size(); ++at) {
    if (at != 0 && (batch[at].waits || style.timestamps))
      write_barrier(target, style.stages, writes, style.stages, uses);
    write_timestamp(target, style.timestamps, 2 * at);
    std::visit([&](const auto& each) { write_command(target, each); }, batch[at].what);
    write_timestamp(target, style.timestamps, (2 * at) + 1);
  }
  // A semaphore alone does not show the writes to the host.
  if (style.shares_queue) uses = access_bits::eMemoryRead | access_bits::eMemoryWrite;
  write_barrier(target, style.stages, writes,
                (style.shares_queue ? stage_bits::eAllCommands : style.stages) | stage_bits::eHost,
                uses | access_bits::eHostRead | access_bits::eHostWrite);
}

}  // namespace sheen::detail::vulkan
