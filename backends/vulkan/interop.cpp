#include "vulkan/interop.hpp"

#include <array>
#include <string>
#include <utility>

#include <sheen/error.hpp>

#include "runtime/diagnostics/trace.hpp"
#include "runtime/diagnostics/verdict.hpp"
#include "runtime/memory/shape.hpp"
#include "vulkan/adoption.hpp"
#include "vulkan/entry_point.hpp"

static_assert(sheen::vulkan::spare_bytes == sheen::kernel_abi::buffer_alignment);

sheen::device sheen::vulkan::adopt(const context& application) {
  using namespace detail::vulkan;
  try {
    if (application.instance == VK_NULL_HANDLE || application.physical_device == VK_NULL_HANDLE ||
        application.device == VK_NULL_HANDLE || application.settings == nullptr) {
      throw error("the context needs an instance, a physical device, a device and its settings");
    }
    detail::trace::follow_environment();
    auto own = std::make_unique<const instance>(
        application.functions != nullptr ? application.functions : entry_point(), application.instance);
    adapter chosen = adopted_adapter(*own, application);
    return detail::access::wrap<device>(open_device::make(std::move(own), std::move(chosen), application.device));
  } catch (const error& cause) {
    throw error(std::string("sheen: cannot adopt the device: ") + cause.what());
  }
}

namespace sheen::detail::vulkan {
namespace {

class exposure {
 public:
  exposure(open_device& device, untyped_array elements)
      : device_(&device), elements_(std::move(elements)), contents_(elements_.buffer_on(device)) {}
  exposure(const exposure&) = delete;
  exposure& operator=(const exposure&) = delete;
  ~exposure() { device_->work().hold(std::array{&device_->block_of(*contents_).last_use()}, nullptr); }

  [[nodiscard]] const buffer& contents() const { return *contents_; }

 private:
  open_device* device_;
  untyped_array elements_;  // While the array is shared, nothing changes it in place.
  std::shared_ptr<buffer> contents_;
};

}  // namespace

open_device& adopted_device(backend& device, const char* function) {
  auto* const found = dynamic_cast<open_device*>(&device);
  if (found == nullptr || !found->abilities().is_adopted) {
    throw error(std::string("sheen: vulkan::") + function +
                " needs a device from vulkan::adopt, not one that Sheen opened ('" + device.info().id + "')");
  }
  return *found;
}

sheen::vulkan::exposed_buffer exposed(const block& contents, std::size_t size, std::shared_ptr<const void> owner) {
  return {{.buffer = contents.place().handle, .offset = contents.place().offset, .size = size},
          contents.address(),
          std::move(owner)};
}

untyped_array wrap_buffer(backend& device, const sheen::vulkan::buffer_range& range, const shape& extents,
                          std::size_t element_size) {
  open_device& adopted = adopted_device(device, "wrap");
  const std::size_t size = extents.count() * element_size;
  if (size == 0) return {extents, element_size, nullptr};
  const auto refuse = [&](const std::string& cause) {
    throw error("sheen: cannot wrap this buffer as an array of " + to_string(extents) + ": " + cause);
  };
  if (range.buffer == VK_NULL_HANDLE) refuse("it is null");
  if (range.size == VK_WHOLE_SIZE) refuse("the range needs its size in bytes, not VK_WHOLE_SIZE");
  if (size > adopted.largest_array())
    refuse("an array has at most " + std::to_string(adopted.largest_array()) + " bytes");
  if (range.size < size + sheen::vulkan::spare_bytes) {
    refuse("that takes " + std::to_string(size) + " bytes and 16 spare ones, and the range has " +
           std::to_string(range.size));
  }
  const vk::DeviceSize whole =
      adopted.handle().getBufferMemoryRequirements2({.buffer = range.buffer}).memoryRequirements.size;
  if (range.offset > whole || range.size > whole - range.offset) refuse("the range goes past the end of the buffer");
  const vk::DeviceAddress address = adopted.handle().getBufferAddress({.buffer = range.buffer}) + range.offset;
  if (address % kernel_abi::buffer_alignment != 0) refuse("the range must start at a multiple of 16 bytes");
  auto lent = adopted.borrow({.buffer = range.buffer, .offset = range.offset, .size = range.size, .address = address});
  lent->may_change = true;
  return {extents, element_size, std::move(lent)};
}

sheen::vulkan::exposed_buffer expose_array(backend& device, const untyped_array& elements) {
  open_device& adopted = adopted_device(device, "expose");
  const auto owner = std::make_shared<exposure>(adopted, elements);
  raise_violation(owner->contents());
  block& contents = adopted.block_of(owner->contents());
  contents.as_input();
  adopted.submit();
  adopted.work().state().check();
  return exposed(contents, elements.count() * elements.element_size(), owner);
}

}  // namespace sheen::detail::vulkan
