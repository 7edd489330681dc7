// Finds out whether a host template measures a closure whose size is only a guess, by asking it again with the other
// sizes that the closure could have.
#pragma once

#include <meta>
#include <vector>

#include <sheen/generator/front/oracle.hpp>
#include <sheen/generator/reflect/host_constants.hpp>

namespace sheen::generator {

/// A guess counts captures that the host may do without, so the sizes below it are the ones to try.
inline constexpr int closure_sizes[] = {1, 2, 4, 8, 12, 16, 20, 24, 32, 40, 48, 64};

consteval std::meta::info member_like(std::meta::info member, std::meta::info owner) {
  if (owner == std::meta::info{} || !has_identifier(member) || !is_complete_type(owner)) return {};
  for (const std::meta::info other : members_of(owner, all_access))
    if (has_identifier(other) && identifier_of(other) == identifier_of(member) &&
        source_location_of(other).line() == source_location_of(member).line())
      return other;
  return {};
}

consteval std::meta::info with_closure_size(std::meta::info what, int size);

/// None if the template does not take the arguments then.
consteval std::meta::info with_closure_size(std::meta::info pattern, std::vector<std::meta::info> arguments, int size) {
  for (std::meta::info& argument : arguments)
    if ((argument = with_closure_size(argument, size)) == std::meta::info{}) return {};
  pattern = with_closure_size(pattern, size);
  return pattern != std::meta::info{} && can_substitute(pattern, arguments) ? substitute(pattern, arguments)
                                                                            : std::meta::info{};
}

/// What a type, an instance or a member would be if the closures in it had another size. None if there is no such
/// thing.
consteval std::meta::info with_closure_size(std::meta::info what, int size) {
  using std::meta::info;
  if (is_value(what) || is_object(what)) return what;
  if (is_type(what)) {
    what = dealias(what);
    const info inner = is_reference_type(what) ? remove_reference(what)
                       : is_const_type(what)   ? remove_const(what)
                                               : remove_pointer(what);
    if (inner != what) {
      const info other = with_closure_size(inner, size);
      return other == info{}                  ? other
             : is_lvalue_reference_type(what) ? add_lvalue_reference(other)
             : is_rvalue_reference_type(what) ? add_rvalue_reference(other)
             : is_const_type(what)            ? add_const(other)
                                              : add_pointer(other);
    }
  }
  if (has_template_arguments(what)) {
    std::vector<info> arguments = template_arguments_of(what);
    if (template_of(what) != ^^closure_stand_in) return with_closure_size(template_of(what), arguments, size);
    const int guess = extract<int>(arguments[1]);
    // A guess of 1 has no captures, though the host may have captured a constant.
    if (extract<int>(arguments[0]) > 0 || size > (guess == 1 ? 8 : guess)) return what;
    arguments[1] = std::meta::reflect_constant(size);
    arguments[2] = std::meta::reflect_constant(size % 8 == 0 ? 8 : size & -size);
    return substitute(^^closure_stand_in, arguments);
  }
  if (!is_class_member(what)) return what;
  const info owner = with_closure_size(parent_of(what), size);
  return owner == parent_of(what) ? what : member_like(what, owner);
}

consteval bool holds_unsized_closure(std::meta::info what) {
  return with_closure_size(what, 1) != what || with_closure_size(what, 8) != what;
}

consteval bool have_same_value(std::meta::info a, std::meta::info b) {
  const auto words = [](std::meta::info what) {
    const std::vector<std::meta::info> form{reflect_constant(what)};
    if (!extract<bool>(substitute(^^constant_entity, form))) return std::vector<std::uint32_t>();
    const auto found = extract<host_words>(substitute(^^entity_words, form));
    return std::vector<std::uint32_t>(found.first, found.first + found.count);
  };
  return a == b || (b != std::meta::info{} && words(a) == words(b));
}

/// The values of static members are compared only when they are used, since that instantiates them.
consteval bool have_same_members(std::meta::info a, std::meta::info b, int size) {
  using std::meta::info;
  if (!is_complete_type(a) || !is_complete_type(b)) return is_complete_type(a) == is_complete_type(b);
  const auto corresponds = [&](info x, info y) {
    return remove_all_extents(x) == x ? with_closure_size(x, size) == dealias(y) : extent(x) == extent(y);
  };
  const std::vector<info> bases = bases_of(a, all_access), other_bases = bases_of(b, all_access);
  if (bases.size() != other_bases.size()) return false;
  for (std::size_t i = 0; i < bases.size(); ++i) {
    const info base = type_of(bases[i]), other = type_of(other_bases[i]);
    if (!corresponds(base, other) || (base != other && !have_same_members(base, other, size))) return false;
  }
  std::vector<info> enumerators[2];
  for (const int side : {0, 1})
    for (const info member : members_of(side ? b : a, all_access))
      if (is_type(member) && !is_type_alias(member) && is_enum_type(member) && is_enumerable_type(member))
        enumerators[side].append_range(enumerators_of(member));
  if (enumerators[0].size() != enumerators[1].size()) return false;
  for (std::size_t i = 0; i < enumerators[0].size(); ++i)
    if (!have_same_value(enumerators[0][i], enumerators[1][i])) return false;
  for (const info member : members_of(a, all_access)) {
    if (!has_identifier(member)) continue;
    const info other = member_like(member, b);
    if (other == info{} || (is_type_alias(member) && !corresponds(dealias(member), dealias(other))) ||
        (is_nonstatic_data_member(member) && !corresponds(type_of(member), type_of(other))))
      return false;
  }
  return true;
}

consteval void require_same_value(std::meta::info variable) {
  if (!is_variable(variable) || !holds_unsized_closure(variable)) return;
  for (const int size : closure_sizes)
    if (!have_same_value(variable, with_closure_size(variable, size))) throw closure_measured{};
}

consteval void require_same_instance(std::meta::info pattern, const std::vector<std::meta::info>& arguments) {
  using std::meta::info;
  bool is_affected = holds_unsized_closure(pattern);
  for (const info argument : arguments) is_affected = is_affected || holds_unsized_closure(argument);
  if (!is_affected || is_function_template(pattern)) return;
  const info made = can_substitute(pattern, arguments) ? substitute(pattern, arguments) : info{};
  for (const int size : closure_sizes) {
    const info other = with_closure_size(pattern, arguments, size);
    const bool is_same = made == other                       ? true
                         : made == info{} || other == info{} ? false
                         : is_concept(pattern)               ? extract<bool>(made) == extract<bool>(other)
                         : is_alias_template(pattern)
                             ? with_closure_size(made, size) == dealias(other)
                             : !is_class_template(pattern) || have_same_members(made, other, size);
    if (!is_same) throw closure_measured{};
  }
}

}  // namespace sheen::generator
