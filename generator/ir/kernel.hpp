// The functions of one kernel, and the means to add instructions to them. An instruction that nothing needs is removed
// later, so emitting one in case is harmless.
#pragma once

#include <cstdint>
#include <string_view>

#include <sheen/abi/window_shape.hpp>
#include <sheen/generator/ir/instruction.hpp>
#include <sheen/generator/support/list.hpp>

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

namespace sheen::generator::ir {

struct function {
  value self{};
  value prologue{};  ///< A marker. What stands before it runs first, and can be used throughout.
  value last{};      ///< Its `return_`.
  int parameters = 0;
  std::string_view label;  ///< If it has no name in the source.

  // These let a pass skip it. The first two cover what it calls.
  bool has_checks = false, has_prints = false;
  bool has_loads = false, has_accesses = false, has_signed_divisions = false;

  int cost = 0, loops = 0;  ///< As the kernel counts them.
  int calls = 0;            ///< Of it.
  bool has_recursion = false;
  math_function stands_for{};  ///< It gives the exact result of this instruction.
  bool is_cold = false;        ///< `[[gnu::cold]]`
  int cold_cost = 0;           ///< The part of `cost` that is in such functions.
};

enum class space : std::uint8_t {
  array,      ///< Parameter `number` of the kernel.
  neighbour,  ///< The element that window `number` reads at a fixed `distance`.
  arguments,  ///< The argument block, if it is in a buffer.
  table,      ///< Constants, from word `number` of `kernel::data` on.
  tables,     ///< The buffer of large tables.
  shared,
  report,
  alarm,
};

struct memory_object {
  space kind{};
  int number = 0;
  int size = 0;  ///< In bytes, of a table or of shared memory.
  int unit = 4;  ///< Shared memory is an array of so many bytes.
  bool is_writable = false;
  bool is_per_subgroup = false;  ///< Each subgroup has `size` bytes.
  bool needs_barriers = true;
  bool is_padded = false;  ///< A table that may be read one word past its end.
  int distance[3]{};
  value self{};
};

/// An input array that a stage reads by position. A plain element is a window with no radius.
struct window {
  int array = 0;
  int element_size = 0;
  int scalar_size = 0;  ///< That of each of an element's scalars, if they have one size and fill it.
  kernel_abi::window_shape shape{};
  bool has_neighbours = false;   ///< It is read as a window.
  bool has_own_extents = false;  ///< They may be larger than the output's.
  bool is_produced = false;      ///< Another function makes each element, of those of the array.

  /// A stage tends to read a larger element only in part, and only on some paths.
  [[nodiscard]] constexpr bool is_small() const { return element_size <= (has_neighbours ? 16 : 128); }
};

/// The threads of a workgroup kernel. Every invocation runs the whole kernel, and a thread loop is a phase of it.
struct workgroup {
  int extents[3] = {1, 1, 1};  ///< Of x, y and z.
  value index{}, coordinates[3]{};
  value lane{}, subgroup{};  ///< None unless the kernel uses subgroups.
  value subgroup_size{}, subgroup_count{};
  value group_index{};          ///< For the report.
  value group_places[4]{};      ///< The coordinates and the index, as the kernel's own code has them.
  bool shares_outputs = false;  ///< Threads pass values to each other through them.

  [[nodiscard]] constexpr int size() const { return extents[0] * extents[1] * extents[2]; }
  [[nodiscard]] constexpr bool is_position(value number) const {
    return number == index || number == subgroup || number == coordinates[0] || number == coordinates[1] ||
           number == coordinates[2];
  }
};

class kernel {
 public:
  constexpr kernel() { declare(opcode::marker, none); }
  kernel(const kernel&) = delete;
  kernel& operator=(const kernel&) = delete;
  constexpr ~kernel() { raw_memory::deallocate(&at); }

  /// Adds an instruction before the `cursor`.
  constexpr value emit(opcode code, type of, value a = {}, value b = {}, value c = {}, std::uint64_t bits = 0) {
    if (size == pool_capacity) throw pool_exhausted{};
    const instruction made{code, of, a, b, c, at[cursor].previous, cursor, where, bits};
    at[size] = made;
    ++cost;
    return at[cursor].previous = at[made.previous].next = value(size++);
  }

  /// Makes an instruction that is in no list.
  constexpr value declare(opcode code, type of, std::uint64_t bits = 0, int scale = 0) {
    if (size == pool_capacity) throw pool_exhausted{};
    const instruction made{code, of, {}, {}, {}, {}, {}, {}, bits, scale};
    at[size] = made;
    return value(size++);
  }

  constexpr void place_before(value next, value placed) const {
    at[placed].previous = at[next].previous;
    at[placed].next = next;
    at[next].previous = at[at[next].previous].next = placed;
  }

  /// Its own links stay, so a walk can go on from it.
  constexpr void remove(value each) const {
    at[at[each].previous].next = at[each].next;
    at[at[each].next].previous = at[each].previous;
  }

  /// Gives every use of an instruction another value.
  constexpr void replace(value each, value with) const {
    instruction& it = at[each];
    it = {opcode::copy, it.of, with, {}, {}, it.previous, it.next, it.where, 0, 0, 0, {}, it.named};
  }

  /// Emits a copy of an instruction.
  constexpr value clone(value each) {
    const value made = emit(opcode::marker, none);
    instruction copy = at[each];
    copy.previous = at[made].previous;
    copy.next = at[made].next;
    at[made] = copy;
    return made;
  }

  constexpr value marker() {
    --cost;
    return emit(opcode::marker, none);
  }

  constexpr value constant(type of, std::uint64_t bits) {
    value& known = constants_[bits, static_cast<int>(of)];
    if (known) return known;
    instruction& made = at[known = declare(opcode::constant, of, bits)];
    made.is_constant = true;
    made.is_natural = bits >> 31 == 0;
    return known;
  }

  constexpr value number(std::int64_t given) { return constant(int32, static_cast<std::uint32_t>(given)); }
  constexpr value truth(bool holds) { return constant(boolean, holds ? 1 : 0); }

  constexpr value built_in(ir::built_in which, int axis_or_default = 0) {
    const value made = declare(opcode::built_in, int32, static_cast<int>(which), axis_or_default);
    at[made].is_natural = true;
    return made;
  }

  constexpr value global(ir::global which) {
    value& known = globals_[static_cast<int>(which)];
    return known ? known : known = declare(opcode::global, int32, static_cast<int>(which));
  }

  constexpr value variable(type of) { return declare(opcode::variable, of); }

  constexpr value memory(const memory_object& made) {
    const int number = objects.add(made);
    return objects[number].self = declare(opcode::memory, none, number);
  }

  [[nodiscard]] constexpr memory_object& object_of(value declared) const {
    return objects[static_cast<int>(at[declared].bits)];
  }

  constexpr int add_operands(const value* given, int count) {
    const int first = operands_.size();
    for (int i = 0; i < count; ++i) operands_.add(given[i]);
    operands_.add({});
    return first;
  }

  constexpr value emit_with(opcode code, type of, const list<value>& given, value a = {}) {
    const value made = emit(code, of, a);
    at[made].operands = add_operands(given.begin(), given.size());
    return made;
  }

  constexpr value extract(value whole, type of, int part) { return emit(opcode::extract, of, whole, {}, {}, part); }

  constexpr value vector(const value* words, int width) {
    if (width == 1) return *words;
    const value made = emit(opcode::construct, words_type(width));
    at[made].operands = add_operands(words, width);
    return made;
  }

  constexpr value load(value from, value index = {}) {
    at[from].has_effects = current.has_loads = true;
    return emit(opcode::load, at[from].of, from, index);
  }

  constexpr void store(value to, value stored, value index = {}) { emit(opcode::store, none, to, index, stored); }

  /// Byte `index * scale + offset` of a memory object.
  struct address {
    value memory{}, index{};
    int scale = 0;
    std::int64_t offset = 0;
  };

  constexpr value access(opcode code, type of, const address& place, value operand = {}) {
    const value made = emit(code, of, place.memory, place.index, operand, static_cast<std::uint64_t>(place.offset));
    at[made].scale = place.scale;
    current.has_accesses = true;
    return made;
  }

  constexpr value read(type of, const address& from) { return access(opcode::read, of, from); }
  constexpr void write(const address& to, value stored) { access(opcode::write, none, to, stored); }

  /// It neither acquires nor releases.
  constexpr value atomic(atomic_operation update, type of, const address& place, value operand = {}) {
    const value made = access(opcode::atomic, update == atomic_operation::store ? none : of, place, operand);
    at[made].update = update;
    at[made].has_effects = update != atomic_operation::load;
    return made;
  }

  [[nodiscard]] constexpr address address_of(value access) const {
    const instruction& it = at[access];
    return {it.a, it.b, it.scale, static_cast<std::int64_t>(it.bits)};
  }

  // Regions.

  constexpr value begin_if(value condition) { return emit(opcode::if_, none, condition); }

  /// An `else_`, `step`, `break_`, `break_unless` or `continue_`.
  constexpr value control(opcode code, value opener, value condition = {}) {
    const value made = emit(code, none, condition);
    at[made].region = opener;
    return made;
  }

  constexpr value end(value opener, value again = {}) {
    return at[opener].region = control(opcode::end, opener, again);
  }

  /// A result or a carried value, which is still to be placed.
  constexpr value declare_of(value opener, opcode code, type of) {
    const value made = declare(code, of);
    at[made].region = opener;
    return made;
  }

  constexpr void yield_before(value exit, value target, value given) {
    const value outer = cursor;
    cursor = exit;
    emit(opcode::yield, none, target, given);
    cursor = outer;
  }

  /// What the arms of a finished `if_` give. `middle` is its `else_`.
  constexpr value merge(value middle, value first, value second) {
    const value opener = at[middle].region;
    const value made = declare_of(opener, opcode::result, at[first].of);
    yield_before(middle, made, first);
    yield_before(at[opener].region, made, second);
    place_before(at[at[opener].region].next, made);
    return made;
  }

  /// A value that an open loop carries. Without a `first` one, it is undefined on the first trip.
  constexpr value carry(value loop, type of, value first = {}) {
    const value made = declare_of(loop, opcode::carried, of);
    if (first) yield_before(loop, made, first);
    place_before(at[loop].next, made);
    return made;
  }

  // Functions.

  /// What `end_function` goes back to.
  struct suspended {
    function outer;
    value cursor;
    int cost, loops, hazards;
  };

  constexpr suspended begin_function() {
    const suspended outer{current, cursor, cost, loops, hazards};
    cost = loops = 0;
    current = {declare(opcode::function, none), {}, declare(opcode::return_, none)};
    at[current.self].next = cursor = current.last;
    at[cursor].previous = current.self;
    at[current.prologue = marker()].has_effects = true;
    return outer;
  }

  constexpr value end_function(const suspended& outer, const list<value>& parameters, const list<value>& given) {
    const value self = current.self;
    at[current.last].operands = add_operands(given.begin(), given.size());
    at[self].of = given.empty() ? none : given.size() == 1 ? at[given[0]].of : results;
    at[self].bits = functions.size();
    current.parameters = add_operands(parameters.begin(), parameters.size());
    current.cost = cost;
    current.loops = loops;
    functions.push(current);
    resume(outer);
    return self;
  }

  /// Forgets the current function.
  constexpr void resume(const suspended& outer) {
    current = outer.outer;
    cursor = outer.cursor;
    cost = outer.cost;
    loops = outer.loops;
    hazards = outer.hazards;
  }

  [[nodiscard]] constexpr function& function_of(value self) const { return functions[static_cast<int>(at[self].bits)]; }

  constexpr value call(value callee, const list<value>& arguments) {
    function& called = function_of(callee);
    ++called.calls;
    const value made = emit_with(opcode::call, at[callee].of, arguments, callee);
    at[made].has_effects = called.has_checks || called.has_prints;
    cost += called.cost;
    current.cold_cost += called.is_cold ? called.cost : called.cold_cost;
    loops += called.loops;
    ++hazards;
    current.has_checks = current.has_checks || called.has_checks;
    current.has_prints = current.has_prints || called.has_prints;
    return made;
  }

  constexpr value result_of(value made_call, type of, int which) {
    return at[made_call].of == results ? extract(made_call, of, which) : made_call;
  }

  [[nodiscard]] constexpr bool is_used(value each) const { return at[each].used_in == sweeps; }

 private:
  pool<value> operands_;
  table<value> constants_;
  value globals_[5]{};

 public:
  /// Subscripting these costs less than a call.
  items_of<instruction>& at = *raw_memory::allocate<items_of<instruction>>();
  items_of<value>& operands = operands_.items;
  int size = 0;

  list<function> functions;  ///< Each comes after those that it calls, and so the last is the entry point.
  pool<memory_object> objects;
  list<window> windows;
  workgroup threads;
  const std::uint32_t* data = nullptr;  ///< Of the tables.
  int sweeps = 0;                       ///< The runs of `remove_dead_code` so far.

  // Where instructions now go.
  function current;
  value cursor{};
  position where{};

  // In the current function so far. The first two count those of another at each call.
  int cost = 0;  ///< Instructions.
  int loops = 0;
  int hazards = 0;  ///< Instructions that must not run unless the source says so.
};

/// While it lives, code goes just before an instruction.
class insertion {
 public:
  constexpr insertion(kernel& code, value before) : code_(code), cursor_(code.cursor), hazards_(code.hazards) {
    code.cursor = before;
  }
  insertion(const insertion&) = delete;
  insertion& operator=(const insertion&) = delete;

  constexpr ~insertion() {
    code_.cursor = cursor_;
    code_.hazards = hazards_;
  }

 private:
  kernel& code_;
  value cursor_;
  int hazards_;
};

/// While it lives, a pass adds to a finished function.
class editing {
 public:
  constexpr editing(kernel& code, function& edited) : code_(code), edited_(edited) { code.current = edited; }
  editing(const editing&) = delete;
  editing& operator=(const editing&) = delete;
  constexpr ~editing() { edited_ = code_.current; }

 private:
  kernel& code_;
  function& edited_;
};

}  // namespace sheen::generator::ir

#pragma GCC diagnostic pop
