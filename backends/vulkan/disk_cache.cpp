#include "vulkan/disk_cache.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <charconv>
#include <cstring>
#include <fstream>
#include <functional>
#include <utility>
#include <vector>

#include "runtime/environment.hpp"

namespace sheen::detail::vulkan {
namespace {

constexpr std::string_view cache_extension = ".sheen-kernel";

struct cache_header {
  std::uint64_t checksum = 0;  // Of all that follows it, the driver's data too.
  std::array<char, 8> magic = {'s', 'h', 'e', 'e', 'n', 'v', 'k', '\n'};
  std::uint32_t version = 1;
  std::uint32_t tuned_group_size = 0;
  std::uint64_t device = 0;
  std::uint64_t module = 0;
  std::uint64_t data_size = 0;

  bool operator==(const cache_header&) const = default;
};

std::uint64_t hash_of(std::string_view bytes) { return std::hash<std::string_view>()(bytes); }

std::uint64_t hash_of(std::span<const std::uint32_t> words) {
  return hash_of(std::string_view(reinterpret_cast<const char*>(words.data()), words.size_bytes()));
}

std::uint64_t checksum_of(std::string_view file) { return hash_of(file.substr(sizeof(cache_header::checksum))); }

std::string in_hexadecimal(std::uint64_t number) {
  std::array<char, 16> digits{};
  return {digits.begin(), std::to_chars(digits.begin(), digits.end(), number, 16).ptr};
}

}  // namespace

std::filesystem::path disk_cache::usual_folder() {
  if (const std::string_view named = environment_text("SHEEN_CACHE"); !named.empty()) {
    std::error_code ignored;
    return named == "0" ? "" : std::filesystem::absolute(named, ignored);
  }
  const std::filesystem::path caches = environment_text("XDG_CACHE_HOME");
  if (caches.is_absolute()) return caches / "sheen/kernels";
  const std::filesystem::path home = environment_text("HOME");
  return home.is_absolute() ? home / ".cache/sheen/kernels" : "";
}

disk_cache::disk_cache(std::filesystem::path folder, std::string_view device_identity, std::uintmax_t size_limit)
    : folder_(std::move(folder)), device_(hash_of(device_identity)), size_limit_(size_limit) {}

std::filesystem::path disk_cache::path_of(std::uint64_t module) const {
  return folder_ / (in_hexadecimal(device_) + '-' + in_hexadecimal(module)).append(cache_extension);
}

std::optional<cached_kernel> disk_cache::load(std::span<const std::uint32_t> module) const {
  if (!is_on()) return std::nullopt;
  const std::uint64_t key = hash_of(module);
  const std::filesystem::path path = path_of(key);
  std::error_code problem;
  const std::uintmax_t size = std::filesystem::file_size(path, problem);
  if (problem || size < sizeof(cache_header) || size > size_limit_) return std::nullopt;
  std::string file(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(file.data(), static_cast<std::streamsize>(size))) return std::nullopt;

  cache_header found;
  std::memcpy(static_cast<void*>(&found), file.data(), sizeof found);
  const cache_header expected{.checksum = checksum_of(file),
                              .tuned_group_size = found.tuned_group_size,
                              .device = device_,
                              .module = key,
                              .data_size = size - sizeof found};
  if (found != expected) return std::nullopt;
  std::filesystem::last_write_time(path, std::filesystem::file_time_type::clock::now(), problem);
  return cached_kernel{.tuned_group_size = found.tuned_group_size, .driver_data = file.substr(sizeof found)};
}

void disk_cache::store(std::span<const std::uint32_t> module, const cached_kernel& entry) const {
  if (!is_on()) return;
  const cache_header header{.tuned_group_size = entry.tuned_group_size,
                            .device = device_,
                            .module = hash_of(module),
                            .data_size = entry.driver_data.size()};
  std::string file = std::string(reinterpret_cast<const char*>(&header), sizeof header) + entry.driver_data;
  const std::uint64_t checksum = checksum_of(file);
  std::memcpy(file.data(), &checksum, sizeof checksum);

  // A draft that a killed process leaves behind has the extension too, and so is trimmed in time.
  static std::atomic<std::uint64_t> drafts = 0;
  const std::filesystem::path draft =
      folder_ / ("draft-" + std::to_string(getpid()) + '-' + std::to_string(++drafts)).append(cache_extension);
  std::error_code problem;
  std::filesystem::create_directories(folder_, problem);
  if (std::ofstream(draft, std::ios::binary).write(file.data(), std::ssize(file)).flush()) {
    std::filesystem::rename(draft, path_of(header.module), problem);
  }
  std::filesystem::remove(draft, problem);
  trim();
}

void disk_cache::trim() const {
  struct listed {
    std::filesystem::file_time_type used;
    std::uintmax_t size;
    std::filesystem::path path;
  };
  constexpr std::uintmax_t disk_block = 4096;
  std::vector<listed> files;
  std::error_code problem;
  for (std::filesystem::directory_iterator next(folder_, problem), end; next != end; next.increment(problem)) {
    if (next->path().extension() != cache_extension) continue;
    const std::uintmax_t size = next->file_size(problem);
    if (!problem) files.push_back({next->last_write_time(problem), std::max(size, disk_block), next->path()});
  }
  std::ranges::sort(files, std::ranges::greater(), &listed::used);
  std::uintmax_t total = 0;
  for (const listed& each : files) {
    total += each.size;
    if (total > size_limit_) std::filesystem::remove(each.path, problem);
  }
}

}  // namespace sheen::detail::vulkan
