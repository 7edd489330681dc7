// Runs a chain on "cpu" and on "host", and compares the bytes.
#pragma once

#include <gtest/gtest.h>

#include <cstring>
#include <random>
#include <sheen/sheen.hpp>
#include <vector>

namespace vectors_test {

inline const sheen::device& cpu() {
  static const sheen::device opened = sheen::device::open("cpu");
  return opened;
}

inline const sheen::device& host() {
  static const sheen::device opened = sheen::device::open("host");
  return opened;
}

/// Around each number of lanes, and beyond a thread's share.
inline constexpr int counts[] = {1, 3, 15, 16, 17, 33, 100, 5003};

[[gnu::noinline]] inline testing::AssertionResult same_bytes(std::span<const std::byte> got,
                                                             std::span<const std::byte> wanted, std::size_t size) {
  if (got.size() != wanted.size()) return testing::AssertionFailure() << "the sizes differ";
  for (std::size_t at = 0; at < got.size(); ++at) {
    if (got[at] != wanted[at])
      return testing::AssertionFailure() << "byte " << at % size << " of element " << at / size << " of "
                                         << got.size() / size << " differs";
  }
  return testing::AssertionSuccess();
}

template <class Chain>
[[gnu::cold]] testing::AssertionResult agrees(const Chain& chain, const sheen::device& oracle = host()) {
  const auto got = chain.run(cpu()), wanted = chain.run(oracle);
  return same_bytes(std::as_bytes(got.host()), std::as_bytes(wanted.host()), sizeof got.host()[0]);
}

/// Elements that are made of numbers from `least` to `most`.
template <class T, class Number = T> [[gnu::cold]] std::vector<T> random(int count, double least, double most) {
  std::minstd_rand engine(count);
  std::vector<Number> numbers(count * sizeof(T) / sizeof(Number));
  for (Number& each : numbers) each = static_cast<Number>(least + ((most - least) * engine() / engine.max()));
  std::vector<T> made(count);
  if (count > 0) std::memcpy(static_cast<void*>(made.data()), numbers.data(), count * sizeof(T));
  return made;
}

template <class T, class Number = T, class Step>
[[gnu::cold]] void expect_same(const Step& step, double least, double most) {
  for (const int count : counts) EXPECT_TRUE(agrees(sheen::array<T>(random<T, Number>(count, least, most)) | step));
}

}  // namespace vectors_test
