// Calls the stages of a plan on the host, for one element of a run.
#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <meta>
#include <new>
#include <type_traits>
#include <utility>

#include <sheen/detail/compile/kernel_plan.hpp>
#include <sheen/detail/host/host_checks.hpp>
#include <sheen/detail/runtime/kernel_entry.hpp>
#include <sheen/detail/steps/held_arrays.hpp>

namespace sheen::detail {

template <class View> View view_of(const host_argument& argument) {
  constexpr parameter_facts view = facts_of<View>;
  if constexpr (view.form == parameter_form::array) {
    shape extents{view.rank};
    for (int axis = 0; axis < view.rank; ++axis) extents.extents[axis] = argument.extents[axis];
    return access::wrap<View>(untyped_array::viewing(argument.data, extents, sizeof(typename View::value_type)));
  } else {
    // Only a kernel's outputs are viewed as writable, and those are not const.
    auto* data = static_cast<View::element_type*>(const_cast<void*>(argument.data));
    if constexpr (view.form == parameter_form::span) {
      return View(data, argument.count);
    } else {
      std::array<int, View::rank()> extents{};
      for (std::size_t axis = 0; axis < extents.size(); ++axis) extents[axis] = argument.extents[axis];
      return View(data, extents);
    }
  }
}

/// A value with arrays in it, put together again. Those own nothing, so it is copied as bytes and never destroyed.
template <class T> class joined_value {
 public:
  explicit joined_value(const host_argument* arguments) {
    using pieces = pieces_of<T>;
    [&]<std::size_t... Which>(std::index_sequence<Which...>) {
      (::new (&bytes_[pieces::template array_offset<Which>]) auto(
           detail::view_of<typename pieces::template array_type<Which>>(arguments[Which])),
       ...);
    }(std::make_index_sequence<pieces::array_count>());
    for (const held_bytes& each : pieces::others) {
      std::memcpy(&bytes_[each.offset],
                  static_cast<const std::byte*>(arguments[pieces::array_count].data) + each.packed_offset, each.size);
    }
  }

  operator const T&() const { return *std::launder(reinterpret_cast<const T*>(&bytes_[0])); }

 private:
  alignas(T) std::byte bytes_[sizeof(T)]{};
};

/// Where each stage so far has its result for the element under way.
using stage_results = const void**;

// A reader is made once for a run of elements, and gives a parameter's value at each offset in the run.

template <class Index> struct index_reader {
  Index operator()(std::ptrdiff_t offset, stage_results /*earlier*/) const {
    const int x = first.x + static_cast<int>(offset);
    if constexpr (facts_of<Index>.rank == 1) return {x};
    if constexpr (facts_of<Index>.rank == 2) return {first.y, x};
    if constexpr (facts_of<Index>.rank == 3) return {first.z, first.y, x};
    if constexpr (facts_of<Index>.rank == 4) return {first.z / layers, first.z % layers, first.y, x};
  }
  host_position first;
  int layers = 1;
};

template <class Element> struct element_reader {
  const Element& operator()(std::ptrdiff_t offset, stage_results /*earlier*/) const { return data[offset]; }
  const Element* data;
};

template <class Window> struct window_reader {
  Window operator()(std::ptrdiff_t offset, stage_results /*earlier*/) const {
    return window_access::make<Window>(data + offset, plane_stride, row_stride);
  }
  const Window::value_type* data;
  std::ptrdiff_t plane_stride, row_stride;
};

/// A small value is copied, which tells the optimiser that it is the same for every element.
template <class T> struct value_reader {
  const T& operator()(std::ptrdiff_t /*offset*/, stage_results /*earlier*/) const { return value; }
  std::conditional_t<sizeof(T) <= 128, T, const T&> value;
};

template <class T> struct joined_reader {
  const T& operator()(std::ptrdiff_t /*offset*/, stage_results /*earlier*/) const { return value; }
  joined_value<T> value;
};

/// Of a bound value, or a function object.
template <class T> auto bound_reader(const host_argument* arguments) {
  if constexpr (has_arrays<T>)
    return joined_reader<T>{joined_value<T>(arguments)};
  else
    return value_reader<T>{*static_cast<const T*>(arguments->data)};
}

template <std::meta::info Function> consteval int object_width() {
  if constexpr (has_state(Function))
    return width_of<owner_type<Function>>();
  else
    return 0;
}

/// `width_of` each parameter.
template <std::meta::info Function>
inline constexpr auto parameter_widths = []<std::size_t... Positions>(std::index_sequence<Positions...>) {
  return std::array<int, sizeof...(Positions)>{width_of<parameter_value<Function, Positions>>()...};
}(std::make_index_sequence<parameter_count(Function)>());

template <class T, int Stage> struct result_reader {
  const T& operator()(std::ptrdiff_t /*offset*/, stage_results earlier) const {
    return *static_cast<const T*>(earlier[Stage - 1]);
  }
};

template <class Source> inline constexpr int stage_number = 0;
template <int Stage> inline constexpr int stage_number<stage_source<Stage>> = Stage;

template <class Stage> struct host_stage;
template <class Plan> struct host_code;

template <class Element, int Rank, bool Planar> struct host_code<array_source<Element, Rank, Planar>> {
  using result = Element;
  static constexpr int rank = Rank, stage_count = 0;
};

template <std::meta::info Function, stage_options Options, class Owner, class... Sources>
struct host_stage<planned_stage<Function, Options, Owner, Sources...>> {
  using result = [:result_type(Function):];
  static constexpr stage_options options = Options;

  static constexpr int parameters = static_cast<int>(parameter_count(Function));
  static constexpr int first_input = parameter_of(Function, 0).form == parameter_form::index ? 1 : 0;
  static constexpr int first_bound = first_input + static_cast<int>(sizeof...(Sources));
  static constexpr int object_argument = (0 + ... + (stage_number<Sources> == 0 ? 1 : 0));

  static consteval int argument_of(int position) {
    if (position >= first_bound) {
      int argument = object_argument + object_width<Function>();
      for (int earlier = first_bound; earlier < position; ++earlier) argument += parameter_widths<Function>[earlier];
      return argument;
    }
    constexpr int numbers[] = {stage_number<Sources>..., 0};
    int argument = 0;
    for (int input = 0; input < position - first_input; ++input) argument += numbers[input] == 0 ? 1 : 0;
    return argument;
  }

  static constexpr bool splits_layers = first_input > 0 && parameter_of(Function, 0).rank > kernel_rank;
  static constexpr int layers_argument = argument_of(parameters);
  static constexpr int guard_argument = layers_argument + (splits_layers ? 1 : 0);
  static constexpr int argument_count = guard_argument + (Options.is_guarded ? 1 : 0) + (Options.twin != 0 ? 1 : 0);

  template <class Code, int Position>
  static auto reader(const host_argument* arguments, [[maybe_unused]] host_position first) {
    using type = [:std::meta::remove_cvref(parameter_type(Function, Position)):];
    constexpr parameter_form form = facts_of<type>.form;
    arguments += argument_of(Position);
    if constexpr (Position < first_input) {
      return index_reader<type>{first, splits_layers ? *static_cast<const int*>(arguments[layers_argument].data) : 1};
    } else if constexpr (facts_of<type>.is_view()) {
      return value_reader<type>{detail::view_of<type>(*arguments)};
    } else if constexpr (Position >= first_bound) {
      return detail::bound_reader<type>(arguments);
    } else if constexpr (form == parameter_form::window) {
      return window_reader<type>{static_cast<const type::value_type*>(arguments->data), arguments->plane_stride,
                                 arguments->row_stride};
    } else if constexpr (constexpr int earlier = stage_number<Sources...[Position - first_input]>; earlier != 0) {
      return result_reader<typename Code::template stage<earlier>::result, earlier>{};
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
      return detail::bound_reader<Owner>(arguments + object_argument);
    } else {
      return 0;
    }
  }

  /// The reader of its result.
  template <class Code, int... Positions> static auto bind(const host_argument* arguments, host_position first,
                                                           std::integer_sequence<int, Positions...> /*positions*/) {
    const bool is_skipped = Options.is_guarded && !*static_cast<const bool*>(arguments[guard_argument].data);
    return [is_skipped, object = state(arguments), ... read = reader<Code, Positions>(arguments, first)](
               std::ptrdiff_t offset, stage_results earlier) -> result {
      if constexpr (Options.is_guarded) {
        alignas(result) static constexpr std::byte zeros[sizeof(result)]{};
        if (is_skipped) return *reinterpret_cast<const result*>(&zeros[0]);
      }
      if constexpr (has_state(Function)) {
        return object(offset, earlier)(read(offset, earlier)...);
      } else if constexpr (std::meta::is_class_member(Function) && !std::meta::is_static_member(Function)) {
        using stateless = [:std::meta::parent_of(Function):];
        return stateless{}(read(offset, earlier)...);
      } else {
        return [:Function:](read(offset, earlier)...);
      }
    };
  }
};

template <int Rank, bool PlanarOutput, class... Stages> struct host_code<stage_plan<Rank, PlanarOutput, Stages...>> {
  static constexpr int rank = Rank, stage_count = sizeof...(Stages);
  template <int Number> using stage = host_stage<Stages...[Number - 1]>;
  using result = stage<stage_count>::result;

  /// The subscript is a constant, so that the optimiser can do away with `earlier`.
  template <int Twin> static const auto& twin_result(int back, stage_results earlier) {
    if constexpr (stage<Twin>::options.twin != 0) {
      if (back > 1) return twin_result<stage<Twin>::options.twin>(back - 1, earlier);
    }
    return *static_cast<const stage<Twin>::result*>(earlier[Twin - 1]);
  }

  template <int Number> static auto bind_one(const host_argument* arguments, host_position first) {
    using own = stage<Number>;
    const auto call =
        own::template bind<host_code>(arguments, first, std::make_integer_sequence<int, own::parameters>());
    if constexpr (own::options.twin == 0) {
      return call;
    } else {
      return [call, back = *static_cast<const int*>(arguments[own::argument_count - 1].data)](std::ptrdiff_t offset,
                                                                                              stage_results earlier) {
        return back == 0 ? call(offset, earlier) : twin_result<own::options.twin>(back, earlier);
      };
    }
  }

  /// The reader of the last stage's result, which writes the outputs of the others on its way.
  template <int Number = 1>
  static auto bind(const host_argument* arguments, host_position first, void* const* outputs = nullptr) {
    using own = stage<Number>;
    if constexpr (Number == stage_count) {
      return bind_one<Number>(arguments, first);
    } else {
      constexpr bool is_output = own::options.is_output;
      return [call = bind_one<Number>(arguments, first), output = is_output ? *outputs : nullptr,
              rest = bind<Number + 1>(arguments + own::argument_count, first, is_output ? outputs + 1 : outputs)](
                 std::ptrdiff_t offset, stage_results earlier) {
        const typename own::result value = call(offset, earlier);
        if constexpr (is_output) ::new (static_cast<own::result*>(output) + offset) own::result(value);
        earlier[Number - 1] = std::addressof(value);
        return rest(offset, earlier);
      };
    }
  }

  static constexpr int last_output = (0 + ... + (host_stage<Stages>::options.is_output ? 1 : 0));
};

}  // namespace sheen::detail
