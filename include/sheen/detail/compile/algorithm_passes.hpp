// What an algorithm is made of: launches of workgroup kernels, into which the stages before it are fused.
//
// An algorithm is a class whose object holds its options. It has a `name`, a number of `operands` (0 for any), a
// `static consteval checked_algorithm check(const item_types&)` that may refuse, and
// `template <class Element, class... Inputs> untyped_array run(const passes&, Inputs...) const`.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <meta>
#include <span>
#include <type_traits>
#include <utility>

#include <sheen/algorithms/kernels/fused_input.hpp>
#include <sheen/detail/compile/kernel_entries.hpp>
#include <sheen/detail/graph/generic_steps.hpp>
#include <sheen/detail/runtime/pass_launch.hpp>

namespace sheen::detail {

/// The host's half of `kernels::fused`.
template <class Plan> struct plan_reader {
  using code = host_code<Plan>;
  using value_type = code::result;
  using input = kernels::fused<value_type, plan_reader>;

  static value_type element(const input& in, int i) {
    const auto* arguments = reinterpret_cast<const host_argument*>(in.host_arguments);
    if constexpr (code::stage_count == 0) {
      return static_cast<const value_type*>(arguments->data)[i];
    } else {
      // A reader adds its offset to x, and the optimiser drops the divisions unless a stage takes an index.
      const int row = code::rank < 2 ? 0 : i / in.columns;
      const void* earlier[code::stage_count];
      return code::bind(arguments, code::rank < 2
                                       ? host_position{}
                                       : host_position{row / in.rows, row % in.rows, -row * in.columns})(i, earlier);
    }
  }

  template <int Count> static kernels::block<value_type, Count> elements(const input& in, int first) {
    return [&]<int... Offsets>(std::integer_sequence<int, Offsets...>) {
      return kernels::block<value_type, Count>{{element(in, first + Offsets)...}};
    }(std::make_integer_sequence<int, Count>());
  }
};

/// An input of an algorithm. The plan of an array has rank 1, so that all ranks share their kernels.
template <class Plan, int Rank> struct input_of : pass_input {
  using value_type = host_code<Plan>::result;
  using fused = plan_reader<Plan>::input;
  static constexpr int rank = Rank;
};

template <class T> using stored_input = input_of<array_source<T, 1>, 1>;

template <class T> stored_input<T> stored(untyped_array values) {
  const shape extents = values.extents();
  return {{extents, std::move(values)}};
}

template <class Algorithm, class Element, class... Inputs>
void call_algorithm(const void* options, const passes& device, pass_input* inputs, untyped_array* results) {
  [&]<std::size_t... Which>(std::index_sequence<Which...>) {
    if constexpr (is_instance(^^Algorithm, ^^accumulation))
      Algorithm::run(device, results, Inputs{std::move(inputs[Which])}...);
    else
      *results =
          static_cast<const Algorithm*>(options)->template run<Element>(device, Inputs{std::move(inputs[Which])}...);
  }(std::index_sequence_for<Inputs...>());
}

template <class Algorithm, class Element, class... Inputs> inline constexpr algorithm_call algorithm_call_of =
    &call_algorithm<Algorithm, Element, Inputs...>;

inline shape flat(int count) { return {1, {count}}; }

/// Of groups that have a thread for each of `count` things.
inline int groups_for(int count) { return kernels::parts(count, kernels::group_size); }

}  // namespace sheen::detail
