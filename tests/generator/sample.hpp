// The stages of samples.cpp, for the tests that read them again at run time.
#pragma once

#include <sheen/generator/build_kernel.hpp>

#include <span>
#include <string_view>

#include "transcript.hpp"

namespace sheen::generator::testing {

struct sample {
  std::string_view space;  ///< The namespace that holds the stage and all that it uses.
  const transcript& notes;
};

std::span<const sample> samples();

constexpr void build_sample(program& tree, source_index& texts, function_id stage, built_kernel& made,
                            passes::observer* watcher = nullptr) {
  build_kernel(tree, texts, lower::plan_alone(tree, {stage, "sample"}), {.watcher = watcher}, made);
}

}  // namespace sheen::generator::testing
