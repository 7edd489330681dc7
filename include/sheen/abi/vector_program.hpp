// A kernel as the CPU back end runs it: explicit vector instructions, with one element or thread in each lane. It is
// the same for every instruction set and number of lanes. detail/simd/ has what each instruction does.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace sheen::vector_abi {

inline constexpr int lane_limit = 32;

/// What a slot holds: one value for all lanes, or a varying one. Integers have no sign, but instructions do. A
/// condition is an integer of zeros or of ones, and a mask is a condition that says which lanes are active.
enum form : std::uint8_t {
  u8,
  u16,
  u32,
  u64,
  f32,
  f64,
  varying = 8,
  varying_u8 = varying,
  varying_u16,
  varying_u32,
  varying_u64,
  varying_f32,
  varying_f64,
};

inline constexpr int form_sizes[] = {1, 2, 4, 8, 4, 8, 0, 0, 1, 2, 4, 8, 4, 8};

constexpr form in_lanes(form of) { return form(of | varying); }
constexpr form alone(form of) { return form(of & 7); }

/// The integer of so many bytes.
constexpr form integer_form(int size) { return size == 4 ? u32 : size == 8 ? u64 : form(size - 1); }

enum class opcode : std::uint8_t {
  nothing,

  // Lane by lane, on operands of the form `from`. None traps, whatever an inactive lane holds.
  negate,
  absolute,
  root,
  floor,
  ceiling,
  truncate,
  round,  ///< To the nearest, and ties to even.
  highest_bit,
  lowest_bit,
  bit_count,
  add,
  subtract,
  multiply,
  multiply_high,
  multiply_add,  ///< It may round once or twice.
  fused_multiply_add,
  divide,  ///< This and the shifts have a uniform `b` if they have a `variant`. The divisor is then a constant.
  signed_divide,
  shift_left,
  shift_right,
  signed_shift_right,
  bit_and,
  bit_or,
  bit_xor,
  and_not,  ///< a & ~b
  minimum,  ///< a < b ? a : b
  signed_minimum,
  maximum,  ///< a > b ? a : b
  signed_maximum,
  equal,
  not_equal,
  less,
  signed_less,
  less_equal,
  signed_less_equal,
  select,  ///< a ? b : c, where `a` is a condition of their size.

  constant,  ///< `bits`
  copy,      ///< The bits of `a`.
  convert,
  signed_convert,
  broadcast,
  ramp,       ///< a + lane * bits
  reverse,    ///< The lanes of `a`.
  shuffle,    ///< Lane `b` of `a`. `b` varies if the result does.
  lane_bits,  ///< A bit for each lane of a mask.
  lane_count,
  call_address,

  // At the address `a + b * scale + bits`, where `b` has a sign and the form `from`. A form that varies has its lanes
  // side by side.
  address,  ///< In this, `load` and `store`, a `variant` multiplies what is added to `a` by the number of lanes.
  load,
  load_masked,
  load_fields,  ///< Each lane has `variant` numbers in turn, which go to as many slots.
  gather,       ///< `b` varies. It has no mask, so every lane must have an address that can be read.
  load_quad,    ///< Four words for each lane, to four slots. Unless `b` varies, the lanes are `stride` bytes apart. The
                ///< `variant` is how many are used.

  // These have effects. They store `c`, and the slots after it.
  store,
  store_masked,
  store_fields,
  scatter,
  store_quad,
  add_fields,  ///< Lane by lane, adds `variant` numbers to as many in a row, of 16 bytes at most, which no other core
               ///< touches.
  prefetch,    ///< A number for each lane. The address need not exist.
  atomic,      ///< The `variant` is an `atomic_variant`. The expected value is in the slot after `c`.

  // `to` is the distance to the instruction that is meant, and the `variant` is a `test` of `a`.
  fail,   ///< Ends the kernel if `a` has a lane, at check number `bits`.
  call,   ///< Of the function that starts with that `block`. Its values pass through memory. With `bits` it is rare.
  exit,   ///< Goes past that `end`.
  block,  ///< With `bits` it is rare.
  loop,
  end,
};

enum test : std::uint8_t { always, if_any, if_none };

/// Added to the number of an atomic operation.
enum atomic_variant : std::uint8_t { has_sign = 16, is_unshared = 32 };

/// It has no default initialisers, because a member that is left out of a list then costs no compile time.
struct instruction {
  opcode code;
  form of, from;  ///< Of the result, and of the operand that decides.
  std::uint8_t variant;
  int to, a, b, c, mask;  ///< Slots. The first holds a uniform zero, and as a mask it stands for all lanes.
  int scale, stride;
  std::int64_t bits;
};

/// How a kernel reaches the array of one parameter. A position is `slabs[d] + row * row_stride + x` elements past
/// `data`, where `d` counts along the slowest axis of a window, and the others along the rest, all from its first
/// neighbour.
struct array_view {
  const std::byte* data;
  const int* slabs;  ///< Only for a window that reaches along the slowest of several axes.
  int row_stride, plane_length;
};

/// Some rows of a stage's elements, or one group. Whole vectors are read and written past the end of each row, and up
/// to `kernel_abi::buffer_alignment` bytes are read past any other address.
struct call {
  const std::byte* block;  ///< The argument block.
  const array_view* arrays;
  const std::uint32_t* tables;
  std::byte *shared, *lane_memory, *thread_memory, *report;
  int position[3];  ///< Along z, y and x: of the first element, or of the group.
  int rows, columns;
  int first_element, row_length;  ///< In the whole output.
  std::uintptr_t ahead;  ///< What a kernel with a window prefetches meanwhile, `ahead_step` bytes for each element.
  std::int64_t ahead_step;
};

/// Zero, or the number of the check that failed times `lane_limit`, plus the lane.
using entry_point = int (*)(const call& work);

/// Where a kernel with checks keeps the element and the thread that each lane works on, in bytes for each lane. -1 is
/// none.
inline constexpr int noted_element = 0, noted_thread = 4, noted_size = 8;

struct requirements {
  int slots = 0;
  int registers = 1;  ///< How many vectors of 32-bit lanes to compute at once, as far as the next two allow.
  int fewest_lanes = 1, most_lanes = lane_limit;
  int shared_size = 0, lane_size = 0, thread_size = 0;  ///< In bytes, of the `call`'s three memories.
  int smallest_scale = 1 << 16;                         ///< An index reaches 2^31 times as many bytes.
  bool reads_outputs = false;

  [[nodiscard]] constexpr int lanes_in(int vector_size) const {
#ifdef __x86_64__
    // Few processors have only SSE2, so its code is the least that will do.
    const int wanted = (vector_size == 16 && registers == 2 ? 1 : registers) * vector_size / 4;
#else
    const int wanted = registers * vector_size / 4;
#endif
    return wanted < fewest_lanes ? fewest_lanes : wanted > most_lanes ? most_lanes : wanted;
  }
};

struct program {
  requirements needs;
  std::span<const instruction> code;  ///< Functions, each a `block`.
  const std::uint32_t* tables = nullptr;
  const char* remarks = "";  ///< Lines, for `explain`.

  // The host compiler's build of the code for this processor, if it optimises.
  entry_point entry = nullptr;
  int vector_size = 0;  ///< In bytes.

  [[nodiscard]] constexpr program with(entry_point compiled, int size) const {
    return {needs, code, tables, remarks, compiled, size};
  }
  [[nodiscard]] constexpr int lanes() const {
    return entry != nullptr ? needs.lanes_in(vector_size) : needs.most_lanes;
  }
};

}  // namespace sheen::vector_abi
