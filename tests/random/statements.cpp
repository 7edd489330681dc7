#include "statements.hpp"

#include <utility>

#include "operators.hpp"

namespace random_programs {
namespace {

node declared(node declaration, variable& made) {
  made.usable = true;
  return declaring(using_record(std::move(declaration), made.form), made.number);
}

}  // namespace

shape any_shape(scope& names, bool may_be_array) {
  dice& roll = names.roll;
  shape form{expression_writer(names).any_type()};
  if (!names.records.empty() && roll.one_in(3)) form = {.parts = &names.records[roll.below(names.records.size())]};
  if (may_be_array && roll.one_in(form.parts ? 10 : 5)) {
    form.length = roll.between(2, form.parts ? 2 : 4);
    form.is_std_array = !form.parts && roll.one_in(3);
  }
  return form;
}

callable any_signature(scope& names, int most_parameters, bool may_change) {
  dice& roll = names.roll;
  callable made;
  made.number = names.new_number();
  made.name = "f" + std::to_string(made.number) + "_";
  made.result = any_shape(names, false);
  for (int count = roll.between(1, most_parameters); count > 0; --count) {
    parameter next{any_shape(names, false)};
    if (roll.one_in(may_change ? 2 : 3)) next.mode = may_change ? passing::reference : passing::constant_reference;
    if (made.changes_outside && roll.one_in(2))
      next = {made.parameters.back().form, roll.pick({passing::reference, passing::constant_reference})};
    next.has_default = count == 1 && !made.parameters.empty() && next.mode == passing::value && next.form.is_scalar() &&
                       roll.one_in(3);
    made.changes_outside |= next.mode == passing::reference;
    made.parameters.push_back(next);
  }
  return made;
}

node function_writer::parameter_list(const std::vector<parameter>& parameters) {
  std::vector<node> list;
  for (const parameter& each : parameters) {
    variable& made = names_.declare(each.form);
    made.writable = each.mode != passing::constant_reference;
    const std::string text =
        (made.writable ? "" : "const ") + name_of(each.form) + (each.mode == passing::value ? " " : "& ") + made.name;
    list.push_back(declared(each.has_default ? node{text + " = $", {literal(roll_, scalar::u8)}} : node{text}, made));
  }
  return joined(list, ", ");
}

node function_writer::body(int size, node opening) {
  ++names_.function_count;
  return {observed_ ? "{\nu64 h = 0;\n$$$}" : "{\n$$$}", {std::move(opening), statements(size), give()}};
}

node function_writer::statements(int size) {
  std::vector<node> list;
  const std::size_t first_own = names_.variables.size();
  while (size > 0) {
    const int share = roll_.between(1, size);
    const std::size_t known_before = names_.variables.size();
    list.push_back(any_statement(share));
    size -= names_.variables.size() > known_before ? 1 : share;
  }
  for (std::size_t i = names_.block_start(); observed_ && i < names_.variables.size(); ++i) {
    const variable each = names_.variables[i];
    if (each.usable && !each.is_pointer && (i >= first_own || each.changed))
      list.push_back(observation(mention(each), each.form));
  }
  return joined(list);
}

node function_writer::observation(const node& whole, const shape& form) {
  if (form.length > 0) {
    const int number = names_.new_number();
    const node item = using_name({"item" + std::to_string(number)}, number);
    return declaring(
        statement("for (const auto& " + item.pattern + " : $) {\n$}\n", {whole, observation(item, form.element())}),
        number);
  }
  if (!form.parts)
    return statement(is_float(form.type) ? "h = h * 31 + bits($);\n" : "h = h * 31 + $;\n",
                     {operand(whole, binding::product)});
  std::vector<node> list;
  list.reserve(form.parts->fields.size());
  for (const variable& field : form.parts->fields)
    list.push_back(observation({"$." + field.name, {whole}}, field.form));
  return joined(list);
}

node function_writer::give() {
  const scalar widest = roll_.allowed(scalar::u64);
  const node hash = value(roll_.is_narrow ? "h ^ h >> 16" : "h ^ h >> 32", {}, any_value(widest), binding::bit_xor);
  if (observed_ && result_ == shape{widest}) return {"return h;\n"};
  if (observed_ && result_.is_scalar())
    return {"return $;\n", {storable(result_.type, binary(roll_, expressions_.any(1), "+", hash))}};
  if (observed_ && result_.parts->is_flat) {
    std::vector<node> fields;
    for (const variable& each : result_.parts->fields) {
      const node part = expressions_.any(2);
      const node stored = storable(each.form.type, fields.empty() ? binary(roll_, part, "+", hash) : part);
      fields.push_back(cast(roll_, each.form.type, stored));
    }
    return {"return {$};\n", {joined(fields, ", ")}};
  }
  return {"return $;\n", {expressions_.initializer(result_, 2, effects::allowed)}};
}

node function_writer::block(int size) {
  const scope::block inner(names_);
  return {"{\n$}", {statements(size)}, node_role::block};
}

node function_writer::any_statement(int size) {
  if (size > 1) {
    // Templates are few and short, and only they can hold `if constexpr`.
    if (names_.in_template && roll_.one_in(2)) return branch(size - 1);
    switch (roll_.below(observed_ ? 11 : 9)) {
      case 0:
      case 1: return branch(size - 1);
      case 2:
      case 3:
      case 4: return loop(size - 1);
      case 5: return selection(size - 1);
      case 6: return lambda_declaration();
      case 9: return skipped_block(size - 1);
      case 10: return guarded_block(size - 1);
      default: return declaration();
    }
  }
  if (observed_ && roll_.one_in(6)) return low_level_statement();
  if (roll_.one_in(break_target_ ? 4 : 14)) return jump();
  return roll_.one_in(3) ? declaration() : simple_statement();
}

node function_writer::simple_statement() {
  const shape form = any_shape(names_, false);
  if (const auto target = form.parts || roll_.one_in(12) ? expressions_.place(form, true, 1) : std::nullopt) {
    if (const auto other = roll_.one_in(3) ? expressions_.place(form, true, 0) : std::nullopt)
      return statement("std::swap($, $);\n", {*target, *other});
    return statement("$ = $;\n", {*target, expressions_.initializer(form, 2, effects::none)});
  }
  if (auto changing = observed_ && roll_.one_in(4) ? std::nullopt : expressions_.change(2)) {
    // As a statement, a cast in its place could be read as a declaration.
    changing->role = node_role::fixed;
    return statement("$;\n", {*changing});
  }
  const node seen = storable(scalar::f64, expressions_.any(3, effects::allowed));
  if (!observed_) return declaration();
  if (roll_.one_in(3)) return statement(roll_.one_in(4) ? "h += sizeof(($));\n" : "h = h * 31 + kind_of($);\n", {seen});
  return observation(seen, {seen.known.type});
}

node function_writer::jump() {
  node leaving = break_target_ && !roll_.one_in(5) ? using_name({"break;\n"}, break_target_) : give();
  if (continue_target_ && roll_.one_in(3)) leaving = using_name({"continue;\n"}, continue_target_);
  return statement("if ($) $", {expressions_.condition(1, effects::allowed), leaving});
}

/// With a condition that never changes, `continue` would do the same as `break`.
node function_writer::exit_on_some_trips(const variable& counter) {
  const node varying = binary(roll_, value("$", {mention(counter)}, counter.known), "+", expressions_.any(0));
  const node leaving =
      roll_.one_in(3) ? using_name({"break;\n"}, break_target_) : using_name({"continue;\n"}, continue_target_);
  return statement("if ($) $", {index_below(roll_, roll_.between(2, 3), varying), leaving});
}

node function_writer::declaration() {
  switch (roll_.below(8)) {
    case 0: return reference_declaration();
    case 1:
    case 2: return pointer_declaration();
    case 3:
    case 4: return binding_declaration();
    default: return value_declaration(any_shape(names_, true));
  }
}

node function_writer::value_declaration(const shape& form) {
  variable& made = names_.declare(form);
  const node first = expressions_.initializer(form, 2, effects::allowed);
  std::string text = declarator(form, made.name);
  if (form.is_scalar() && roll_.one_in(4) && first.known.grain >= stored_grain) {
    text = "auto " + made.name;
    made.form.type = first.known.type;
    made.known = any_value(first.known.type);
  }
  made.writable = !roll_.one_in(6);
  if (!made.writable && form.is_scalar()) made.known = converted(first.known, made.form.type);
  return declared(statement((made.writable ? "" : "const ") + text + " = $;\n", {first}), made);
}

node function_writer::reference_declaration() {
  variable& made = names_.declare(any_shape(names_, false));
  std::optional<node> target = expressions_.place(made.form.parts ? std::optional(made.form) : std::nullopt, true, 1);
  if (target && !made.form.parts) made.form.type = target->known.type;
  made.known = any_value(made.form.type);
  made.writable = target && !roll_.one_in(4);
  if (!target) target = expressions_.initializer(made.form, 1, effects::none);
  return declared(
      statement((made.writable ? "" : "const ") + name_of(made.form) + "& " + made.name + " = $;\n", {*target}), made);
}

node function_writer::pointer_declaration() {
  const auto is_array = [](const variable& each) { return each.form.length > 0; };
  variable& made = names_.declare({});
  const auto arrays = names_.visible(is_array);
  if (arrays.empty()) {
    names_.variables.pop_back();
    return value_declaration({expressions_.any_type(), nullptr, roll_.between(2, 4)});
  }
  variable& array = *roll_.pick(arrays);
  array.changed = true;
  made.form = {array.form.type, array.form.parts, roll_.between(1, array.form.length)};
  made.is_pointer = true;
  made.writable = array.writable;
  const node offset = index_below(roll_, array.form.length - made.form.length + 1, expressions_.any(1));
  const std::string address = roll_.one_in(2) ? "&$[$]" : array.form.is_std_array ? "$.data() + $" : "$ + $";
  const std::string text =
      (made.writable ? "" : "const ") + name_of(made.form) + "* " + made.name + " = " + address + ";\n";
  return declared(statement(text, {mention(array), operand(offset, binding::product)}), made);
}

node function_writer::binding_declaration() {
  // The first record has no base, whose fields could not be bound.
  if (names_.records.empty()) return value_declaration(any_shape(names_, false));
  const shape form{.parts = &names_.records.front()};
  std::vector<variable*> made;
  made.reserve(form.parts->fields.size());
  for (const variable& field : form.parts->fields) made.push_back(&names_.declare(field.form));
  const auto target = roll_.one_in(2) ? expressions_.place(form, true, 1) : std::nullopt;
  node declaration =
      statement(target ? "auto& [" : "auto [", {target ? *target : expressions_.initializer(form, 1, effects::none)});
  for (variable* each : made) {
    declaration.pattern += each->name + (each == made.back() ? "] = $;\n" : ", ");
    declaration = declared(declaration, *each);
  }
  return declaration;
}

node function_writer::lambda_declaration() {
  const bool changes_captures = roll_.one_in(2);
  callable made = any_signature(names_, 2, changes_captures);
  made.is_lambda = true;
  made.changes_outside = changes_captures;
  std::vector<variable*> frozen;
  node declaration;
  {
    const std::vector<callable> outer_callables = names_.callables;
    const scope::block inner(names_);
    for (variable& each : names_.variables)
      if (!changes_captures && std::exchange(each.writable, false)) frozen.push_back(&each);
    for (callable& each : names_.callables) each.usable &= changes_captures || !each.is_lambda || !each.changes_outside;
    function_writer writer(names_, made.result, false);
    const std::string head = "auto " + made.name + (changes_captures || roll_.one_in(2) ? " = [&]" : " = [=]");
    declaration = statement(head + "($) -> " + name_of(made.result) + " $;\n",
                            {writer.parameter_list(made.parameters), writer.body(roll_.below(3))});
    names_.callables = outer_callables;
  }
  for (variable* each : frozen) each->writable = true;
  names_.callables.push_back(made);
  declaration = declaring(using_record(declaration, made.result), made.number);
  const auto called =
      observed_ && !made.result.parts ? expressions_.call(nullptr, 2, effects::allowed, &made) : std::nullopt;
  return called ? joined({declaration, observation(*called, made.result)}) : declaration;
}

node function_writer::branch(int size) {
  node test = expressions_.condition(2, effects::allowed);
  std::string head = "if ($) ";
  if (names_.in_template && roll_.one_in(2)) {
    test = {roll_.pick({"sizeof(T) == 1", "std::is_signed_v<T>", "T(-1) > 0"})};
    head = "if constexpr ($) ";
  }
  const int first_size = roll_.between(1, size);
  if (first_size == size) return statement(head + "$\n", {test, block(size)});
  return statement(head + "$ else $\n", {test, block(first_size), block(size - first_size)});
}

node function_writer::loop(int size) {
  const int number = names_.new_number();
  const int outer_break = std::exchange(break_target_, number);
  const int outer_continue = std::exchange(continue_target_, number);
  const auto arrays = names_.visible([](const variable& each) { return each.form.length > 0; });
  const node made = !arrays.empty() && roll_.one_in(2) ? array_loop(*roll_.pick(arrays), size) : counting_loop(size);
  break_target_ = outer_break;
  continue_target_ = outer_continue;
  return declaring(made, number);
}

node function_writer::counting_loop(int size) {
  using enum scalar;
  // The body shares the counter's scope, since it may not declare that name again.
  const scope::block inner(names_);
  variable& counter = names_.declare({roll_.pick({i32, i32, i32, u32, i8, u16, i64, u64})});
  const std::string name = counter.name;
  const std::string start = declarator(counter.form, name);
  const node count = operand(roll_.one_in(2) ? node{"3"} : index_below(roll_, 5, expressions_.any(1)), binding::shift);
  counter.writable = false;
  counter.known = {counter.form.type, 0, 6};
  counter.changed = true;
  node made = declared(statement(""), counter);
  const node guard = roll_.one_in(2) ? exit_on_some_trips(counter) : node{};
  const node contents{"{\n$$}", {guard, statements(size)}, node_role::block};
  made.children = {count, contents};
  switch (roll_.below(4)) {
    case 0: made.pattern = "for (" + start + " = $; " + name + " > 0; " + name + " -= 1) $\n"; break;
    case 1: made.pattern = "{\n" + start + " = $;\nwhile (" + name + "-- != 0) $\n}\n"; break;
    case 2: made.pattern = "{\n" + start + " = $;\ndo $ while (++" + name + " < 4);\n}\n"; break;
    default: made.pattern = "for (" + start + " = $; " + name + " < 5; ++" + name + ") $\n";
  }
  return made;
}

node function_writer::array_loop(const variable& array, int size) {
  const scope::block inner(names_);
  const bool by_pointer = array.is_pointer || (!array.form.is_std_array && roll_.one_in(3));
  variable& item = names_.variables.emplace_back(
      variable{"item" + std::to_string(names_.new_number()), array.form.element(), names_.new_number()});
  item.writable = array.writable;
  std::string head = std::string("for (") + roll_.pick({"auto& ", "auto&& ", "auto "}) + item.name + " : $) $\n";
  if (by_pointer) {
    item.is_pointer = true;
    item.form.length = 1;
    head = "for (auto* " + item.name + " = $; " + item.name + " != " + array.name + " + " +
           std::to_string(array.form.length) + "; ++" + item.name + ") $\n";
  }
  const int number = item.number;
  return declaring(statement(head, {mention(array), {"{\n$}", {statements(size)}, node_role::block}}), number);
}

node function_writer::selection(int size) {
  const int number = names_.new_number();
  node chooser = as_integer(roll_, expressions_.any(1, effects::allowed));
  const bool is_signed = !wraps(chooser.known.type);
  chooser =
      value("$ % 4", {operand(chooser, binding::product)}, any_value(promoted(chooser.known.type)), binding::product);
  const int outer_break = std::exchange(break_target_, number);
  std::vector<std::string> labels{"case 0", "case 1", "case 2", is_signed ? "case -1" : "case 3", "default"};
  std::vector<node> parts;
  while (!labels.empty() && (size > 0 || parts.size() < 2)) {
    const auto label = labels.begin() + roll_.below(labels.size());
    const int share = roll_.below(3);
    parts.push_back({*label + ": $\n$", {block(share), statement(roll_.one_in(3) ? "" : "break;\n")}});
    labels.erase(label);
    size -= share;
  }
  break_target_ = outer_break;
  return declaring(statement("switch ($) {\n$}\n", {chooser, joined(parts)}), number);
}

}  // namespace random_programs
