// The casts that go with looking up Vulkan functions by name.
#pragma once

#include <vulkan/vulkan_core.h>

namespace sheen::test {

template <class Function> PFN_vkVoidFunction untyped(Function* function) {
  return reinterpret_cast<PFN_vkVoidFunction>(function);
}

template <class Pointer> Pointer typed(PFN_vkVoidFunction function) { return reinterpret_cast<Pointer>(function); }

}  // namespace sheen::test
