// What runs and copies see of an array whose `edit()` is kept, and what that costs.
#include <gtest/gtest.h>

#include <unistd.h>

#include <algorithm>
#include <array>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "glsl_kernel.hpp"
#include "runtime/memory/write_watch.hpp"
#include "support/checks.hpp"
#include "support/every_device.hpp"

namespace sheen::test {
namespace {

// The second is imported where the device can, and watched.
constexpr std::array edited_sizes{10, 300'001};

class kept_edit : public on_every_device {
 protected:
  adding_kernel add;
};

INSTANTIATE_TEST_SUITE_P(, kept_edit, testing::Values("vulkan", "non_coherent", "staged"), setup_name);

TEST_P(kept_edit, shows_each_run_what_was_written_before_it) {
  for (const int size : edited_sizes) {
    array<int> data = add.run(target, array<int>(size), 0);
    const auto values = data.edit();
    std::vector<int> written(size);
    std::vector<std::pair<array<int>, std::vector<int>>> runs;
    for (const int at : {0, size / 2, size - 1}) {
      values[at] = written[at] = at + 7;
      for (int run = 0; run < 3; ++run) runs.emplace_back(add.run(target, data, 0, 3), written);
    }
    for (const auto& [result, expected] : runs) EXPECT_TRUE(values_of(result) == expected) << size;
  }
}

TEST_P(kept_edit, is_not_uploaded_again_while_it_stays_the_same) {
  for (const int size : edited_sizes) {
    array<int> data(size);
    const auto values = data.edit();
    std::ranges::fill(values, 4);
    static_cast<void>(add.run(target, data, 1));
    const device_counters before = target.counters();
    for (int run = 0; run < 4; ++run) EXPECT_TRUE(values_of(add.run(target, data, 1)) == std::vector(size, 5));
    EXPECT_EQ((target.counters() - before).bytes_uploaded, 0U);
  }
}

TEST(edit, leaves_copies_alone_however_it_is_kept) {
  using keeper = std::function<int*(array<int>&)>;
  edit_span<int> held;
  for (const keeper& keep : std::initializer_list<keeper>{
           [&](array<int>& data) { return &(held = data.edit())[0]; },
           [](array<int>& data) { return data.edit().data(); },
           [plain = std::span<int>()](array<int>& data) mutable { return (plain = data.edit()).data(); },
           [](array<int>& data) { return &std::span<int>(data.edit())[0]; },
           [](array<int>& data) { return &data.edit().subspan(0, 1)[0]; },
           [](array<int>& data) { return reinterpret_cast<int*>(std::as_writable_bytes(data.edit()).data()); }}) {
    array<int> first_owner(2);
    int* const front = keep(first_owner);
    array<int> data = std::move(first_owner);
    const array<int> before = data;
    *front = 1;
    array<int> between;
    between = data;
    data.edit()[1] = 3;
    *front = 2;
    EXPECT_EQ(values_of(before), (std::vector{0, 0}));
    EXPECT_EQ(values_of(between), (std::vector{1, 0}));
    EXPECT_EQ(values_of(data), (std::vector{2, 3}));
  }
}

TEST(edit, costs_no_copy_once_it_has_ended_or_the_array_is_donated) {
  array<int> data(100);
  const int* const memory = data.host().data();
  data.edit()[0] = 1;
  std::ranges::fill(data.edit(), 2);
  {
    const auto values = data.edit();
    values[1] = 3;
  }
  const array<int> copy = data;
  EXPECT_EQ(copy.host().data(), memory);

  array<int> donated(100);
  const int* const filled = donated.edit().data();
  const detail::untyped_array in_chain = detail::access::unwrap(std::move(donated));
  EXPECT_EQ(in_chain.read(), filled);
}

TEST(write_watch, notices_a_store_and_a_system_call) {
  std::vector<std::byte> bytes(20 << 20);
  if (detail::write_watch(bytes).pages().empty()) GTEST_SKIP() << "this system cannot watch memory";
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  ASSERT_EQ(write(ends[1], "x", 1), 1);
  for (const bool by_system : {false, true}) {
    const detail::write_watch watch(bytes);
    EXPECT_EQ(std::ranges::count(bytes, std::byte{'x'}), 0);
    EXPECT_TRUE(watch.is_unwritten());
    std::byte& last = bytes[&watch.pages().back() - bytes.data()];
    if (by_system) {
      EXPECT_EQ(read(ends[0], &last, 1), 1);
    } else {
      last = std::byte{1};
    }
    EXPECT_FALSE(watch.is_unwritten());
  }
  for (const int end : ends) close(end);
}

}  // namespace
}  // namespace sheen::test
