// What a compute shader that Sheen did not generate asks of whoever dispatches it.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <sheen/detail/runtime/operation.hpp>

namespace sheen::detail {

struct placed_scalar {
  std::uint64_t first_bit;
  std::uint64_t bits;
  field_kind kind;
  std::string name;
};

struct shader_buffer {
  std::string name;
  std::uint32_t binding;
  bool is_written;
  std::uint32_t stride;
  std::vector<placed_scalar> element;
};

struct shader_constant {
  std::string name;
  std::uint32_t offset;
  std::vector<placed_scalar> scalars;  ///< From its offset.
};

struct shader_needs {
  bool int64 = false;
  bool float64 = false;
  bool int64_atomics = false;
  std::uint32_t subgroup_operations = 0;  ///< As `VkSubgroupFeatureFlags`.
  std::uint64_t shared_size = 0;
};

struct shader_interface {
  std::string entry_point;
  std::array<std::uint32_t, 3> group = {};  ///< Along x, y and z.
  std::vector<shader_buffer> buffers;       ///< In the order of their bindings.
  std::vector<shader_constant> constants;   ///< The members of the push constants.
  shader_needs needs;
  bool has_loops = false;
};

/// Throws an `error`, which holds the cause alone, for a module that is not valid or that needs what a step cannot
/// give.
shader_interface interface_of(std::span<const std::uint32_t> module);

}  // namespace sheen::detail
