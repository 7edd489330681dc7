#include "expressions.hpp"

#include <utility>

#include "operators.hpp"

namespace random_programs {
namespace {

bool matches(const shape& form, const std::optional<shape>& wanted) {
  return wanted ? form == *wanted : form.is_scalar();
}

bool holds(const shape& form, const std::optional<shape>& wanted) {
  if (matches(form, wanted)) return true;
  if (form.length > 0) return holds(form.element(), wanted);
  return form.parts &&
         std::ranges::any_of(form.parts->fields, [&](const variable& field) { return holds(field.form, wanted); });
}

node read(node place) {
  const facts known = place.known;
  const binding binds = place.binds;
  return value("$", {std::move(place)}, known, binds);
}

shape instance_of(shape form, const callable& called, scalar argument) {
  if (called.is_template && form.type == scalar::generic) form.type = argument;
  return form;
}

}  // namespace

node mention(const variable& named) { return {.pattern = named.name, .known = named.known, .uses = {named.number}}; }

node using_record(node user, const shape& form) {
  return form.parts ? using_name(std::move(user), form.parts->number) : user;
}

scalar expression_writer::any_type() {
  using enum scalar;
  if (names_.in_template && roll_.one_in(3)) return generic;
  return roll_.pick({boolean, i8, u8, i16, u16, i32, i32, i32, u32, u32, i64, u64, f32, f32, f64});
}

node expression_writer::leaf() {
  if (const auto found = roll_.one_in(5) ? std::nullopt : place({}, false, 0)) return read(*found);
  return literal(roll_, roll_.one_in(2) ? scalar::i32 : any_type());
}

node expression_writer::any(int depth, effects changes) {
  if (depth <= 0) return leaf();
  std::optional<node> made;
  switch (roll_.below(changes == effects::allowed ? 24 : 20)) {
    case 0: return cast(roll_, any_type(), any(depth - 1, changes));
    case 1: return unary(roll_, roll_.pick({'-', '-', '~', '!', '+'}), any(depth - 1, changes));
    case 2: return condition(depth, changes);
    case 3:
    case 4: return conditional(condition(depth - 1, changes), any(depth - 1, changes), any(depth - 1, changes));
    case 5: return roll_.one_in(2) ? guarded_division(depth) : library_call(depth);
    case 10:
      if (roll_.one_in(3)) return maths_call(depth);
      break;
    case 6:
    case 7:
    case 8: made = call(nullptr, depth, changes); break;
    case 9: made = place({}, false, depth).transform(read); break;
    case 20:
    case 21:
    case 22: made = change(depth - 1); break;
    case 23:
      if (const auto first = change(depth - 1)) {
        const node second = any(depth - 1, changes);
        return value("($, $)", {*first, second}, second.known);
      }
      break;
    default: break;
  }
  return made ? *made : operation(depth, changes);
}

node expression_writer::operation(int depth, effects changes) {
  // The operands are unsequenced, so one may have effects only if the other reads nothing.
  const bool has_constant = roll_.one_in(4);
  node left = any(depth - 1, has_constant ? changes : effects::none);
  node right = has_constant ? literal(roll_, any_type()) : any(roll_.below(depth));
  if (roll_.one_in(3)) std::swap(left, right);
  const bool keeps_floats = (is_float(left.known.type) || is_float(right.known.type)) && !roll_.one_in(5);
  const char* symbol = keeps_floats ? roll_.pick({"+", "-", "*", "/"})
                                    : roll_.pick({"+", "+", "-", "-", "*", "/", "%", "<<", ">>", "&", "|", "^"});
  return binary(roll_, std::move(left), symbol, std::move(right));
}

node expression_writer::condition(int depth, effects changes) {
  if (const auto skipped = depth > 0 && changes == effects::allowed && roll_.one_in(4) ? change(0) : std::nullopt)
    return binary(roll_, condition(depth - 1, changes), roll_.pick({"&&", "||"}), *skipped);
  switch (depth <= 0 ? 0 : roll_.below(7)) {
    case 1:
    case 2:
      return binary(roll_, condition(depth - 1, changes), roll_.pick({"&&", "||"}), condition(depth - 1, changes));
    case 3: return any(depth - 1, changes);
    case 4: return unary(roll_, '!', condition(depth - 1, changes));
    case 5: return binary(roll_, any(depth, changes), roll_.pick({"<", ">=", "!="}), literal(roll_, any_type()));
    default: return binary(roll_, any(depth - 1), roll_.pick({"<", "<=", ">", ">=", "==", "!="}), any(depth - 1));
  }
}

/// Defined only because the operator skips its operand.
node expression_writer::guarded_division(int depth) {
  const auto divisors =
      names_.visible([](const variable& each) { return each.form.is_scalar() && !is_float(each.form.type); });
  if (divisors.empty()) return leaf();
  const variable& divisor = *roll_.pick(divisors);
  const node dividend =
      operand(cast(roll_, roll_.pick({scalar::i16, scalar::u32, scalar::u64}), any(depth - 1)), binding::product);
  const std::string quotient = std::string("$ ") + roll_.pick({"/ ", "% "}) + divisor.name;
  const facts known = any_value(common(dividend.known.type, divisor.form.type));
  if (roll_.one_in(2))
    return value("$ ? " + quotient + " : 7", {mention(divisor), dividend}, known, binding::assignment);
  return value("$ == 0 || " + quotient + " > 1", {mention(divisor), dividend}, any_value(scalar::boolean),
               binding::logical_or);
}

node expression_writer::library_call(int depth) {
  const node first = any(depth - 1);
  const scalar type = first.known.type;
  if (roll_.one_in(2)) {
    const node second = cast(roll_, type, any(depth - 1));
    // The result is a reference, perhaps to a temporary, so it is copied at once.
    return value(name_of(type) + roll_.pick({"(std::min($, $))", "(std::max($, $))"}), {first, second},
                 conditional({}, first, second).known);
  }
  if (is_float(type)) {
    const std::string function = roll_.pick({"abs", "floor", "ceil", "trunc", "round"});
    return value("std::" + function + "($)", {first}, converted(first.known, type));
  }
  const node word = cast(roll_, roll_.pick({scalar::u8, scalar::u16, scalar::u32, scalar::u64}), first);
  if (roll_.one_in(3))
    return value("std::rotl($, $)", {word, cast(roll_, scalar::i8, leaf())}, any_value(word.known.type));
  return value(roll_.pick({"std::popcount($)", "std::countl_zero($)", "std::countr_one($)"}), {word},
               {scalar::i32, 0, 64});
}

node expression_writer::maths_call(int depth) {
  const scalar type = roll_.pick({scalar::f32, scalar::f32, scalar::f64});
  const auto operand = [&] { return cast(roll_, type, any(depth - 1)); };
  const std::string pattern =
      roll_.pick({"sized(std::sqrt($))", "sized(std::fmod($, $))", "sized(std::fma($, $, $))", "sized(std::rint($))",
                  "same_exp($)", "same_log($)", "same_sin($)", "same_cos($)", "same_tan($)", "same_pow($, $)",
                  "same_atan2($, $)", "same_tanh($)", "same_asin($)", "same_cbrt($)", "same_hypot($, $)", "same_erf($)",
                  "same_log1p($)", "same_exp2($)"});
  std::vector<node> operands(std::ranges::count(pattern, '$'));
  std::ranges::generate(operands, operand);
  return value(pattern, operands, any_value(type));
}

node expression_writer::part_of(node whole, const shape& form, const std::optional<shape>& wanted, int depth) {
  if (matches(form, wanted)) return whole;
  whole = operand(std::move(whole), binding::postfix);
  if (form.length > 0) {
    const node index =
        depth > 0 ? index_below(roll_, form.length, any(depth - 1)) : node{std::to_string(roll_.below(form.length))};
    node element{.pattern = "$[$]", .children = {whole, index}, .known = any_value(form.type)};
    if (!form.is_std_array && roll_.one_in(4)) {
      element.pattern = "*($ + $)";
      element.children[1].must_bind = binding::product;
      element.binds = binding::prefix;
    }
    return part_of(element, form.element(), wanted, depth);
  }
  std::vector<variable> fields = form.parts->fields;
  std::erase_if(fields, [&](const variable& field) { return !holds(field.form, wanted); });
  const variable field = roll_.pick(fields);
  return part_of({.pattern = "$." + field.name, .children = {whole}, .known = field.known}, field.form, wanted, depth);
}

std::optional<node> expression_writer::place(std::optional<shape> form, bool writable, int depth) {
  auto candidates = names_.visible([&](const variable& each) {
    return (each.writable || !writable) && holds(each.is_pointer ? each.form.element() : each.form, form);
  });
  if (candidates.empty()) return std::nullopt;
  // "x - x" and "c ? x : x" would test little.
  if (candidates.size() > 1) std::erase_if(candidates, [&](const variable* each) { return each->name == last_used_; });
  variable& chosen = *roll_.pick(candidates);
  last_used_ = chosen.name;
  chosen.changed |= writable;
  node whole = mention(chosen);
  if (chosen.is_field && roll_.one_in(3)) whole.pattern = "this->" + whole.pattern;
  return part_of(whole, chosen.form, form, depth);
}

std::optional<node> expression_writer::change(int depth) {
  if (auto called = roll_.one_in(3) ? call(nullptr, depth + 1, effects::allowed) : std::nullopt) return called;
  std::optional<node> target = place({}, true, std::min(depth, 1));
  if (!target) return std::nullopt;
  const facts known = target->known;
  if (const auto other = roll_.one_in(12) ? place(shape{known.type}, true, 0) : std::nullopt)
    target = node{.pattern = "($ ? $ : $)",
                  .children = {operand(condition(0, effects::none), binding::logical_or), *target, *other},
                  .known = known};
  // The right side comes first, so the left is read after it has changed.
  if (roll_.one_in(10)) return assignment(roll_, *target, assignment(roll_, *target, leaf()));
  const bool may_count = known.type != scalar::boolean && known.type != scalar::i32 && known.type != scalar::i64;
  if (!may_count || !roll_.one_in(4)) return assignment(roll_, *target, any(depth, effects::allowed));
  const std::string pattern = roll_.pick({"++$", "--$", "$++", "$--"});
  return value(pattern, {operand(*target, binding::postfix)}, known,
               pattern[0] == '$' ? binding::postfix : binding::prefix);
}

node expression_writer::record_value(const record& parts, int depth, effects changes) {
  const shape form{.parts = &parts};
  std::optional<node> made;
  switch (roll_.below(depth > 0 ? 6 : 2)) {
    case 0: made = place(form, false, depth); break;
    case 2:
    case 3: made = call(&parts, depth, changes); break;
    case 4:
      return {"($ ? $ : $)",
              {operand(condition(0, changes), binding::logical_or), record_value(parts, depth - 1, changes),
               record_value(parts, depth - 1, changes)}};
    default: break;
  }
  if (made) return *made;
  std::vector<node> items;
  if (parts.has_constructor) {
    for (const parameter& each : parts.constructor) items.push_back(*argument(each, depth));
    return using_name({parts.name + "($)", {joined(items, ", ")}}, parts.number);
  }
  const bool designated = !parts.base && roll_.one_in(3);
  if (parts.base) items.push_back(record_value(*parts.base, depth - 1, effects::none));
  for (std::size_t i = parts.base ? parts.base->fields.size() : 0; i < parts.fields.size(); ++i) {
    const variable& field = parts.fields[i];
    const node item = field.form.is_scalar() ? cast(roll_, field.form.type, storable(field.form.type, any(depth - 1)))
                                             : initializer(field.form, depth - 1, effects::none);
    items.push_back(designated ? node{"." + field.name + " = $", {item}} : item);
    if (roll_.one_in(4)) break;
  }
  return using_name({parts.name + "{$}", {joined(items, ", ")}}, parts.number);
}

node expression_writer::initializer(const shape& form, int depth, effects changes) {
  if (form.is_scalar()) return storable(form.type, any(depth, changes));
  if (form.length == 0) return record_value(*form.parts, depth, changes);
  std::vector<node> items;
  for (int count = roll_.one_in(4) ? roll_.below(form.length) : form.length; count > 0; --count) {
    const node item = initializer(form.element(), depth - 1, changes);
    items.push_back(form.parts ? item : cast(roll_, form.type, item));
  }
  return {"{$}", {joined(items, ", ")}};
}

std::optional<node> expression_writer::argument(const parameter& wanted, int depth) {
  if (wanted.mode == passing::reference || wanted.form.length > 0)
    return place(wanted.form, wanted.mode == passing::reference, depth - 1);
  return initializer(wanted.form, depth - 1, effects::none);
}

/// An argument that matches one overload exactly or by promotion, since other conversions would be ambiguous.
node expression_writer::overloaded_argument(const callable& set, int depth) {
  const node given = storable(scalar::f64, any(depth - 1));
  const scalar type = given.known.type;
  const auto has = [&](scalar wanted) { return std::ranges::contains(set.overloads, wanted); };
  const bool resolves = has(type) || has(type == scalar::f32 ? scalar::f64 : promoted(type));
  return resolves ? given : cast(roll_, roll_.pick(set.overloads), given);
}

std::optional<node> expression_writer::call(const record* result, int depth, effects changes, const callable* chosen) {
  std::vector<callable> candidates = chosen ? std::vector{*chosen} : names_.callables;
  std::erase_if(candidates, [&](const callable& each) {
    return !each.usable || each.result.parts != result || (each.changes_outside && changes == effects::none);
  });
  if (candidates.empty()) return std::nullopt;
  const callable called = roll_.pick(candidates);
  const scalar instance = roll_.pick({scalar::i8, scalar::u8, scalar::i16, scalar::u16});

  std::vector<node> arguments;
  std::optional<std::pair<shape, node>> lent;
  bool deduced = false;
  for (parameter each : called.parameters) {
    if (each.has_default && roll_.one_in(2)) break;
    const bool deduces = called.is_template && each.form.type == scalar::generic;
    each.form = instance_of(each.form, called, instance);
    std::optional<node> given = called.overloads.empty() ? argument(each, depth) : overloaded_argument(called, depth);
    if (!given) return std::nullopt;
    // A callee must see its own stores through another reference to the same object.
    if (each.mode != passing::value && lent && lent->first == each.form && !roll_.one_in(3)) given = lent->second;
    if (each.mode == passing::reference) lent = {each.form, *given};
    arguments.push_back(
        deduces && each.form.is_scalar() && each.mode != passing::reference ? cast(roll_, instance, *given) : *given);
    deduced |= deduces;
  }

  std::string pattern = called.name;
  if (called.is_template)
    pattern += "<" + std::to_string(roll_.between(1, 6)) + (deduced ? "" : ", " + name_of(instance)) + ">";
  node made =
      value(pattern + "($)", {joined(arguments, ", ")}, any_value(instance_of(called.result, called, instance).type));
  if (called.object) {
    const shape form{.parts = called.object};
    const auto object = called.changes_outside ? place(form, true, 0) : initializer(form, depth - 1, effects::none);
    if (!object) return std::nullopt;
    made.children.insert(made.children.begin(), operand(*object, binding::postfix));
    const bool is_binary = called.name == "operator+" || called.name == "operator*=";
    made.pattern = is_binary                     ? "($ " + called.name.substr(8) + " ($))"
                   : called.name == "operator()" ? "$($)"
                                                 : "$." + made.pattern;
  }
  if (result) made.role = node_role::fixed;
  return using_name(made, called.number);
}

}  // namespace random_programs
