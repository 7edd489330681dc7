// Copies a kernel's IR into a graph, with its calls inlined.
//
// A processor can stop at a failed check. So the flag that lets a GPU run on is always clear here, and its guards fold
// away.
#pragma once

#include <cstddef>
#include <cstdint>

#include <sheen/generator/simd/arrays.hpp>
#include <sheen/generator/simd/fast_math.hpp>
#include <sheen/generator/simd/positions.hpp>

namespace sheen::generator::simd {

class inliner {
 public:
  constexpr inliner(const ir::builder& from, graph& code, arrays& memory)
      : kernel_(from.code), code_(code), memory_(memory) {}

  constexpr void copy_stages(const ir::element_function& element, int rank) {
    const ir::function& whole = kernel_.function_of(element.code);
    begin_function();
    positions_.begin_loops(rank, !kernel_.windows.empty());
    if (whole.has_checks) note(vector_abi::noted_element, positions_.element_number());
    const int results = copy_body(whole);
    for (const ir::output& each : element.outputs) {
      if (each.parts.count > 0)
        memory_.write_output(each.array, &element.parts[each.parts.first], &code_.parts[results + each.parts.first],
                             each.parts.count);
    }
    positions_.end_loops();
    copy_callees();
  }

  constexpr void copy_workgroup() {
    memory_.subgroups = (kernel_.threads.size() + subgroup_size - 1) / subgroup_size;
    notes_threads_ = kernel_.functions.back().has_checks;
    begin_function();
    if (notes_threads_) note(vector_abi::noted_element, code_.number(-1));
    note_thread(false);
    copy_body(kernel_.functions.back());
    copy_callees();
  }

 private:
  using value = ir::value;
  using call = vector_abi::call;

  /// In instructions, which the further copies of a function may add.
  static constexpr int growth_limit = 600;

  constexpr void begin_function() {
    code_.begin_function();
    instance_ = ++instances_;
  }

  constexpr void copy_callees() {
    code_.functions.push(code_.current);
    for (int which = kernel_.functions.size() - 1; which >= 0; --which) {
      const ir::function& it = kernel_.functions[which];
      int& number = code_.function_numbers[it.self];
      if (!number) continue;
      number = code_.functions.size();
      begin_function();
      list<int> parameters;
      for (int i = it.parameters; operands_[i]; ++i)
        parameters.push(nodes_[operands_[i]] =
                            code_.emit(opcode::parameter, from_[operands_[i]].of, 0, 0, 0, parameters.size()));
      code_.current.parameters = parameters.size();
      const int results = copy_body(it);
      at_[code_.current.last].parts = results;
      code_.functions.push(code_.current);
    }
  }

  constexpr void note(int which, int noted) { code_.emit(opcode::work_on, ir::none, noted, 0, 0, which); }

  constexpr void note_thread(bool is_inside) {
    if (notes_threads_) note(vector_abi::noted_thread, is_inside ? code_.built_in(source::thread) : code_.number(-1));
  }

  /// Gives its results, in the graph's `parts`.
  constexpr int copy_body(const ir::function& whole) {
    for (value each = from_[whole.self].next; each != whole.last; each = from_[each].next) {
      const ir::instruction& it = from_[each];
      if (it.where) code_.where = it.where;
      if (it.code >= opcode::phase)
        each = copy_control(each);
      else if (it.code >= opcode::negate)
        nodes_[each] = it.code < opcode::load ? copy_pure(it) : copy_other(each);
    }
    return code_.add_parts(operands_of(from_[whole.last]));
  }

  constexpr int node_of(value each) {
    return !each || from_[each].code >= opcode::negate || stamps_[each] == instance_ ? nodes_[each] : declared(each);
  }

  constexpr list<int> operands_of(const ir::instruction& it) {
    list<int> found;
    for (int i = it.operands; operands_[i]; ++i) found.push(node_of(operands_[i]));
    return found;
  }

  constexpr int declared(value each) {
    const ir::instruction& it = from_[each];
    int& made = nodes_[each];
    if (it.code == opcode::constant) {
      made = code_.constant(it.of, it.bits);
    } else if (it.code == opcode::argument) {
      made = code_.argument(ir::int32, code_.given(ir::int64, offsetof(call, block)), 4 * it.bits);
      at_[made].is_natural = it.is_natural;
    } else if (it.code == opcode::built_in) {
      return positions_.built_in(ir::built_in(it.bits), it.scale);
    } else if (it.code == opcode::variable || (it.code == opcode::global && !made)) {
      made = code_.declare(opcode::variable, it.of, it.code == opcode::global || it.bits == 0 ? 1 : it.bits);
    }
    stamps_[each] = instance_;
    return made;
  }

  constexpr int copy_pure(const ir::instruction& it) {
    if (it.code >= opcode::select && it.code != opcode::convert) return copy_special(it);
    const int a = node_of(it.a), b = node_of(it.b);
    if (at_[a].code == opcode::constant || at_[b].code == opcode::constant) {
      if (const int known = fold(it, a, b)) return known;
    }
    if (!it.is_exact && ir::is_float(it.of) && it.code >= opcode::add && it.code <= opcode::divide)
      return fast_.operate(it.code, a, b);
    if (it.code == opcode::add && at_[b].code == opcode::add && it.of == ir::int32 &&
        at_[at_[b].b].code == opcode::constant)
      return code_.add(sum_of(a, at_[b].a), at_[b].b);
    const int made = it.code == opcode::add && it.of == ir::int32 ? sum_of(a, b) : code_.emit(it.code, it.of, a, b);
    node& copy = at_[made];
    if (it.is_signed) copy.is_signed = true;
    if (it.is_exact) copy.is_exact = true;
    if (it.is_natural) copy.is_natural = true;
    if (at_[a].is_invariant && (!b || at_[b].is_invariant)) copy.is_invariant = true;
    return made;
  }

  /// Constants are added last, so that neighbouring indices have the rest in common.
  constexpr int sum_of(int a, int b) {
    int& known = sums_[(std::uint64_t(a) << 32) | unsigned(b), fast_.scope];
    return known ? known : known = code_.add(a, b);
  }

  /// Only what the flag of failure leads to. The host compiler folds the rest.
  constexpr int fold(const ir::instruction& it, int a, int b) {
    const bool are_known = at_[a].code == opcode::constant && at_[b].code == opcode::constant;
    if ((it.code == opcode::equal || it.code == opcode::not_equal) && are_known && at_[a].of == ir::int32)
      return code_.constant(ir::boolean, (a == b) == (it.code == opcode::equal) ? 1 : 0);
    if (it.code != opcode::bit_and || it.of != ir::boolean) return 0;
    return code_.is(a, 1) ? b : code_.is(b, 1) ? a : 0;
  }

  constexpr int copy_special(const ir::instruction& it) {
    if (it.code == opcode::guard) return node_of(it.b);
    if (it.code == opcode::construct) return code_.add_parts(operands_of(it));
    const int given[] = {node_of(it.a), node_of(it.b), node_of(it.c)};
    const auto [a, b, c] = given;
    switch (it.code) {
      case opcode::select:
        if (at_[a].code == opcode::constant) return at_[a].bits != 0 ? b : c;
        return code_.select(a, b, c);
      case opcode::copy: return a;
      case opcode::extract: return code_.parts[a + static_cast<int>(it.bits)];
      case opcode::neighbour_index: return memory_.neighbour_index(kernel_.windows[static_cast<int>(it.bits)], given);
      case opcode::is_inside: return code_.constant(ir::boolean, 1);
      case opcode::math:
        if (fast_math::has(math_function(it.bits))) return fast_.call(math_function(it.bits), a, b, c);
        return code_.emit(opcode::math, it.of, a, b, c, it.bits);
      default: return bit_cast(it, a);
    }
  }

  /// Whether one read can stand for both.
  static constexpr bool are_adjacent(const node& low, const node& high) {
    return low.code == opcode::read && high.code == opcode::read && !low.is_writable && low.a == high.a &&
           low.b == high.b && low.scale == high.scale && low.bits + 4 == high.bits;
  }

  constexpr int bit_cast(const ir::instruction& it, int a) {
    if (it.of == ir::int32x2) {
      const int whole = code_.bit_cast(a, ir::int64);
      return pair(code_.convert(whole, ir::int32),
                  code_.convert(code_.with(opcode::shift_right, whole, 32), ir::int32));
    }
    const bool joins = from_[it.a].of == ir::int32x2;
    const bool is_invariant =
        at_[joins ? code_.parts[a] : a].is_invariant && (!joins || at_[code_.parts[a + 1]].is_invariant);
    if (joins && are_adjacent(at_[code_.parts[a]], at_[code_.parts[a + 1]])) {
      const node low = at_[code_.parts[a]];
      const int made = code_.emit(opcode::read, it.of, low.a, low.b, 0, low.bits, low.scale);
      at_[made].is_padded = low.is_padded;
      return made;
    }
    if (joins) {
      const int high = code_.with(opcode::shift_left, code_.convert(code_.parts[a + 1], ir::int64), 32);
      a = code_.emit(opcode::bit_or, ir::int64, code_.convert(code_.parts[a], ir::int64), high);
    }
    const int made = code_.bit_cast(a, it.of);
    at_[made].is_invariant = is_invariant;
    return made;
  }

  constexpr int pair(int first, int second) {
    const int start = code_.parts.add(first);
    code_.parts.add(second);
    return start;
  }

  /// A result or a carried value, which a yield may name before it is placed.
  constexpr int target(value each) {
    if (stamps_[each] != instance_) nodes_[each] = code_.declare(from_[each].code, from_[each].of);
    stamps_[each] = instance_;
    return nodes_[each];
  }

  constexpr int copy_other(value each) {
    const ir::instruction& it = from_[each];
    switch (it.code) {
      case opcode::yield: return code_.emit(opcode::yield, ir::none, target(it.a), node_of(it.b));
      case opcode::result:
      case opcode::carried: {
        const int made = target(each), opener = nodes_[it.region];
        at_[made].region = it.code == opcode::result && !at_[opener].region ? at_[opener].c : opener;
        code_.place(made);
        return made;
      }
      case opcode::load:
      case opcode::store: return copy_variable_access(it);
      case opcode::read:
      case opcode::write: return copy_access(it);
      case opcode::atomic: return copy_atomic(it);
      case opcode::call: return copy_call(it);
      case opcode::shuffle: return code_.emit(opcode::shuffle, ir::int32, node_of(it.a), node_of(it.b));
      case opcode::ballot: {
        const int none = code_.number(0);
        const int start = pair(code_.emit(opcode::ballot, ir::int32, node_of(it.a)), none);
        pair(none, none);
        return start;
      }
      default: return 0;
    }
  }

  constexpr int copy_variable_access(const ir::instruction& it) {
    const ir::instruction& named = from_[it.a];
    int stored = node_of(it.c);
    if (named.code == opcode::global) {
      const auto which = ir::global(named.bits);
      if (which == ir::global::phase && !has_prints_) return code_.number(0);
      if (which == ir::global::failure || which == ir::global::element) {
        if (stored) which == ir::global::failure ? copy_check(stored) : note(vector_abi::noted_element, stored);
        return code_.number(0);
      }
      if (stored && which == ir::global::place && memory_.x) stored = positions_.element_number();
    }
    const bool is_element = named.code == opcode::element;
    return code_.emit(it.code, it.of, node_of(is_element ? named.a : it.a), node_of(it.b), stored,
                      is_element ? named.bits : 0);
  }

  /// `guard_failures` stores zero if the check holds, and else its number. All ones is another thread's failure.
  constexpr void copy_check(int stored) {
    const bool is_known = at_[stored].code == opcode::constant;
    const std::uint64_t number = at_[is_known ? stored : at_[stored].c].bits;
    if (number == 0 || number == 0xFFFFFFFF) return;
    code_.emit(opcode::check, ir::none, is_known ? code_.constant(ir::boolean, 0) : at_[stored].a, 0, 0, number);
  }

  constexpr int copy_access(const ir::instruction& it) {
    place found = memory_.locate(it, node_of(it.b));
    const ir::type of = it.c ? from_[it.c].of : it.of;
    const int width = of == ir::int32x4 ? 4 : of == ir::int32x2 ? 2 : 0;
    if (width == 0) return it.c ? memory_.write(found, node_of(it.c)), 0 : memory_.read(found, of);
    list<int> words;
    for (int i = 0; i < width; ++i, found.offset += it.c ? 0 : 4)
      words.push(it.c ? code_.parts[nodes_[it.c] + i] : memory_.read(found, ir::int32));
    if (it.c) memory_.write(found, words);
    return code_.add_parts(words);
  }

  constexpr int copy_atomic(const ir::instruction& it) {
    const ir::memory_object& object = kernel_.object_of(it.a);
    const bool is_shared = object.kind == ir::space::shared;
    if (is_shared && !object.needs_barriers) return code_.number(-1);  // No phase has failed: that ends a group here.
    const int expected = code_.add_parts(operands_of(it));
    const int made =
        memory_.access(opcode::atomic, it.c ? from_[it.c].of : it.of, memory_.locate(it, node_of(it.b)), node_of(it.c));
    at_[made].parts = expected;
    at_[made].is_accumulation = it.is_unshared;
    at_[made].update =
        static_cast<std::uint8_t>(static_cast<int>(it.update) + (it.is_signed ? vector_abi::has_sign : 0) +
                                  (is_shared || it.is_unshared ? vector_abi::is_unshared : 0));
    return made;
  }

  constexpr int copy_call(const ir::instruction& it) {
    const ir::function& callee = kernel_.function_of(it.a);
    const list<int> arguments = operands_of(it);
    if (callee.stands_for != math_function::none)
      return code_.math(callee.stands_for, arguments[0], arguments[1], arguments[2]);
    int results = 0;
    if (callee.has_prints ||
        (!callee.is_cold && std::int64_t{callee.calls - 1} * (callee.cost - callee.cold_cost) <= growth_limit)) {
      const scoped_value outer(instance_, ++instances_);
      for (int i = 0; i < arguments.size(); ++i) nodes_[operands_[callee.parameters + i]] = arguments[i];
      results = copy_body(callee);
    } else {
      code_.function_numbers[it.a] = -1;
      const int made = code_.emit(opcode::call, ir::none, 0, 0, 0, it.a);
      at_[made].parts = code_.add_parts(arguments);
      at_[made].is_cold = callee.is_cold;
      at_[made].has_checks = callee.has_checks;
      list<int> given;
      for (int i = from_[callee.last].operands; operands_[i]; ++i)
        given.push(code_.emit(opcode::extract, from_[operands_[i]].of, made, 0, 0, given.size()));
      results = code_.add_parts(given);
    }
    return it.of == ir::results ? results : code_.parts[results];
  }

  /// Gives the last instruction that it has dealt with.
  constexpr value copy_control(value each) {
    const ir::instruction& it = from_[each];
    const int opener = it.code >= opcode::else_ ? nodes_[it.region] : 0;
    const int condition = node_of(it.a);
    if (it.code < opcode::break_) ++fast_.scope;
    switch (it.code) {
      case opcode::phase:
        code_.emit(opcode::phase, ir::none, 0, 0, 0, it.bits);
        if (ir::phase(it.bits) == ir::phase::threads) note_thread(true);
        break;
      case opcode::end_phase:
        if (ir::phase(from_[it.region].bits) == ir::phase::threads) note_thread(false);
        code_.emit(opcode::end_phase, ir::none);
        break;
      case opcode::if_: return copy_if(each, condition);
      case opcode::block:
      case opcode::loop: nodes_[each] = code_.emit(it.code, ir::none); break;
      case opcode::else_:
        if (at_[opener].code == opcode::block) return from_[from_[it.region].region].previous;
        code_.control(opcode::else_, opener);
        break;
      case opcode::step:
        if (at_[opener].c || from_[it.next].code == opcode::result) code_.control(opcode::end, body_of(opener));
        break;
      case opcode::continue_: code_.control(opcode::break_, body_of(opener)); break;
      default:
        if (it.code == opcode::break_ || (condition && !code_.is(condition, 1)))
          code_.control(condition ? opcode::break_unless : opcode::break_, opener, condition);
        if (it.code == opcode::end) code_.control(opcode::end, opener);
    }
    return each;
  }

  /// With a constant condition it becomes a block, which still has its results.
  constexpr value copy_if(value each, int condition) {
    const bool is_known = at_[condition].code == opcode::constant;
    nodes_[each] = is_known ? code_.emit(opcode::block, ir::none) : code_.emit(opcode::if_, ir::none, condition);
    if (!code_.is(condition, 0)) return each;
    value last = each;
    while (from_[last].next != from_[each].region && (from_[last].code != opcode::else_ || from_[last].region != each))
      last = from_[last].next;
    return last;
  }

  /// The block that a `continue_` leaves. A loop has it in `c`.
  constexpr int body_of(int loop) {
    if (at_[loop].c) return at_[loop].c;
    const scoped_value before(code_.cursor, at_[loop].next);
    while (at_[code_.cursor].code == opcode::carried) code_.cursor = at_[code_.cursor].next;
    return at_[loop].c = code_.emit(opcode::block, ir::none);
  }

  const ir::kernel& kernel_;
  const items_of<ir::instruction>& from_ = kernel_.at;
  const items_of<value>& operands_ = kernel_.operands;
  graph& code_;
  items_of<node>& at_ = code_.at;
  arrays& memory_;
  positions positions_{code_, memory_};
  fast_math fast_{code_};
  zeroed<int> nodes_;   ///< For a value with several parts, the first of them.
  zeroed<int> stamps_;  ///< The copy of a function for which a declaration has its node.
  table<int> sums_;
  int instance_ = 0, instances_ = 0;
  bool notes_threads_ = false, has_prints_ = kernel_.functions.back().has_prints;
};

}  // namespace sheen::generator::simd
