// Checks a function and its bound arguments, before anything is known about the chain around them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <meta>
#include <string_view>
#include <type_traits>
#include <utility>

#include <sheen/chain.hpp>
#include <sheen/detail/steps/held_arrays.hpp>
#include <sheen/detail/steps/items.hpp>
#include <sheen/detail/steps/kernel_signature.hpp>
#include <sheen/detail/steps/refusal.hpp>
#include <sheen/detail/steps/signature.hpp>

namespace sheen::detail {

inline constexpr int max_workers = 256;
inline constexpr std::size_t max_bound_arguments = 64;

using type_list = std::initializer_list<std::meta::info>;

template <class T> inline constexpr bool is_plain = plain_data<T>;

consteval bool holds(std::meta::info predicate, std::meta::info type) {
  return std::meta::extract<bool>(std::meta::substitute(predicate, {type}));
}

/// Whether a value is plain data around its arrays.
consteval bool is_plain_but_for_arrays(std::meta::info type) {
  type = std::meta::remove_cv(std::meta::remove_all_extents(type));
  if (is_instance(type, ^^array)) return true;
  if (!holds_arrays(type)) return holds(^^is_plain, type);
  const bool is_known_inside = own_part(type) == type || is_instance(type, ^^std::array) ||
                               is_instance(type, ^^std::pair) || std::meta::parent_of(type) == ^^algorithm_kernels;
  if (!is_known_inside || std::meta::is_polymorphic_type(type)) return false;
  for (const std::meta::info part : generator::subobjects_in(type)) {
    if (std::meta::is_bit_field(part) || !is_plain_but_for_arrays(std::meta::type_of(part))) return false;
  }
  return true;
}

/// A device is given a value with arrays in it, and so does not run the constructor that would copy it.
consteval void check_copying(std::meta::info function, std::meta::info type) {
  type = std::meta::remove_cv(std::meta::remove_all_extents(type));
  if (is_instance(type, ^^array) || !holds_arrays(type)) return;
  for (const std::meta::info member : std::meta::members_of(type, std::meta::access_context::unchecked())) {
    if ((std::meta::is_copy_constructor(member) || std::meta::is_destructor(member)) &&
        !std::meta::is_defaulted(member))
      refuse({type, " has a copy constructor or a destructor of its own, so ", function,
              " must take it by const reference"});
  }
  for (const std::meta::info part : generator::subobjects_in(type)) check_copying(function, std::meta::type_of(part));
}

consteval void check_captures(std::meta::info closure) {
  for (const std::meta::info member : generator::subobjects_in(closure)) {
    const std::meta::info type = std::meta::type_of(member);
    const char* name = std::define_static_string(generator::captured_name(member));
    if (name == std::string_view("this") && std::meta::is_pointer_type(type)) {
      refuse({{"this lambda captures 'this', a host pointer that a device cannot follow", closure},
              "; capture the members by value, as in [k = k], or the object with [*this]"});
    }
    if (std::meta::is_reference_type(type)) {
      refuse({{"this lambda captures '", closure},
              name,
              "' by reference, but it runs later, and on a device that cannot reach the host's variables; capture by "
              "value, with [=] or [",
              name,
              "]"});
    }
    if (generator::has_captures(type)) check_captures(type);
    if (holds(^^is_chain, std::meta::remove_cv(type))) {
      refuse({{"this lambda captures '", closure},
              name,
              "', a chain that has not run; assign it to a sheen::array and capture that, or bind it as an argument"});
    }
    if (pointer_in(type, true) != std::meta::info{}) {
      refuse({{"this lambda captures '", closure},
              name,
              "', of type ",
              type,
              ", which is or holds a host pointer that a device cannot follow",
              pointer_member(type, true),
              "; copy the data into a sheen::array, and capture that"});
    }
    if (!is_plain_but_for_arrays(type))
      refuse({{"this lambda captures '", closure}, name, "', of type ", type, ", which is not plain data"});
  }
}

/// Whether an argument or a function object is a closure or has arrays in it, and is fit for a device. Others are left
/// to the caller.
consteval bool is_fit_compound(std::meta::info type) {
  if (generator::has_captures(type)) return check_captures(type), true;
  if (!holds_arrays(type)) return false;
  if (is_plain_but_for_arrays(type)) return true;
  refuse({type,
          " holds a sheen::array, so it must be a struct, a std::array or a std::pair whose other members are plain "
          "data, with no bit-field"});
}

consteval void check_device_type(std::meta::info function, std::meta::info type) {
  if (holds_arrays(type)) check_no_pointer(kind_of_step(function), function, type);
  if (holds_pointer(type)) {
    refuse({kind_of_step(function), function, " uses ", type,
            ", which is or holds a host pointer that a device cannot follow", pointer_member(type, true),
            "; pass the data as a sheen::array, to a std::span<const T> parameter"});
  }
  if (!holds(^^is_plain, type)) {
    refuse({kind_of_step(function), function, " uses ", type,
            ", which is not plain data: it must be trivial to copy and to destroy, and aligned to at most 64 bytes"});
  }
}

consteval void check_conversion(std::meta::info function, std::size_t position, std::meta::info argument) {
  const std::meta::info wanted = parameter_type(function, position);
  if (!std::meta::is_convertible_type(argument, std::meta::remove_cvref(wanted))) {
    refuse({"an argument of type ", std::meta::remove_cvref(argument), " does not convert to parameter ", position + 1,
            " of ", function, ", of type ", wanted, "; the arguments of a step bind its last parameters"});
  }
}

consteval void check_bound_argument(std::meta::info function, std::size_t position, std::meta::info argument) {
  const parameter_facts parameter = parameter_of(function, position);
  const std::meta::info given = std::meta::remove_cvref(argument);
  const item_facts data = holds(^^is_array, given) ? item_of(given) : item_facts{};

  if (parameter.form == parameter_form::window || (parameter.form == parameter_form::index && position == 0)) {
    refuse({kind_of_step(function), function, " is given too many arguments: parameter ", position + 1,
            " cannot be bound"});
  }
  if (holds(^^is_chain, given)) return check_device_type(function, parameter.element);
  if (parameter.is_view()) {
    check_array_argument(function, position, data, given);
    check_device_type(function, parameter.element);
    return;
  }
  const std::meta::info type = std::meta::remove_cvref(parameter_type(function, position));
  if (!is_fit_compound(type)) check_device_type(function, type);
  if (!std::meta::is_reference_type(parameter_type(function, position))) check_copying(function, type);
  if (std::meta::is_pointer_type(given)) check_device_type(function, given);
  if (data.element == std::meta::info{}) {
    check_conversion(function, position, argument);
  } else {
    check_array_argument(function, position, data, given);
  }
}

consteval void check_state(std::meta::info function) {
  if (has_state(function) && !is_fit_compound(std::meta::parent_of(function)))
    check_device_type(function, std::meta::parent_of(function));
}

consteval void check_bound_arguments(std::meta::info function, type_list arguments) {
  if (arguments.size() > max_bound_arguments) {
    refuse({kind_of_step(function), function, " has more than ", max_bound_arguments,
            " bound arguments; group them in a struct"});
  }
  std::size_t which = 0;
  for (const std::meta::info argument : arguments)
    check_bound_argument(function, bound_position(function, arguments.size(), which++), argument);
}

consteval void check_stage(std::meta::info function, type_list arguments) {
  const std::size_t parameters = parameter_count(function);
  const auto accumulators = static_cast<std::size_t>(accumulator_count(function));
  if (arguments.size() + accumulators >= parameters) {
    refuse({"stage ", function, " has ", parameters, " parameter(s) and is given ", arguments.size(),
            " bound argument(s), which leaves none for an input or an index"});
  }
  if (accumulators == 0) {
    if (std::meta::is_void_type(result_type(function)))
      refuse({"stage ", function, " must return its output element, or add to a parameter such as sheen::sums<float>"});
    check_device_type(function, result_type(function));
  } else if (!std::meta::is_void_type(result_type(function))) {
    refuse({"stage ", function, " gives the arrays that it adds to, so it must return void"});
  }

  check_state(function);
  for (std::size_t position = 0; position < parameters; ++position) {
    if (is_mutable_reference(parameter_type(function, position))) {
      refuse({"parameter ", position + 1, " of stage ", function, " must be a value or a const reference"});
    }
    const parameter_facts parameter = parameter_of(function, position);
    if (parameter.form == parameter_form::group)
      refuse({function, " takes a sheen::group, so annotate it with [[=sheen::kernel]]"});
    if (parameter.form == parameter_form::unsupported_view || parameter.is_writable) {
      refuse(
          {"parameter ", position + 1, " of stage ", function,
           " must be a std::span<const T>, or a std::mdspan<const T, std::dims<N>> or <const T, std::dims<N, int>>"});
    }
  }
  check_bound_arguments(function, arguments);
}

consteval void check_kernel(std::meta::info function, type_list arguments) {
  if (const char* problem = kernel_shape_problem(function)) refuse({"kernel ", function, " ", problem});
  const std::size_t others = parameter_count(function) - 1 - static_cast<std::size_t>(writable_views(function));
  const std::size_t values = others - static_cast<std::size_t>(read_only_views(function));
  if (arguments.size() > others || arguments.size() < values) {
    refuse({"kernel ", function, " takes ", values, " value(s) and ", others - values,
            " read-only view(s), but is given ", arguments.size(), " bound argument(s)"});
  }
  check_state(function);
  for (std::size_t position = 1; position < parameter_count(function); ++position) {
    if (parameter_of(function, position).is_view())
      check_device_type(function, parameter_of(function, position).element);
  }
  check_bound_arguments(function, arguments);
}

consteval bool is_reference_wrapper(std::meta::info type) {
  return std::meta::is_reference_type(std::meta::unwrap_reference(std::meta::remove_cvref(type)));
}

consteval void check_host_function(std::meta::info function, role kind, type_list arguments) {
  constexpr const char* item = "a sheen::array, or a std::pair of one and a tag";
  std::size_t position = kind == role::source ? 0 : 1;
  if (parameter_count(function) != position + arguments.size()) {
    refuse({function, " has ", parameter_count(function), " parameter(s), but is given ",
            position == 1 ? "an item and " : "", arguments.size(), " bound argument(s)"});
  }
  if (kind == role::source && items_of_source(function).element == std::meta::info{}) {
    refuse({"source ", function, " must return an input range of items, each ", item});
  }
  if (kind != role::source && item_of(parameter_type(function, 0)).element == std::meta::info{}) {
    refuse({"the first parameter of ", function, " must be ", item});
  }
  if (kind == role::host_stage && item_of(result_type(function)).element == std::meta::info{}) {
    refuse({"host stage ", function, " must return ", item});
  }
  for (const std::meta::info argument : arguments) {
    if (!is_reference_wrapper(argument)) {
      if (is_mutable_reference(parameter_type(function, position))) {
        refuse({"parameter ", position + 1, " of ", function,
                " would refer to the step's own copy of its argument; pass std::ref(argument)"});
      }
      check_conversion(function, position, argument);
    }
    ++position;
  }
}

consteval void check_options(std::meta::info function, const step_options& options) {
  if (options.kind == role::none) {
    refuse({function,
            " has no role; annotate it with [[=sheen::stage]], [[=sheen::kernel]], [[=sheen::source]], "
            "[[=sheen::host_stage]] or [[=sheen::sink]]"});
  }
  if (options.has_two_roles) refuse({function, " is annotated with more than one role"});
  if ((options.workers != 1 || options.unordered) && options.kind != role::host_stage && options.kind != role::sink) {
    refuse({"sheen::workers and sheen::unordered are for host stages and sinks, which ", function, " is not"});
  }
  if (options.no_init && options.kind != role::kernel)
    refuse({"sheen::no_init is for kernels, which ", function, " is not"});
  if (options.workers < 1 || options.workers > max_workers) {
    refuse({function, " must have 1 to ", max_workers, " workers"});
  }
  if (options.kind == role::sink && options.workers > 1 && !options.unordered) {
    refuse({"sink ", function, " has several workers, which cannot keep source order; add =sheen::unordered"});
  }
}

/// `function` is null if the type `callable` cannot be called in one way only. `assumed` is its role if it has none.
consteval refusal check_step(std::meta::info callable, std::meta::info function, role assumed, type_list arguments) {
  try {
    if (function == std::meta::info{}) {
      refuse(
          {{"a step is step<function>(arguments) or step(object, arguments), where the object has one call operator "
            "and no 'auto' parameter",
            callable}});
    }
    step_options options = options_of(function);
    if (options.kind == role::none) options.kind = assumed;
    check_options(function, options);
    if (std::meta::is_class_member(function) && !std::meta::is_static_member(function) &&
        !std::meta::is_const(function)) {
      refuse({"the call operator of ", function, " must be const, because copies of a chain share the object"});
    }
    if (options.kind == role::stage) {
      check_stage(function, arguments);
    } else if (options.kind == role::kernel) {
      check_kernel(function, arguments);
    } else {
      check_host_function(function, options.kind, arguments);
    }
  } catch (const refusal& problem) {
    return problem;
  }
  return {};
}

}  // namespace sheen::detail
