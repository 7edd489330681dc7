// Turns the IR into SPIR-V by running through it once, computing whatever is known and emitting the rest.
#pragma once

#include <sheen/generator/lower/memory.hpp>
#include <sheen/generator/lower/unrolling.hpp>

namespace sheen::generator::lower {

/// What a call passes: a scalar, or the place of anything else.
struct argument {
  value given{};
  bool is_shared = false;  ///< A place that stands for a copy of its object, which has not been made.
};

/// Its members are defined in the headers that the comments name.
class lowering {
 public:
  constexpr lowering(memory& store, source_index& texts) : memory_(store), texts_(texts) {
    for (int i = 1; i < ir_.variables.size(); ++i) bindings_.add({});
    for (int i = 1; i < ir_.functions.size(); ++i) routines_.add({});
  }

  /// Gives a scalar, or else the place of the result, which is `into` if there is one.
  constexpr value call(function_id which, const argument* arguments, value into, position where);

  /// For a function with no result.
  constexpr void call_inline(function_id which, const argument* arguments, position where) {
    memory_.blamed = where;
    inline_call(which, arguments, {});
  }

 private:
  /// A scalar that a SPIR-V function takes from one of the IR's parameters, or gives back to it.
  struct passed {
    int parameter = 0;
    part scalar;
  };

  /// What is known of a function.
  struct routine {
    bool is_active = false;
    bool is_examined = false;
    bool must_inline = false;  ///< It cannot be a SPIR-V function.
    id code{};
    run inputs, outputs;  ///< In `passed_`.
    int cost = 0;
    int inlined_size = 0;  ///< Of its largest copy, in expressions.
    int loops = 0;
    int checks = 0, prints = 0;
    bool lacks_guards = false;  ///< `code` must not run after a check has failed.
  };

  // expressions.hpp. As `call`: a place, a scalar, or the place where any other value is made.
  constexpr value evaluate(expression_id which, value into = {});
  constexpr value evaluate_object(const expression& it, const layout& form, value into);
  constexpr void initialize(value place, expression_id initial);
  constexpr value declare(variable_id which, expression_id initial);
  constexpr void finish_declaration(variable_id which, value place);
  constexpr value member(const expression& it);
  constexpr value constant_data(const expression& it);
  constexpr value assign(const expression& it);
  constexpr value update(const expression& it);
  constexpr value convert(const expression& it);
  constexpr value binary(const expression& it);
  constexpr value step(op kind, value from, id steps, type_id pointer_type);
  constexpr value short_circuit(const expression& it);
  constexpr value choose(const expression& it, value into);
  constexpr void fill(const expression& it, const layout& form, value into);

  // statements.hpp. `at_end` is the way out that is the same as reaching the end of the statements.
  constexpr void execute(statement_id first, way_out at_end);
  constexpr bool execute_one(statement_id which, way_out at_end);
  constexpr bool branch(const statement& it, way_out at_end);
  [[nodiscard]] constexpr bool ends_by(statement_id first, way_out way) const;
  constexpr void select(const statement& it);
  constexpr void select_known(const statement& it, id selector);
  constexpr void execute_case(statement_id which, bool is_passed_over);
  constexpr void give(expression_id given);

  // loops.hpp
  constexpr void loop(statement_id which);
  constexpr void repeat(statement_id which);
  constexpr void emit_loop(statement_id which, std::int64_t trips);
  constexpr id unless_failed(id again);
  constexpr bool unroll(statement_id which, std::int64_t trips);
  constexpr std::int64_t trip_count(statement_id which);
  constexpr bool loop_in_32_bits(statement_id which, std::int64_t trips);

  // calls.hpp
  constexpr value call_expression(const expression& it, value into);
  constexpr value call_pointer(value callee, const argument* arguments, value into, const expression& it);
  constexpr value function_address(int which);
  constexpr routine& examine(function_id which);
  constexpr bool prefers_inline(const function& callee, const argument* arguments);
  constexpr value inline_call(function_id which, const argument* arguments, value into);
  constexpr value run_body(function_id which, value into);
  constexpr void compile(function_id which);
  constexpr run list_passed(const list<value>& taken, bool outwards, list<id>& scalars);
  constexpr bool copies_suffice(const function& callee, const routine& state, const argument* arguments);
  constexpr value real_call(const function& callee, const routine& state, const argument* arguments, value into);

  // built_ins.hpp
  static constexpr int instruction_cost = 3;
  constexpr value built_in(const function& callee, const argument* arguments, value into);
  constexpr value bit_cast(const function& callee, value source, value into);
  constexpr value read_window(value window, const id* distances);
  constexpr value load_block(value from, const layout& form, value into);
  constexpr void store_block(value to, const layout& form, value from);
  constexpr list<id> bits_of(value source, const layout& from);
  constexpr value from_bits(const list<id>& bits, const layout& to, value into);

  // checks.hpp
  constexpr void check(const expression& it);
  constexpr void check_result(const function& callee, value result);
  constexpr value element(const expression& it, bool is_only_addressed);
  constexpr id operate(op kind, id a, id b, const layout& form);
  constexpr void print(expression_id call);
  [[nodiscard]] constexpr bool may_print(expression_id which) const;

  // cooperation.hpp
  constexpr common_memory& cooperation(position where);
  constexpr void spread(const statement& it, bool is_last);
  constexpr value cooperate(const function& callee, const argument* arguments, value into);
  constexpr value atomic(value target, const layout& form, const argument* arguments);
  constexpr bool refers_to_common_memory(const function& callee, const argument* arguments);

  constexpr const variable& parameter(const function& callee, int which) {
    return ir_.variables[callee.parameters.first + which];
  }

  /// Counts calls of the compiler's evaluator, which has a limit, until they are taken off `frames_` again.
  constexpr void descend(int frames, position where) {
    frames_ += frames;
    if (frames_ <= frame_limit) return;
    refuse(where, "calls, statements and operators are nested too deeply here",
           "keep parts of a long expression in variables, or call a long chain of functions from one place");
  }

  memory& memory_;
  source_index& texts_;
  program& ir_ = memory_.ir;
  const expression* expressions_ = &ir_.expressions[0];
  const statement* statements_ = &ir_.statements[0];
  spirv::builder& code_ = memory_.code;
  spirv::instruction* at_ = code_.at;
  layouts& forms_ = memory_.forms;
  arithmetic& compute_ = memory_.compute;
  flow& flow_ = memory_.control;
  pointers& places_ = memory_.places;
  report& report_ = memory_.written;

  /// The place of each variable. One is enough, because nothing is recursive.
  pool<value> bindings_;
  value* bound_ = &bindings_[0];

  pool<routine> routines_;
  pool<passed> passed_;
  pool<argument> arguments_;
  table<value> constants_, function_addresses_;
  table<bool> wide_loops_;
  unrolling unrolling_{ir_};

  // Of the function being lowered.
  value result_{};
  const layout* result_form_ = nullptr;

  /// Guards nest, and so only so many in a row are turned into branches.
  static constexpr int guard_limit = 24;
  int guards_ = 0;

  static constexpr int frame_limit = 3600;
  int frames_ = 0;

  /// Expressions lowered so far.
  int work_ = 0;
};

}  // namespace sheen::generator::lower
