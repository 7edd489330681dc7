// Turns an element function into steps with no branches. Every region runs, under a mask of the elements that reach it,
// and a `yield` becomes a selection. What has no step gives an unknown value, which matters only if a result needs it.
#pragma once

#include <cstdint>

#include <sheen/generator/ir/builder.hpp>
#include <sheen/generator/simd/program.hpp>

namespace sheen::generator::simd {

/// A step's number is its place in `steps_`, where the first is unknown.
class emitter {
 public:
  constexpr explicit emitter(const ir::kernel& kernel) : kernel_(kernel) {}

  /// It leaves `made` without outputs if the function has no such form.
  constexpr void write(const ir::element_function& element, program& made) {
    if (element.has_loops || element.stores_results || element.outputs.size() != 1) return;
    const run results = call(element.code, {});
    list<output> outputs;
    for (int i = 0; i < results.count; ++i) {
      if (ir::size_of(element.parts[i].of) < 4) return;
      outputs.push({results_[results.first + i], element.parts[i].offset, ir::size_of(element.parts[i].of)});
    }
    keep_needed(outputs, made);
  }

 private:
  using value = ir::value;
  using opcode = ir::opcode;

  /// Of an `if_` or a block.
  struct open_region {
    int outer_mask;
    int condition;
    int exits_before;
    int reaching = 0;  ///< The mask of those that have come to its end.
  };

  /// Gives its results, in `results_`.
  constexpr run call(value function, const list<int>& arguments) {
    const ir::function& called = kernel_.function_of(function);
    const scoped_value outer_mask(mask_, always_);
    const scoped_value outer_call(call_, ++calls_);
    for (int i = 0; i < arguments.size(); ++i) values_[kernel_.operands[called.parameters + i], call_] = arguments[i];
    for (value each = at_[function].next; each != called.last; each = at_[each].next) {
      const ir::instruction& it = at_[each];
      if (it.code >= opcode::if_) {
        follow(each);
      } else if (it.code == opcode::yield) {
        int& held = values_[it.a, call_];
        if (mask_) held = held ? select(own_mask(at_[it.a].region), step_of(it.b), held) : step_of(it.b);
      } else if (it.of != ir::none && it.code != opcode::result) {
        values_[each, call_] = compute(each);
      }
    }
    return add_all(results_, operands_of(at_[called.last]));
  }

  /// What tells the elements at this exit from those at the region's earlier ones.
  constexpr int own_mask(value opener) {
    const open_region& region = regions_[opener, call_];
    return at_[opener].code == opcode::if_ ? negation(region.condition) : mask_;
  }

  constexpr void follow(value each) {
    const ir::instruction& it = at_[each];
    open_region& region = regions_[it.code < opcode::else_ ? each : it.region, call_];
    if (it.code < opcode::else_) {
      region = {mask_, it.a ? step_of(it.a) : 0, exits_};
      if (it.a) mask_ = both(mask_, region.condition);
      return;
    }
    region.reaching = either(region.reaching, mask_);
    mask_ = 0;
    if (it.code == opcode::break_) return void(++exits_);
    const int skipping = at_[it.region].code == opcode::if_ && region.outer_mask
                             ? both(region.outer_mask, negation(region.condition))
                             : 0;
    if (it.code == opcode::else_) {
      mask_ = skipping;
      has_else_[it.region] = true;
    } else {
      mask_ = exits_ == region.exits_before ? region.outer_mask
                                            : either(region.reaching, has_else_[it.region] ? 0 : skipping);
    }
  }

  // A mask of zero is that of no element.
  constexpr int either(int a, int b) { return a && b ? make(code::bit_or, 4, a, b) : a + b; }
  constexpr int both(int mask, int condition) {
    return mask == 0 ? 0 : mask == always_ ? condition : make(code::bit_and, 4, mask, condition);
  }
  constexpr int negation(int condition) { return make(code::bit_xor, 4, condition, always_); }
  constexpr int unknown() { return steps_.add({}); }

  constexpr int select(int condition, int a, int b) {
    const step& test = steps_[condition];
    if (test.what == code::bit_xor && test.b == always_) return select(test.a, b, a);
    return steps_.add({code::select, steps_[a].size, 4, condition, a, b});
  }

  constexpr int constant(std::uint64_t bits, int size) {
    int& known = constants_[bits, size];
    return known ? known : known = steps_.add({code::constant, static_cast<std::uint8_t>(size), 4, 0, 0, 0, bits});
  }

  constexpr int make(code what, int size, int a, int b = -1) {
    return steps_.add({what, static_cast<std::uint8_t>(size), steps_[a].size, a, b < 0 ? a : b, a});
  }

  static constexpr int size_of(ir::type of) { return of >= ir::int64 ? 8 : 4; }

  constexpr int step_of(value each) {
    const ir::instruction& it = at_[each];
    if (it.is_constant) return it.of == ir::boolean && it.bits ? always_ : constant(it.bits, size_of(it.of));
    int& known = values_[each, call_];
    if (known) return known;
    if (it.code == opcode::argument) return known = steps_.add({code::argument, 4, 4, 0, 0, 0, it.bits});
    const bool is_coordinate = it.code == opcode::built_in && ir::built_in(it.bits) == ir::built_in::coordinate;
    return known = is_coordinate ? add_input({0, it.scale}) : unknown();
  }

  constexpr int add_input(const input& made) {
    inputs_.push(made);
    return steps_.add(
        {code::input, static_cast<std::uint8_t>(made.size), 4, 0, 0, 0, std::uint64_t(inputs_.size() - 1)});
  }

  constexpr list<int> operands_of(const ir::instruction& it) {
    list<int> found;
    for (int i = it.operands; kernel_.operands[i]; ++i) found.push(step_of(kernel_.operands[i]));
    return found;
  }

  constexpr int compute(value each) {
    const ir::instruction& it = at_[each];
    if (it.code == opcode::read) return read(it);
    if (it.code == opcode::call || it.code == opcode::construct) {
      const run parts = it.code == opcode::call ? call(it.a, operands_of(it)) : add_all(results_, operands_of(it));
      if (it.code == opcode::call && it.of != ir::results) return results_[parts.first];
      const int whole = unknown();
      parts_[whole] = parts.first;
      return whole;
    }
    if (it.code > opcode::extract) return unknown();
    const int size = size_of(it.of);
    const int a = step_of(it.a);
    const int b = it.b ? step_of(it.b) : a;
    switch (it.code) {
      case opcode::select: return select(a, b, step_of(it.c));
      case opcode::copy: return a;
      case opcode::extract: return parts_[a] ? results_[parts_[a] + static_cast<int>(it.bits)] : unknown();
      case opcode::bit_cast: return bit_cast(it, a);
      case opcode::convert: return convert(it, a);
      case opcode::math: return math(math_function(it.bits), size, a);
      case opcode::guard: return unknown();
      default:
        return it.code >= opcode::equal ? compare(it, a, b)
               : ir::is_float(it.of)    ? of_floats(it.code, size, a, b)
                                        : of_integers(it, a, b);
    }
  }

  /// Each scalar that is read must fill one of the planes of its array.
  constexpr int read(const ir::instruction& it) {
    const ir::memory_object& object = kernel_.object_of(it.a);
    if (object.kind != ir::space::neighbour || it.b) return unknown();
    const ir::window& window = kernel_.windows[object.number];
    const int size = ir::size_of(it.of);
    if (window.is_produced || size < 4 || size != window.scalar_size || it.bits >= std::uint64_t(window.element_size))
      return unknown();
    int& known = reads_[it.bits, it.a];
    if (known) return known;
    input made{window.array, static_cast<int>(it.bits), size};
    for (int axis = 0; axis < window.shape.rank; ++axis)
      made.distance[3 - window.shape.rank + axis] = object.distance[axis];
    return known = add_input(made);
  }

  constexpr int compare(const ir::instruction& it, int a, int b) {
    const bool has_floats = ir::is_float(at_[it.a].of);
    const code less = has_floats ? code::float_less : it.is_signed ? code::signed_less : code::unsigned_less;
    const code equal = has_floats ? code::float_equal : code::equal;
    switch (it.code) {
      case opcode::equal: return make(equal, 4, a, b);
      case opcode::not_equal: return negation(make(equal, 4, a, b));
      case opcode::less: return make(less, 4, a, b);
      case opcode::greater: return make(less, 4, b, a);
      case opcode::less_equal:
        return has_floats ? make(code::float_less_equal, 4, a, b) : negation(make(less, 4, b, a));
      default: return has_floats ? make(code::float_less_equal, 4, b, a) : negation(make(less, 4, a, b));
    }
  }

  constexpr int of_floats(opcode what, int size, int a, int b) {
    using enum code;
    return make(what == opcode::negate     ? float_negate
                : what == opcode::add      ? float_add
                : what == opcode::subtract ? float_subtract
                : what == opcode::multiply ? float_multiply
                                           : float_divide,
                size, a, b);
  }

  constexpr int of_integers(const ir::instruction& it, int a, int b) {
    const int size = size_of(it.of);
    switch (it.code) {
      case opcode::negate: return make(code::subtract, size, constant(0, size), a);
      case opcode::complement: return make(code::bit_xor, size, a, constant(size == 8 ? ~std::uint64_t{0} : ~0U, size));
      case opcode::logical_not: return negation(a);
      case opcode::add: return make(code::add, size, a, b);
      case opcode::subtract: return make(code::subtract, size, a, b);
      case opcode::multiply: return make(code::multiply, size, a, b);
      case opcode::shift_left: return make(code::shift_left, size, a, b);
      case opcode::shift_right:
        return make(it.is_signed ? code::signed_shift_right : code::unsigned_shift_right, size, a, b);
      case opcode::bit_and: return make(code::bit_and, size, a, b);
      case opcode::bit_or: return make(code::bit_or, size, a, b);
      case opcode::bit_xor: return make(code::bit_xor, size, a, b);
      default: break;
    }
    // Any other divisor could trap for an element that does not take this branch.
    if (!at_[it.b].is_constant || !at_[it.b].is_natural || at_[it.b].bits == 0) return unknown();
    const int quotient = make(it.is_signed ? code::signed_divide : code::unsigned_divide, size, a, b);
    return it.code == opcode::divide ? quotient
                                     : make(code::subtract, size, a, make(code::multiply, size, quotient, b));
  }

  constexpr int math(math_function which, int size, int a) {
    switch (which) {
      case math_function::fabs: return make(code::float_absolute, size, a);
      case math_function::sqrt: return make(code::float_root, size, a);
      case math_function::trunc: return make(code::float_truncate, size, a);
      case math_function::floor: return make(code::float_floor, size, a);
      case math_function::ceil: return make(code::float_ceiling, size, a);
      default: return unknown();
    }
  }

  /// A narrow integer is held in a word, extended by its own sign.
  constexpr int convert(const ir::instruction& it, int a) {
    const ir::type from = at_[it.a].of;
    const int size = size_of(it.of);
    const bool is_signed = it.is_signed || ir::is_narrow(it.of);
    if (ir::is_float(it.of))
      return make(ir::is_float(from) ? code::float_resize
                  : is_signed        ? code::signed_to_float
                                     : code::unsigned_to_float,
                  size, a);
    if (ir::is_float(from))
      a = make(is_signed ? code::float_to_signed : code::float_to_unsigned, size, a);
    else if (size != size_of(from))
      a = make(it.is_signed ? code::signed_resize : code::unsigned_resize, size, a);
    if (!ir::is_narrow(it.of)) return a;
    const int spare = constant(32 - (8 * ir::size_of(it.of)), 4);
    const bool extends_sign = it.of == ir::int8 || it.of == ir::int16;
    return make(extends_sign ? code::signed_shift_right : code::unsigned_shift_right, 4,
                make(code::shift_left, 4, a, spare), spare);
  }

  constexpr int bit_cast(const ir::instruction& it, int a) {
    if (at_[it.a].of == ir::int32x2)
      return parts_[a] ? make(code::join, 8, results_[parts_[a]], results_[parts_[a] + 1]) : unknown();
    if (it.of != ir::int32x2) return a;
    const int whole = unknown();
    parts_[whole] = results_.add(make(code::unsigned_resize, 4, a));
    results_.add(make(code::unsigned_resize, 4, make(code::unsigned_shift_right, 8, a, constant(32, 4))));
    return whole;
  }

  /// Copies the steps that `outputs` need, with their inputs, unless one is unknown or they are too many.
  constexpr void keep_needed(const list<output>& outputs, program& kept) {
    list<int> numbers;  // Zero for a step that is not needed.
    for (int i = 0; i < steps_.size(); ++i) numbers.push(0);
    for (const output& each : outputs) numbers[each.step] = 1;
    for (int i = steps_.size() - 1; i >= 0; --i) {
      const step& it = steps_[i];
      if (numbers[i] && it.what == code::unknown) return;
      if (numbers[i] && it.what > code::input) numbers[it.a] = numbers[it.b] = numbers[it.c] = 1;
    }
    for (int i = 1; i < steps_.size(); ++i) {
      if (!numbers[i]) continue;
      if (kept.steps.size == step_limit || kept.inputs.size == input_limit) return;
      const step& it = steps_[i];
      const std::uint64_t bits = it.what == code::input ? kept.inputs.add(inputs_[static_cast<int>(it.bits)]) : it.bits;
      numbers[i] =
          kept.steps.add({it.what, it.size, it.operand_size, numbers[it.a], numbers[it.b], numbers[it.c], bits});
    }
    for (const output& each : outputs) kept.outputs.add({numbers[each.step], each.offset, each.size});
  }

  const ir::kernel& kernel_;
  const items_of<ir::instruction>& at_ = kernel_.at;
  pool<step> steps_;
  pool<int> results_;
  list<input> inputs_;
  table<int> values_;           ///< For each call.
  table<open_region> regions_;  ///< Likewise.
  table<int> constants_, reads_, parts_;
  table<bool> has_else_;
  int always_ = constant(~0U, 4);
  int mask_ = 0;
  int call_ = 0, calls_ = 0, exits_ = 0;
};

}  // namespace sheen::generator::simd
