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

#include "runtime/diagnostics/report.hpp"
#include "runtime/diagnostics/verdict.hpp"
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
  void check_support(const kernel_abi::kernel_description& kernel) const override { device_->check_support(kernel); }

  std::shared_ptr<buffer> allocate(std::size_t size) override {
    const auto idle = std::ranges::find_if(scratch_, [&](const auto& each) {
      return each.use_count() == 1 && device_->block_of(*each).capacity() >= size + kernel_abi::buffer_alignment;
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
    add(copy_command{.from = source.place(), .to = target.place(), .size = size}, std::array{&target},
        std::array{&source}, {});
    return copy;
  }

  void submit() override {}
  void finish() override { refuse_host_access(); }

  open_device& root() override { return *device_; }

  block& block_of(const buffer& own) override {
    return device_->block_of(is_scratch(own) ? *static_cast<const scratch_buffer&>(own).storage : own);
  }

  void add(command next, std::span<block* const> outputs, std::span<block* const> inputs,
           const command_note& note) override {
    for (block* each : inputs) used_.push_back(&each->as_input());
    for (block* each : outputs) used_.push_back(&each->as_output());
    // Any failure stops what follows it, so only the parts of one launch may overlap.
    commands_->push_back({.what = std::move(next), .waits = !note.is_further_part});
  }

  /// Its own failure counts too, since a recording may run again.
  [[nodiscard]] bool may_follow_failure(const launch& work) const override {
    return may_have_failed_ || !work.kernel->describe().report.checks.empty();
  }

  void end(std::span<const untyped_array> results, sheen::vulkan::exposed_buffer* buffers) {
    for (const untyped_array& each : results) {
      const kept_result& kept = results_.emplace_back(each.extents(), each.element_size(), each.buffer_on(*this));
      raise_violation(*kept.contents);
      used_.push_back(&block_of(*kept.contents).as_input());
      *buffers++ = exposed(block_of(*kept.contents), kept.size(), shared_from_this());
    }
    constexpr std::array<std::byte, 4> not_yet{};
    has_run_ = upload_bytes(not_yet);
    block& mark = block_of(*has_run_);
    add(fill_command{.to = mark.place(), .size = not_yet.size(), .word = 1}, std::array{&mark}, {}, {});

    // The uploads must be ahead of the application's submission.
    device_->submit();
    device_->work().state().check();
    const maybe_owned<vk::raii::CommandBuffer> target({device_->handle(), application_commands_, VK_NULL_HANDLE},
                                                      false);
    write_batch(target, *commands_,
                {.stages = vk::PipelineStageFlagBits::eComputeShader | vk::PipelineStageFlagBits::eTransfer,
                 .shares_queue = true});
  }

  void copy_results(untyped_array* copies) {
    for (const kept_result& each : results_) {
      buffer& stored =
          is_scratch(*each.contents) ? *static_cast<scratch_buffer&>(*each.contents).storage : *each.contents;
      *copies++ = {each.extents, each.element_size,
                   each.size() == 0 ? nullptr : device_->duplicate(stored, each.size())};
    }
    std::vector<std::shared_ptr<buffer>> copies_of_pages;
    copies_of_pages.reserve(pages_.size());
    for (const report_page& each : pages_) copies_of_pages.push_back(each.contents->download(each.used));
    if (*has_run_->download(4)->read() == std::byte{0})
      throw error(
          "sheen: this recording has no result, because its command buffer has not been submitted to the adopted "
          "queue");
    for (const guarded_launch& each : guarded_) {
      const kernel_abi::kernel_description& kernel = *each.kernel;
      const std::span report(copies_of_pages[each.page]->read() + each.offset, kernel.report.size());
      print_messages(report, kernel);
      if (const auto violation = violation_in(report, kernel, each.extents)) throw contract_violation(*violation);
    }
  }

 private:
  struct kept_result {
    shape extents;
    std::size_t element_size;
    std::shared_ptr<buffer> contents;

    [[nodiscard]] std::size_t size() const { return extents.count() * element_size; }
  };

  struct guarded_launch {
    std::size_t page, offset;
    const kernel_abi::kernel_description* kernel;
    shape extents;
  };

  /// The reports of some launches, which one command clears.
  struct report_page {
    std::shared_ptr<buffer> contents;
    std::size_t size, used;
  };

  static bool is_scratch(const buffer& candidate) { return dynamic_cast<const scratch_buffer*>(&candidate) != nullptr; }

  std::shared_ptr<buffer> keep(std::shared_ptr<buffer> input) { return *inputs_.insert(std::move(input)).first; }

  std::shared_ptr<buffer> make_zeroed(std::size_t size) {
    std::shared_ptr<buffer> made = device_->allocate(size);
    add(fill_command{.to = block_of(*made).place(), .size = size}, std::array{&block_of(*made)}, {}, {});
    return made;
  }

  launch_guard guard_for(const launch& work) {
    constexpr std::size_t usual_page_size = 1 << 16;
    const kernel_abi::kernel_description& kernel = work.kernel->describe();
    const std::size_t size = slot_size(kernel), page_size = std::max(size, usual_page_size);
    if (!alarm_) alarm_ = make_zeroed(sizeof(kernel_abi::alarm));
    if (pages_.empty() || pages_.back().used + size > pages_.back().size)
      pages_.emplace_back(make_zeroed(page_size), page_size, 0);
    const std::size_t offset = std::exchange(pages_.back().used, pages_.back().used + size);
    guarded_.emplace_back(pages_.size() - 1, offset, &kernel, work.extents);
    return {.reports = &block_of(*pages_.back().contents), .offset = offset, .alarm = &block_of(*alarm_)};
  }

  /// A ticket of zeros makes any failure stop the launches after it.
  void run(prepared_launch& prepared, const launch& work) override {
    for (const launch_output& output : work.outputs) raise_violation(*output.array);
    for (const launch_argument& argument : work.arguments) {
      if (!argument.array) continue;
      raise_violation(*argument.array);
      if (!is_scratch(*argument.array)) keep(argument.array);
    }
    const kernel_abi::kernel_description& kernel = work.kernel->describe();
    const bool is_guarded = kernel.report.offset != 0 || (may_have_failed_ && prepared.needs_gate());
    may_have_failed_ = may_have_failed_ || !kernel.report.checks.empty();
    prepared.enqueue(is_guarded ? guard_for(work) : launch_guard{});
  }

  std::shared_ptr<open_device> device_;
  VkCommandBuffer application_commands_;
  std::shared_ptr<const void> chain_;  // Shares its arrays, so that nothing changes them in place.
  std::set<std::shared_ptr<buffer>> inputs_;
  std::vector<std::shared_ptr<buffer>> scratch_;
  std::vector<guarded_launch> guarded_;
  std::vector<report_page> pages_;
  std::shared_ptr<buffer> alarm_;
  bool may_have_failed_ = false;
  std::shared_ptr<std::vector<ordered_command>> commands_ = std::make_shared<std::vector<ordered_command>>();
  std::vector<usage*> used_;

  std::vector<kept_result> results_;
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

void end_recording(backend& recording, std::span<const untyped_array> results, sheen::vulkan::exposed_buffer* buffers) {
  static_cast<recorder&>(recording).end(results, buffers);
}

void copy_recorded_results(backend& recording, untyped_array* copies) {
  static_cast<recorder&>(recording).copy_results(copies);
}

}  // namespace sheen::detail::vulkan
