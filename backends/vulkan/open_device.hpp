// A Vulkan device as a back end, and its buffers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>

#include "vulkan/adapter.hpp"
#include "vulkan/borrowed.hpp"
#include "vulkan/launches.hpp"
#include "vulkan/memory.hpp"
#include "vulkan/pipelines.hpp"
#include "vulkan/queues.hpp"
#include "vulkan/reports.hpp"
#include "vulkan/shaders.hpp"

namespace sheen::detail::vulkan {

class vulkan_buffer;

class open_device final : public command_target {
 public:
  /// Makes a logical device, unless it is given one. Throws `error`.
  static std::shared_ptr<open_device> make(std::unique_ptr<const instance> vulkan, adapter chosen, VkDevice adopted);

  [[nodiscard]] std::uint64_t memory_budget() const override { return budget_; }
  [[nodiscard]] std::uint64_t largest_array() const override {
    return adapter_.max_buffer_size - kernel_abi::buffer_alignment;
  }

  [[nodiscard]] bool has_failed() const override { return queues_.state().has_failed(); }
  void free_idle_memory() noexcept override { memory_.free_idle(); }

  std::shared_ptr<buffer> allocate(std::size_t size) override;
  std::shared_ptr<buffer> allocate_intermediate(std::size_t size) override;
  std::shared_ptr<buffer> allocate_host(std::size_t size) override;
  [[nodiscard]] bool can_read(const buffer& candidate) const override;
  std::shared_ptr<buffer> upload(buffer& from, std::size_t size) override;
  std::shared_ptr<buffer> duplicate(buffer& from, std::size_t size) override;
  void check_support(const kernel_abi::kernel_description& kernel) const override { pipelines_.check_support(kernel); }
  void submit() override { queues_.submit(); }
  void finish() override;

  open_device& root() override { return *this; }
  block& block_of(const buffer& own) override;
  void add(command next, std::span<block* const> outputs, std::span<block* const> inputs,
           const command_note& note) override;
  [[nodiscard]] bool may_follow_failure(const launch& work) const override;
  std::shared_ptr<buffer> upload_bytes(std::span<const std::byte> bytes) override;

  std::shared_ptr<buffer> borrow(borrowed_memory lent);

  /// The kernel's buffer of tables, which is uploaded once and kept.
  block& tables_of(const kernel_abi::kernel_description& kernel);

  [[nodiscard]] const adapter& abilities() const { return adapter_; }
  [[nodiscard]] const vk::raii::Device& handle() const { return device_; }
  [[nodiscard]] queues& work() { return queues_; }
  [[nodiscard]] pipelines& kernel_pipelines() { return pipelines_; }
  [[nodiscard]] shaders& shader_pipelines() { return shaders_; }

 private:
  friend vulkan_buffer;

  open_device(std::unique_ptr<const instance> vulkan, adapter chosen, VkDevice adopted);
  void close();

  void run(prepared_launch& prepared, const launch& work) override;

  [[nodiscard]] placement working_memory() const {
    return adapter_.shares_memory ? placement::host : placement::device;
  }
  [[nodiscard]] const vulkan_buffer* own(const buffer& candidate) const;
  std::shared_ptr<buffer> make_buffer(placement where, std::size_t size, std::optional<lane> writer);
  std::shared_ptr<buffer> copy(block& from, placement where, std::size_t size, lane route, const char* name);
  std::shared_ptr<buffer> transfer(block& from, placement where, std::size_t size);

  std::unique_ptr<const instance> instance_;
  adapter adapter_;
  std::uint64_t budget_;
  maybe_owned<vk::raii::Device> device_;
  queues queues_;
  importer importer_;
  memory memory_;
  pipelines pipelines_;
  shaders shaders_;
  reports reports_;

  std::mutex tables_mutex_;
  std::map<const kernel_abi::kernel_description*, memory::lease> tables_;
};

}  // namespace sheen::detail::vulkan
