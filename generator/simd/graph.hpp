// A kernel on its way to vector instructions: the IR with its calls inlined and its addresses spelled out, and what the
// analysis finds. It has the IR's opcodes, with these differences:
//
// - `memory` is the address `a + b * scale + bits`, and an access has such an address in `a`.
// - A `write` of nothing is a prefetch.
// - A loop is left only by a break, and has no `step` or `continue_`.
// - A `built_in` is a `source`, and an `argument` is read from the address `a + bits`, which never changes.
#pragma once

#include <climits>
#include <cstdint>

#include <sheen/generator/ir/kernel.hpp>

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

namespace sheen::generator::simd {

using ir::opcode;

enum class source : std::uint8_t { call_address, lane_count, lane, thread };

/// The `stride` of a value whose lanes follow no rule.
inline constexpr int irregular = INT_MIN;

struct node {
  opcode code;
  ir::type of;
  int a, b, c;
  int previous, next;
  position where;
  std::uint64_t bits;
  int scale;
  int region;  ///< As in the IR. Of a variable: the phase that uses it, or -1 for several.
  int parts;   ///< In `graph::parts`, up to the next zero.

  int twin;  ///< The first lane of an index in 64 bits, which the host compiler can step pointers by.

  bool is_signed, is_exact, is_natural;
  bool is_invariant;     ///< It follows from the kernel's arguments alone.
  bool is_padded;        ///< An access that inactive lanes may make too. Of an `if_`: its first lane always takes it.
  bool is_writable;      ///< An access to memory that the kernel can change.
  bool is_accumulation;  ///< An atomic operation on an array that no other core touches.
  bool is_cold, has_checks;  ///< Of a call.
  std::uint8_t update;

  // What `shapes` finds.
  int stride;                 ///< From lane to lane. Zero if it is uniform.
  bool is_aligned;            ///< The first lane's is a multiple of the number of lanes.
  bool is_own;                ///< It may differ between the threads of a group, or needs a loop over them.
  bool is_set, is_given_own;  ///< Of a result or a carried value, so far.
  bool is_divergent;          ///< A region whose lanes come to its end in several ways, or an exit that only some take.
  bool loses_lanes;           ///< A region that a divergent exit leaves.
  bool is_passed;             ///< A region that an exit to an outer one leaves.

  // The emitter's.
  int made;  ///< The instruction that has its value, or that of its first lane.
  int thread_loop;
  bool is_in_place;    ///< `made` stands where the node does. One that is borrowed may stand before its loop.
  bool is_recomputed;  ///< In each loop over the threads that uses it.
  int variable;        ///< The slot that yields set.
  int area;            ///< In memory, plus 1.
  bool has_range;
  std::int64_t low, high;  ///< With a sign.
};

struct graph_function {
  int first = 0, prologue = 0, last = 0;  ///< Markers, and a `return_`.
  int parameters = 0;
  int area = 0;
};

class graph {
 public:
  constexpr graph() { declare(opcode::marker, ir::none); }
  graph(const graph&) = delete;
  graph& operator=(const graph&) = delete;
  constexpr ~graph() { raw_memory::deallocate(&at); }

  constexpr int emit(opcode code, ir::type of, int a = 0, int b = 0, int c = 0, std::uint64_t bits = 0, int scale = 0) {
    if (size == pool_capacity) throw pool_exhausted{};
    const node made{code, of, a, b, c, at[cursor].previous, cursor, where, bits, scale};
    at[size] = made;
    return at[cursor].previous = at[made.previous].next = size++;
  }

  constexpr int declare(opcode code, ir::type of, std::uint64_t bits = 0) {
    if (size == pool_capacity) throw pool_exhausted{};
    const node made{code, of, 0, 0, 0, 0, 0, {}, bits};
    at[size] = made;
    return size++;
  }

  constexpr void place(int declared) const {
    at[declared].previous = at[cursor].previous;
    at[declared].next = cursor;
    at[cursor].previous = at[at[cursor].previous].next = declared;
  }

  /// Takes the nodes from `first` to `last` to the cursor.
  constexpr void move(int first, int last) const {
    at[at[at[first].previous].next = at[last].next].previous = at[first].previous;
    at[at[first].previous = at[cursor].previous].next = first;
    at[at[last].next = cursor].previous = last;
  }

  constexpr int marker() { return emit(opcode::marker, ir::none); }

  constexpr int control(opcode code, int opener, int condition = 0) {
    const int made = emit(code, ir::none, condition);
    at[made].region = opener;
    if (code == opcode::end) at[opener].region = made;
    return made;
  }

  constexpr int add_parts(const list<int>& given) {
    const int first = add_all(parts, given).first;
    parts.add(0);
    return first;
  }

  constexpr void begin_function() {
    current = {declare(opcode::marker, ir::none), 0, declare(opcode::return_, ir::none)};
    at[at[current.first].next = cursor = current.last].previous = current.first;
    current.prologue = marker();
  }

  constexpr int constant(ir::type of, std::uint64_t bits) {
    int& known = constants_[bits, (current.first * 16) + static_cast<int>(of)];
    return known ? known : known = in_prologue(opcode::constant, of, 0, bits);
  }

  constexpr int number(std::int64_t given) { return constant(ir::int32, static_cast<std::uint32_t>(given)); }

  constexpr int argument(ir::type of, int address, std::size_t offset) {
    int& known = arguments_[offset, address];
    return known ? known : known = in_prologue(opcode::argument, of, address, offset);
  }

  constexpr int built_in(source which) {
    int& known = arguments_[~static_cast<std::uint64_t>(which), current.first];
    if (known) return known;
    known = in_prologue(opcode::built_in, which == source::call_address ? ir::int64 : ir::int32, 0, int(which));
    at[known].is_invariant = which < source::lane;
    at[known].is_natural = which != source::call_address;
    return known;
  }

  /// A member of the `vector_abi::call`.
  constexpr int given(ir::type of, std::size_t offset) { return argument(of, built_in(source::call_address), offset); }

  constexpr int address(int start, int index, int scale, std::int64_t offset = 0) {
    if (!index && offset == 0) return start;
    return emit(opcode::memory, ir::int64, start, index, 0, static_cast<std::uint64_t>(offset), scale);
  }

  [[nodiscard]] constexpr bool is(int each, std::uint64_t bits) const {
    return at[each].code == opcode::constant && at[each].bits == bits;
  }

  /// Of words, either of which may be none.
  constexpr int add(int a, int b) { return a && b ? emit(opcode::add, ir::int32, a, b) : a + b; }
  constexpr int plus(int a, std::int64_t b) { return b == 0 ? a : add(a, number(b)); }
  constexpr int multiply(int a, int b) { return a ? emit(opcode::multiply, ir::int32, a, b) : 0; }
  constexpr int times(int a, std::int64_t b) { return b == 1 ? a : multiply(a, number(b)); }

  constexpr int with(opcode code, int a, std::int64_t b, bool is_signed = false) {
    const bool shifts = code == opcode::shift_left || code == opcode::shift_right;
    if (shifts && b == 0) return a;
    const ir::type of = at[a].of;
    const int made = emit(code, code >= opcode::equal ? ir::boolean : of, a,
                          shifts || of != ir::int64 ? number(b) : constant(of, static_cast<std::uint64_t>(b)));
    at[made].is_signed = is_signed;
    return made;
  }

  constexpr int math(math_function which, int a, int b = 0, int c = 0) {
    return emit(opcode::math, at[a].of, a, b, c, static_cast<int>(which));
  }

  constexpr int convert(int given, ir::type to, bool is_signed = false) {
    if (at[given].of == to) return given;
    const int made = emit(opcode::convert, to, given);
    at[made].is_signed = is_signed;
    return made;
  }

  constexpr int bit_cast(int given, ir::type to) {
    return at[given].of == to ? given : emit(opcode::bit_cast, to, given);
  }
  constexpr int select(int condition, int a, int b) { return emit(opcode::select, at[a].of, condition, a, b); }

  items_of<node>& at = *raw_memory::allocate<items_of<node>>();
  int size = 0;
  pool<int> parts;
  list<graph_function> functions;  ///< The kernel, and then each after those that call it.
  table<int> function_numbers;     ///< For each of the IR's that is not inlined.

  graph_function current;
  int cursor = 0;
  position where{};

 private:
  constexpr int in_prologue(opcode code, ir::type of, int a, std::uint64_t bits) {
    const int outer = cursor;
    cursor = current.prologue;
    const int made = emit(code, of, a, 0, 0, bits);
    at[made].is_invariant = true;
    cursor = outer;
    return made;
  }

  table<int> constants_, arguments_;
};

}  // namespace sheen::generator::simd

#pragma GCC diagnostic pop
