// Turns the typed tree into the IR by running through it once, computing whatever is known and emitting the rest.
#pragma once

#include <sheen/generator/lower/memory.hpp>
#include <sheen/generator/lower/unrolling.hpp>
#include <sheen/generator/source/source_index.hpp>

namespace sheen::generator::lower {

/// What a call passes: a scalar, or the place of anything else.
struct argument {
  value given{};
  bool is_shared = false;  ///< A place that stands for a copy of its object, which has not been made.
};

/// Its members are defined in the headers that the comments name.
class lowering {
 public:
  constexpr lowering(memory& store, source_index& texts) : memory_(store), texts_(texts) {}

  /// Gives a scalar, or else the place of the result, which is `into` if there is one.
  constexpr value call(function_id which, const argument* arguments, value into, position where);

  /// For a function with no result.
  constexpr void call_inline(function_id which, const argument* arguments, position where) {
    memory_.blamed = where;
    const scoped_value mode(safety_.mode, checking_in(tree_.functions[which]));
    inline_call(which, arguments, {});
  }

 private:
  /// A scalar that a function of the IR takes from one of the tree's parameters, or gives back to it.
  struct passed {
    int parameter = 0;
    part scalar;
  };

  /// What is known of a function.
  struct callee_state {
    bool is_active = false;
    bool is_examined = false;
    bool must_inline = false;    ///< It cannot be a function of the IR.
    bool borrows_array = false;  ///< It subscripts, at run time, an object that it takes by reference.
    value code{};
    run inputs, outputs;   ///< In `passed_`.
    int inlined_size = 0;  ///< Of its largest copy, in expressions.
  };

  /// An object whose destructor is still to run.
  struct cleanup {
    value place{};
    type_id type{};
    variable_id variable{};
    bool is_temporary = false;
    int list = 0;
    value is_made{};  ///< A variable, for an object that only one arm of a conditional makes.
  };

  /// The functions that call each other in one loop, and what those calls share.
  struct recursion {
    struct member {
      function_id which{};
      int first = 0;  ///< In `places`: that of its result, and then one for each argument.
    };
    list<member> members{};
    list<value> places{};
    value loop{}, depth{}, entry{};
    int birth = 0, first_value = 0, limit = 0;
    int number = 0;
  };

  // expressions.hpp. As `call`: a place, a scalar, or the place where any other value is made.
  constexpr value evaluate(expression_id which, value into = {});
  constexpr value evaluate_object(const expression& it, const layout& form, value into);
  constexpr void initialize(value place, expression_id initial);
  constexpr value declare(variable_id which, expression_id initial);
  constexpr void finish_declaration(variable_id which, value place);
  constexpr value member(const expression& it);
  constexpr value field_of(value place, type_id record, int index);
  constexpr value at_member(const expression& it);
  constexpr value reinterpret(const expression& it);
  constexpr value address_bits(const expression& it);
  constexpr value fold_extended(op kind, value a, value b, type_id from, type_id to, position where);
  constexpr value constant_data(const expression& it);
  constexpr value assign(const expression& it);
  constexpr value update(const expression& it);
  constexpr value convert(const expression& it);
  constexpr value binary(const expression& it);
  constexpr value step(op kind, value from, value steps, type_id pointer_type);
  constexpr value short_circuit(const expression& it);
  constexpr value choose(const expression& it, value into);
  constexpr void fill(const expression& it, const layout& form, value into);

  // statements.hpp. `at_end` is the way out that is the same as reaching the end of the statements.
  constexpr void execute(statement_id first, exit_kind at_end);
  constexpr bool execute_one(statement_id which, exit_kind at_end);
  constexpr void labelled(const statement& it);
  constexpr bool branch(const statement& it, exit_kind at_end);
  [[nodiscard]] constexpr bool ends_by(statement_id first, exit_kind way) const;
  constexpr void switch_on(const statement& it);
  constexpr void switch_on_known(const statement& it, value selector);
  constexpr statement_id execute_cases(statement_id first, bool& falls_through);
  constexpr void execute_case(statement_id which, bool is_passed_over);
  constexpr void set_result(expression_id given);

  // destructors.hpp
  template <class Body> constexpr value full_expression(Body body);
  constexpr value evaluate_whole(expression_id which, value into = {});
  constexpr void discard(expression_id which);
  constexpr void destroy_later(value place, type_id type, variable_id which, bool is_temporary);
  constexpr void destroy(value place, type_id which, position where);
  constexpr void run_cleanup(const cleanup& it);
  constexpr bool unwind(int lists, variable_id kept);

  // recursion.hpp
  constexpr value recurse(function_id which, const argument* arguments, value into, position where);
  constexpr recursion::member enter(function_id which, const argument* arguments, position where);
  constexpr void run_member(recursion::member it);
  constexpr value result_of(const recursion& open, recursion::member it, value into);
  constexpr value make_outer(const layout& form);
  constexpr value make_in_frame(variable_id which, position named);
  constexpr void stack_escaped();

  // byte_moves.hpp
  struct byte_source;
  constexpr value move_bytes(const function& callee, const argument* arguments);
  constexpr const layout* piece_of(value place, const layout& form, std::int64_t factor, bool is_exact);
  constexpr void move_piece(value to, const byte_source& from, const layout& piece, int count);
  [[nodiscard]] constexpr std::int64_t known_factor(value number) const;

  // loops.hpp
  constexpr void loop(statement_id which);
  constexpr void emit_loop(statement_id which, std::int64_t trips);
  constexpr bool unroll(statement_id which, std::int64_t trips);
  constexpr std::int64_t trip_count(statement_id which);
  constexpr bool loop_in_32_bits(statement_id which, std::int64_t trips);

  // calls.hpp
  constexpr value call_expression(const expression& it, value into);
  constexpr value call_pointer(value callee, const argument* arguments, value into, const expression& it);
  constexpr value function_address(int which);
  constexpr value meet_obstacle(const function& callee, value into);
  template <class Body> constexpr value reenter(function_id which, Body body);
  constexpr callee_state& examine(function_id which);
  constexpr bool prefers_inline(const function& callee, const argument* arguments);
  constexpr bool selects_by_constant(const function& callee, const argument* arguments);
  constexpr value inline_call(function_id which, const argument* arguments, value into);
  constexpr value run_body(function_id which, value into);
  constexpr void compile(function_id which);
  constexpr run list_passed(const list<value>& taken, bool outwards, list<value>& scalars);
  constexpr bool copies_suffice(const function& callee, const callee_state& state, const argument* arguments);
  constexpr value real_call(const function& callee, const callee_state& state, const argument* arguments, value into);

  // built_ins.hpp
  static constexpr int instruction_cost = 3;
  constexpr value built_in(const function& callee, const argument* arguments, value into);
  constexpr value bit_cast(const function& callee, value source, value into);
  constexpr bool have_same_scalars(const layout& a, const layout& b);
  constexpr value read_window(value window, const value* distances);
  constexpr value load_block(value from, const layout& form, value into);
  constexpr void store_block(value to, const layout& form, value from);
  constexpr list<value> bits_of(value source, const layout& from);
  constexpr value from_bits(const list<value>& bits, const layout& to, value into);

  // checks.hpp
  constexpr void check(const expression& it);
  constexpr void check_result(const function& callee, value result);
  constexpr value element(const expression& it, bool is_only_addressed);
  constexpr value operate(op kind, value a, value b, const layout& form);
  constexpr checking checking_in(const function& callee);
  constexpr void refuse_beyond_window(const expression& call, const argument* arguments);
  constexpr void print(expression_id call);
  [[nodiscard]] constexpr bool hides_effects(expression_id which) const;

  // cooperation.hpp
  constexpr group_memory& cooperation(position where);
  constexpr void spread(const statement& it);
  constexpr value cooperate(const function& callee, const argument* arguments, value into);
  constexpr value atomic(value target, const function& callee, const argument* arguments);
  constexpr bool refers_to_group_memory(const function& callee, const argument* arguments);

  constexpr callee_state& state_of(function_id which) { return callees_[which, static_cast<int>(safety_.mode)]; }

  constexpr const variable& parameter(const function& callee, int which) {
    return tree_.variables[callee.parameters.first + which];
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
  program& tree_ = memory_.tree;
  const items_of<expression>& expressions_ = tree_.expressions.items;
  const items_of<statement>& statements_ = tree_.statements.items;
  ir::kernel& code_ = memory_.code;
  items_of<ir::instruction>& at_ = code_.at;
  layouts& forms_ = memory_.forms;
  ir::arithmetic& compute_ = memory_.compute;
  flow& flow_ = memory_.control;
  pointers& places_ = memory_.places;
  safety_checks& safety_ = memory_.safety;
  ir::packing& packed_ = memory_.out.packed;

  /// The place of each variable.
  zeroed<value> bindings_;
  value* bound_ = &bindings_[0];

  table<callee_state> callees_;  ///< For each function, in each mode of checking.
  pool<passed> passed_;
  pool<argument> arguments_;
  table<value> constants_, function_addresses_;
  table<bool> wide_loops_;
  unrolling unrolling_{tree_};
  value host_text_{};
  int compiling_ = 0;  ///< Functions of the IR that are under way, other than the kernel's.

  list<cleanup> cleanups_;
  /// Of the full expression under way: the instruction before it, and the time.
  value expression_start_{};
  int expression_time_ = 0;

  recursion* recursion_ = nullptr;  ///< In the current function of the IR.
  int recursions_ = 0;
  table<bool> is_stacked_;  ///< For each variable.
  table<value> stacks_;     ///< For each variable and recursion.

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
