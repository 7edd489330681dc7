// A stream ten times as long takes no more memory.
#pragma once

#include <malloc.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <string>

#include "steps.hpp"
#include "support/scoped_variable.hpp"

namespace streaming {

/// The heap shows a leak of a few bytes, and the resident set what a driver maps for itself.
struct peak_memory {
  std::size_t heap = 0, resident = 0;

  void sample() {
    const struct mallinfo2 use = mallinfo2();
    heap = std::max(heap, use.uordblks + use.hblkhd);
    std::size_t mapped = 0, pages = 0;
    std::ifstream("/proc/self/statm") >> mapped >> pages;
    resident = std::max(resident, pages * getpagesize());
  }
};

/// From none to 4,095 elements, evenly on a logarithmic scale. The first and the last hold the item's number.
[[= source]] inline std::generator<numbered> mixed_sizes(int count) {
  for (int number = 0; number < count; ++number) {
    array<int> values(int((number * 2'654'435'761U) >> (20 + (number % 12))));
    if (!values.empty()) values.edit().front() = values.edit().back() = number;
    co_yield {std::move(values), number};
  }
}

class long_stream : public testing::TestWithParam<std::vector<std::string>> {};

INSTANTIATE_TEST_SUITE_P(, long_stream,
                         testing::Values(std::vector<std::string>{"vulkan"}, std::vector<std::string>{"cpu", "vulkan"}),
                         [](const auto& devices) { return devices.param.size() == 1 ? "vulkan" : "cpu_and_vulkan"; });

TEST_P(long_stream, keeps_its_order_and_needs_no_more_memory_than_its_first_tenth) {
  const scoped_variable unchecked("SHEEN_TEST_VALIDATION",
                                  "0");  // The layer's time and memory would hide the stream's.
  std::vector<device> devices;
  for (const std::string& name : GetParam()) devices.push_back(device::open(name));

  constexpr int count = 100'000;
  peak_memory first_tenth, rest;
  int next = 0, wrong = 0;
  const std::function<void(const numbered&)> check = [&](const numbered& item) {
    const std::span<const int> values = item.first.host();
    wrong += item.second != next || (!values.empty() && (values.front() != next + 1 || values.back() != next + 1));
    if (++next % 97 == 0) (next < count / 10 ? first_tenth : rest).sample();
  };
  const auto call = [][[= sink]](const numbered& item, const decltype(check)& action) { action(item); };
  (step<mixed_sizes>(count) | step<add>(1) | step(call, check)).run(devices);

  EXPECT_EQ(next, count);
  EXPECT_EQ(wrong, 0);
  std::printf("Peak kB of the first tenth and of the rest: heap %zu and %zu, resident %zu and %zu\n",
              first_tenth.heap / 1000, rest.heap / 1000, first_tenth.resident / 1000, rest.resident / 1000);
  // The least that can leak is 32 bytes an item, which would add 2.9 MB.
  EXPECT_LT(rest.heap, first_tenth.heap + 1'500'000);
  EXPECT_LT(rest.resident, first_tenth.resident + 8'000'000);
}

}  // namespace streaming
