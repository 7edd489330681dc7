// A function whose parameters and result hold no pointers becomes a function of the IR on their scalars, and is lowered
// once. What a reference refers to is copied in and out, at calls where that cannot be told apart. All else is inlined.
#pragma once

#include <sheen/generator/lower/lowering.hpp>

namespace sheen::generator::lower {

/// Sizes, in expressions, up to which inlining costs less than a call, and pays for a known integer argument.
inline constexpr int tiny_function_limit = 10, foldable_function_limit = 64;

/// A function is inlined by choice only until one copy of it, with all that it inlines in turn, has been this large.
inline constexpr int inlined_size_limit = 1000;

/// In instructions, once the driver has inlined every call. Drivers take minutes at this size.
inline constexpr int expanded_size_limit = 1'000'000;

/// SPIR-V allows 255 parameters.
inline constexpr int passed_scalar_limit = 192;

/// Inlining may lower this many expressions, and so many more for each that the program has.
inline constexpr int work_allowance = 40000, work_factor = 6;

constexpr value lowering::call_expression(const expression& it, value into) {
  const value callee = it.kind == op::call_pointer ? evaluate(it.a) : value{};
  const bool constructs = it.kind == op::construct;
  const int count = it.arguments.count;
  const expression_id* given = &tree_.arguments[0] + it.arguments.first;
  argument* arguments = &arguments_[0] + arguments_.size();
  if (constructs) {
    if (!into) into = memory_.local.make(forms_[it.type]);
    if (it.a) initialize(into, it.a);
    arguments = &arguments_[arguments_.add({into})];
  }
  bool has_effects = false;
  for (int i = 0; i < count; ++i) {
    arguments_.add({});
    has_effects = has_effects || expressions_[given[i]].has_effects || (tree_.hides_effects && hides_effects(given[i]));
  }
  descend(4, it.where);
  for (int turn = 0; turn < count; ++turn) {
    const int i = turn < it.in_order ? turn : count - 1 - (turn - it.in_order);
    const expression& each = expressions_[given[i]];
    const bool is_destroyed =
        tree_.has_destructors && each.category == value_category::value && tree_.types[each.type].has_destructor;
    const bool shares = each.kind == op::load && !has_effects && !is_destroyed && !forms_[each.type].is_scalar;
    const value made = evaluate(shares ? each.a : given[i]);
    if (is_destroyed) destroy_later(made, each.type, {}, true);
    arguments[constructs ? i + 1 : i] = {made, shares};
  }
  frames_ -= 4;
  if (!callee) {
    if (tree_.functions[it.index].built_in == intrinsic::window_read) refuse_beyond_window(it, arguments);
    const value result = call(function_id(it.index), arguments, constructs ? value{} : into, it.where);
    return constructs ? into : result;
  }
  const bool makes_object = it.category == value_category::value && !forms_[it.type].is_scalar && it.type != void_type;
  if (makes_object && !into) into = memory_.local.make(forms_[it.type]);
  const value result = call_pointer(callee, arguments, into, it);
  return makes_object ? into : result;
}

constexpr value lowering::call_pointer(value callee, const argument* arguments, value into, const expression& it) {
  const pointer& target = places_[callee];
  if (target.condition) {
    return memory_.either(target, [&](value arm) { return call_pointer(arm, arguments, into, it); });
  }
  const bool gives_place = it.category != value_category::value;
  const layout& form = forms_[it.type];
  if (!target.root) return gives_place ? places_.null : form.is_scalar ? memory_.zero(form) : value{};
  const value result = call(function_id(places_.objects[target.root].number), arguments, into, it.where);
  return gives_place || form.is_scalar ? result : value{};
}

constexpr value lowering::function_address(int which) {
  value& known = function_addresses_[which];
  return known ? known : known = places_.add_object({storage::function, nullptr, 0, {}, which});
}

constexpr value lowering::call(function_id which, const argument* arguments, value into, position where) {
  const function& callee = tree_.functions[which];
  memory_.blamed = where;
  if (callee.instruction != math_function::none || callee.built_in != intrinsic::none)
    return built_in(callee, arguments, into);
  if (callee.is_deferred) tree_.rest->read_deferred(which, frames_);
  const checking inner = checking_in(callee);
  for (int i = 0; safety_.mode == checking::trusted && inner == checking::on && i < callee.parameters.count; ++i) {
    const type_id type = parameter(callee, i).type;
    if (tree_.types.is_reference(type)) safety_.trust(arguments[i].given, forms_[tree_.types.referred(type)].size);
  }
  const scoped_value mode(safety_.mode, inner);
  if (callee.obstacle) return meet_obstacle(callee, into);
  if (callee.is_recursive) return reenter(which, [&] { return recurse(which, arguments, into, where); });
  if (recursion_ && callee.leads_to_recursion)
    return reenter(which, [&] { return inline_call(which, arguments, into); });
  callee_state& state = examine(which);
  if (state.is_active) {
    refuse(where, "this function calls itself through a pointer, which Sheen cannot follow", "call it by its name");
  }
  if (work_ > work_allowance + (work_factor * tree_.expressions.size())) {
    refuse(where,
           "the kernel grows too large here: a function that takes or gives a pointer, view, window or closure "
           "is copied into each of its callers",
           "call such functions from fewer places, for example from a loop");
  }
  const bool inlines = state.must_inline || refers_to_group_memory(callee, arguments) ||
                       (state.inlined_size <= inlined_size_limit && prefers_inline(callee, arguments)) ||
                       (tree_.rest && !state.inlined_size && !state.code && selects_by_constant(callee, arguments));
  if (!inlines) {
    if (!state.code) compile(which);
    if (state.code && code_.cost + code_.function_of(state.code).cost > expanded_size_limit) {
      refuse(where,
             "a driver copies each function into its callers, and here that makes more than " +
                 decimal(expanded_size_limit) + " instructions",
             "call the functions from fewer places, for example from a loop");
    }
    // A call would copy the whole array in and out, to use a few elements.
    const bool saves_copies =
        state.borrows_array && state.inlined_size <= inlined_size_limit && work_ <= work_allowance / 4;
    if (state.code && !saves_copies && copies_suffice(callee, state, arguments))
      return real_call(callee, state, arguments, into);
  }
  const int start = work_;
  const value result = inline_call(which, arguments, into);
  if (work_ - start > state.inlined_size) state.inlined_size = work_ - start;
  return result;
}

// Inlining may show that the call is never made.
constexpr value lowering::meet_obstacle(const function& callee, value into) {
  const obstacle& it = tree_.obstacles[callee.obstacle];
  const auto text = [&](run letters) { return std::string(&tree_.letters[0] + letters.first, letters.count); };
  if (!compiling_) {
    tree_.current = it.inside;
    refuse(it.where, text(it.cause), text(it.help));
  }
  places_.copies_will_not_do = true;
  const layout& form = forms_[callee.result];
  return form.is_scalar ? memory_.zero(form) : into ? into : memory_.local.make(form);
}

/// Keeps the variables of a function that is under way while `body` lowers it once more.
template <class Body> constexpr value lowering::reenter(function_id which, Body body) {
  const scoped_value is_active(state_of(which).is_active);
  list<value> kept;
  for (int i = 0; state_of(which).is_active && i < tree_.variables.size(); ++i) kept.push(bound_[i]);
  descend(6, memory_.blamed);
  const value result = body();
  frames_ -= 6;
  for (int i = 0; i < kept.size(); ++i) bound_[i] = kept[i];
  return result;
}

constexpr lowering::callee_state& lowering::examine(function_id which) {
  callee_state& state = state_of(which);
  if (state.is_examined) return state;
  state.is_examined = true;
  const function& callee = tree_.functions[which];
  int scalars = 0;
  for (int i = -1; i < callee.parameters.count; ++i) {
    const layout& form = forms_[i < 0 ? callee.result : tree_.types.referred(parameter(callee, i).type)];
    scalars += form.scalars;
    const bool is_function = tree_.types[form.type].kind == type_kind::function;
    // The caller destroys an argument, as the callee has left it.
    const bool is_destroyed = i >= 0 && tree_.types[parameter(callee, i).type].has_destructor;
    if (form.holds_pointers || form.is_extended || form.scalars > small_object_limit || is_function || is_destroyed)
      state.must_inline = true;
  }
  if (callee.cooperates || scalars > passed_scalar_limit) state.must_inline = true;
  return state;
}

// A known subscript picks a register or a constant, and a widened integer may never need its 64 bits. In a workgroup
// kernel, barriers and checks are left out only where a subscript can be traced to its origin.
constexpr bool lowering::prefers_inline(const function& callee, const argument* arguments) {
  if (callee.stands_for != math_function::none) return false;
  if (callee.size <= tiny_function_limit || callee.is_always_inlined) return true;
  if (callee.size > foldable_function_limit || work_ > work_allowance / 4) return false;
  for (int i = 0; i < callee.parameters.count; ++i) {
    const value given = arguments[i].given;
    if (memory_.group) {
      const layout* scalar = forms_[tree_.types.referred(parameter(callee, i).type)].uniform;
      if (scalar != nullptr && scalar->held_as == ir::int32) return true;
    }
    if (given < 0) continue;
    const ir::instruction& it = at_[given];
    if (it.of > ir::boolean && it.of <= ir::int32 && it.is_constant &&
        (memory_.group || unrolling_.subscripts(callee.body)))
      return true;
    if (it.of >= ir::int64 && compute_.width.narrow(given).value) return true;
  }
  return false;
}

/// In a large program such an argument often picks one case among many, and the rest need not even be read.
constexpr bool lowering::selects_by_constant(const function& callee, const argument* arguments) {
  for (int i = 0; i < callee.parameters.count; ++i) {
    const value given = arguments[i].given;
    if (given > 0 && at_[given].is_constant && !ir::is_float(at_[given].of)) return true;
  }
  return false;
}

constexpr value lowering::inline_call(function_id which, const argument* arguments, value into) {
  const function& callee = tree_.functions[which];
  for (int i = 0; i < callee.parameters.count; ++i) {
    const auto bound = variable_id(callee.parameters.first + i);
    const variable& it = tree_.variables[bound];
    value place = bound_[bound] = arguments[i].given;
    if (tree_.types.is_reference(it.type)) continue;
    const layout& form = forms_[it.type];
    const position named = callee.is_library ? position{} : it.where;
    if (form.is_scalar) {
      place = recursion_ ? make_in_frame(bound, named) : memory_.local.make(form, named);
      memory_.store(place, form, arguments[i].given);
    } else if (arguments[i].is_shared) {
      // A large object that nothing can change is read where it is.
      const storage kind = places_.objects[places_.underlying(places_[place].root)].kind;
      const bool is_read_only = kind != storage::local && kind != storage::nowhere &&
                                !(memory_.group && memory_.group->holds(places_[place]));
      if (is_read_only && !it.is_modified && form.scalars > small_object_limit && !tree_.types[it.type].has_mutable)
        continue;
      place = recursion_ ? make_in_frame(bound, named) : memory_.local.make(form, named);
      memory_.copy(place, arguments[i].given, form);
    }
    finish_declaration(bound, place);
  }
  return run_body(which, into);
}

constexpr value lowering::run_body(function_id which, value into) {
  const function& callee = tree_.functions[which];
  const layout& form = forms_[callee.result];
  const function_id outer = tree_.current;
  const position outer_where = code_.where;
  const bool outer_is_fast = compute_.fast_math;
  const bool outer_is_library = compute_.in_library;
  descend(9, memory_.blamed);
  tree_.current = which;
  // A function of the library has an instance for each mode of its callers.
  if (!callee.is_library) compute_.fast_math = callee.fast_math;
  compute_.in_library = callee.is_library;
  state_of(which).is_active = true;
  if (callee.before) evaluate_whole(callee.before);
  const int start = flow_.time;

  const statement* only = &statements_[callee.body];
  while (only->kind == statement_kind::block && !only->next) only = &statements_[only->body];
  value result{};
  if (only->kind == statement_kind::return_ && only->value) {
    if (!compute_.in_library && only->where) code_.where = only->where;
    result = tree_.has_destructors ? evaluate_whole(only->value, into) : evaluate(only->value, into);
  } else {
    const scoped_value outer_form(result_form_, &form);
    const scoped_value outer_result(
        result_, form.is_scalar || (!into && callee.result != void_type) ? memory_.local.make(form) : into);
    flow_.begin_block(by_return);
    execute(callee.body, by_return);
    flow_.end_block();
    result = form.is_scalar ? memory_.load(result_, form) : result_;
  }

  if (callee.after) check_result(callee, result);
  if (callee.cooperates && !form.holds_pointers) memory_.group->pieces.release(start);
  state_of(which).is_active = false;
  tree_.current = outer;
  compute_.fast_math = outer_is_fast;
  compute_.in_library = outer_is_library;
  frames_ -= 9;
  code_.where = outer_where;
  return result;
}

constexpr void lowering::compile(function_id which) {
  const function& callee = tree_.functions[which];
  callee_state& state = state_of(which);
  const scoped_value outer_verdict(places_.copies_will_not_do, false);
  const scoped_value deeper(compiling_, compiling_ + 1);
  const scoped_value outer_recursion(recursion_, nullptr);
  const ir::kernel::suspended outer_code = code_.begin_function();
  const locals::outer_function outer_locals = memory_.local.begin_function();
  at_[code_.current.self].named = callee.where;
  code_.current.is_cold = callee.is_cold;
  code_.current.stands_for = callee.stands_for;

  list<value> taken;
  for (int i = 0; i < callee.parameters.count; ++i) {
    const variable& it = parameter(callee, i);
    const type_id type = tree_.types.referred(it.type);
    taken.push(memory_.local.make(forms_[type], callee.is_library ? position{} : it.where));
    bound_[callee.parameters.first + i] = taken.back();
    object& made = places_.objects[places_[taken.back()].root];
    made.is_parameter = true;
    made.is_borrowed = type != it.type;
    made.is_frozen = made.is_borrowed ? is_const(type) : !it.is_modified;
  }
  const value result = run_body(which, {});
  for (int i = 0; i < taken.size(); ++i) {
    const int root = places_[taken[i]].root;
    if (places_.objects[root].is_borrowed && memory_.local.is_subscripted(root)) state.borrows_array = true;
  }

  const layout& form = forms_[callee.result];
  const part* parts = forms_.parts_of(form);
  list<value> results;
  for (int i = 0; i < form.scalars; ++i) {
    results.push(form.is_scalar ? result : memory_.load(places_.offset_by(result, parts[i].offset), *parts[i].form));
  }
  list<value> parameters;
  state.outputs = list_passed(taken, true, results);
  state.inputs = list_passed(taken, false, parameters);
  memory_.local.end_function(outer_locals);
  state.must_inline = places_.copies_will_not_do;
  if (state.must_inline) return code_.resume(outer_code);
  state.code = code_.end_function(outer_code, parameters, results);
}

/// The scalars of the parameters that the function wrote through a reference, or else those that it needs.
constexpr run lowering::list_passed(const list<value>& taken, bool outwards, list<value>& scalars) {
  const int first = passed_.size();
  for (int i = 0; i < taken.size(); ++i) {
    const object& whole = places_.objects[places_[taken[i]].root];
    for (int at = whole.details; at; at = memory_.local.cells[at].next) {
      const cell& it = memory_.local.cells[at];
      if (outwards ? !(it.is_written && whole.is_borrowed) : !it.parameter) continue;
      passed_.add({i, {it.form, it.offset}});
      scalars.push(outwards ? memory_.load(places_.offset_by(taken[i], it.offset), *it.form) : it.parameter);
    }
  }
  return {first, passed_.size() - first};
}

constexpr bool lowering::copies_suffice(const function& callee, const callee_state& state, const argument* arguments) {
  int checked = -1;
  for (int i = 0; i < state.outputs.count; ++i) {
    const int written = passed_[state.outputs.first + i].parameter;
    if (written == checked) continue;
    checked = written;
    const int size = forms_[tree_.types.referred(parameter(callee, written).type)].size;
    for (int other = 0; other < callee.parameters.count; ++other) {
      const type_id type = parameter(callee, other).type;
      if (other == written || !tree_.types.is_reference(type)) continue;
      const int other_size = forms_[tree_.types.referred(type)].size;
      if (places_.may_overlap(arguments[written].given, size, arguments[other].given, other_size)) return false;
    }
  }
  return true;
}

constexpr value lowering::real_call(const function& callee, const callee_state& state, const argument* arguments,
                                    value into) {
  list<value> given;
  for (int i = 0; i < state.inputs.count; ++i) {
    const passed& each = passed_[state.inputs.first + i];
    const value source = arguments[each.parameter].given;
    given.push(source > 0 ? source : memory_.load(places_.offset_by(source, each.scalar.offset), *each.scalar.form));
  }
  const value made = code_.call(state.code, given);

  const layout& form = forms_[callee.result];
  for (int i = 0; i < state.outputs.count; ++i) {
    const passed& each = passed_[state.outputs.first + i];
    const value scalar = code_.result_of(made, each.scalar.form->held_as, form.scalars + i);
    memory_.store(places_.offset_by(arguments[each.parameter].given, each.scalar.offset), *each.scalar.form, scalar);
  }
  if (form.is_scalar) return code_.result_of(made, form.held_as, 0);
  if (!into && callee.result != void_type) into = memory_.local.make(form);
  const part* parts = forms_.parts_of(form);
  for (int i = 0; i < form.scalars; ++i) {
    const value scalar = code_.result_of(made, parts[i].form->held_as, i);
    memory_.store(places_.offset_by(into, parts[i].offset), *parts[i].form, scalar);
  }
  return into;
}

}  // namespace sheen::generator::lower
