// The steps that the streams' tests share. No test depends on how fast anything is; one that needs two things to happen
// at once makes each wait for the other.
#pragma once

#include <sheen/sheen.hpp>

#include <gtest/gtest.h>

#include <chrono>
#include <functional>
#include <ranges>
#include <span>
#include <stdexcept>
#include <thread>
#include <utility>
#include <vector>

#include "support/checks.hpp"

namespace streaming {

using namespace sheen;
using namespace sheen::test;

using hook = std::function<void(int)>;
using numbered = std::pair<array<int>, int>;

inline void nothing(int /*number*/) {}

inline hook throw_at(int failing, const char* message) {
  return [=](int number) {
    if (number == failing) throw std::runtime_error(message);
  };
}

/// Fails the test rather than hang it.
inline void wait_until(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  while (!condition()) {
    ASSERT_LT(std::chrono::steady_clock::now(), deadline) << "this never happened";
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
}

/// Item `n` is filled with `n`. A negative size stands for sizes that vary, down to none.
[[= source]] inline std::generator<numbered> numbers(int count, int size, const hook& before) {
  for (int number = 0; number < count; ++number) {
    before(number);
    array<int> values(size >= 0 ? size : number * number * 97 % 30'011 * (number % 5 != 4));
    std::ranges::fill(values.edit(), number);
    co_yield {std::move(values), number};
  }
}

[[= stage]] inline int add(int x, int amount) { return x + amount; }

[[= stage]] inline int add_last(int x, std::span<const int> amounts) pre(amounts.back() > 0) {
  return x + amounts.back();
}

[[ = host_stage, = workers{3} ]] inline numbered visit(numbered item, const hook& action) {
  action(item.second);
  return item;
}

[[= sink]] inline void receive(const numbered& item, int added, const hook& action) {
  EXPECT_EQ(std::ranges::count(item.first.host(), item.second + added), std::ssize(item.first)) << item.second;
  action(item.second);
}

/// Source, device, three workers, device, sink. The sink adds each number to `received`.
inline auto five_steps(int count, int size, const hook& in_source, const hook& in_worker, const hook& in_sink,
                       std::vector<int>& received) {
  const hook record = [in_sink, &received](int number) {
    in_sink(number);
    received.push_back(number);
  };
  return step<numbers>(count, size, in_source) | step<add>(1) | step<visit>(in_worker) | step<add>(10) |
         step<receive>(11, record);
}

inline bool are_first(const std::vector<int>& received, int count) {
  return std::ranges::equal(received, std::views::iota(0, count));
}

}  // namespace streaming
