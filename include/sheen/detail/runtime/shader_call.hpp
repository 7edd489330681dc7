// What the run time is told of a shader's C++ signature, and of one use of it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <sheen/detail/runtime/kernel_entry.hpp>
#include <sheen/detail/runtime/shape.hpp>
#include <sheen/detail/runtime/untyped_array.hpp>

namespace sheen::detail {

enum class shader_role : std::uint8_t { input, result, view, value };

struct shader_parameter {
  shader_role role;
  std::size_t size;  ///< Of the value, or of an element.
  const element_field* layout;
};

/// A module that fits its signature.
struct shader_module;

/// Throws an `error` that names the first thing that does not fit.
std::shared_ptr<const shader_module> load_shader(std::span<const std::uint32_t> words, std::string name,
                                                 std::span<const shader_parameter> parameters);

/// An array, the bytes of a value, or a size of the input. Those of the input and the result are empty.
struct shader_argument {
  static constexpr int all_axes = -1;

  untyped_array array = {};
  std::vector<std::byte> value = {};
  std::optional<int> input_axis = {};
};

struct shader_call {
  std::shared_ptr<const shader_module> module;
  std::optional<shape> extents = {};
  std::optional<shape> groups = {};
  std::vector<shader_argument> arguments = {};  ///< One for each parameter.
};

untyped_array run_shader(const shader_call& call, backend& device, untyped_array input);

}  // namespace sheen::detail
