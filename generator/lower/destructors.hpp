// Runs destructors where C++ does: at the end of a full expression, at the end of a block, and on each way out of one.
#pragma once

#include <sheen/generator/lower/lowering.hpp>

namespace sheen::generator::lower {

template <class Body> constexpr value lowering::full_expression(Body body) {
  const int first = cleanups_.size();
  const scoped_value outer_start(expression_start_, at_[code_.cursor].previous);
  const scoped_value outer_time(expression_time_, flow_.time);
  descend(3, code_.where);
  const value result = body();
  for (int i = cleanups_.size() - 1; i >= first; --i) {
    if (cleanups_[i].is_temporary) run_cleanup(cleanup(cleanups_[i]));
  }
  int kept = first;
  for (int i = first; i < cleanups_.size(); ++i) {
    if (!cleanups_[i].is_temporary) cleanups_[kept++] = cleanups_[i];
  }
  cleanups_.truncate(kept);
  frames_ -= 3;
  return result;
}

constexpr value lowering::evaluate_whole(expression_id which, value into) {
  return tree_.has_destructors ? full_expression([&] { return evaluate(which, into); }) : evaluate(which, into);
}

constexpr void lowering::discard(expression_id which) {
  const value made = evaluate(which);
  if (expressions_[which].category == value_category::value) destroy_later(made, expressions_[which].type, {}, true);
}

constexpr void lowering::destroy_later(value place, type_id type, variable_id which, bool is_temporary) {
  if (!tree_.types[type].has_destructor) return;
  value is_made{};
  if (!which && flow_.arm_start > expression_time_) {
    is_made = code_.declare(opcode::variable, ir::boolean, 0, code_.size);
    code_.store(is_made, code_.truth(true));
    ++code_.hazards;
    const ir::insertion first(code_, at_[expression_start_].next);
    code_.store(is_made, code_.truth(false));
  }
  cleanups_.push({place, type, which, is_temporary, flow_.lists, is_made});
}

constexpr void lowering::run_cleanup(const cleanup& it) {
  if (!it.is_made) return destroy(it.place, it.type, code_.where);
  const fork open = flow_.begin_if(code_.load(it.is_made));
  destroy(it.place, it.type, code_.where);
  flow_.end_if(open);
}

/// Destroys the objects of all but so many lists, except one that has become the result. Returns whether there are any.
constexpr bool lowering::unwind(int lists, variable_id kept) {
  int i = cleanups_.size();
  for (; i > 0 && cleanups_[i - 1].list > lists; --i) {
    if (!kept || cleanups_[i - 1].variable != kept) run_cleanup(cleanup(cleanups_[i - 1]));
  }
  return i < cleanups_.size();
}

constexpr void lowering::destroy(value place, type_id which, position where) {
  const type& it = tree_.types[which];
  if (!it.has_destructor) return;
  descend(4, where);
  if (it.kind == type_kind::array) {
    flow_.count(0, code_.number(it.length), [&](value done) {
      const value index = compute_.subtract(code_.number(it.length - 1), done);
      destroy(places_.advance(place, index, forms_[it.target].size), it.target, where);
    });
  }
  const argument object{place};
  if (it.destructor) call(function_id(it.destructor), &object, {}, where);
  for (int i = it.is_union ? 0 : it.fields.count; i > 0; --i)
    destroy(field_of(place, which, i - 1), tree_.types.fields[it.fields.first + i - 1].type, where);
  frames_ -= 4;
}

}  // namespace sheen::generator::lower
