#include <gtest/gtest.h>

#include <array>
#include <string>

#include <sheen/error.hpp>

#include "glsl_kernel.hpp"
#include "support/checks.hpp"
#include "support/disassembly.hpp"
#include "vulkan/lavapipe.hpp"
#include "vulkan/module.hpp"

namespace sheen::test {
namespace {

using detail::vulkan::module_controls;

constexpr module_controls all_controls{.preserves_specials = {.float32 = true, .float64 = true},
                                       .rounds_to_even = {.float32 = true, .float64 = true},
                                       .keeps_subnormals = {.float32 = true, .float64 = true}};

/// The text of a module that copies a value of each of these types, as loaded.
std::string loaded(const std::string& types, const module_controls& controls, bool exact = true) {
  const auto words = compile_glsl("layout(local_size_x = 1) in; struct all {" + types +
                                  "}; layout(binding = 0) buffer data { all from, to; }; void main() { to = from; }");
  kernel_abi::kernel_description kernel;
  kernel.words = words;
  kernel.exact_floats = exact;
  if (!exact) kernel.promise = kernel_abi::accuracy::fast_math;
  return text_of(detail::vulkan::load_module(kernel, controls));
}

TEST(module, gets_the_float_modes_for_the_widths_that_it_declares) {
  const std::string single = loaded("float a;", all_controls);
  EXPECT_TRUE(contains(single, "SignedZeroInfNanPreserve 32"));
  EXPECT_TRUE(contains(single, "RoundingModeRTE 32"));
  EXPECT_TRUE(contains(single, "DenormPreserve 32"));
  EXPECT_FALSE(contains(single, "RoundingModeRTE 64"));
  EXPECT_TRUE(contains(loaded("float a; double b;", all_controls), "SignedZeroInfNanPreserve 64"));
  EXPECT_FALSE(contains(loaded("int a;", all_controls), "RoundingModeRTE"));
}

TEST(module, can_lose_the_waits_of_subgroups_and_keep_those_of_groups) {
  const auto module = detail::vulkan::adapt_to_lavapipe(compile_glsl(R"(
    #extension GL_KHR_shader_subgroup_basic : require
    layout(local_size_x = 64) in;
    shared uint cells[64];
    layout(binding = 0) buffer data { uint to; };
    void main() { cells[to] = 1; subgroupBarrier(); cells[to + 1] = 2; barrier(); to = cells[3]; })"),
                                                        false);
  const std::string text = text_of(module);
  EXPECT_TRUE(contains(text, "OpMemoryBarrier %uint_3"));
  EXPECT_TRUE(contains(text, "OpControlBarrier %uint_2"));
  EXPECT_FALSE(contains(text, "OpControlBarrier %uint_3"));
}

TEST(module, asks_for_reconvergence_in_the_way_that_the_device_has) {
  const auto words = compile_glsl("layout(local_size_x = 1) in; void main() {}");
  const std::array uses{kernel_abi::feature_use{.feature = kernel_abi::device_feature::reconvergence, .location = ""}};
  kernel_abi::kernel_description kernel;
  kernel.words = words;
  kernel.features = uses;
  module_controls controls = all_controls;
  controls.maximal_reconvergence = true;
  EXPECT_TRUE(contains(text_of(detail::vulkan::load_module(kernel, controls)), "MaximallyReconvergesKHR"));
  controls.uniform_subgroups = true;
  EXPECT_TRUE(contains(text_of(detail::vulkan::load_module(kernel, controls)), "SubgroupUniformControlFlowKHR"));
}

TEST(module, gets_no_mode_under_fast_math) { EXPECT_FALSE(contains(loaded("float a;", all_controls, false), "RTE")); }

TEST(module, gets_the_modes_under_fast_math_if_the_device_prefers_them) {
  module_controls controls = all_controls;
  controls.prefers_modes = true;
  EXPECT_TRUE(contains(loaded("float a;", controls, false), "SignedZeroInfNanPreserve 32"));
}

TEST(module, gets_only_the_modes_that_the_device_has) {
  module_controls controls{.preserves_specials = {}, .rounds_to_even = {.float32 = true}};
  const std::string independent = loaded("float a; double b;", controls);
  EXPECT_TRUE(contains(independent, "RoundingModeRTE 32"));
  EXPECT_FALSE(contains(independent, "RoundingModeRTE 64"));
  EXPECT_FALSE(contains(independent, "SignedZeroInfNanPreserve"));

  controls.widths_round_alike = true;
  EXPECT_FALSE(contains(loaded("float a; double b;", controls), "RoundingModeRTE"));
}

}  // namespace
}  // namespace sheen::test
