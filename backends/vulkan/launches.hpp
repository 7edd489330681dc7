// From a launch to its commands, for a device's queue or for a recording.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "runtime/kernels/argument_block.hpp"
#include "runtime/shaders/module.hpp"
#include "vulkan/commands.hpp"
#include "vulkan/memory.hpp"
#include "vulkan/pipelines.hpp"
#include "vulkan/timeline.hpp"

namespace sheen::detail::vulkan {

class open_device;
class prepared_launch;

/// A back end whose work is Vulkan's commands.
class command_target : public shader_backend {
 public:
  using shader_backend::shader_backend;

  void dispatch(const launch& work) final;
  void dispatch_shader(const launch& work, const shader_launch& shader) final;

  virtual open_device& root() = 0;

  /// Of a buffer that this back end made, or can read.
  virtual block& block_of(const buffer& own) = 0;

  /// For the queue that runs kernels.
  virtual void add(command next, std::span<block* const> outputs, std::span<block* const> inputs,
                   const command_note& note) = 0;

  /// Whether a kernel that a launch depends on may fail without the host having heard of it.
  [[nodiscard]] virtual bool may_follow_failure(const launch& work) const = 0;

  /// A buffer that kernels can read, with these contents.
  virtual std::shared_ptr<buffer> upload_bytes(std::span<const std::byte> bytes) = 0;

 private:
  /// Sees to the launch's report and its verdict, and enqueues it.
  virtual void run(prepared_launch& prepared, const launch& work) = 0;
};

/// Where a launch reports, and learns of the failures before it.
struct launch_guard {
  block* reports = nullptr;  ///< Null if it needs neither.
  std::size_t offset = 0;    ///< Of its report there, which its ticket follows.
  block* alarm = nullptr;
};

/// The room for a launch's report and its ticket.
std::size_t slot_size(const kernel_abi::kernel_description& kernel);

/// A launch that the device can run. Its constructors throw `error` for any other.
class prepared_launch {
 public:
  prepared_launch(command_target& target, const launch& work);
  prepared_launch(command_target& target, const launch& work, const shader_launch& shader);

  /// Times it on the device with each size of group, if that is wanted and the launch lends itself to it.
  void tune();

  /// Whether it must be stopped by something other than itself, if what it reads may be a failure's.
  [[nodiscard]] bool needs_gate() const { return needs_gate_; }

  void enqueue(const launch_guard& guard);

 private:
  void find_blocks();
  void add_shader(const launch_guard& guard);
  void add_kernel(dispatch_command dispatch, command_note note);
  void set_guard(const launch_guard& guard);
  [[nodiscard]] dispatch_command dispatch_of(const kernel_pipeline& pipeline, const group_triple& groups) const;
  double time_of(const kernel_pipeline& pipeline, std::uint32_t invocations);

  command_target* target_;
  const launch* work_;
  std::string_view name_;
  std::vector<block*> outputs_, inputs_;

  // Of a kernel.
  invocation_shape shape_;
  kernel_pipeline pipeline_ = {};
  std::optional<argument_block> arguments_;

  std::optional<dispatch_command> shader_;
  bool needs_gate_ = false;
};

}  // namespace sheen::detail::vulkan
