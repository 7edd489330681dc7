// A device has no call stack, so recursive functions become one loop, in which each trip starts or resumes a call.
// Arguments and results pass through objects that are older than the loop. Here a recursive call is one instruction,
// which the pass `unwind_recursion` turns into leaving the trip and coming back.
#pragma once

#include <sheen/generator/lower/lowering.hpp>

namespace sheen::generator::lower {

constexpr value lowering::recurse(function_id which, const argument* arguments, value into, position where) {
  if (recursion_) {
    const recursion::member callee = enter(which, arguments, where);
    const value has_room = compute_.below(code_.load(recursion_->depth), code_.number(recursion_->limit - 1));
    const scoped_value located(code_.where, compute_.in_library ? code_.where : where);
    memory_.checks.add(has_room, check_kind::recursion, position(recursion_->limit));
    at_[code_.emit(opcode::recurse, ir::none, recursion_->depth, {}, {}, recursion_->limit)].region = recursion_->loop;
    code_.current.has_recursion = true;
    flow_.last_recursion = ++flow_.time;
    return result_of(*recursion_, callee, into);
  }

  recursion made{.depth = code_.variable(ir::int32),
                 .entry = code_.variable(ir::int32),
                 .birth = ++flow_.time,
                 .first_value = code_.size,
                 .limit = tree_.recursion_depth > 0 ? tree_.recursion_depth : default_recursion_depth,
                 .number = ++recursions_};
  recursion::member callee;
  {
    const scoped_value open(recursion_, &made);
    code_.store(made.depth, code_.number(0));
    callee = enter(which, arguments, where);
    const scoped_value start(flow_.recursion_start, flow_.time);
    const scoped_value last(flow_.last_recursion);
    do {
      made.loop = flow_.begin_loop();
      const value entry = code_.load(made.entry);
      for (int i = 0; i < made.members.size(); ++i) {
        const fork arm = flow_.begin_if(compute_.equal(entry, code_.number(i)));
        run_member(made.members[i]);
        flow_.end_if(arm);
      }
      stack_escaped();
      const value depth = code_.load(made.depth);
      flow_.test(compute_.is_not_zero(depth));
      code_.store(made.depth, compute_.plus(depth, -1));
      flow_.begin_step();
    } while (!flow_.end_loop());
  }
  return result_of(made, callee, into);
}

/// Passes the arguments, and says which function the next trip starts.
constexpr lowering::recursion::member lowering::enter(function_id which, const argument* arguments, position where) {
  const function& callee = tree_.functions[which];
  if (callee.cooperates && cooperation(where).workers.current != level::thread)
    refuse(where, "a recursive function can use threads, shared memory and atomics only inside a thread loop",
           "write it as a loop");
  list<recursion::member>& members = recursion_->members;
  int number = 0;
  while (number < members.size() && members[number].which != which) ++number;
  if (number == members.size()) {
    members.push({which, recursion_->places.size()});
    for (int i = -1; i < callee.parameters.count; ++i) {
      const type_id type = i < 0 ? callee.result : parameter(callee, i).type;
      if (tree_.types[type].has_destructor)
        refuse(where, "a recursive function cannot take or give an object that has a destructor by value",
               "pass a reference");
      recursion_->places.push(make_outer(forms_[type]));
    }
  }
  for (int i = 0; i < callee.parameters.count; ++i) {
    const value place = recursion_->places[members[number].first + 1 + i];
    const layout& form = forms_[parameter(callee, i).type];
    form.is_scalar ? memory_.store(place, form, arguments[i].given) : memory_.copy(place, arguments[i].given, form);
  }
  code_.store(recursion_->entry, code_.number(number));
  return members[number];
}

constexpr void lowering::run_member(recursion::member it) {
  const function& callee = tree_.functions[it.which];
  list<argument> arguments;
  for (int i = 0; i < callee.parameters.count; ++i) {
    const value place = recursion_->places[it.first + 1 + i];
    const layout& form = forms_[parameter(callee, i).type];
    arguments.push({form.is_scalar ? memory_.load(place, form) : place, true});
  }
  const layout& form = forms_[callee.result];
  const value result = inline_call(it.which, arguments.begin(), {});
  const value place = recursion_->places[it.first];
  form.is_scalar ? memory_.store(place, form, result) : memory_.copy(place, result, form);
}

constexpr value lowering::result_of(const recursion& open, recursion::member it, value into) {
  const type_id type = tree_.functions[it.which].result;
  const layout& form = forms_[type];
  if (form.is_scalar) return memory_.load(open.places[it.first], form);
  if (!into && type != void_type) into = memory_.local.make(form);
  memory_.copy(into, open.places[it.first], form);
  return into;
}

constexpr value lowering::make_outer(const layout& form) {
  const value place = memory_.local.make(form);
  object& made = places_.objects[places_[place].root];
  made.birth = recursion_->birth;
  made.first_value = recursion_->first_value;
  return place;
}

/// A variable that other calls can point to is an element of an array, which has one for each depth.
constexpr value lowering::make_in_frame(variable_id which, position named) {
  const layout& form = forms_[tree_.variables[which].type];
  if (!is_stacked_[which]) {
    const value place = memory_.local.make(form, named);
    places_.objects[places_[place].root].variable = which;
    return place;
  }
  value& stack = stacks_[which, recursion_->number];
  if (form.scalars * recursion_->limit > local_scalar_limit) {
    refuse(named ? named : code_.where,
           "a device has no room for this object in each of " + decimal(recursion_->limit) + " calls",
           "allow fewer with [[=sheen::recursion_depth(n)]], or make it smaller");
  }
  if (!stack) stack = make_outer(forms_[tree_.types.array_of(form.type, recursion_->limit)]);
  return places_.advance(stack, code_.load(recursion_->depth), form.size);
}

constexpr void lowering::stack_escaped() {
  for (list<int>& escaped = memory_.local.escaped; !escaped.empty();) {
    const variable_id which = places_.objects[escaped.pop()].variable;
    if (!which)
      refuse(memory_.blamed, "a recursive call cannot be given a pointer to this object, which has no name",
             "keep it in a variable");
    is_stacked_[which] = true;
    flow_.spoil_loops(flow_.recursion_start, flow_.time);
  }
}

}  // namespace sheen::generator::lower
