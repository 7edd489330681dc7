// A back end that runs nothing, and keeps the commands for an application's command buffer.
//
// Nothing tells Sheen when those run, or how often. So the recorder keeps every buffer that they use out of the pool,
// and they write only to its own scratch buffers, which no array outside it ever has.
#include <algorithm>
#include <array>
#include <cstring>
#include <set>
#include <utility>
#include <vector>

#include <sheen/error.hpp>

#include "runtime/report.hpp"
#include "runtime/verdict.hpp"
#include "vulkan/gate.hpp"
#include "vulkan/interop.hpp"

namespace sheen::detail::vulkan {
namespace {

[[noreturn]] void refuse_host_access() {
  throw error(
      "sheen: this chain cannot be recorded, because the host would have to read a result of it first, as for a host "
      "stage, or for the size of a filter's output; run that part beforehand");
}

class scratch_buffer final : public buffer {
 public:
  explicit scratch_buffer(std::shared_ptr<buffer> held) : storage(std::move(held)) {}

  [[nodiscard]] bool host_visible() const override { return false; }
  const std::byte* read() override { refuse_host_access(); }
  std::byte* write() override { refuse_host_access(); }
  std::shared_ptr<buffer> download(std::size_t /*size*/) override { refuse_host_access(); }

  const std::shared_ptr<buffer> storage;
};

class recorder final : public command_target {
 public:
  recorder(open_device& device, VkCommandBuffer commands, std::shared_ptr<const void> chain)
      : command_target(device.info()),
        device_(std::static_pointer_cast<open_device>(device.shared_from_this())),
        application_commands_(commands),
        chain_(std::move(chain)) {}
  recorder(const recorder&) = delete;
  recorder& operator=(const recorder&) = delete;
  ~recorder() override { device_->work().hold(used_, commands_); }

  [[nodiscard]] bool is_gpu() const override { return device_->is_gpu(); }

  std::shared_ptr<buffer> allocate(std::size_t size) override {
    const auto idle = std::ranges::find_if(scratch_, [&](const auto& each) {
      return each.use_count() == 1 && device_->block_of(*each).capacity() >= size + generator::buffer_alignment;
    });
    return std::make_shared<scratch_buffer>(idle != scratch_.end() ? *idle
                                                                   : scratch_.emplace_back(device_->allocate(size)));
  }

  std::shared_ptr<buffer> allocate_host(std::size_t size) override { return device_->allocate_host(size); }
  [[nodiscard]] bool can_read(const buffer& candidate) const override {
    return is_scratch(candidate) || device_->can_read(candidate);
  }
  [[nodiscard]] bool can_write(const buffer& readable) const override { return is_scratch(readable); }

  std::shared_ptr<buffer> upload(buffer& from, std::size_t size) override { return keep(device_->upload(from, size)); }
  std::shared_ptr<buffer> upload_bytes(std::span<const std::byte> bytes) override {
    return keep(device_->upload_bytes(bytes));
  }

  std::shared_ptr<buffer> duplicate(buffer& from, std::size_t size) override {
    if (!is_scratch(from)) keep(from.shared_from_this());
    std::shared_ptr<buffer> copy = allocate(size);
    block& source = block_of(from);
    block& target = block_of(*copy);
    add(copy_command{.from = source.place(), .to = target.place(), .size = size}, target, std::array{&source}, {});
    return copy;
  }

  void submit() override {}
  void finish() override { refuse_host_access(); }

  open_device& root() override { return *device_; }

  block& block_of(const buffer& own) override {
    return device_->block_of(is_scratch(own) ? *static_cast<const scratch_buffer&>(own).storage : own);
  }

  void add(command next, block& output, std::span<block* const> inputs, const command_note& /*note*/) override {
    for (block* each : inputs) used_.push_back(&each->as_input());
    used_.push_back(&output.as_output());
    commands_->push_back(std::move(next));
  }

  sheen::vulkan::exposed_buffer end(const untyped_array& result) {
    extents_ = result.extents();
    element_size_ = result.element_size();
    result_ = result.buffer_on(*this);
    raise_violation(*result_);
    used_.push_back(&block_of(*result_).as_input());
    constexpr std::array<std::byte, 4> not_yet{};
    has_run_ = upload_bytes(not_yet);
    block& mark = block_of(*has_run_);
    add(fill_command{.to = mark.place(), .size = not_yet.size(), .word = 1}, mark, {}, {});

    // The uploads must be ahead of the application's submission.
    device_->submit();
    device_->work().state().check();
    const maybe_owned<vk::raii::CommandBuffer> target({device_->handle(), application_commands_, VK_NULL_HANDLE},
                                                      false);
    write_batch(target, *commands_,
                {.stages = vk::PipelineStageFlagBits::eComputeShader | vk::PipelineStageFlagBits::eTransfer,
                 .shares_queue = true});
    return exposed(block_of(*result_), extents_.count() * element_size_, shared_from_this());
  }

  untyped_array result() {
    const std::size_t size = extents_.count() * element_size_;
    buffer& stored = is_scratch(*result_) ? *static_cast<scratch_buffer&>(*result_).storage : *result_;
    untyped_array copy(extents_, element_size_, size == 0 ? nullptr : device_->duplicate(stored, size));
    std::vector<std::shared_ptr<buffer>> statuses;
    statuses.reserve(guarded_.size());
    for (const guarded_launch& each : guarded_) statuses.push_back(each.status->download(status_size(*each.kernel)));

    if (*has_run_->download(4)->read() == std::byte{0})
      throw error(
          "sheen: this recording has no result, because its command buffer has not been submitted to the adopted "
          "queue");
    for (std::size_t at = 0; at < guarded_.size(); ++at) {
      const generator::kernel_description& kernel = *guarded_[at].kernel;
      const auto report = std::span(statuses[at]->read(), status_size(kernel)).subspan(sizeof(launch_status));
      print_messages(report, kernel);
      if (const auto violation = violation_in(report, kernel, guarded_[at].extents))
        throw contract_violation(*violation);
    }
    return copy;
  }

 private:
  struct guarded_launch {
    std::shared_ptr<buffer> status;
    const generator::kernel_description* kernel;
    shape extents;
  };

  static bool is_scratch(const buffer& candidate) { return dynamic_cast<const scratch_buffer*>(&candidate) != nullptr; }

  std::shared_ptr<buffer> keep(std::shared_ptr<buffer> input) { return *inputs_.insert(std::move(input)).first; }

  /// From the first launch that has checks, each is stopped by the one before it, and so by any failure.
  void run(prepared_launch& prepared, const launch& work) override {
    raise_violation(*work.output);
    for (const launch_argument& argument : work.arguments) {
      if (!argument.array) continue;
      raise_violation(*argument.array);
      if (!is_scratch(*argument.array)) keep(argument.array);
    }
    const generator::kernel_description& kernel = work.kernel->describe();
    launch_guard guard;
    if (may_have_failed_) guard.doubted = {&block_of(*guarded_.back().status)};
    if (may_have_failed_ || kernel.report.size() != 0) {
      guard.status =
          &block_of(*guarded_.emplace_back(device_->allocate(status_size(kernel)), &kernel, work.extents).status);
      add(fill_command{.to = guard.status->place(), .size = status_size(kernel)}, *guard.status, {}, {});
    }
    may_have_failed_ = may_have_failed_ || !kernel.report.checks.empty();
    prepared.enqueue(guard);
  }

  std::shared_ptr<open_device> device_;
  VkCommandBuffer application_commands_;
  std::shared_ptr<const void> chain_;  // Shares its arrays, so that nothing changes them in place.
  std::set<std::shared_ptr<buffer>> inputs_;
  std::vector<std::shared_ptr<buffer>> scratch_;
  std::vector<guarded_launch> guarded_;
  bool may_have_failed_ = false;
  std::shared_ptr<std::vector<command>> commands_ = std::make_shared<std::vector<command>>();
  std::vector<usage*> used_;

  shape extents_;
  std::size_t element_size_ = 0;
  std::shared_ptr<buffer> result_;
  std::shared_ptr<buffer> has_run_;
};

}  // namespace

device start_recording(backend& target, VkCommandBuffer commands, std::shared_ptr<const void> chain) {
  open_device& adopted = adopted_device(target, "record");
  if (commands == VK_NULL_HANDLE) throw error("sheen: vulkan::record needs a command buffer, and is given a null one");
  const auto made = std::make_shared<recorder>(adopted, commands, std::move(chain));
  const auto wrapped = access::wrap<device>(made);
  made->verifies = false;
  return wrapped;
}

sheen::vulkan::exposed_buffer end_recording(backend& recording, const untyped_array& result) {
  return static_cast<recorder&>(recording).end(result);
}

untyped_array recorded_result(backend& recording) { return static_cast<recorder&>(recording).result(); }

}  // namespace sheen::detail::vulkan
