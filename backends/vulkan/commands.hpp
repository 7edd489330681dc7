// The commands that Sheen gives a device, as values. A batch of them can be compared with an earlier one, whose command
// buffer is then submitted again, or be written into an application's command buffer.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <variant>

#include <sheen/abi/kernel_description.hpp>

#include "vulkan/api.hpp"

namespace sheen::detail::vulkan {

/// In groups, along x, y and z.
using group_triple = std::array<std::uint32_t, 3>;

struct buffer_place {
  vk::Buffer handle = nullptr;
  vk::DeviceSize offset = 0;
  std::uint64_t serial = 0;  ///< Tells the buffer from a destroyed one that had the same handle.

  bool operator==(const buffer_place&) const = default;
};

struct fill_command {
  buffer_place to;
  vk::DeviceSize size;
  std::uint32_t word = 0;

  bool operator==(const fill_command&) const = default;
};

struct copy_command {
  buffer_place from, to;
  vk::DeviceSize size;

  bool operator==(const copy_command&) const = default;
};

struct dispatch_command {
  vk::Pipeline pipeline;
  vk::PipelineLayout layout;
  group_triple groups;
  buffer_place counts = {};  ///< If there is one, the device takes the groups from it instead.

  vk::DescriptorSet descriptors = nullptr;
  vk::QueryPool stopwatch = nullptr;                ///< If there is one, it gets a timestamp before and one after.
  std::shared_ptr<const void> resources = nullptr;  ///< Owns the handles that do not last as long as the device.

  std::array<std::byte, kernel_abi::push_constant_limit> constants = {};
  std::uint32_t constant_size = 0;

  void set_constants(std::span<const std::byte> bytes);
  bool operator==(const dispatch_command&) const = default;
};

/// Makes a batch of nothing but its barriers.
struct empty_command {
  bool operator==(const empty_command&) const = default;
};

using command = std::variant<fill_command, copy_command, dispatch_command, empty_command>;

struct ordered_command {
  command what;
  bool waits = true;  ///< For all the commands before it, whose writes it then sees.

  bool operator==(const ordered_command&) const = default;
};

struct batch_style {
  vk::PipelineStageFlags stages;       ///< Those that the queue's commands use.
  bool shares_queue = false;           ///< With an application, whose commands may use any.
  vk::QueryPool timestamps = nullptr;  ///< If there is one, each command gets one before it and one after.
};

/// Later batches of the queue see what it wrote, and so does the host.
void write_batch(const vk::raii::CommandBuffer& target, std::span<const ordered_command> batch,
                 const batch_style& style);

}  // namespace sheen::detail::vulkan
