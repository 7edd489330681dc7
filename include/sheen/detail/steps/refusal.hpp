// Misuse of the API as one readable `static_assert`: checks throw a refusal, which is caught within the evaluation.
#pragma once

#include <cstddef>
#include <meta>
#include <source_location>
#include <string>
#include <string_view>

#include <sheen/detail/steps/signature.hpp>
#include <sheen/generator/support/name.hpp>

namespace sheen::detail {

/// The outcome of a check, in the form that `static_assert` takes as a message.
struct refusal {
  const char* text = "";
  std::size_t length = 0;

  [[nodiscard]] constexpr const char* data() const { return text; }
  [[nodiscard]] constexpr std::size_t size() const { return length; }
  [[nodiscard]] constexpr bool none() const { return length == 0; }
};

/// The program's own function, member or class: `entity`, or else the first that it is an instance for. Null if none
/// is.
consteval std::meta::info own_part(std::meta::info entity) {
  if (std::meta::is_type(entity)) {
    entity = std::meta::remove_cvref(std::meta::remove_all_extents(entity));
    if (!std::meta::is_class_type(entity) && !std::meta::is_enum_type(entity)) return {};
  } else if (!std::meta::is_function(entity) && !std::meta::is_nonstatic_data_member(entity)) {
    return {};
  }
  std::meta::info outermost = entity;
  while (std::meta::has_parent(outermost) && std::meta::parent_of(outermost) != (^^::))
    outermost = std::meta::parent_of(outermost);
  if (outermost != (^^::sheen) && outermost != (^^::std)) {
    // A lambda's call operator has no location.
    const bool is_located = std::meta::source_location_of(entity).line() != 0;
    return is_located                           ? entity
           : std::meta::is_class_member(entity) ? own_part(std::meta::parent_of(entity))
                                                : std::meta::info{};
  }
  if (std::meta::is_function(entity) && std::meta::is_class_member(entity)) entity = std::meta::parent_of(entity);
  if (!std::meta::has_template_arguments(entity)) return {};
  for (const std::meta::info argument : std::meta::template_arguments_of(entity)) {
    if (const std::meta::info found = own_part(argument); found != std::meta::info{}) return found;
  }
  return {};
}

/// A piece of a message: text, a count, or the name of a function or type.
struct phrase {
  const char* literal = nullptr;
  std::meta::info named = {};
  std::size_t number = 0;

  consteval phrase(const char* text, std::meta::info about = {}) : literal(text), named(about) {}
  consteval phrase(int count) : number(static_cast<std::size_t>(count)) {}
  consteval phrase(std::size_t count) : number(count) {}
  consteval phrase(std::meta::info entity) : named(entity) {}

  /// Only a refusal pays for it.
  [[nodiscard]] consteval std::string text() const {
    if (literal != nullptr) return literal;
    if (named == std::meta::info{}) return generator::decimal(number);
    return generator::quoted(std::meta::is_function(named) ? std::string_view(name_of(named))
                                                           : std::meta::display_string_of(named));
  }
};

/// "blur.cpp:14"
consteval std::string line_of(std::meta::info entity) {
  const std::source_location where = std::meta::source_location_of(entity);
  const std::string_view path = where.file_name();
  return std::string(path.substr(path.rfind('/') + 1)) + ":" + generator::decimal(where.line());
}

/// " (the member at node.hpp:3)", if the pointer in this type is a member of the program's own.
consteval phrase pointer_member(std::meta::info type, bool allows_arrays = false) {
  const std::meta::info member = pointer_in(type, allows_arrays);
  if (std::meta::is_type(member) || own_part(member) != member) return "";
  return std::define_static_string(" (the member at " + line_of(member) + ")");
}

/// The message starts with the line of the first of the program's own functions and classes that it names.
[[noreturn]] consteval void refuse(std::initializer_list<phrase> phrases) {
  std::string message = "sheen: ";
  std::meta::info blamed{};
  for (const phrase& each : phrases) {
    message += each.text();
    if (blamed == std::meta::info{}) blamed = own_part(each.named);
  }
  if (blamed != std::meta::info{}) message = line_of(blamed) + ": " + message;
  throw refusal{std::define_static_string(std::string_view(message)), message.size()};
}

/// Of the elements that `reader` takes or gives.
consteval void check_no_pointer(const char* kind, const phrase& reader, std::meta::info element) {
  if (!holds_pointer(element)) return;
  if (holds_arrays(element))
    refuse({kind, reader, " has elements of type ", element,
            ", but a sheen::array cannot be in an element; bind it as an argument"});
  refuse({kind, reader, " has elements of type ", element,
          ", which is or holds a host pointer that a device cannot follow", pointer_member(element), "; use an index"});
}

}  // namespace sheen::detail
