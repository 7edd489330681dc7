// What a device has learnt about a kernel, kept from one run of a program to the next.
//
// Each kernel has a file, which is written under another name and then renamed, so writers need no lock. A damaged
// pipeline cache has crashed drivers, so a file that is not whole, of this version, and for this very module and
// driver, is a miss. So is any trouble with the folder.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace sheen::detail::vulkan {

struct cached_kernel {
  std::uint32_t tuned_group_size = 0;  ///< Zero if it was never tuned.
  std::string driver_data;             ///< From `vkGetPipelineCacheData`.
};

class disk_cache {
 public:
  static constexpr std::uintmax_t usual_size_limit = std::uintmax_t{1} << 28;

  /// `SHEEN_CACHE`, or else the user's folder for caches. Empty if nothing is to be kept.
  static std::filesystem::path usual_folder();

  /// Past the limit, the files that were used longest ago are removed.
  disk_cache(std::filesystem::path folder, std::string_view device_identity,
             std::uintmax_t size_limit = usual_size_limit);

  [[nodiscard]] bool is_on() const { return !folder_.empty(); }
  [[nodiscard]] std::optional<cached_kernel> load(std::span<const std::uint32_t> module) const;
  void store(std::span<const std::uint32_t> module, const cached_kernel& entry) const;

 private:
  [[nodiscard]] std::filesystem::path path_of(std::uint64_t module) const;
  void trim() const;

  std::filesystem::path folder_;
  std::uint64_t device_;
  std::uintmax_t size_limit_;
};

}  // namespace sheen::detail::vulkan
