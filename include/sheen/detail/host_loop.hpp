// A kernel's native form: one loop along the fastest axis, with every fused stage inlined. The CPU back end splits the
// work and deals with borders, by handing this loop a padded copy, so each stage is compiled once and has no edge
// cases.
#pragma once

#include <cstddef>
#include <meta>
#include <new>
#include <type_traits>
#include <utility>

#include <sheen/detail/operation.hpp>
#include <sheen/detail/signature.hpp>
#include <sheen/generator/kernel_plan.hpp>

namespace sheen::detail {

/// Calls the stages of a plan for one element.
template <class Source> struct host_code {
  static constexpr bool fused = false;
  static constexpr int argument_count = 0;
};

template <class Element, int Rank> struct host_code<generator::buffer_source<Element, Rank>> : host_code<void> {
  using result = Element;
};

template <std::meta::info Function, generator::stage_options Options, class... Sources>
struct host_code<generator::stage_source<Function, Options, Sources...>> {
  using result = [:result_type(Function):];
  static constexpr bool fused = true;

  // The arguments are those of the fused producers, then the arrays read directly, the object, and the bound ones.
  static constexpr int parameters = static_cast<int>(parameter_count(Function));
  static constexpr int first_input = parameter_of(Function, 0).form == parameter_form::index ? 1 : 0;
  static constexpr int first_bound = first_input + static_cast<int>(sizeof...(Sources));
  static constexpr int first_array_argument = (0 + ... + host_code<Sources>::argument_count);
  static constexpr int object_argument = (first_array_argument + ... + (host_code<Sources>::fused ? 0 : 1));
  static constexpr int first_bound_argument = object_argument + (has_state(Function) ? 1 : 0);
  static constexpr int argument_count = first_bound_argument + parameters - first_bound;

  static consteval int argument_of_input(int input) {
    constexpr int counts[] = {host_code<Sources>::argument_count..., 0};
    constexpr bool is_fused[] = {host_code<Sources>::fused..., false};
    int argument = is_fused[input] ? 0 : first_array_argument;
    for (int earlier = 0; earlier < input; ++earlier) {
      argument += is_fused[input] ? counts[earlier] : is_fused[earlier] ? 0 : 1;
    }
    return argument;
  }

  template <class View> static View whole(const host_argument& argument) {
    const auto* data = static_cast<View::element_type*>(argument.data);
    if constexpr (facts_of<View>.form == parameter_form::span) {
      return View(data, argument.count);
    } else {
      return [&]<std::size_t... Axes>(std::index_sequence<Axes...>) {
        return View(data, argument.extents[Axes]...);
      }(std::make_index_sequence<View::rank()>());
    }
  }

  template <int Position> static decltype(auto) fetch([[maybe_unused]] const host_argument* arguments,
                                                      [[maybe_unused]] host_position first,
                                                      [[maybe_unused]] std::ptrdiff_t offset) {
    using type = [:std::meta::remove_cvref(parameter_type(Function, Position)):];
    constexpr parameter_form form = facts_of<type>.form;
    if constexpr (Position < first_input) {
      const int x = first.x + static_cast<int>(offset);
      if constexpr (facts_of<type>.rank == 1) return type{x};
      if constexpr (facts_of<type>.rank == 2) return type{first.y, x};
      if constexpr (facts_of<type>.rank == 3) return type{first.z, first.y, x};
    } else if constexpr (Position >= first_bound) {
      const host_argument& bound = arguments[first_bound_argument + Position - first_bound];
      if constexpr (form == parameter_form::span || form == parameter_form::mdspan) {
        return whole<type>(bound);
      } else {
        return *static_cast<const type*>(bound.data);
      }
    } else {
      using source = host_code<Sources...[Position - first_input]>;
      using element = source::result;
      const host_argument* input = arguments + argument_of_input(Position - first_input);
      if constexpr (source::fused) {
        return static_cast<type>(source::evaluate(input, first, offset));
      } else if constexpr (form == parameter_form::window) {
        return window_access::make<type>(static_cast<const element*>(input->data) + offset, input->plane_stride,
                                         input->row_stride);
      } else if constexpr (form == parameter_form::span || form == parameter_form::mdspan) {
        return whole<type>(*input);
      } else {
        return static_cast<type>(static_cast<const element*>(input->data)[offset]);
      }
    }
  }

  template <int... Positions> static result call(const host_argument* arguments, host_position first,
                                                 std::ptrdiff_t offset,
                                                 std::integer_sequence<int, Positions...> /*positions*/) {
    if constexpr (has_state(Function)) {
      using object = [:std::meta::parent_of(Function):];
      return (*static_cast<const object*>(arguments[object_argument].data))(
          fetch<Positions>(arguments, first, offset)...);
    } else if constexpr (std::meta::is_class_member(Function) && !std::meta::is_static_member(Function)) {
      using object = [:std::meta::parent_of(Function):];
      return object{}(fetch<Positions>(arguments, first, offset)...);
    } else {
      return [:Function:](fetch<Positions>(arguments, first, offset)...);
    }
  }

  static result evaluate(const host_argument* arguments, host_position first, std::ptrdiff_t offset) {
    return call(arguments, first, offset, std::make_integer_sequence<int, parameters>());
  }
};

// Contraction is off whatever the user's flags, or one stage's product and the next one's sum would round once when
// fused and twice when not. An output never overlaps an argument.
template <class Plan> [[gnu::flatten, gnu::optimize("fp-contract=off", "vect-cost-model=dynamic")]] void host_loop(
    void* __restrict output, const host_argument* arguments, host_position first, int count) {
  using result = host_code<Plan>::result;
  for (std::ptrdiff_t offset = 0; offset < count; ++offset) {
    ::new (static_cast<result*>(output) + offset) result(host_code<Plan>::evaluate(arguments, first, offset));
  }
}

}  // namespace sheen::detail
