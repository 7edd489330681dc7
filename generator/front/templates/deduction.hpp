// Template argument deduction.
#pragma once

#include <sheen/generator/front/calls/callees.hpp>

namespace sheen::generator {

struct deduction {
  type_id values[template_parameter_limit]{};
  std::uint32_t packs = 0;  ///< A bit for each parameter that is one.
  std::uint32_t given = 0;  ///< Likewise, for those that were written out.

  constexpr deduction(const reader& r, run parameters) {
    for (int i = 0; i < parameters.count; ++i)
      packs |= std::uint32_t{r.known.template_parameters[parameters.first + i].is_pack} << i;
  }
};

constexpr bool is_same_argument(const reader& r, type_id first, type_id second) {
  if (first == second) return true;
  const type& a = r.types[first];
  const type& b = r.types[second];
  if (a.kind != b.kind) return false;
  if (a.kind == type_kind::constant) return a.bits == b.bits;
  if (a.kind != type_kind::pack || a.arguments.count != b.arguments.count) return false;
  for (int i = 0; i < a.arguments.count; ++i)
    if (!is_same_argument(r, argument_at(r, first, i), argument_at(r, second, i))) return false;
  return true;
}

/// Unlike other deduced constants, an array's bound suits a parameter of any integer type. Its `const` marks that.
constexpr type_id bound_argument(reader& r, int length) {
  return r.types.derived(type_kind::constant, with_const(unsigned_long_type), length);
}

constexpr bool assign_deduced(const reader& r, deduction& found, int index, type_id value) {
  if (!found.values[index]) found.values[index] = value;
  return is_same_argument(r, found.values[index], value);
}

/// Deduces the packs in `pattern` from `count` items. `each` deduces from one of them.
template <class Each>
constexpr bool deduce_expansion(reader& r, type_id pattern, int count, deduction& found, Each each) {
  const std::uint32_t packs = r.types[pattern].mentions & found.packs;
  const deduction before = found;
  list<type_id> elements;
  for (int item = 0; item < count; ++item) {
    for (int i = 0; packs >> i; ++i)
      if (packs >> i & 1) found.values[i] = no_type;
    if (!each(item)) return false;
    for (int i = 0; packs >> i; ++i)
      if (packs >> i & 1) elements.push(found.values[i]);
  }
  for (int i = 0, column = 0; packs >> i; ++i) {
    if (!(packs >> i & 1)) continue;
    list<type_id> pack;
    for (int item = 0; item < count; ++item) pack.push(elements[(item * (elements.size() / count)) + column]);
    ++column;
    found.values[i] = before.values[i];
    if (!pack.contains(no_type) && !assign_deduced(r, found, i, r.types.compound(type_kind::pack, no_type, pack)))
      return false;
  }
  return true;
}

constexpr bool deduce(reader& r, type_id pattern, type_id actual, deduction& found, int leniency = 0);

/// Arguments past the patterns are taken to be defaults, so the caller has to compare the outcome.
constexpr bool deduce_list(reader& r, type_id patterns, const list<type_id>& actual, deduction& found) {
  for (int i = 0, count = argument_count(r, patterns); i < count; ++i) {
    const type_id pattern = argument_at(r, patterns, i);
    if (r.types[pattern].kind == type_kind::expansion) {
      const type_id inner = r.types[pattern].target;
      return deduce_expansion(r, inner, actual.size() - i, found, [&](int item) {
        const type& next = r.types[actual[i + item]];
        return deduce(r, inner, next.kind == type_kind::expansion ? next.target : actual[i + item], found);
      });
    }
    if (i >= actual.size() || r.types[actual[i]].kind == type_kind::expansion || !deduce(r, pattern, actual[i], found))
      return false;
  }
  return true;
}

constexpr bool is_library_template(const reader& r, entity_id pattern, name word) {
  return r.host.entities[pattern].word == word && r.host.entities[pattern].parent == library_namespace;
}

constexpr bool is_library_class(const reader& r, type_id type, name word) {
  const auto& facts = r.types[type];
  return is_library_template(
      r, entity_id(facts.kind == type_kind::specialization ? r.types[facts.target].bits : facts.entity), word);
}

constexpr bool deduce_specialization(reader& r, type_id pattern, type_id actual, deduction& found, bool tries_bases) {
  const type& given = r.types[actual];
  list<type_id> arguments;
  type_id source = given.kind == type_kind::specialization ? given.target : no_type;
  if (source) flatten_arguments(r, actual, arguments);
  if (given.kind == type_kind::record && r.host.entities[given.entity].pattern)
    source = r.types.derived(type_kind::template_name, no_type, r.host.entities[given.entity].pattern);
  // The standard's own class stands in where its mirror does not take the arguments.
  if (source && r.host.entities[given.entity].parent == standard_namespace &&
      is_library_class(r, pattern, r.host.entities[given.entity].word))
    source = r.types[pattern].target;
  const deduction before = found;
  if (source && deduce(r, r.types[pattern].target, source, found)) {
    if (given.kind == type_kind::record) r.host.template_arguments_of(entity_id(given.entity), arguments);
    if (deduce_list(r, pattern, arguments, found)) return true;
  }
  found = before;
  if (!tries_bases || given.kind != type_kind::record) return false;
  const run parts = facts_of(r, actual).parts;
  for (int i = 0; i < parts.count && is_base(r, actual, r.known.parts[parts.first + i]); ++i)
    if (deduce_specialization(r, pattern, r.known.parts[parts.first + i].type, found, true)) return true;
  return false;
}

/// For `leniency` levels of pointers, the pattern may add `const` or be a base class.
constexpr bool deduce(reader& r, type_id pattern, type_id actual, deduction& found, int leniency) {
  const type& wanted = r.types[pattern];
  const type& given = r.types[actual];
  if (!wanted.mentions)
    return is_same_argument(r, pattern, leniency > 0 ? with_const(actual, is_const(pattern)) : actual);
  if (wanted.kind == type_kind::non_deduced) return true;
  if (is_const(pattern) && !is_const(actual) && leniency <= 0) return false;
  if (wanted.kind == type_kind::parameter)
    return assign_deduced(r, found, wanted.length, is_const(pattern) ? plain(actual) : actual);
  if (wanted.kind == type_kind::array || wanted.kind == type_kind::sized_array) {
    if (given.kind != type_kind::array && given.kind != type_kind::sized_array) return false;
    const auto bound = [&](type_id array) {
      return r.types[array].kind == type_kind::array ? bound_argument(r, r.types[array].length)
                                                     : argument_at(r, array, 0);
    };
    return deduce(r, r.types.element_of(pattern), r.types.element_of(actual), found, leniency > 0) &&
           deduce(r, bound(pattern), bound(actual), found);
  }
  if (is_const(actual) && !is_const(pattern)) return false;
  if (wanted.kind == type_kind::specialization) return deduce_specialization(r, pattern, actual, found, leniency > 0);
  if (wanted.kind == type_kind::volatile_scalar && given.kind != wanted.kind && leniency > 0)
    return deduce(r, wanted.target, plain(actual), found);
  if (wanted.kind != given.kind ||
      !deduce(r, wanted.target, given.target, found,
              wanted.kind == type_kind::pointer ? leniency - !(leniency == 1 && is_const(pattern)) : 0))
    return false;
  if (wanted.kind != type_kind::function && wanted.kind != type_kind::member_pointer) return true;
  list<type_id> parameters;
  flatten_arguments(r, actual, parameters);
  return deduce_list(r, pattern, parameters, found);
}

constexpr bool deduce_arguments(reader& r, type_id patterns, const list<type_id>& arguments, run parameters,
                                list<type_id>& values) {
  deduction found(r, parameters);
  if (!deduce_list(r, patterns, arguments, found)) return false;
  for (int i = 0; i < parameters.count && found.values[i]; ++i) values.push(found.values[i]);
  return values.size() == parameters.count;
}

constexpr expression_id function_named(reader& r, expression_id overloads, type_id wanted);

constexpr bool deduce_from_argument(reader& r, type_id pattern, expression_id argument, deduction& found);

constexpr bool deduce_from_braces(reader& r, type_id pattern, expression_id braces, deduction& found) {
  const type& wanted = r.types[pattern];
  const int count = r.nodes[braces].arguments.count;
  const bool is_array = wanted.kind == type_kind::array || wanted.kind == type_kind::sized_array;
  if (count == 0 || (!is_array && !is_library_class(r, pattern, "initializer_list"_n))) return true;
  for (int i = 0; i < count; ++i)
    if (!deduce_from_argument(r, is_array ? wanted.target : argument_at(r, pattern, 0), operand_at(r, braces, i),
                              found))
      return false;
  return wanted.kind != type_kind::sized_array ||
         deduce(r, argument_at(r, pattern, 0), bound_argument(r, count), found);
}

constexpr bool deduce_from_argument(reader& r, type_id pattern, expression_id argument, deduction& found) {
  const type& wanted = r.types[pattern];
  if (!(wanted.mentions & ~found.given & ~(1U << 31))) return true;
  if (r.nodes[argument].kind == braced_list) return deduce_from_braces(r, r.types.referred(pattern), argument, found);
  if (r.nodes[argument].kind == overload_set) argument = function_named(r, argument, no_type);
  if (!argument || r.nodes[argument].kind == designated) return true;
  const expression& node = r.nodes[argument];
  if (!r.types.is_reference(pattern)) return deduce(r, plain(pattern), plain(decayed(r, node.type)), found, 2);
  const bool forwards = wanted.kind == type_kind::rvalue_reference &&
                        r.types[wanted.target].kind == type_kind::parameter && !is_const(wanted.target);
  return deduce(r, wanted.target,
                forwards && node.category == value_category::lvalue ? reference_to(r, node.type, true) : node.type,
                found, 2);
}

/// The type that `auto` in a declaration takes from an initialiser.
constexpr type_id replace_placeholder(reader& r, type_id pattern, type_id value) {
  const type& facts = r.types[pattern];
  if (facts.kind == type_kind::parameter)
    return r.types.is_reference(value) ? value : with_const(value, is_const(pattern));
  const type_id inner = replace_placeholder(r, facts.target, value);
  if (facts.kind == type_kind::volatile_scalar) return with_const(with_volatile(r, inner), is_const(pattern));
  if (facts.kind == type_kind::pointer) return with_const(r.types.pointer_to(inner), is_const(pattern));
  if (facts.kind == type_kind::array) return with_const(r.types.array_of(inner, facts.length), is_const(pattern));
  if (!r.types.is_reference(pattern)) refuse(here(r), "Sheen cannot deduce this type", "write the type out");
  return reference_to(r, inner, facts.kind == type_kind::lvalue_reference);
}

constexpr type_id deduce_placeholder(reader& r, type_id pattern, expression_id initial) {
  const expression& node = r.nodes[initial];
  if (pattern == placeholder_type(r) && node.type && r.types[node.type].kind <= type_kind::record)
    return plain(node.type);
  deduction found(r, {});
  if (!deduce_from_argument(r, pattern, initial, found) || !found.values[0])
    refuse(node.where, "Sheen cannot deduce a type from this", "write the type out");
  return replace_placeholder(r, pattern, found.values[0]);
}

}  // namespace sheen::generator
