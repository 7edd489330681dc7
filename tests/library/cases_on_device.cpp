// The containers, algorithms and integer functions in stages, against the same stages on the host.
#include "run_on.hpp"
#include "samples.hpp"

#include "algorithm_cases.hpp"
#include "built_in_cases.hpp"
#include "container_cases.hpp"
#include "number_cases.hpp"
#include "ranges_cases.hpp"

namespace library_test {
namespace {

template <std::meta::info Scope> void compare_cases_on_device() {
  const sheen::device device = sheen::device::open("vulkan");
  const std::vector<sample> inputs = samples(400);
  template for (constexpr std::meta::info stage : cases_in(Scope))
      expect_same_records(identifier_of(stage), inputs, run_on<&[:stage:]>(device, inputs), &[:stage:]);
}

TEST(cases_on_device, algorithms) { compare_cases_on_device<^^algorithm_cases>(); }
TEST(cases_on_device, ranges) { compare_cases_on_device<^^ranges_cases>(); }
TEST(cases_on_device, containers) { compare_cases_on_device<^^container_cases>(); }
TEST(cases_on_device, numbers) { compare_cases_on_device<^^number_cases>(); }
TEST(cases_on_device, built_in) { compare_cases_on_device<^^built_in_cases>(); }

struct mixture {
  std::optional<short> maybe;
  std::array<std::uint8_t, 3> bytes;
  std::float16_t half;
  std::complex<float> z;
  bool operator==(const mixture&) const = default;
};

[[= sheen::stage]] mixture stir(mixture m, std::optional<int> step, std::array<float, 2> gains) {
  m.maybe = m.maybe ? std::nullopt : std::optional<short>(short(m.bytes[1] + step.value_or(0)));
  std::reverse(m.bytes.begin(), m.bytes.end());
  m.half *= std::float16_t(gains[0]);
  m.z *= std::complex<float>(gains[1], m.half);
  return m;
}

TEST(cases_on_device, standard_types_in_buffers_and_arguments) {
  const auto inputs = sheen::test::generated(50, [](int i) {
    const auto byte = std::uint8_t(i * 5);
    return mixture{
        i % 3 ? std::optional<short>(i) : std::nullopt, {byte, 2, 3}, std::float16_t(i * 0.3f), {1.5f, float(i)}};
  });
  const std::array gains{1.7f, -2.0f};
  const auto results = run_on<stir>(sheen::device::open("vulkan"), inputs, std::optional(4), gains);
  ASSERT_EQ(results.size(), inputs.size());
  for (std::size_t i = 0; i < inputs.size(); ++i) EXPECT_TRUE(results[i] == stir(inputs[i], 4, gains)) << i;
}

[[= sheen::stage]] int look_up(int x, std::span<const int> sorted, std::mdspan<const int, std::dims<2, int>> table) {
  const int rank = int(std::lower_bound(sorted.begin(), sorted.end(), x) - sorted.begin());
  return table[rank % table.extent(0), x % table.extent(1)] + std::accumulate(sorted.begin(), sorted.begin() + rank, 0);
}

TEST(cases_on_device, algorithms_read_buffers) {
  const auto inputs = sheen::test::generated(90, [](int i) { return i; });
  const auto squares = sheen::test::generated(9, [](int i) { return i * i; });
  const auto results = run_on<look_up>(sheen::device::open("vulkan"), inputs, sheen::array<int>(squares),
                                       sheen::array<int, 2>(inputs, 6, 15));
  const std::mdspan<const int, std::dims<2, int>> table(inputs.data(), 6, 15);
  EXPECT_EQ(results, sheen::test::generated(90, [&](int i) { return look_up(i, squares, table); }));
}

}  // namespace
}  // namespace library_test
