// Workgroup kernels as steps of a chain: their parameters, their results, and the limits of a device.
#include <sheen/sheen.hpp>

#include <atomic>
#include <numeric>

#include "fixture.hpp"

namespace launching {

using namespace sheen;
using namespace sheen::test;

using matrix = std::mdspan<int, std::dims<2, int>>;
using const_matrix = std::mdspan<const int, std::dims<2, int>>;

[[= kernel]] void transpose(group<16, 16> g, const_matrix in, matrix out) {
  shared<int, 16, 17> tile;
  for (auto t : g.threads()) tile[t.y, t.x] = in[g.y * 16 + t.y, g.x * 16 + t.x];
  for (auto t : g.threads()) out[g.x * 16 + t.y, g.y * 16 + t.x] = tile[t.x, t.y];
}

struct coordinates {
  int group[3], count[3], thread[3], indices[3];
  bool operator==(const coordinates&) const = default;
};

[[= kernel]] void locate(const group<2, 3, 5>& g, std::span<coordinates> out) {
  for (auto t : g.threads()) {
    out[g.index * g.size + t.index] = {
        {g.z, g.y, g.x}, {g.count.z, g.count.y, g.count.x}, {t.z, t.y, t.x}, {g.index, g.total, g.extent(1)}};
  }
}

/// The writable view takes the second of two inputs, or else starts as zeros.
template <class T, class Combine, int Size>[[= kernel]] void accumulate(group<Size> g, T scale, std::span<const T> in,
                                                                        std::span<T> out, Combine combine) {
  for (auto t : g.threads()) {
    const int i = g.x * Size + t;
    if (i < int(out.size())) out[i] = combine(out[i], scale * in[i]);
  }
}

[[= kernel]] void rotate_groups(group<4> g, std::span<int> data) {
  per_thread<int> next;
  for (auto t : g.threads()) next[t] = data[g.x * 4 + (t + 1) % 4];
  for (auto t : g.threads()) data[g.x * 4 + t] = next[t];
}

struct look_up {
  std::array<int, 40> offsets;

  [[ = kernel, = no_init ]] void operator()(group<8> g, std::span<int> out, std::span<const int> keys,
                                            std::span<const int> table, int base) const {
    for (auto t : g.threads()) {
      const int i = g.x * 8 + t;
      if (i < int(out.size())) out[i] = base + table[keys[i]] + offsets[i % 40];
    }
  }
};

[[= kernel]] void too_many_threads(group<4096> g, std::span<int> out) {
  for (auto t : g.threads()) out[t] = t;
}

[[= kernel]] void too_much_memory(group<8> g, std::span<int> out) {
  shared<int, 1 << 20> room;
  for (auto t : g.threads()) room[t << 17] = t;
  for (auto t : g.threads()) out[t] = room[(7 - t) << 17];
}

enum class writing { by_thread, by_group, atomically, by_data, in_one_group };

template <writing How>[[= kernel]] void tally(group<8> g, std::span<const int> in, std::span<int> out) {
  if constexpr (How == writing::by_group) out[g.x] = in[8 * g.x];
  for (auto t : g.threads()) {
    const int i = g.x * 8 + t;
    if constexpr (How == writing::by_thread) out[i] = in[2 * i] + in[2 * i + 1];
    if constexpr (How == writing::atomically) ++std::atomic_ref(out[i % 4]);
    if constexpr (How == writing::by_data) {
      if (in[i] % 8 == 0) out[in[i] / 8] = i;
    }
    if constexpr (How == writing::in_one_group) {
      contract_assert(out.size() == 4);
      for (int k = t; k < int(in.size()); k += 8) ++std::atomic_ref(out[in[k] % 4]);
    }
  }
}

[[= stage]] int twice(int x) { return 2 * x; }
[[= source]] std::vector<array<int>> items(std::vector<array<int>> all) { return all; }
[[= sink]] void keep(const array<int>& item, std::vector<std::vector<int>>& kept) { kept.push_back(values_of(item)); }

constexpr auto add_scaled = accumulate<int, std::plus<>, 32>;

class launch : public on_every_device {};

TEST_P(launch, transposes_through_a_tile) {
  const std::vector values = scrambled(32 * 48);
  const array<int, 2> result =
      (array<int, 2>(values, 32, 48) | step<transpose>().over(48, 32).groups(2, 3)).run(target);
  EXPECT_EQ(result.extents(), (std::array{48, 32}));
  EXPECT_EQ(values_of(result), generated(32 * 48, [&](int i) { return values[i % 32 * 48 + i / 32]; }));

  const auto swapped = step<transpose>()
                           .groups([](int rows, int columns) { return std::array{rows / 16, columns / 16}; })
                           .over([](int rows, int columns) { return std::array{columns, rows}; });
  EXPECT_EQ(values_of((result | swapped).run(target)), values);
}

TEST_P(launch, numbers_groups_and_threads_slowest_axis_first) {
  // More along each axis in turn than the simulated device allows in a dispatch.
  for (const auto& [z, y, x] : {std::array{2, 3, 70}, std::array{1, 70, 2}, std::array{70, 1, 1}}) {
    const auto expected = generated(z * y * x * 30, [&](int i) {
      const int g = i / 30;
      return coordinates{{g / x / y, g / x % y, g % x}, {z, y, x}, {i % 30 / 15, i % 15 / 5, i % 5}, {g, z * y * x, 3}};
    });
    EXPECT_TRUE(values_of((indices(expected.size()) | step<locate>().groups(z, y, x)).run(target)) == expected);
  }
}

TEST_P(launch, starts_a_result_as_zeros_and_covers_it_by_default) {
  for (const int count : {0, 1, 33, 5000, 5000}) {
    const std::vector values = scrambled(count);
    EXPECT_EQ(values_of((array<int>(values) | step<add_scaled>(3, std::plus<>{})).run(target)),
              generated(count, [&](int i) { return 3 * values[i]; }));
  }
  const array<int> ones(std::vector(40, 1));
  EXPECT_EQ(values_of((ones | step<add_scaled>(3, std::plus<>{}).groups(1)).run(target)),
            generated(40, [](int i) { return i < 32 ? 3 : 0; }));
  EXPECT_EQ(values_of((ones | step<add_scaled>(3, std::plus<>{}).groups(0)).run(target)), std::vector(40, 0));
}

TEST_P(launch, has_no_default_that_could_leave_out_part_of_the_input) {
  using enum writing;
  const array<int> in(generated(32, [](int i) { return i; }));
  const auto result = [&](const auto& chain) { return values_of(chain.run(target)); };
  const auto failure = [&](const auto& chain) { return message_of<error>([&] { return result(chain); }); };
  const std::string scatters =
      "sheen: kernel 'tally' accumulates or scatters, so it needs groups(): a thread for each element of its result "
      "would be only 8 threads for an input of 32 elements";
  EXPECT_EQ(failure(in | step<tally<atomically>>().over(4)), scatters);
  EXPECT_EQ(failure(zip(in, array<int>(4)) | step<tally<atomically>>()), scatters);
  EXPECT_EQ(failure(in | step<tally<by_data>>().over(4)), scatters);
  EXPECT_TRUE(contains(failure(in | step<tally<by_group>>().over(4)), "once for each group, so it needs groups()"));

  EXPECT_EQ(result(in | step<tally<atomically>>().over(4).groups(4)), std::vector(4, 8));
  EXPECT_EQ(result(array<int>(8) | step<tally<atomically>>().over(4)), std::vector(4, 2));
  EXPECT_EQ(result(in | step<tally<in_one_group>>().over(4)), std::vector(4, 8));
  EXPECT_EQ(result(in | step<tally<by_thread>>().over(16)), generated(16, [](int i) { return 4 * i + 1; }));
}

TEST_P(launch, updates_an_input_in_place_without_changing_its_copies) {
  const std::vector values = scrambled(20000);
  const array<int> a(values);
  array<int> b = (zip(a, a) | step<add_scaled>(2, std::plus<>{})).run(target);
  const array<int> kept = b;
  b = (zip(a, std::move(b)) | step<add_scaled>(1, std::plus<>{})).run(target);
  b = (zip(a, std::move(b)) | step<add_scaled>(1, std::plus<>{})).run(target);
  EXPECT_EQ(values_of(a), values);
  EXPECT_EQ(values_of(kept), generated(20000, [&](int i) { return 3 * values[i]; }));
  EXPECT_EQ(values_of(b), generated(20000, [&](int i) { return 5 * values[i]; }));
}

TEST_P(launch, stands_between_stages_and_in_a_repeat) {
  const std::vector values = scrambled(64);
  const auto chain =
      array<int>(values) | step<twice>() | repeat(3, step<twice>() | step<rotate_groups>()) | step<twice>();
  EXPECT_EQ(values_of(chain.run(target)), generated(64, [&](int i) { return 32 * values[i / 4 * 4 + (i + 3) % 4]; }));
}

TEST_P(launch, runs_in_a_stream) {
  const std::vector all{array<int>(scrambled(8)), array<int>(), array<int>(scrambled(20000))};
  std::vector<std::vector<int>> kept;
  (step<items>(all) | step<rotate_groups>() | step<keep>(std::ref(kept))).run(target);
  ASSERT_EQ(kept.size(), all.size());
  for (std::size_t item = 0; item < all.size(); ++item) {
    const std::vector values = scrambled(int(all[item].size()));
    EXPECT_EQ(values_of(all[item]), values);
    EXPECT_EQ(kept[item], generated(int(values.size()), [&](int i) { return values[i / 4 * 4 + (i + 1) % 4]; }));
  }
}

TEST_P(launch, binds_an_object_an_array_and_a_scalar_on_the_device) {
  look_up object{};
  std::iota(object.offsets.begin(), object.offsets.end(), 0);
  const array<int> keys(generated(50, [](int i) { return i % 3; }));
  const auto result = (keys | step(object, array<int>(std::array{100, 200, 300}), array<int, 0>(7000))).run(target);
  EXPECT_EQ(values_of(result), generated(50, [](int i) { return 7100 + i % 3 * 100 + i % 40; }));
}

TEST_P(launch, names_a_limit_of_the_device) {
  const auto crowded = indices(4096) | step<too_many_threads>();
  const auto roomy = indices(8) | step<too_much_memory>();
  if (on_cpu()) {
    EXPECT_EQ(values_of(crowded.run(target)), generated(4096, [](int i) { return i; }));
    EXPECT_EQ(values_of(roomy.run(target)), generated(8, [](int i) { return 7 - i; }));
    return;
  }
  EXPECT_TRUE(contains(message_of<error>([&] { return crowded.run(target); }),
                       "kernel 'too_many_threads' needs workgroups of 4096 invocations, but device '"));
  EXPECT_TRUE(contains(message_of<error>([&] { return roomy.run(target); }),
                       "kernel 'too_much_memory' needs 4194304 bytes of shared memory, but device '"));
}

INSTANTIATE_TEST_SUITE_P(devices, launch, every_kernel_setup(), setup_name);

TEST(kernel_function, can_be_called_directly) {
  std::array data{0, 1, 2, 3, 4, 5, 6, 7};
  rotate_groups(group<4>({1}, {2}), data);
  EXPECT_EQ(data, (std::array{0, 1, 2, 3, 5, 6, 7, 4}));
}

TEST(kernel_function, has_a_module_and_a_signature) {
  constexpr const auto& described = signature<transpose>;
  static_assert(described.workgroup.is_workgroup_kernel && described.group_size == 256);
  static_assert(described.workgroup.shared_size == (16 * 17 + 1) * sizeof(int) && described.features.empty());
  static_assert(described.parameters[0].name == "out" && described.parameters[1].name == "in");
  const memory_instructions found = count_instructions(spirv<transpose>);
  EXPECT_EQ(found.loads, 2);
  EXPECT_EQ(found.stores, 2);
  EXPECT_EQ(found.barriers, 2) << "one is for the checks";
  EXPECT_FALSE(found.barriers_cover_buffers);
}

}  // namespace launching
