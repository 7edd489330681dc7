// Sheen inside an application that has a Vulkan device of its own. docs/interop.md has the rules.
#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>

#include <sheen/array.hpp>
#include <sheen/device.hpp>

namespace sheen::vulkan {

struct context {
  VkInstance instance = VK_NULL_HANDLE;  ///< Made with an `apiVersion` of 1.2 or later.
  VkPhysicalDevice physical_device = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
  const VkDeviceCreateInfo* settings = nullptr;  ///< What the device was made with. Only `adopt` reads it.
  std::uint32_t queue_family = 0;
  std::uint32_t queue_index = 0;
  std::mutex* queue_mutex = nullptr;  ///< Held during each submission, if other threads submit to that queue.
  PFN_vkGetInstanceProcAddr functions = nullptr;  ///< Null for the loader's.
};

/// A device that works on the application's, with the features that are enabled there. It, its arrays and its
/// recordings must be gone before that is destroyed. Throws an `error` that names what is missing.
[[nodiscard]] device adopt(const context& application);

/// Kernels may read so many bytes past an array's last element. An array also starts at a multiple of it.
inline constexpr VkDeviceSize spare_bytes = 16;

struct buffer_range {
  VkBuffer buffer = VK_NULL_HANDLE;
  VkDeviceSize offset = 0;
  VkDeviceSize size = 0;
};

/// An array's elements on a device. They stay there, unchanged, for as long as a copy of this lives, and then
/// until all that had been submitted to the adopted queue has finished.
struct exposed_buffer : buffer_range {
  VkDeviceAddress address = 0;
  std::shared_ptr<const void> owner;
};

}  // namespace sheen::vulkan

namespace sheen::detail::vulkan {

untyped_array wrap_buffer(backend& device, const sheen::vulkan::buffer_range& range, const shape& extents,
                          std::size_t element_size);
sheen::vulkan::exposed_buffer expose_array(backend& device, const untyped_array& elements);

/// A device that keeps what it is given to run, until `end_recording` writes that into the command buffer.
device start_recording(backend& target, VkCommandBuffer commands, std::shared_ptr<const void> chain);
void end_recording(backend& recording, std::span<const untyped_array> results, sheen::vulkan::exposed_buffer* buffers);
void copy_recorded_results(backend& recording, untyped_array* copies);

template <class Array> std::tuple<Array> as_tuple(Array result) { return {std::move(result)}; }
template <class... Arrays> std::tuple<Arrays...> as_tuple(std::tuple<Arrays...> results) { return results; }

}  // namespace sheen::detail::vulkan

namespace sheen::vulkan {

/// An array that kernels read in the application's buffer, which Sheen never writes. The buffer needs the usages
/// `SHADER_DEVICE_ADDRESS`, `STORAGE_BUFFER` and `TRANSFER_SRC`, and the range must hold the elements and
/// `spare_bytes`. Each use of the array, on the host or on any device, reads the buffer anew.
template <class T, detail::extent... Extents>
[[nodiscard]] array<T, sizeof...(Extents)> wrap(const device& adopted, const buffer_range& range, Extents... extents) {
  return detail::access::wrap<array<T, sizeof...(Extents)>>(
      detail::vulkan::wrap_buffer(*detail::access::unwrap(adopted), range, detail::shape_of(extents...), sizeof(T)));
}

/// Uploads the array if need be, and submits the work that makes it. Later submissions to the queue can read it.
template <class T, int Rank>
[[nodiscard]] exposed_buffer expose(const device& adopted, const array<T, Rank>& elements) {
  return detail::vulkan::expose_array(*detail::access::unwrap(adopted), detail::access::unwrap(elements));
}

/// Owns all that some recorded commands use, and so must live until they have last been submitted.
template <class... Arrays> class [[nodiscard]] recording {
 public:
  /// Where each run leaves the result, or that one of several.
  template <std::size_t Which = 0> [[nodiscard]] const exposed_buffer& buffer() const {
    return std::get<Which>(buffers_);
  }
  template <std::size_t Which = 0> [[nodiscard]] auto extents() const { return std::get<Which>(extents_); }

  /// A copy of the result of the last run that was submitted, for which it waits, or a `std::tuple` of several. Throws
  /// that run's `contract_violation`, or an `error` if there has been none.
  [[nodiscard]] auto result() const {
    std::array<detail::untyped_array, sizeof...(Arrays)> copies;
    detail::vulkan::copy_recorded_results(*detail::access::unwrap(recorder_), copies.data());
    auto& [... each] = copies;
    if constexpr (sizeof...(Arrays) == 1)
      return (detail::access::wrap<Arrays>(std::move(each)), ...);
    else
      return std::tuple(detail::access::wrap<Arrays>(std::move(each))...);
  }

 private:
  friend detail::access;
  explicit recording(std::pair<device, std::tuple<Arrays...>> made) : recorder_(made.first) {
    const auto& [... results] = made.second;
    extents_ = {results.extents()...};
    const std::array<detail::untyped_array, sizeof...(Arrays)> untyped{detail::access::unwrap(results)...};
    detail::vulkan::end_recording(*detail::access::unwrap(recorder_), untyped, buffers_.data());
  }

  device recorder_;
  std::array<exposed_buffer, sizeof...(Arrays)> buffers_;
  std::tuple<std::array<int, Arrays::rank>...> extents_;
};

/// Writes a chain that gives arrays into a command buffer for the adopted queue, outside any render pass. It can be
/// submitted many times, and reads wrapped buffers anew each time. If this throws, nothing was written.
template <class Chain> auto record(const device& adopted, VkCommandBuffer commands, Chain steps) {
  using result = decltype(steps.run(adopted));
  static_assert(!std::is_void_v<result>, "sheen: only a chain that gives an array can be recorded, not a stream");
  const auto kept = std::make_shared<const Chain>(std::move(steps));
  const device recorder = detail::vulkan::start_recording(*detail::access::unwrap(adopted), commands, kept);
  return [&]<class... Arrays>(std::tuple<Arrays...> results) {
    return detail::access::wrap<recording<Arrays...>>(std::pair(recorder, std::move(results)));
  }(detail::vulkan::as_tuple(kept->run(recorder)));
}

}  // namespace sheen::vulkan
