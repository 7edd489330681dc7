// Stands in for Linux's driver of a Tiger Lake GPU, as far as Mesa needs one to open the device and compile. Mesa has
// such shims for the other GPUs, but Debian leaves out Intel's.
#include <dlfcn.h>
#include <fcntl.h>
#include <i915_drm.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xf86drm.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstdarg>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

namespace {

constexpr int tiger_lake = 0x9A49;

/// It opens as a sparse file, in which each buffer has 2^32 bytes to map.
char node[] = "/sheen/i915";
constexpr int buffer_bits = 32;

template <class Function> Function* original(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

drmDevice* only_device() {
  static std::array<char*, DRM_NODE_MAX> nodes{node, node, node};
  static drmPciBusInfo bus{.dev = 2};
  static drmPciDeviceInfo model{.vendor_id = 0x8086, .device_id = tiger_lake};
  static drmDevice device{nodes.data(), 1 << DRM_NODE_RENDER, DRM_BUS_PCI, {.pci = &bus}, {.pci = &model}};
  return &device;
}

template <class Part> void append(std::vector<std::uint8_t>& bytes, const Part& part) {
  bytes.resize(bytes.size() + sizeof part);
  std::memcpy(&*(bytes.end() - sizeof part), &part, sizeof part);
}

/// Empty for a query that it does not know.
std::vector<std::uint8_t> answer_to(std::uint64_t query) {
  std::vector<std::uint8_t> bytes;
  constexpr std::array<std::uint32_t, 4> list_of_one{1};
  if (query == DRM_I915_QUERY_TOPOLOGY_INFO) {
    // One slice of six subslices, with sixteen execution units each. Masks of all three follow their layout.
    append(bytes, std::array<std::uint16_t, 8>{0, 1, 6, 16, 1, 1, 2, 2});
    bytes.insert(bytes.end(), {1, 0x3F});
    bytes.insert(bytes.end(), 12, 0xFF);
  } else if (query == DRM_I915_QUERY_ENGINE_INFO) {
    append(bytes, list_of_one);
    append(bytes, drm_i915_engine_info{.engine = {.engine_class = I915_ENGINE_CLASS_RENDER}});
  } else if (query == DRM_I915_QUERY_MEMORY_REGIONS) {
    append(bytes, list_of_one);
    append(bytes, drm_i915_memory_region_info{.probed_size = 1ULL << 33, .unallocated_size = 1ULL << 33});
  }
  return bytes;
}

// NOLINTBEGIN(performance-no-int-to-ptr): the kernel's interface passes addresses as integers.
void respond(drm_i915_query& request) {
  auto* items = reinterpret_cast<drm_i915_query_item*>(request.items_ptr);
  for (auto* item = items; item != items + request.num_items; ++item) {
    const std::vector<std::uint8_t> bytes = answer_to(item->query_id);
    if (item->length != 0) std::ranges::copy(bytes, reinterpret_cast<std::uint8_t*>(item->data_ptr));
    item->length = bytes.empty() ? -EINVAL : static_cast<int>(bytes.size());
  }
}
// NOLINTEND(performance-no-int-to-ptr)

int parameter(int which) {
  switch (which) {
    case I915_PARAM_CHIPSET_ID: return tiger_lake;
    case I915_PARAM_CS_TIMESTAMP_FREQUENCY: return 19'200'000;
    case I915_PARAM_MMAP_GTT_VERSION: return 4;
    case I915_PARAM_PERF_REVISION: return 0;
    default: return 1;
  }
}

void respond(drm_version& version) {
  const auto give = [](char* to, auto& length, std::string_view text) {
    if (to != nullptr) std::ranges::copy(text, to);
    length = text.size();
  };
  give(version.name, version.name_len, "i915");
  give(version.date, version.date_len, "-");
  give(version.desc, version.desc_len, "-");
}

template <class Request> Request& as(void* data) { return *static_cast<Request*>(data); }

/// Requests that only ask for something to be done succeed.
void respond(std::uint32_t request, void* data) {
  static std::atomic<std::uint32_t> handles;
  switch (request) {
    case DRM_IOCTL_VERSION: return respond(as<drm_version>(data));
    case DRM_IOCTL_I915_QUERY: return respond(as<drm_i915_query>(data));
    case DRM_IOCTL_I915_GETPARAM:
      *as<drm_i915_getparam>(data).value = parameter(as<drm_i915_getparam>(data).param);
      break;
    case DRM_IOCTL_GET_CAP: as<drm_get_cap>(data).value = 1; break;
    case DRM_IOCTL_SYNCOBJ_CREATE: as<drm_syncobj_create>(data).handle = ++handles; break;
    case DRM_IOCTL_I915_GEM_CREATE: as<drm_i915_gem_create>(data).handle = ++handles; break;
    case DRM_IOCTL_I915_GEM_CREATE_EXT: as<drm_i915_gem_create_ext>(data).handle = ++handles; break;
    case DRM_IOCTL_I915_GEM_USERPTR: as<drm_i915_gem_userptr>(data).handle = ++handles; break;
    case DRM_IOCTL_I915_GEM_CONTEXT_CREATE: as<drm_i915_gem_context_create>(data).ctx_id = ++handles; break;
    case DRM_IOCTL_I915_GEM_CONTEXT_CREATE_EXT: as<drm_i915_gem_context_create_ext>(data).ctx_id = ++handles; break;
    case DRM_IOCTL_I915_GEM_VM_CREATE: as<drm_i915_gem_vm_control>(data).vm_id = ++handles; break;
    case DRM_IOCTL_I915_GEM_GET_APERTURE: as<drm_i915_gem_get_aperture>(data) = {1ULL << 32, 1ULL << 32}; break;
    case DRM_IOCTL_I915_GEM_MMAP_OFFSET: {
      auto& mapping = as<drm_i915_gem_mmap_offset>(data);
      mapping.offset = std::uint64_t{mapping.handle} << buffer_bits;
      break;
    }
    case DRM_IOCTL_I915_GEM_CONTEXT_GETPARAM: {
      auto& asked = as<drm_i915_gem_context_param>(data);
      asked.value = asked.param == I915_CONTEXT_PARAM_GTT_SIZE ? 1ULL << 48 : 0;
      break;
    }
    default: break;
  }
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, readability-identifier-naming)
extern "C" {

int open64(const char* path, int flags, ...) {
  std::va_list rest;
  va_start(rest, flags);
  const int mode = va_arg(rest, int);
  va_end(rest);
  if (std::string_view(path) != node) return original<decltype(open64)>("open64")(path, flags, mode);
  const int file = memfd_create("i915", MFD_CLOEXEC);
  return ftruncate(file, off_t{1} << (buffer_bits + 18)) == 0 ? file : -1;
}

int ioctl(int file, unsigned long request, ...) noexcept {
  std::va_list rest;
  va_start(rest, request);
  void* data = va_arg(rest, void*);
  va_end(rest);
  if (_IOC_TYPE(request) != DRM_IOCTL_BASE) return original<decltype(ioctl)>("ioctl")(file, request, data);
  // With the last number that a driver can have, Mesa asks whether this is its own shim.
  if (_IOC_NR(request) == DRM_COMMAND_END - 1) return errno = EINVAL, -1;
  respond(static_cast<std::uint32_t>(request), data);
  return 0;
}

int drmGetDevices2(std::uint32_t /*flags*/, drmDevicePtr* devices, int room) {
  if (devices != nullptr && room > 0) *devices = only_device();
  return 1;
}

int drmGetDevice2(int /*file*/, std::uint32_t /*flags*/, drmDevicePtr* device) {
  *device = only_device();
  return 0;
}

void drmFreeDevice(drmDevicePtr* /*device*/) {}
void drmFreeDevices(drmDevicePtr* /*devices*/, int /*count*/) {}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name, readability-identifier-naming)
