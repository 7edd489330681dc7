// The stages of samples.cpp, for the tests that read them again at run time.
#pragma once

#include <sheen/generator/kernel/build_kernel.hpp>

#include <span>
#include <string_view>

#include "transcript.hpp"

namespace sheen::generator::testing {

struct sample {
  std::string_view space;  ///< The namespace that holds the stage and all that it uses.
  const transcript& notes;
};

std::span<const sample> samples();

constexpr void build_sample(program& ir, source_index& texts, function_id stage, kernel::kernel_image& image) {
  kernel::build_kernel(ir, texts, kernel::plan_alone(ir, {stage, "sample"}), image);
}

}  // namespace sheen::generator::testing
