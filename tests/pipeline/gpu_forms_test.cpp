// What only a GPU gets: its forms of addresses and stores, its strips, its branches at walls and its memory.
#include <sheen/sheen.hpp>

#include <gtest/gtest.h>

#include <atomic>
#include <climits>
#include <cstdint>
#include <string>
#include <vector>

#include "support/checks.hpp"
#include "support/disassembly.hpp"
#include "support/simulated_driver.hpp"
#include "vulkan/addresses.hpp"
#include "vulkan/bit_fields.hpp"
#include "vulkan/native_accesses.hpp"
#include "vulkan/padded_tables.hpp"

namespace gpu_forms {

using namespace sheen;
using namespace sheen::test;
using namespace sheen::detail::vulkan;
using sheen::index;  // POSIX has a function of this name.

struct quad {
  int a, b, c, d;
  bool operator==(const quad&) const = default;
};

/// The first shift is the source's own, and loses bits.
[[= kernel]] void vectors(group<32> g, std::span<const quad> quads, std::span<const int> words, std::span<int> out) {
  for (auto t : g.threads()) {
    if (t.x >= int(out.size())) continue;
    const quad whole = load_aligned<1>(&quads[words[t.x] >> 2])[0];
    out[t.x] = whole.a + whole.d + (words[t.x] << (31 - t.x % 5) >> 31);
  }
}

[[= kernel]] void aligned(group<16> g, std::span<const int> in, std::span<int> out, int skipped)
    pre(in.size() == out.size() && in.size() == 64) {
  for (auto t : g.threads()) store_aligned(&out[4 * t.x], load_aligned<4>(&in[(60 - 4 * t.x + skipped) & 63]));
}

[[= kernel]] void bytes(group<64> g, std::span<const int> in, std::span<std::uint8_t> out) {
  for (auto t : g.threads()) out[(t.x * 5) % 64] = std::uint8_t(in[t.x]);
}

[[= kernel]] void halves(group<64> g, std::span<const int> in, std::span<std::int16_t> out) {
  for (auto t : g.threads()) out[(t.x * 5) % 64] = std::int16_t(in[t.x]);
}

[[= kernel]] void totals(group<64> g, std::span<const float> in, std::span<float> out) {
  for (auto t : g.threads()) std::atomic_ref(out[t.x / 32]).fetch_add(in[t.x], std::memory_order::relaxed);
}

struct cell {
  int from[5];
  bool operator==(const cell&) const = default;
};

[[= stage]] cell fill(index<2> at) { return {{at.x, at.y, at.x * at.y, at.x - at.y, 7 * at.x + at.y}}; }

[[= stage]] cell bounce(index<2> at, window<cell, 1> w, int rows, int columns) {
  constexpr int down[] = {0, 1, -1, 0, 1}, across[] = {0, -1, 0, 1, 1};
  cell next{};
  for (int i = 0; i < 5; ++i) {
    const int y = at.y + down[i], x = at.x + across[i];
    if (x >= 0 && x < columns && y >= 0 && y < rows)
      next.from[i] = w[down[i], across[i]].from[i];
    else
      next.from[i] = w[0, 0].from[4 - i] + 1;
  }
  return next;
}

[[= stage]] int smooth(window<int, 1> w) { return (w[-1, 0] + w[1, 0] + w[0, -1] + 3 * w[0, 1]) / 4; }

[[= stage]] int look_up(int x) {
  static constexpr int few[] = {5, 7, 11};
  return few[x % 3];
}

template <auto Kernel> std::vector<std::uint32_t> module_of() { return {std::from_range, signature<Kernel>.words}; }

/// The vendors whose addresses differ.
class as_gpu : public testing::TestWithParam<std::uint32_t> {
 protected:
  void expect_as_on_host(const auto& chain) const {
    EXPECT_TRUE(values_of(chain.run(target)) == values_of(chain.run(device::open("host"))));
  }

  simulated_driver driver{{.memory = memory_model::shared_non_coherent, .hides_driver = true, .vendor = GetParam()}};
  const device target = device::open("vulkan");
};

INSTANTIATE_TEST_SUITE_P(, as_gpu, testing::Values(0x1002, 0x10DE));

TEST_P(as_gpu, reaches_vectors_at_the_right_places) {
  const array<quad> quads(generated(32, [](int i) { return quad{i, 0, 0, 100 * i}; }));
  const array<int> words(generated(64, [](int i) { return i * 37 % 128; }));
  expect_as_on_host(zip(quads, words) | step<vectors>().over(32));
  expect_as_on_host(words | step<aligned>(8).groups(1));
  EXPECT_TRUE(contains(
      message_of<contract_violation>([&] { return values_of((words | step<aligned>(1).groups(1)).run(target)); }),
      "align"));
}

TEST_P(as_gpu, reads_small_tables) {
  expect_as_on_host(array<int>(generated(64, [](int i) { return i; })) | step<look_up>());
  EXPECT_TRUE(contains(text_of(with_padded_tables(module_of<look_up>())), "OpTypeArray %uint %uint_16"));
}

TEST_P(as_gpu, stores_parts_of_words) {
  const array<int> values(generated(64, [](int i) { return (i - 20) * 1001; }));
  expect_as_on_host(values | step<bytes>());
  expect_as_on_host(values | step<halves>());
}

// A GPU's own addition may take subnormal numbers for zeros.
TEST_P(as_gpu, adds_large_and_tiny_floats_atomically) {
  const array<float> values(generated(64, [](int i) { return i < 32 ? float(i) : 0x1p-120F; }));
  EXPECT_EQ(values_of((values | step<totals>().over(2).groups(1)).run(target)), (std::vector{496.F, 0x1p-115F}));
}

TEST_P(as_gpu, takes_the_rare_branches_at_any_walls) {
  for (const auto& [rows, columns] :
       {std::pair{9, 12}, {4, 7}, {2, 2}, {1, 12}, {0, -1}, {INT_MIN, 3}, {INT_MAX, INT_MAX}})
    expect_as_on_host(indices(9, 12) | step<fill>() | repeat(3, step<bounce>(rows, columns)));
}

TEST_P(as_gpu, goes_down_strips_of_rows) {
  const int rows = 2051, columns = 4096;
  expect_as_on_host(
      array<int, 2>(generated(rows * columns, [](int i) { return (i % 8191) * (i % 13) - 999; }), rows, columns) |
      step<smooth>());
}

TEST_P(as_gpu, keeps_intermediate_arrays_out_of_the_hosts_cache) {
  const array<int, 2> start(generated(600, [](int i) { return i * i; }), 20, 30);
  expect_as_on_host(start | step<smooth>());
  EXPECT_EQ(driver.unmappable_allocations, 0);
  expect_as_on_host(start | repeat(5, step<smooth>()));
  EXPECT_GT(driver.unmappable_allocations, 0);
  EXPECT_EQ(driver.copies, 0);
}

TEST_P(as_gpu, records_a_long_loop_only_until_its_buffers_recur) {
  const auto loop = array<int, 2>(20, 30) | repeat(1000, step<smooth>());
  for (int run = 0; run < 3; ++run) static_cast<void>(values_of(loop.run(target)));
  const int before = driver.commands_recorded;
  for (int run = 0; run < 3; ++run) static_cast<void>(values_of(loop.run(target)));
  EXPECT_EQ(driver.commands_recorded, before);
}

TEST(a_gpus_module, has_single_instructions_where_the_device_does) {
  constexpr native_accesses all{.narrow_stores = true, .float_additions = true};
  const std::string narrow = text_of(with_native_accesses(all, module_of<bytes>()));
  EXPECT_TRUE(contains(narrow, "StorageBuffer8BitAccess"));
  EXPECT_FALSE(contains(narrow, "OpAtomicAnd"));
  EXPECT_TRUE(contains(text_of(with_native_accesses({}, module_of<bytes>())), "OpAtomicAnd"));
  EXPECT_TRUE(contains(text_of(with_native_accesses(all, module_of<halves>())), "StorageBuffer16BitAccess"));
  EXPECT_TRUE(contains(text_of(with_native_accesses(all, module_of<totals>())), "OpAtomicFAddEXT"));
  EXPECT_FALSE(contains(text_of(with_native_accesses({}, module_of<totals>())), "OpAtomicFAddEXT"));
  EXPECT_TRUE(contains(text_of(with_bit_fields(module_of<vectors>())), "OpBitFieldSExtract"));
  for (const address_form form : {address_form::byte_offset, address_form::unsigned_index})
    EXPECT_TRUE(contains(text_of(with_addresses_as(form, module_of<aligned>())), "OpConvertUToPtr"));
}

TEST(a_struct_that_a_window_reads, lies_field_by_field_outside_a_loop_too) {
  const auto chain = indices(9, 12) | step<fill>() | step<bounce>(9, 12) | step<bounce>(9, 12);
  EXPECT_TRUE(contains(chain.explain(device::open("vulkan")), "stored field by field"));
  for (const char* each : {"vulkan", "cpu", "checked"})
    EXPECT_TRUE(values_of(chain.run(device::open(each))) == values_of(chain.run(device::open("host")))) << each;
}

}  // namespace gpu_forms
