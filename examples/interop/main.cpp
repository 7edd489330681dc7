// Two ways for a Vulkan application to run a stage: by dispatching its module itself, and by having Sheen record a
// chain into one of its command buffers.
#include <cstdio>
#include <cstring>
#include <exception>
#include <numeric>
#include <optional>
#include <sheen/sheen.hpp>
#include <sheen/vulkan.hpp>
#include <vector>

#include "engine.hpp"

using examples::engine;
using examples::mapped_buffer;

[[= sheen::stage]] float fall(float height, float drop) { return std::max(height - drop, 0.0f); }

constexpr std::uint32_t count = 8;
constexpr VkDeviceSize buffer_size = (count * sizeof(float)) + sheen::vulkan::spare_bytes;

std::span<float> heights_in(const mapped_buffer& buffer) { return {static_cast<float*>(buffer.bytes), count}; }

void show(const char* title, const mapped_buffer& buffer) {
  std::printf("%s:", title);
  for (const float height : heights_in(buffer)) std::printf(" %g", height);
  std::printf("\n");
}

// Nothing of Sheen's runs here: the module and its description are constants.
void dispatch_by_hand(engine& application, const mapped_buffer& input, const mapped_buffer& output) {
  constexpr const auto& kernel = sheen::signature<fall>;
  static_assert(kernel.features.empty() && !kernel.block_in_buffer());

  std::vector<std::byte> block(kernel.block_size);
  const auto put = [&](std::uint32_t offset, auto value) { std::memcpy(&block[offset], &value, sizeof value); };
  const auto put_array = [&](std::uint32_t offset, const mapped_buffer& elements) {
    put(offset, elements.address);
    put(offset + sizeof elements.address, count);
  };
  put(0, sheen::kernel_abi::dispatch_header{.first_invocation = 0, .element_count = count});
  put_array(kernel.parameters[0].offset, output);
  put_array(kernel.parameters[1].offset, input);
  put(kernel.parameters[2].offset, 1.5f);

  const examples::compute_pipeline pipeline = application.make_pipeline(sheen::spirv<fall>, kernel.block_size);
  application.run(application.record([&](VkCommandBuffer commands) {
    constexpr std::uint32_t in_a_group = kernel.group_size * kernel.elements_per_invocation;
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.handle);
    vkCmdPushConstants(commands, pipeline.layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, kernel.block_size, block.data());
    vkCmdDispatch(commands, (count + in_a_group - 1) / in_a_group, 1, 1);
  }));
  show("dispatched by hand", output);
}

// Each frame submits the same command buffer, which moves the heights on and copies them back.
void record_a_chain(engine& application, const mapped_buffer& heights) {
  const sheen::device adopted = sheen::vulkan::adopt({.instance = application.instance,
                                                      .physical_device = application.physical_device,
                                                      .device = application.device,
                                                      .settings = &application.settings,
                                                      .queue_family = application.queue_family});
  const auto wrapped = sheen::vulkan::wrap<float>(adopted, {.buffer = heights.handle, .size = heights.size}, count);

  std::optional<sheen::vulkan::recording<sheen::array<float>>> recorded;
  VkCommandBuffer frame = application.record([&](VkCommandBuffer commands) {
    recorded = sheen::vulkan::record(adopted, commands, wrapped | sheen::step<fall>(2.0f));
    const sheen::vulkan::exposed_buffer& result = recorded->buffer();
    const VkBufferCopy all{.srcOffset = result.offset, .dstOffset = 0, .size = result.size};
    vkCmdCopyBuffer(commands, result.buffer, heights.handle, 1, &all);
  });
  for (const char* title : {"first frame", "second frame"}) {
    application.run(frame);
    show(title, heights);
  }
}

int main(int argc, char** /*argv*/) try {
  if (argc > 1) {
    std::fprintf(stderr, "usage: interop\nRuns a stage from a raw Vulkan application. It takes no arguments.\n");
    return 2;
  }
  engine application;
  const mapped_buffer heights = application.make_buffer(buffer_size);
  std::iota(heights_in(heights).begin(), heights_in(heights).end(), 1.0f);
  dispatch_by_hand(application, heights, application.make_buffer(buffer_size));
  record_a_chain(application, heights);
} catch (const std::exception& error) {
  std::fprintf(stderr, "interop: %s\n", error.what());
  return 1;
}
