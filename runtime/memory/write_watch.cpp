// With asynchronous write protection, the kernel lifts a page's protection itself at the first write, and no signal or
// thread is needed. The page map says which pages still have it.
#include "runtime/memory/write_watch.hpp"

#ifdef __linux__

#include <fcntl.h>
#include <linux/userfaultfd.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>

namespace sheen::detail {
namespace {

// Below this, comparing takes no longer than the system calls.
constexpr std::size_t smallest_watched = std::size_t{1} << 19;

// The toolchain's headers are older than these.
constexpr std::uint64_t protects_unpopulated = 1 << 13, protects_asynchronously = 1 << 15;
constexpr std::uint64_t page_is_protected = std::uint64_t{1} << 57;

std::size_t page_size() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

uffdio_range range_of(std::span<const std::byte> pages) {
  return {.start = reinterpret_cast<std::uintptr_t>(pages.data()), .len = pages.size()};
}

int open_fault_file() {
  const auto file = static_cast<int>(syscall(SYS_userfaultfd, O_CLOEXEC | UFFD_USER_MODE_ONLY));
  uffdio_api wanted{.api = UFFD_API, .features = protects_unpopulated | protects_asynchronously, .ioctls = 0};
  if (file < 0 || ioctl(file, UFFDIO_API, &wanted) == 0) return file;
  close(file);
  return -1;
}

/// -1, with which every call fails, if there is none. That of a forked child would act on its parent's memory.
int fault_file() {
  static const pid_t owner = getpid();
  static const int file = open_fault_file();
  return getpid() == owner ? file : -1;
}

}  // namespace

write_watch::write_watch(std::span<const std::byte> bytes) {
  if (bytes.size() < smallest_watched) return;
  const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(bytes.data()) % page_size();
  const auto whole = bytes.subspan(skipped, (bytes.size() - skipped) / page_size() * page_size());
  uffdio_register watched{.range = range_of(whole), .mode = UFFDIO_REGISTER_MODE_WP, .ioctls = 0};
  if (ioctl(fault_file(), UFFDIO_REGISTER, &watched) != 0) return;
  uffdio_writeprotect protection{.range = watched.range, .mode = UFFDIO_WRITEPROTECT_MODE_WP};
  if (ioctl(fault_file(), UFFDIO_WRITEPROTECT, &protection) == 0) {
    pages_ = whole;
  } else {
    ioctl(fault_file(), UFFDIO_UNREGISTER, &watched.range);
  }
}

write_watch::~write_watch() {
  uffdio_range range = range_of(pages_);
  if (!pages_.empty()) ioctl(fault_file(), UFFDIO_UNREGISTER, &range);
}

bool write_watch::is_unwritten() const {
  const int map = pages_.empty() ? -1 : open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
  if (map < 0) return false;
  const std::size_t first = range_of(pages_).start / page_size();
  const std::size_t count = pages_.size() / page_size();
  std::array<std::uint64_t, 2048> entries{};
  bool are_protected = true;
  for (std::size_t done = 0; are_protected && done < count; done += entries.size()) {
    const std::span part = std::span(entries).first(std::min(entries.size(), count - done));
    const auto place = static_cast<off_t>((first + done) * sizeof entries[0]);
    are_protected = pread(map, part.data(), part.size_bytes(), place) == std::ssize(std::as_bytes(part)) &&
                    std::ranges::all_of(part, [](std::uint64_t entry) { return (entry & page_is_protected) != 0; });
  }
  close(map);
  return are_protected;
}

}  // namespace sheen::detail

#else

namespace sheen::detail {

write_watch::write_watch(std::span<const std::byte> /*bytes*/) {}
write_watch::~write_watch() = default;
bool write_watch::is_unwritten() const { return false; }

}  // namespace sheen::detail

#endif
