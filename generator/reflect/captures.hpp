// The members of a closure, which reflection does not list. The scanner writes a probe for each name that a lambda may
// capture, and a probe takes the closures that have that member.
#pragma once

#include <cstddef>
#include <meta>
#include <string_view>
#include <vector>

#include <sheen/generator/reflect/embedded_index.hpp>

// Listing a class's members counts as a failed deduction for a function of it that returns `auto` and is not yet
// complete, as where that captures `*this`. GCC warns at the end of the function, so this cannot be local.
#pragma GCC diagnostic ignored "-Wsfinae-incomplete"

namespace sheen::generator {

struct capture_list {
  static constexpr std::size_t capacity = 1 << 10;

  std::meta::info members[capacity]{};  ///< By their offsets.
  std::size_t count = 0;
};

consteval capture_list find_captures(std::meta::info closure) {
  constexpr auto access = std::meta::access_context::unchecked();
  capture_list found;
  const auto spaces = members_of(^^indices, access);
  if (spaces.empty()) return found;
  const auto parts = members_of(spaces.back(), access);
  for (const std::meta::info probe : members_of(parts[parts.size() - 2], access)) {
    if (found.count == capture_list::capacity || !can_substitute(probe, {closure})) continue;
    const auto member = extract<std::meta::info>(template_arguments_of(substitute(probe, {closure}))[1]);
    std::size_t at = found.count++;
    for (; at > 0 && offset_of(member) < offset_of(found.members[at - 1]); --at)
      found.members[at] = found.members[at - 1];
    found.members[at] = member;
  }
  return found;
}

template <class Closure> inline constexpr capture_list captures_of = find_captures(^^Closure);

/// Whether a class is the type of a lambda that captures something.
consteval bool has_captures(std::meta::info type) {
  return is_class_type(type) && !has_identifier(remove_cv(type)) && !has_template_arguments(remove_cv(type)) &&
         !is_empty_type(type) && subobjects_of(type, std::meta::access_context::unchecked()).empty();
}

/// The bases and data members of a class, or the captures of a closure.
consteval std::vector<std::meta::info> subobjects_in(std::meta::info type) {
  if (!has_captures(type)) return subobjects_of(type, std::meta::access_context::unchecked());
  const auto& found = extract<const capture_list&>(substitute(^^captures_of, {
                                                                                 remove_cv(type)}));
  return {found.members, found.members + found.count};
}

/// As the lambda spells it.
consteval std::string_view captured_name(std::meta::info member) { return identifier_of(member).substr(2); }

}  // namespace sheen::generator
