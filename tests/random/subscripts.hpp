// Subscripts for workgroup kernels. They are kept as their parts, so that a twin can differ in exactly one.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "dice.hpp"
#include "node.hpp"
#include "workgroup_sizes.hpp"

namespace random_programs {

/// An integer of any value, computed from the kernel's uniform variables.
struct formula {
  /// Converts the value so far to `type`, and then applies the operator.
  struct operation {
    scalar type;
    std::string symbol;
    int constant;
    int variable;  ///< In place of the constant, unless it is negative.
  };

  int variable = 0;
  std::vector<operation> operations;
  std::uint64_t guard_seed = 0;  ///< Twins narrow their operands alike.
};

formula any_formula(dice& roll);

/// With `uses_thread`, it differs between the threads `t`.
node text_of(const formula& written, bool uses_thread);

/// How the threads are spread over an array. All but `scattered` give each an element of its own.
enum class spread : std::uint8_t { shifted, blocks, rows, columns, slots, rotated, flipped, wrapped, scattered };

struct subscript {
  spread form = spread::shifted;
  formula offset;
  int range = 8;  ///< Of the offset.
  scalar offset_type = scalar::u32, thread_type = scalar::i32;
  int stride = 1, scale = 1, shift = 0;
  bool masks = false, is_reversed = false, is_transposed = false;
};

subscript any_subscript(dice& roll);

/// The same but for one signedness, width, operator, constant or variable, or the order of the threads.
subscript twin_of(dice& roll, subscript original);

/// An array of `kernel_cells` elements, with `operator[]` and `data()`.
struct kernel_array {
  std::string name;
  scalar type;
  subscript theme;  ///< Each access is this or a twin, so that the need for a barrier is a close call.
};

/// The element of thread `t`, in a group with these extents, through the array itself or some view of it.
node element_of(dice& roll, const kernel_array& array, const subscript& place, const std::vector<int>& extents);

}  // namespace random_programs
