// A kernel's SPIR-V module, decoded for the interpreter.
//
// An invocation has a frame of 64-bit registers, one for each scalar, in which narrower values are extended with zeros.
// SPIR-V has no recursion, so locals, parameters and return addresses have fixed registers too.
#pragma once

#include <spirv/unified1/spirv.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <sheen/abi/kernel_description.hpp>

#include "runtime/kernels/invocation_shape.hpp"

namespace sheen::detail::interpreter {

/// An object's number and a signed offset in bytes. No 32-bit subscript can lead from one object into another.
using address = std::uint64_t;

constexpr address address_of(std::size_t object) { return ((2 * address{object}) + 1) << 39; }
constexpr std::size_t object_of(address place) { return place >> 40; }
constexpr std::int64_t offset_of(address place) {
  return static_cast<std::int64_t>(place - address_of(object_of(place)));
}

/// What an instruction does with the registers `to`, `a`, `b` and `c`.
enum class action : std::uint8_t {
  copy,
  arithmetic,  ///< `code` is the opcode.
  extended,    ///< `code` is an instruction of GLSL.std.450.
  divide,      ///< Integers. `code` is the opcode.
  join,        ///< The halves `a` and `b`.
  split,       ///< Into `to` and the next.
  advance,  ///< The address `a`, by `b` elements of `c` bytes, where `c` is a number. Unless `wide`, that has 32 bits.

  load_local,   ///< `count` scalars, at `a`.
  store_local,  ///< From `b`.
  load,         ///< The low two bits of `c` are those of the first byte that the source reads.
  load_beyond,  ///< The last word of a misaligned scalar, which may be the one after its buffer.
  store,
  load_bytes,   ///< The `c` bits from bit `b`.
  clear_bytes,  ///< Those not in the mask `b`. This half of a narrow store is the one that is checked.
  set_bytes,
  atomic,  ///< `code` is the opcode, `b` the value and `c` the comparator.

  // Here `to` is the number of an instruction.
  jump,
  jump_unless,
  call,  ///< Leaves the return address in `a`.
  return_,

  // An invocation waits at these.
  ballot,
  shuffle,
  subgroup_barrier,
  group_barrier,
  end,
};

struct instruction {
  action what = action::end;
  bool wide = false;  ///< Whether the first operand, or the scalar in memory, has 64 bits.
  bool wide_result = false;
  std::uint8_t count = 1;
  std::uint16_t code = 0;
  std::uint16_t line = 0;
  std::uint16_t semantics = 0, failure_semantics = 0;
  std::uint32_t to = 0, a = 0, b = 0, c = 0;
};

struct variable {
  SpvStorageClass storage = SpvStorageClassFunction;
  std::string name;
  std::size_t size = 0;                   ///< In bytes. A scalar of a local has those of a register.
  std::uint32_t first_register = 0;       ///< Of a local or a built-in.
  std::vector<std::uint32_t> words = {};  ///< Of a constant table.
};

struct program {
  std::vector<instruction> code;
  std::uint32_t entry = 0;
  std::vector<std::uint64_t> frame;  ///< With the constants in place. The first register is always zero.
  std::vector<variable> variables;   ///< The first objects of a launch.
  std::vector<std::string> lines;    ///< As `file:line`.

  struct built_in {
    SpvBuiltIn which;
    std::uint32_t first_register;
  };
  std::vector<built_in> built_ins;

  std::uint32_t failure = 0;  ///< The register that says whether a check has failed, which is otherwise the first.
  int invocations = 0;        ///< In a group.
  int subgroup_size = 0;
  invocation_shape shape;
};

program decode(const kernel_abi::kernel_description& kernel, int subgroup_size, invocation_shape shape);

/// For what the generator never emits.
[[noreturn]] void unsupported(const char* what, std::uint32_t number);

}  // namespace sheen::detail::interpreter
