// Vulkan-Hpp, less the parts that only cost compile time. Structures are filled with designated initialisers.
#pragma once

#define VULKAN_HPP_ENABLE_DYNAMIC_LOADER_TOOL 0
#define VULKAN_HPP_NO_CONSTRUCTORS
#define VULKAN_HPP_NO_SETTERS
#define VULKAN_HPP_NO_SMART_HANDLE
#define VULKAN_HPP_NO_SPACESHIP_OPERATOR
#include <vulkan/vulkan_raii.hpp>

#include <utility>

namespace sheen::detail::vulkan {

inline constexpr std::uint32_t api_version = VK_API_VERSION_1_2;

/// A handle that is destroyed with this object unless it is an application's.
template <class Handle> class maybe_owned : public Handle {
 public:
  maybe_owned(Handle handle, bool is_owned) : Handle(std::move(handle)), is_owned_(is_owned) {}
  maybe_owned(const maybe_owned&) = delete;
  maybe_owned& operator=(const maybe_owned&) = delete;
  ~maybe_owned() {
    if (!is_owned_) static_cast<void>(this->release());
  }

 private:
  bool is_owned_;
};

}  // namespace sheen::detail::vulkan
