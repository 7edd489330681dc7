// The generator's pools are huge and mostly untouched. The address sanitizer would spend nearly all of a fuzzer's time
// on mapping and poisoning them, so they are kept for reuse.
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <iterator>
#include <new>

namespace {

constexpr std::size_t large_size = std::size_t{1} << 20;

struct spare_blocks {
  struct block {
    void* start;
    std::size_t size;
  };

  block items[256];
  int count;

  // Or the leak checker would read them all.
  ~spare_blocks() {
    while (count > 0) std::free(items[--count].start);
  }
} spare;

void* take_spare(std::size_t size) {
  for (int i = 0; i < spare.count; ++i) {
    if (spare.items[i].size != size) continue;
    std::swap(spare.items[i], spare.items[--spare.count]);
    return spare.items[spare.count].start;
  }
  return nullptr;
}

}  // namespace

void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  void* start = size >= large_size ? take_spare(size) : nullptr;
  if (!start) start = std::malloc(size);
  // An entry that was never added then holds wild handles, and not those of an earlier run.
  if (start && size >= large_size) std::memset(start, 0xbe, large_size / 8);
  return start;
}

void* operator new(std::size_t size) {
  if (void* start = operator new(size, std::nothrow)) return start;
  throw std::bad_alloc();
}

void operator delete(void* start) noexcept { std::free(start); }

void operator delete(void* start, std::size_t size) noexcept {
  if (size < large_size || spare.count == std::ssize(spare.items)) return std::free(start);
  spare.items[spare.count++] = {start, size};
}
