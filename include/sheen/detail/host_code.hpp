// Calls the stages of a plan on the host, for one element of a run.
#pragma once

#include <cstddef>
#include <meta>
#include <type_traits>
#include <utility>

#include <sheen/detail/host_checks.hpp>
#include <sheen/detail/operation.hpp>
#include <sheen/detail/signature.hpp>
#include <sheen/generator/kernel_plan.hpp>

namespace sheen::detail {

template <class View> View view_of(const host_argument& argument) {
  // Only a kernel's result is viewed as writable, and that is not const.
  auto* data = static_cast<View::element_type*>(const_cast<void*>(argument.data));
  if constexpr (facts_of<View>.form == parameter_form::span) {
    return View(data, argument.count);
  } else if constexpr (View::rank() == 1) {
    return View(data, argument.extents[0]);
  } else if constexpr (View::rank() == 2) {
    return View(data, argument.extents[0], argument.extents[1]);
  } else {
    return View(data, argument.extents[0], argument.extents[1], argument.extents[2]);
  }
}

// A reader is made once for a run of elements, and gives a parameter's value at each offset in the run.

template <class Index> struct index_reader {
  Index operator()(std::ptrdiff_t offset) const {
    const int x = first.x + static_cast<int>(offset);
    if constexpr (facts_of<Index>.rank == 1) return {x};
    if constexpr (facts_of<Index>.rank == 2) return {first.y, x};
    if constexpr (facts_of<Index>.rank == 3) return {first.z, first.y, x};
  }
  host_position first;
};

template <class Element> struct element_reader {
  const Element& operator()(std::ptrdiff_t offset) const { return data[offset]; }
  const Element* data;
};

template <class Window> struct window_reader {
  Window operator()(std::ptrdiff_t offset) const {
    return window_access::make<Window>(data + offset, plane_stride, row_stride);
  }
  const Window::value_type* data;
  std::ptrdiff_t plane_stride, row_stride;
};

/// A small value is copied, which tells the optimiser that it is the same for every element.
template <class T> struct value_reader {
  const T& operator()(std::ptrdiff_t /*offset*/) const { return value; }
  std::conditional_t<sizeof(T) <= 128, T, const T&> value;
};

/// Where a plan's arguments are: those of its fused producers, then the arrays read directly, the object, and the bound
/// ones.
template <class Source> struct host_code {
  static constexpr bool fused = false;
  static constexpr int argument_count = 0;
};

template <class Element, int Rank, bool Planar> struct host_code<generator::buffer_source<Element, Rank, Planar>>
    : host_code<void> {
  using result = Element;
  static constexpr int rank = Rank;
};

template <std::meta::info Function, generator::stage_options Options, class Owner, class... Sources>
struct host_code<generator::stage_source<Function, Options, Owner, Sources...>> {
  using result = [:result_type(Function):];
  static constexpr bool fused = true;

  static constexpr int parameters = static_cast<int>(parameter_count(Function));
  static constexpr int first_input = parameter_of(Function, 0).form == parameter_form::index ? 1 : 0;
  static constexpr int first_bound = first_input + static_cast<int>(sizeof...(Sources));
  static constexpr int first_array_argument = (0 + ... + host_code<Sources>::argument_count);
  static constexpr int object_argument = (first_array_argument + ... + (host_code<Sources>::fused ? 0 : 1));
  static constexpr int first_bound_argument = object_argument + (has_state(Function) ? 1 : 0);
  static constexpr int argument_count = first_bound_argument + parameters - first_bound;
  using positions = std::make_integer_sequence<int, parameters>;

  static consteval int argument_of(int position) {
    if (position < first_input) return 0;
    if (position >= first_bound) return first_bound_argument + position - first_bound;
    constexpr int counts[] = {host_code<Sources>::argument_count..., 0};
    constexpr bool is_fused[] = {host_code<Sources>::fused..., false};
    const int input = position - first_input;
    int argument = is_fused[input] ? 0 : first_array_argument;
    for (int earlier = 0; earlier < input; ++earlier) {
      argument += is_fused[input] ? counts[earlier] : is_fused[earlier] ? 0 : 1;
    }
    return argument;
  }

  template <int Position> static auto reader(const host_argument* arguments, [[maybe_unused]] host_position first) {
    using type = [:std::meta::remove_cvref(parameter_type(Function, Position)):];
    constexpr parameter_form form = facts_of<type>.form;
    arguments += argument_of(Position);
    if constexpr (Position < first_input) {
      return index_reader<type>{first};
    } else if constexpr (form == parameter_form::span || form == parameter_form::mdspan) {
      return value_reader<type>{detail::view_of<type>(*arguments)};
    } else if constexpr (Position >= first_bound) {
      return value_reader<type>{*static_cast<const type*>(arguments->data)};
    } else if constexpr (form == parameter_form::window) {
      return window_reader<type>{static_cast<const type::value_type*>(arguments->data), arguments->plane_stride,
                                 arguments->row_stride};
    } else if constexpr (host_code<Sources...[Position - first_input]>::fused) {
      return host_code<Sources...[Position - first_input]>::bind(arguments, first);
    } else {
      using source = host_code<Sources...[Position - first_input]>;
      const auto* data = static_cast<const source::result*>(arguments->data);
      if constexpr (source::rank == 0)
        return value_reader<typename source::result>{*data};
      else
        return element_reader<typename source::result>{data};
    }
  }

  static auto state([[maybe_unused]] const host_argument* arguments) {
    if constexpr (has_state(Function)) {
      using object = [:std::meta::parent_of(Function):];
      return value_reader<object>{*static_cast<const object*>(arguments[object_argument].data)};
    } else {
      return 0;
    }
  }

  template <int... Positions> static auto bind(const host_argument* arguments, host_position first,
                                               std::integer_sequence<int, Positions...> /*positions*/) {
    return
        [object = state(arguments), ... read = reader<Positions>(arguments, first)](std::ptrdiff_t offset) -> result {
          if constexpr (has_state(Function)) {
            return object.value(read(offset)...);
          } else if constexpr (std::meta::is_class_member(Function) && !std::meta::is_static_member(Function)) {
            using stateless = [:std::meta::parent_of(Function):];
            return stateless{}(read(offset)...);
          } else {
            return [:Function:](read(offset)...);
          }
        };
  }

  /// The reader of this stage's result.
  static auto bind(const host_argument* arguments, host_position first) { return bind(arguments, first, positions()); }
};

}  // namespace sheen::detail
