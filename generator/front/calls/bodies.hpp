// Reads the definition of a function into the program.
#pragma once

#include <sheen/generator/front/built_ins/contracts.hpp>
#include <sheen/generator/front/constants/unwritten_tables.hpp>
#include <sheen/generator/front/conversions/member_initializers.hpp>
#include <sheen/generator/front/statements/statements.hpp>
#include <sheen/generator/front/text/definitions.hpp>

namespace sheen::generator {

/// An intrinsic or an instruction has parameters, and no body.
constexpr void declare_parameters(reader& r, const routine& target, function& made) {
  made.parameters.first = r.tree.variables.size();
  if (made.has_object)
    new_variable(r, reference_to(r, with_const(target.source->owner, target.source->traits.is_const), true), {});
  for (int i = 0; i < argument_count(r, target.signature); ++i)
    new_variable(r, argument_at(r, target.signature, i), {});
  made.parameters.count = r.tree.variables.size() - made.parameters.first;
}

constexpr void read_definition(reader& r, const routine& target, const callee& text, function& made) {
  const callee& source = *target.source;
  const inside_function trip(r, text, text.template_parameters.count ? target.template_arguments : no_type);
  const nesting level(r);
  made.where = text.head.name_at;
  made.is_library |= r.texts.origin_at(made.where) == origin::standard;
  for (int at = text.head.specifiers; at && at < made.where; ++at) {
    const name word = r.tokens[at].word;
    made.is_always_inlined |= word == "always_inline"_n || word == "__always_inline__"_n;
    made.is_cold |= word == "cold"_n;
  }
  parameter_list parameters;
  if (text.head.parameters) move_to(r, text.head.parameters);
  if (!text.head.parameters || !source.entity || !read_parameter_names(r, target.signature, parameters)) {
    read_parameters_of(r, text, parameters);
    if (!have_same_parameters(r, function_type_of(r, void_type, parameters), target.signature))
      refuse(made.where, "Sheen and the compiler disagree about the types of these parameters",
             "write the types in a plainer way");
  }
  for (const parameter_text& next : parameters.written)
    for (int i = next.first; i < next.first + next.count; ++i)
      require_usable(r, parameters.types[i], next.name_at ? next.name_at : made.where);
  if (!is_pattern(r, made.result)) require_usable(r, made.result, made.where);

  made.parameters.first = r.tree.variables.size();
  expression_id object{};
  if (made.has_object || source.word == constructor_name) {
    const type_id type = with_const(source.owner, source.traits.is_const);
    require_usable(r, type, made.where);
    object = place_of(r, new_variable(r, reference_to(r, type, true), {}), made.where);
    text.is_lambda ? bind_captures(r, source, object) : bind_value(r, "this"_n, object, type);
  }
  if (source.captures.count && !object)
    refuse(made.where, "a device has no lambda with both captures and an explicit object",
           "remove the 'this' parameter");
  bind_parameters(r, parameters);
  made.parameters.count = r.tree.variables.size() - made.parameters.first;

  const scope* parameter_names = r.names;
  if (source.word == constructor_name) member_initializers(r, text).emit_all(object);
  r.texts.open(text.head.body);
  move_to(r, r.body.start = text.head.body);
  const int jumps = r.known.jumps.size();
  const int statics = r.known.unsettled_statics.size();
  read_block(r);
  if (r.known.jumps.size() > jumps) refuse_jump(r.known.jumps.back().jump->where);
  while (r.known.unsettled_statics.size() > statics) settle_static(r, r.known.unsettled_statics.pop());
  if (r.body.returns) settle_returns(r, text);
  if (is_pattern(r, made.result)) set_result(r, void_type, made.where);
  r.names = parameter_names;
  read_contracts(r, target, text, object, made);
}

constexpr void read_body(reader& r, function_id which) {
  function_state& state = r.known.functions[which];
  if (state.state != progress::unread) return;
  function& made = r.tree.functions[which];
  const routine& target = *state.source;
  const function_id outer_function = r.tree.current;
  const position stage = made.caller ? r.known.functions[made.caller].stage : position{};
  const scoped_value outer(r.body, frame{});
  r.body.function = which;
  r.body.fast_math = state.fast_math;
  r.body.tail = &made.body;
  const int first_node = r.tree.expressions.size();
  state.state = progress::reading;
  const int jumps = r.known.jumps.size();
  const int statics = r.known.unsettled_statics.size();
  try {
    if (made.instruction != math_function::none || made.built_in != intrinsic::none) {
      declare_parameters(r, target, made);
    } else {
      r.tree.current = made.caller;
      const callee& text = definition_of(r, target, made.called_at);
      r.tree.current = which;
      state.stage = stage ? stage : text.head.name_at;
      r.body.stage = state.stage;
      read_definition(r, target, text, made);
    }
  } catch (refusal& failure) {
    // What is wrong in a body is never a failed substitution.
    failure.ill_formed = false;
    state.state = progress::unread;
    r.known.jumps.truncate(jumps);
    r.known.unsettled_statics.truncate(statics);
    made.body = {};
    made.before = made.after = {};
    throw;
  }
  made.size = (r.tree.expressions.size() - first_node) * 2 / 3;
  state.state = progress::read;
  state.needs = r.body.needs;
  state.stores = r.body.stores;
  r.tree.current = outer_function;
}

/// None if it does nothing of its own.
constexpr callee* own_destructor(reader& r, type_id record, position where) {
  list<overload> found;
  own_functions(r, record, destructor_name, found);
  for (const overload& next : found) {
    complete_callee(r, *next.function, where);
    const entity_id what = next.function->entity;
    if (next.function->traits.is_defaulted || next.function->traits.is_deleted) continue;
    const outline_entry& entry =
        entry_at(r, what ? require_position(r, what, "the body of", where) : next.function->head.name_at);
    if (!entry.body || entry.last != entry.body + 1) return next.function;
  }
  return nullptr;
}

constexpr bool has_own_destructor(reader& r, type_id record, position where) {
  return own_destructor(r, record, where);
}

constexpr void need_destructor(reader& r, type_id id, position where) {
  type& facts = r.types[id];
  if (!facts.has_destructor || r.body.unevaluated) return;
  if (facts.kind == type_kind::array) return need_destructor(r, facts.target, where);
  for (int i = 0; i < facts.fields.count && !facts.is_union; ++i)
    need_destructor(r, r.types.fields[facts.fields.first + i].type, where);
  const scoped_value exact(r.body.fast_math, false);
  if (facts.destructor) {
    function_for(r, *r.known.functions[facts.destructor].source, where);
  } else if (callee* own = is_read_in_full(r, id) ? own_destructor(r, id, where) : nullptr) {
    facts.destructor = function_for(r, routine_of(r, *own, where), where);
  }
}

}  // namespace sheen::generator
