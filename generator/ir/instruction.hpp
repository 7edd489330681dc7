// The IR: structured, in SSA form, and the same for every back end. docs/architecture.md has an example.
//
// A function is one list of instructions, in which a region is the part between an opener and its `end`. A value can be
// used in the rest of the region that makes it, and in the regions nested there. It gets out only as a `result`, which
// each exit of the region sets with a `yield`. A loop passes values from trip to trip as `carried` ones, likewise.
#pragma once

#include <cstdint>

#include <sheen/generator/support/operations.hpp>
#include <sheen/generator/support/position.hpp>

namespace sheen::generator::ir {

/// An instruction, and what it gives. Zero is none.
enum value : int {};

/// Integers of 32 and 64 bits have no sign: instructions do. Narrower ones are only moved, selected and converted.
enum class type : std::uint8_t {
  none,
  boolean,
  int8,
  uint8,
  int16,
  uint16,
  int32,
  float32,
  int32x2,
  int32x4,
  results,  ///< Of a function that has several.
  // Those that a device may lack.
  int64,
  float64,
};
using enum type;

/// In memory, where a `boolean` is a byte.
inline constexpr int sizes[] = {0, 1, 1, 1, 2, 2, 4, 4, 8, 16, 0, 8, 8};

constexpr int size_of(type of) { return sizes[static_cast<int>(of)]; }
constexpr bool is_narrow(type of) { return of >= int8 && of <= uint16; }
constexpr bool is_float(type of) { return of == float32 || of == float64; }

/// Of 1, 2 or 4 words.
constexpr type words_type(int width) { return width == 1 ? int32 : width == 2 ? int32x2 : int32x4; }

enum class opcode : std::uint8_t {
  marker,  ///< Does nothing. Code can be inserted before it.

  // Declarations, which are in no list and can be used anywhere in their function.
  function,   ///< Number `bits`. Its `next` is the first instruction.
  constant,   ///< `bits`. An integer of up to 32 bits is extended to 32 by its own sign.
  parameter,  ///< Of a function.
  argument,   ///< Word `bits` of the kernel's argument block. It is at most `scale`, unless that is zero.
  built_in,   ///< `bits` is a `built_in`, and `scale` its axis or its default.
  memory,     ///< Memory object number `bits`.
  variable,   ///< A scalar, or an array of `bits` scalars. It dies with any loop trip that starts before value `scale`.
  element,    ///< The variable that is element `bits` of the array variable `a`.
  global,     ///< A variable that each invocation has in all functions. `bits` is a `global`.

  // Pure. Both operands have one type, but a shift's count has 32 bits. A `boolean` takes the bit operations and
  // equality.
  negate = static_cast<int>(operation::negate),
  complement,
  logical_not,
  add,
  subtract,
  multiply,
  divide,
  remainder,
  shift_left,
  shift_right,
  bit_and,
  bit_or,
  bit_xor,
  equal,
  not_equal,
  less,
  less_equal,
  greater,
  greater_equal,
  select,   ///< a ? b : c
  guard,    ///< The same, where `a` holds unless a check has failed, so that analyses may take it for `b`.
  copy,     ///< Of `a`.
  convert,  ///< As in C++, between two numbers. `is_signed` is of the source if that is an integer, else of the result.
  bit_cast,         ///< Between types of one size.
  math,             ///< The `math_function` `bits`, of a, b and c.
  extract,          ///< Part `bits` of a vector, or of the results of a call.
  construct,        ///< A vector of `operands`.
  neighbour_index,  ///< Of the element that window `bits` reads at the distances a, b and c.
  is_inside,        ///< Whether that element exists, for a window whose border is zero.

  // These can be left out if nothing uses them, unless they have `has_effects`.
  load,     ///< From the variable `a`, at index `b` if it is an array.
  read,     ///< From the memory `a`, at byte `b * scale + bits`. `b` may be none.
  result,   ///< Of the `region` that has just ended, or just come to its `step`.
  carried,  ///< At the start of the loop `region`.
  ballot,   ///< A bit for each lane of the subgroup in which `a` holds.
  shuffle,  ///< The word `a` of lane `b`.
  call,     ///< Of the function `a`, with `operands`.
  atomic,   ///< `update` with `c`, at a place as for `read`. It gives the old value. `operands` has the expected one.

  store,  ///< `c`, at a place as for `load`.
  yield,  ///< Sets the result or carried value `a` to `b`. It stands just before an exit, or before a loop.

  write,    ///< `c`, at a place as for `read`.
  check,    ///< That `a` holds. `bits` counts the kernel's checks from 1.
  print,    ///< The words `operands`. `bits` counts the kernel's formats from 1.
  work_on,  ///< A failure from here on is one of element `a`.
  recurse,  ///< Runs the loop `region` anew, as a call. The variable `a` counts the calls, of which `bits` are allowed.
  barrier,  ///< For all threads at the `level` `bits`.

  // A phase says who runs the code up to its `end_phase`. It limits no value. `bits` is a `phase`.
  phase,
  end_phase,

  // An opener's `region` is its end, and that of the others is their opener.
  if_,           ///< `a`
  block,         ///< Runs once.
  loop,          ///< With `bits` if the driver should unroll it.
  else_,         ///< Optional.
  step,          ///< Of a loop: where `continue_` goes. It has no exit.
  end,           ///< A loop goes round again, unless there is an `a` that is false.
  break_,        ///< Out of a block or a loop, however far out that is.
  break_unless,  ///< Out of the innermost, unless `a`.
  continue_,
  return_,  ///< `operands`. It ends every function, and stands nowhere else.
};

static_assert(static_cast<int>(opcode::greater_equal) == static_cast<int>(operation::greater_equal));

enum class built_in : std::uint8_t {
  // Of the element that the element function computes.
  element_index,
  coordinate,
  // Of an invocation.
  invocation,  ///< Its number in the whole dispatch.
  group_position,
  local_index,
  lane,
  subgroup,
  // What the loader chooses.
  subgroup_size,
  group_size,
  subgroup_count,
  segment_length,
  strip_length,
  has_alarm,
  has_whole_segments,
  has_float_atomics,
};

/// The middle three are those of a `message_header`, and the last is what `work_on` has named.
enum class global : std::uint8_t { failure, place, phase, thread, element };

/// Who runs some code as one.
enum class level : std::uint8_t { group, subgroup, thread };

enum class phase : std::uint8_t {
  threads,    ///< Each thread for itself.
  subgroups,  ///< Each subgroup for itself.
  leader,     ///< One thread for all.
};

/// It has no default initialisers, because a member that is left out of a list then costs no compile time.
struct instruction {
  opcode code;
  type of;
  value a, b, c;
  value previous, next;
  position where;
  std::uint64_t bits;
  int scale;
  int operands;  ///< In `kernel::operands`, up to the next zero.
  value region;
  position named;

  bool is_constant;
  bool is_signed;
  bool is_exact;  ///< The driver must not contract or reorder it. An atomic addition of words that are floats. A shift
                  ///< that loses no bit.
  bool is_natural;   ///< An integer that is known to be below 2^31, and not by wrapping. A loop that has few trips.
  bool has_effects;  ///< Of a variable: something loads it.

  atomic_operation update;
  bool acquires, releases;  ///< A barrier releases if it orders buffers as well as shared memory.
  bool is_unshared;         ///< As `intrinsic::unshared_atomic`.
  bool is_plain;  ///< An atomic operation that stands for an access to part of a word. A check that the source does not
                  ///< have. A comparison under `fast_math`. An `if_` that no thread enters after a failure. A read
                  ///< that may follow one, and so be misaligned.

  int used_in;  ///< The last run of `remove_dead_code` that found a use.
  int scratch;  ///< For the pass under way. That of a declaration is zero between passes.
};

}  // namespace sheen::generator::ir
