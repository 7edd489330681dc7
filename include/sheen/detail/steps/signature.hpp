// What a function's declaration says about it as a step: its role, its options, and how each parameter reads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <mdspan>
#include <meta>
#include <span>
#include <type_traits>

#include <sheen/annotations.hpp>
#include <sheen/array.hpp>
#include <sheen/detail/runtime/kernel_entry.hpp>
#include <sheen/generator/reflect/captures.hpp>
#include <sheen/group.hpp>
#include <sheen/index.hpp>
#include <sheen/window.hpp>

namespace sheen::detail {

enum class parameter_form : std::uint8_t {
  value,
  index,
  window,
  span,
  mdspan,
  array,
  unsupported_view,
  group,
  accumulator
};

struct parameter_facts {
  parameter_form form;
  std::meta::info element;
  int rank = 0;
  kernel_abi::window_shape window = {};
  bool is_writable = false;
  int group_extents[max_rank] = {};

  [[nodiscard]] consteval bool is_view() const { return form >= parameter_form::span && form <= parameter_form::array; }
};

template <class T> inline constexpr parameter_facts facts_of{parameter_form::value, std::meta::dealias(^^T)};

template <int Rank> inline constexpr parameter_facts facts_of<index<Rank>>{parameter_form::index, ^^void, Rank};

template <class T, auto Radius, int Rank, border Border>
inline constexpr parameter_facts facts_of<window<T, Radius, Rank, Border>>{
    parameter_form::window, std::meta::dealias(^^T), Rank, window<T, Radius, Rank, Border>::shape};

template <class T, std::size_t Extent> inline constexpr parameter_facts facts_of<std::span<T, Extent>>{
    Extent == std::dynamic_extent ? parameter_form::span : parameter_form::unsupported_view,
    std::meta::remove_const(^^T),
    0,
    {},
    !std::is_const_v<T>};

template <class T, class Extents, class Layout, class Accessor>
inline constexpr parameter_facts facts_of<std::mdspan<T, Extents, Layout, Accessor>>{
    Extents::rank() > 0 && Extents::rank() == Extents::rank_dynamic() &&
            std::is_same_v<Layout, std::layout_right>&& std::is_same_v<Accessor, std::default_accessor<T>> &&
            (std::is_same_v<typename Extents::index_type, int> ||
             std::is_same_v<typename Extents::index_type, std::size_t>)
        ? parameter_form::mdspan
        : parameter_form::unsupported_view,
    std::meta::remove_const(^^T),
    static_cast<int>(Extents::rank()),
    {},
    !std::is_const_v<T>};

template <class T, int Rank>
inline constexpr parameter_facts facts_of<array<T, Rank>>{parameter_form::array, std::meta::dealias(^^T), Rank};

template <int... Extents> inline constexpr parameter_facts facts_of<group<Extents...>>{parameter_form::group,
                                                                                       ^^void,
                                                                                       sizeof...(Extents),
                                                                                       {
                                                                                       },
                                                                                       false,
                                                                                       {Extents...}};

consteval bool is_instance(std::meta::info type, std::meta::info pattern) {
  return std::meta::has_template_arguments(type) && std::meta::template_of(type) == pattern;
}

struct parameter_list {
  static constexpr std::size_t capacity = 1 << 10;

  consteval explicit parameter_list(std::meta::info function) {
    for (const std::meta::info each : std::meta::parameters_of(function)) types[count++] = std::meta::type_of(each);
  }

  std::meta::info types[capacity]{};
  std::size_t count = 0;
};

template <std::meta::info Function> inline constexpr parameter_list parameter_list_of(Function);

/// Listing them anew for each question would show in the compile time.
consteval const parameter_list& parameters_in(std::meta::info function) {
  return std::meta::extract<const parameter_list&>(
      std::meta::substitute(^^parameter_list_of, {
                                                     std::meta::reflect_constant(function)}));
}

consteval std::size_t parameter_count(std::meta::info function) { return parameters_in(function).count; }

consteval std::meta::info parameter_type(std::meta::info function, std::size_t position) {
  return parameters_in(function).types[position];
}

template <std::meta::info Function, std::size_t Position>
using parameter_value = [:std::meta::remove_cvref(parameter_type(Function, Position)):];

consteval parameter_facts parameter_of(std::meta::info function, std::size_t position) {
  const std::meta::info type = std::meta::remove_cvref(parameter_type(function, position));
  return std::meta::extract<parameter_facts>(std::meta::substitute(^^facts_of, {
                                                                                   type}));
}

consteval std::meta::info result_type(std::meta::info function) {
  return std::meta::remove_cvref(std::meta::return_type_of(function));
}

consteval bool is_mutable_reference(std::meta::info type) {
  return std::meta::is_lvalue_reference_type(type) && !std::meta::is_const_type(std::meta::remove_reference(type));
}

/// The member or the type that makes an object of this type hold an address, which would mean nothing on a device. Null
/// if there is none. The arrays in an argument go to the device with it, and so `allows_arrays`.
consteval std::meta::info pointer_in(std::meta::info type, bool allows_arrays = false) {
  type = std::meta::remove_cv(std::meta::remove_all_extents(type));
  if (is_instance(type, ^^array)) return allows_arrays ? std::meta::info{} : type;
  if (std::meta::is_pointer_type(type) || std::meta::is_reference_type(type)) return type;
  if (!std::meta::is_class_type(type)) return {};
  for (const std::meta::info part : generator::subobjects_in(type)) {
    const std::meta::info found = pointer_in(std::meta::type_of(part), allows_arrays);
    if (found != std::meta::info{}) return std::meta::is_type(found) ? part : found;
  }
  return {};
}

consteval bool holds_pointer(std::meta::info type) { return pointer_in(type) != std::meta::info{}; }

consteval bool holds_arrays(std::meta::info type) {
  return holds_pointer(type) && pointer_in(type, true) == std::meta::info{};
}

/// Reflection does not list what a using-declaration inherits, but this is invalid for a set of overloads.
template <class T> inline constexpr bool names_one_call = requires { &T::operator(); };

/// The call operator of a class, or a null reflection unless it has exactly one, which is its own and no template.
consteval std::meta::info call_operator_of(std::meta::info type) {
  std::meta::info found{};
  if (!std::meta::is_class_type(type)) return found;
  const auto all = std::meta::access_context::unchecked();
  for (const std::meta::info member : std::meta::members_of(type, all)) {
    const bool is_template = std::meta::is_operator_function_template(member);
    if (!is_template && !std::meta::is_operator_function(member)) continue;
    if (std::meta::operator_of(member) != std::meta::op_parentheses) continue;
    if (is_template || found != std::meta::info{}) return {};
    found = member;
  }
  if (found == std::meta::info{} || std::meta::bases_of(type, all).empty()) return found;
  return std::meta::extract<bool>(std::meta::substitute(^^names_one_call,
                                                        {
                                                            type}))
             ? found
             : std::meta::info{};
}

/// Whether a kernel takes the function's object as an argument.
consteval bool has_state(std::meta::info function) {
  return std::meta::is_operator_function(function) && std::meta::is_class_member(function) &&
         !std::meta::is_empty_type(std::meta::parent_of(function));
}

struct step_options {
  role kind = role::none;
  bool has_two_roles = false;
  int workers = 1;
  bool unordered = false;
  bool no_init = false;
};

consteval step_options options_of(std::meta::info function) {
  step_options options;
  for (const std::meta::info annotation : std::meta::annotations_of(function)) {
    const std::meta::info type = std::meta::remove_cv(std::meta::type_of(annotation));
    if (type == ^^role) {
      const role kind = std::meta::extract<role>(annotation);
      options.has_two_roles = options.has_two_roles || (options.kind != role::none && options.kind != kind);
      options.kind = kind;
    } else if (type == ^^workers) {
      options.workers = std::meta::extract<workers>(annotation).count;
    } else if (type == ^^unordered_mark) {
      options.unordered = true;
    } else if (type == ^^no_init_mark) {
      options.no_init = true;
    }
  }
  return options;
}

consteval const char* name_of(std::meta::info function) {
  if (std::meta::has_identifier(function)) return std::meta::identifier_of(function).data();
  const std::meta::info named = std::meta::is_class_member(function) && std::meta::is_operator_function(function)
                                    ? std::meta::parent_of(function)
                                    : function;
  if (std::meta::has_template_arguments(named) && std::meta::has_identifier(std::meta::template_of(named))) {
    return std::meta::identifier_of(std::meta::template_of(named)).data();
  }
  return std::meta::has_identifier(named) ? std::meta::identifier_of(named).data() : "lambda";
}

}  // namespace sheen::detail
