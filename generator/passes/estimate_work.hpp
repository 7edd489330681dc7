// A formula for the instructions that one element or thread runs, so that the run time can keep each submission short.
// Both arms of a branch count. A loop counts for the trips that the arguments give its first thread.
#pragma once

#include <cstdint>

#include <sheen/generator/passes/loops.hpp>

namespace sheen::generator::passes {

class work_estimate {
 public:
  constexpr work_estimate(const ir::kernel& code, bool is_workgroup_kernel)
      : code_(code), is_workgroup_kernel_(is_workgroup_kernel) {
    add_function(code.functions.back(), nullptr);
  }

  list<std::uint32_t> formula;

 private:
  using step = kernel_abi::work_step;

  /// For a loop that its data ends.
  static constexpr int usual_trips = 16;
  static constexpr int size_limit = 256, depth_limit = 10;

  /// A call under way.
  struct frame {
    const ir::instruction* call;
    const frame* outer;
  };

  constexpr bool put(step which) { return formula.push(static_cast<std::uint32_t>(which)), true; }
  constexpr bool put(step which, std::int64_t word) {
    return put(which), formula.push(static_cast<std::uint32_t>(word)), true;
  }

  /// These only name a value, or a place in the code.
  static constexpr bool is_free(opcode code) {
    return code == opcode::marker || code == opcode::extract || code == opcode::result || code == opcode::carried ||
           code == opcode::yield || code == opcode::phase || code == opcode::end_phase;
  }

  constexpr void add_function(const ir::function& whole, const frame* called) {
    if (whole.loops == 0) return void(put(step::number, whole.cost));
    add_stretch(at_[whole.self].next, whole.last, called);
  }

  constexpr void add_stretch(value first, value past, const frame* called) {
    put(step::number, 0);
    const int own = formula.size() - 1;
    for (value each = first; each != past; each = at_[each].next) {
      const ir::instruction& it = at_[each];
      const bool has_room = formula.size() < size_limit;
      formula[own] += is_free(it.code) ? 0 : 1;
      if (it.code == opcode::loop && has_room) {
        add_trips(each, called);
        add_stretch(it.next, it.region, called);
        put(step::multiply), put(step::add);
        each = it.region;
      } else if (it.code == opcode::call && has_room && code_.function_of(it.a).loops > 0) {
        const frame inner{&it, called};
        add_function(code_.function_of(it.a), &inner);
        put(step::add);
      } else if (it.code == opcode::call) {
        formula[own] += code_.function_of(it.a).cost;
      }
    }
  }

  constexpr void add_trips(value loop, const frame* called) {
    const value exit = test_of(code_, loop).exit;
    if (!add_trips(loop, at_[exit ? exit : at_[loop].region].a, called)) put(step::number, usual_trips);
    put(step::number, 1), put(step::max);
  }

  constexpr bool add_trips(value loop, value condition, const frame* called) {
    const ir::instruction& it = at_[condition];
    if (it.code == opcode::bit_and) return add_trips(loop, it.a, called) || add_trips(loop, it.b, called);
    if (it.code == opcode::result && at_[it.region].code == opcode::if_)
      return add_trips(loop, at_[it.region].a, called);
    const counter_test test = counter_test_of(code_, loop, condition);
    const counter steps = counter_of(code_, test.counted);
    const int start = formula.size();
    // A loop up to an element's own index is longest for the last.
    const bool is_triangular = !is_workgroup_kernel_ && at_[test.bound].code == opcode::built_in;
    if (steps.step && (is_triangular ? put(step::argument, 1) : add(test.bound, called)) && add(steps.first, called) &&
        put(step::subtract) && add(steps.step, called) && put(step::divide))
      return !steps.subtracts || (put(step::number, -1) && put(step::multiply));
    return formula.truncate(start), false;
  }

  constexpr bool add(value each, const frame* called, int depth = depth_limit) {
    const ir::instruction& it = at_[each];
    if (depth == 0 || formula.size() > 2 * size_limit || (it.of != ir::int32 && it.of != ir::int64)) return false;
    const auto of_both = [&](value a, value b, step how) {
      return add(a, called, depth - 1) && add(b, called, depth - 1) && put(how);
    };
    switch (it.code) {
      case opcode::constant: return put(step::number, signed_bits(it));
      case opcode::argument: return put(step::argument, static_cast<std::int64_t>(it.bits));
      case opcode::built_in: return put(step::number, ir::built_in(it.bits) >= ir::built_in::subgroup_size ? 32 : 0);
      case opcode::convert: return add(it.a, called, depth - 1);
      case opcode::guard: return add(it.b, called, depth - 1);
      case opcode::carried: return add(yielded_before(code_, it.region, each), called, depth - 1);
      case opcode::add: return of_both(it.a, it.b, step::add);
      case opcode::subtract: return of_both(it.a, it.b, step::subtract);
      case opcode::multiply: return of_both(it.a, it.b, step::multiply);
      case opcode::divide: return of_both(it.a, it.b, step::divide);
      case opcode::shift_left:
      case opcode::shift_right:
        return at_[it.b].is_constant && add(it.a, called, depth - 1) && put(step::number, 1 << (at_[it.b].bits & 31)) &&
               put(it.code == opcode::shift_left ? step::multiply : step::divide);
      case opcode::select: {
        const ir::instruction& test = at_[it.a];
        const opcode code = test.a == it.b && test.b == it.c   ? test.code
                            : test.a == it.c && test.b == it.b ? mirrored(test.code)
                                                               : opcode::greater;
        return of_both(it.b, it.c, code == opcode::less || code == opcode::less_equal ? step::min : step::max);
      }
      case opcode::call: {
        const frame inner{&it, called};
        return add(code_.operands[at_[code_.function_of(it.a).last].operands], &inner, depth - 1);
      }
      case opcode::parameter: {
        int which = 0;
        while (called && code_.operands[code_.function_of(called->call->a).parameters + which] != each) ++which;
        return called && add(code_.operands[called->call->operands + which], called->outer, depth - 1);
      }
      default: return false;
    }
  }

  const ir::kernel& code_;
  const items_of<ir::instruction>& at_ = code_.at;
  bool is_workgroup_kernel_;
};

}  // namespace sheen::generator::passes
