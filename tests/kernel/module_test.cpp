// What modules and their descriptions hold. Much of it matters only on other drivers than the one at hand.
#include <sheen/sheen.hpp>

#include <gtest/gtest.h>
#include <spirv-tools/libspirv.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <mdspan>
#include <span>
#include <string>

#include "support/checks.hpp"

namespace {

using namespace sheen;
using namespace sheen::test;

using kernel_abi::accuracy;
using kernel_abi::device_feature;
using kernel_abi::parameter_kind;

/// The module as text, once it has been validated.
std::string listing(std::span<const std::uint32_t> words) {
  spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_2);
  tools.SetMessageConsumer([](auto, const char*, const auto&, const char* message) { ADD_FAILURE() << message; });
  std::string text;
  EXPECT_TRUE(tools.Validate(words.data(), words.size()));
  EXPECT_TRUE(tools.Disassemble(words.data(), words.size(), &text));
  return text;
}

int count(std::string_view text, std::string_view part) {
  int found = 0;
  for (auto at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) ++found;
  return found;
}

std::string here(int line) { return "module_test.cpp:" + std::to_string(line); }

constexpr int smooth_line = __LINE__ + 2;
float smooth(float edge, float gain) {
  float squared = edge * edge;
  return squared * (3 - 2 * edge) * gain + 1;
}

[[= stage]] float shade(float light, float gain) { return smooth(light, gain) - smooth(gain, light); }

static_assert(spirv<shade>[0] == SpvMagicNumber && spirv<shade>.size() > 5);

TEST(module, carries_names_and_lines_but_no_folder) {
  const std::string text = listing(spirv<shade>);
  for (const char* name :
       {"\"main\"", "\"shade\"", "\"smooth\"", "\"edge\"", "\"squared\"", "OpString \"module_test.cpp\""}) {
    EXPECT_TRUE(contains(text, name));
  }
  EXPECT_TRUE(contains(text, " " + std::to_string(smooth_line) + " "));
  EXPECT_EQ(count(text, "OpEntryPoint"), 1);
  EXPECT_EQ(count(text, "/"), 0);
}

[[= stage]] int mixed_in_registers(int seed) {
  int cells[16][16] = {};
  for (int i = 0; i < 16; ++i) {
    for (int j = 0; j < 16; ++j) cells[i][j] = (seed >> i) ^ (seed >> j) ^ cells[j][i] ^ cells[15 - i][j];
  }
  return cells[9][3];
}

[[= stage]] int mixed_in_memory(int seed) {
  int cells[100];
  for (int i = 0; i < 100; ++i) cells[i] = seed ^ i;
  return cells[seed & 63];
}

TEST(module, asks_the_driver_to_unroll_short_loops_over_local_arrays) {
  const std::string text = listing(spirv<mixed_in_registers>);
  EXPECT_GT(count(text, "OpLoopMerge"), 0);
  EXPECT_EQ(count(text, " Unroll"), count(text, "OpLoopMerge"));
  EXPECT_EQ(count(listing(spirv<mixed_in_memory>), " Unroll"), 0);
}

struct tallies {
  float totals[12];

  void add(float x) {
    for (int level = int(x) & 7; level < 12 && x > totals[level]; ++level) totals[level] += x * totals[11 - level] + 1;
  }
};

[[= stage]] float tallied(float x) {
  tallies kept{};
  for (int i = 0; i < int(x); ++i) kept.add(x - float(i));
  return kept.totals[3];
}

TEST(module, copies_no_array_into_a_call_that_subscripts_it) {
  const std::string text = listing(spirv<tallied>);
  EXPECT_EQ(count(text, "\"add\""), 0);
  EXPECT_EQ(count(text, "\"kept\""), 1);
}

TEST(module, forbids_the_contraction_of_each_float_operation) {
  const std::string text = listing(spirv<shade>);
  EXPECT_EQ(count(text, "OpFMul"), 4);
  EXPECT_EQ(count(text, "NoContraction"), count(text, "OpFMul") + count(text, "OpFAdd") + count(text, "OpFSub"));
  EXPECT_TRUE(signature<shade>.exact_floats);
  EXPECT_EQ(signature<shade>.promise, accuracy::exact);
}

[[= stage]] float decay(float x) { return std::min(std::exp(x), smooth(x, 2)); }
[[ = stage, = fast_math ]] float fast_decay(float x) { return decay(x); }
[[= stage]] float inverse(float x) { return 1 / x; }

TEST(module, leaves_floats_to_the_driver_only_under_fast_math) {
  EXPECT_EQ(count(listing(spirv<decay>), " Exp "), 0);
  EXPECT_EQ(signature<decay>.promise, accuracy::within_ulps);
  EXPECT_EQ(signature<inverse>.promise, accuracy::exact);

  const std::string text = listing(spirv<fast_decay>);
  EXPECT_EQ(count(text, " Exp "), 1);
  EXPECT_EQ(count(text, "NoContraction"), 0);
  EXPECT_FALSE(signature<fast_decay>.exact_floats);
  EXPECT_EQ(signature<fast_decay>.promise, accuracy::fast_math);
}

[[= stage]] float rounded(float x, float y) { return std::fma(std::round(x), std::fmod(x, y), std::min(x, y)); }

TEST(module, avoids_the_instructions_that_differ_from_their_namesakes) {
  const std::string text = listing(spirv<rounded>);
  for (const char* name : {" Round ", " Fma ", " FMin ", "OpFRem", "OpFMod"}) EXPECT_EQ(count(text, name), 0) << name;
}

[[= stage]] int remainders(int x, std::int64_t divisor) {
  x %= 768;
  return x + int(x % divisor);
}

TEST(module, has_no_signed_remainder_instruction) {
  const std::string text = listing(spirv<remainders>);
  EXPECT_EQ(count(text, "OpSDiv"), 2);
  EXPECT_EQ(count(text, "OpSRem") + count(text, "OpSMod"), 0);
}

[[= stage]] int guarded(int x, int divisor) { return divisor != 0 && x > 0 ? x / divisor : 0; }

TEST(module, divides_only_behind_a_branch) {
  const std::string text = listing(spirv<guarded>);
  EXPECT_LT(text.find("OpBranchConditional"), text.find("OpSDiv"));
  EXPECT_LT(text.find("OpSDiv"), text.find("OpFunctionEnd"));
}

struct narrow {
  bool flag;
  std::int8_t small;
  std::uint16_t medium;
};

[[= stage]] narrow next(narrow x, char step) {
  return {!x.flag, std::int8_t(x.small + step), std::uint16_t(x.medium >> 1)};
}

[[= stage]] float only_seems_wide(float x, std::span<const float> weights) {
  float sum = x * 0.5;
  for (std::size_t i = 0; i < weights.size(); ++i) sum += weights[i];
  for (const float each : weights) sum *= each;
  return x < 0.25 ? sum : weights[weights.size() - 1];
}

TEST(module, needs_no_optional_types_where_32_bits_give_the_same_result) {
  for (const auto* kernel : {&signature<next>, &signature<only_seems_wide>}) {
    const std::string text = listing(kernel->words);
    EXPECT_EQ(count(text, "OpCapability"), 2) << kernel->name;
    EXPECT_EQ(count(text, "OpTypeInt"), 1) << kernel->name;
    EXPECT_TRUE(kernel->features.empty()) << kernel->name;
  }
}

constexpr int wide_line = __LINE__ + 3;
[[= stage]] float wide(unsigned x) {
  const unsigned odd = x | 1;
  const unsigned high = std::uint64_t{odd} * x >> 32;
  return float(high) * 0.1;
}

TEST(module, names_the_line_that_needs_an_optional_type) {
  const auto features = signature<wide>.features;
  ASSERT_EQ(features.size(), 2U);
  EXPECT_EQ(features[1].feature, device_feature::int64);
  EXPECT_EQ(features[1].location, here(wide_line));
  EXPECT_EQ(features[0].feature, device_feature::float64);
  EXPECT_EQ(features[0].location, here(wide_line + 1));
  const std::string text = listing(spirv<wide>);
  EXPECT_TRUE(contains(text, "OpCapability Int64"));
  EXPECT_TRUE(contains(text, "OpCapability Float64"));
}

[[= stage]] std::uint8_t tone(sheen::index<2> at, window<std::uint16_t, 1> near, std::span<const float> curve,
                              narrow style) {
  return std::uint8_t(curve[near[0, 1]]) + style.small + at.y;
}

constexpr bool is(const kernel_abi::kernel_parameter& it, parameter_kind kind, std::string_view name,
                  std::uint32_t offset, std::uint32_t size, std::uint32_t rank) {
  return it.kind == kind && it.name == name && it.offset == offset && it.size == size && it.rank == rank;
}

// Version 3 of the calling convention. A change to any of these numbers needs a new version.
static_assert(signature<tone>.convention == 3 && signature<tone>.name == "tone" &&
              signature<tone>.parameters.size() == 4);
static_assert(is(signature<tone>.parameters[0], parameter_kind::output, "output", 8, 1, 2));
static_assert(is(signature<tone>.parameters[1], parameter_kind::input, "near", 24, 2, 2));
static_assert(is(signature<tone>.parameters[2], parameter_kind::view, "curve", 40, 4, 1));
static_assert(is(signature<tone>.parameters[3], parameter_kind::value, "style", 52, 4, 0));
static_assert(signature<tone>.report.offset == 56 && signature<tone>.block_size == 68 &&
              !signature<tone>.block_in_buffer());
static_assert(signature<tone>.words.data() == spirv<tone>.data());

// No two invocations write to one word.
static_assert(signature<tone>.elements_per_invocation % 4 == 0);

TEST(module, has_the_workgroup_size_of_its_description_and_no_descriptors) {
  const std::string text = listing(spirv<tone>);
  EXPECT_TRUE(contains(text, "LocalSize " + std::to_string(signature<tone>.group_size) + " 1 1"));
  EXPECT_EQ(count(text, "DescriptorSet"), 0);
}

/// What the compiler would print for a stage that is refused.
template <std::meta::info Stage> std::string refusal_of() {
  constexpr const auto& made = detail::outcome_of<detail::lone_plan<Stage, void, false>>;
  return std::define_static_string(std::string_view(made.message.items, made.message.size));
}

[[= stage]] void no_result(int /*x*/) {}
[[= stage]] int by_columns(std::mdspan<const int, std::dims<2>, std::layout_left> table) { return table[0, 1]; }
[[= stage]] int late_index(int x, sheen::index<1> at) { return x + at.x; }
[[= stage]] int two_ranks(sheen::index<2> at, window<int, 1, 1> near) { return near[1] + at.y; }

TEST(module, is_refused_for_what_no_chain_could_run) {
  EXPECT_TRUE(contains(refusal_of<^^no_result>(), "return its output element"));
  EXPECT_TRUE(contains(refusal_of<^^by_columns>(), "parameter 1 of this stage is a kind of view"));
  EXPECT_TRUE(contains(refusal_of<^^late_index>(), "parameter 2 of this stage cannot be an argument"));
  EXPECT_TRUE(contains(refusal_of<^^two_ranks>(), "parameter 2 of this stage has another rank than the index"));
}

struct linked {
  const int* next;
};

[[= stage]] int follow(linked node) { return *node.next; }

TEST(module, is_refused_for_a_pointer_from_the_host) {
  EXPECT_TRUE(contains(refusal_of<^^follow>(), "holds a pointer"));
}

}  // namespace
