// Implicit conversion sequences, and which of two is the better.
#pragma once

#include <sheen/generator/front/templates/deduction.hpp>

namespace sheen::generator {

constexpr bool is_integral(const reader& r, type_id type) {
  const auto& facts = r.types[type];
  return facts.kind == type_kind::integer || facts.kind == type_kind::boolean ||
         facts.kind == type_kind::wide_integer || (facts.kind == type_kind::enumeration && facts.length);
}

/// Or an unscoped enumeration.
constexpr bool is_arithmetic(const reader& r, type_id type) {
  return r.types[type].kind == type_kind::floating || is_integral(r, type) || plain(type) == half_type;
}

constexpr type_id promoted(const reader& r, type_id type) {
  const auto& facts = r.types[type];
  if (facts.kind == type_kind::enumeration) return facts.length ? type_id(facts.length) : promoted(r, facts.target);
  if (type >= int_type) return type;
  return facts.size < 4 || facts.is_signed ? int_type : unsigned_type;
}

/// The literal 0 is marked by `index`.
constexpr bool is_null_constant(const reader& r, expression_id value) {
  const expression& node = r.nodes[value];
  return plain(node.type) == null_pointer_type || (node.kind == op::constant && node.index && node.bits == 0);
}

/// Whether a pointer to `from` becomes one to `to` by adding `const` or `volatile` alone.
constexpr bool adds_const(const reader& r, type_id from, type_id to) {
  if (is_const(from) && !is_const(to)) return false;
  if (plain(from) == plain(to) || plain(from) == plain(r.types.stable(to))) return true;
  if (r.types[from].kind == type_kind::array && r.types[to].kind == type_kind::array)
    return r.types[from].length == r.types[to].length &&
           adds_const(r, r.types.element_of(from), r.types.element_of(to));
  const bool are_pointers = r.types[from].kind == type_kind::pointer && r.types[to].kind == type_kind::pointer;
  return are_pointers && is_const(to) && adds_const(r, r.types[from].target, r.types[to].target);
}

constexpr conversion pointer_conversion(reader& r, type_id from, type_id to) {
  constexpr int to_void = 1000;
  if (to == bool_type) return {rank::conversion, {}, to, false, false, false, 2 * to_void};
  if (r.types[to].kind != type_kind::pointer) return {};
  const type_id source = r.types[from].target;
  const type_id target = r.types[to].target;
  if (adds_const(r, source, target))
    return {rank::exact, {}, to, false, false, false, is_const(target) && r.types.stable(target) != target ? 2 : 1};
  const int steps = plain(r.types.stable(target)) == void_type ? to_void / 2 : find_base(r, source, target);
  if (steps < 0 || (is_const(source) && !is_const(target))) return {};
  return {rank::conversion,
          {},
          to,
          false,
          false,
          false,
          (2 * steps) + is_const(target) + (r.types.stable(target) != target)};
}

/// Between types that are not classes or references.
constexpr conversion standard_conversion(reader& r, type_id from, type_id to, bool is_null) {
  if (from == to) return {rank::exact, {}, to};
  if (is_null && r.types[to].kind >= type_kind::pointer && r.types[to].kind <= type_kind::null_pointer)
    return {rank::conversion, {}, to};
  if (r.types[from].kind == type_kind::member_pointer &&
      (to == bool_type || r.types[to].kind == type_kind::member_pointer))
    return {rank::conversion, {}, to};
  // Choosing such a function is refused, and passing over it would choose another.
  if (r.types[to].kind == type_kind::unsupported || r.types[from].kind == type_kind::unsupported)
    return {rank::conversion, {}, to};
  if (r.types[from].kind == type_kind::pointer) return pointer_conversion(r, from, to);
  if (!is_arithmetic(r, from) || !is_arithmetic(r, to) || r.types[to].kind == type_kind::enumeration) return {};
  if (to == half_type && r.types[from].kind == type_kind::floating) return {};
  const type& source = r.types[from];
  const bool is_narrow_enumeration = source.kind == type_kind::enumeration && source.size < 4;
  if (is_narrow_enumeration && to == source.target) return {rank::promotion, {}, to};
  if (to == (from == float_type ? double_type : promoted(r, from)))
    return {rank::promotion, {}, to, false, false, false, is_narrow_enumeration};
  return {rank::conversion, {}, to};
}

constexpr conversion reference_conversion(reader& r, expression_id from, type_id to, bool allows_user) {
  const expression& node = r.nodes[from];
  const type_id target = r.types[to].target;
  const bool is_rvalue_reference = r.types[to].kind == type_kind::rvalue_reference;
  const bool takes_temporaries = is_rvalue_reference || is_const(target);
  if (r.types[node.type].kind == type_kind::volatile_scalar && plain(r.types.stable(node.type)) == plain(target))
    return {};
  const bool adds_volatile =
      r.types[target].kind == type_kind::volatile_scalar && plain(node.type) == r.types[target].target;
  if (const int steps = adds_volatile ? 0 : node.type ? find_base(r, node.type, target) : -1; steps >= 0) {
    const bool is_function = r.types[target].kind == type_kind::function;
    const bool fits =
        is_function || (node.category == value_category::lvalue ? !is_rvalue_reference : takes_temporaries);
    if (!fits || (is_const(node.type) && !is_const(target))) return {};
    return {steps ? rank::conversion : rank::exact,
            {},
            to,
            is_rvalue_reference && !is_function,
            false,
            false,
            (2 * steps) + adds_volatile};
  }
  if (!takes_temporaries)
    return allows_user && is_record(r, node.type) ? find_user_conversion(r, from, to, initialization::copy)
                                                  : conversion{};
  conversion found = find_conversion(r, from, plain(target), allows_user);
  found.target = to;
  found.binds_rvalue = is_rvalue_reference;
  return found;
}

constexpr conversion find_conversion(reader& r, expression_id from, type_id to, bool allows_user) {
  if (r.nodes[from].kind == overload_set) from = function_named(r, from, to);
  if (!from) return {};
  const expression& node = r.nodes[from];
  if (plain(node.type) == to && r.types[to].kind != type_kind::array) return {rank::exact, {}, to};
  if (node.kind == braced_list) return find_list_conversion(r, from, to, allows_user);
  if (r.types.is_reference(to)) return reference_conversion(r, from, to, allows_user);
  to = plain(to);
  if (!is_record(r, to) && !is_record(r, node.type))
    return standard_conversion(r, plain(decayed(r, node.type)), to, is_null_constant(r, from));
  if (const int steps = find_base(r, node.type, to); steps >= 0)
    return {steps ? rank::conversion : rank::exact, {}, to, false, false, false, 2 * steps};
  return allows_user ? find_user_conversion(r, from, to, initialization::copy) : conversion{};
}

/// Positive if `first` is the better, and negative if `second` is.
constexpr int compare_conversions(const reader& r, const conversion& first, const conversion& second) {
  if (!first.target || !second.target) return 0;
  if (first.to_list != second.to_list) return first.to_list ? 1 : -1;
  if (first.worst != second.worst) return first.worst < second.worst ? 1 : -1;
  const type_id a = r.types.referred(first.target);
  const type_id b = r.types.referred(second.target);
  if (first.worst == rank::user) {
    if (first.user != second.user || (!first.user && plain(a) != plain(b))) return 0;
    if (first.after_user != second.after_user) return first.after_user < second.after_user ? 1 : -1;
  }
  if (first.steps != second.steps) return first.steps < second.steps ? 1 : -1;
  if (a == first.target || b == second.target) return 0;
  if (first.binds_rvalue != second.binds_rvalue && !first.is_object && !second.is_object)
    return first.binds_rvalue ? 1 : -1;
  return plain(a) == plain(b) ? is_const(b) - is_const(a) : 0;
}

}  // namespace sheen::generator
