// Reductions of a whole array, which give an array of rank 0, or along an axis.
#pragma once

#include <string>

#include <sheen/algorithms/kernels/lookups.hpp>
#include <sheen/algorithms/kernels/tile_sums.hpp>
#include <sheen/algorithms/map.hpp>
#include <sheen/generator/support/function_objects.hpp>

namespace sheen::detail {

// In place of an initial value.
struct from_first {};
struct zero_if_empty {};

template <class Initial> inline constexpr bool is_value =
    !std::is_same_v<Initial, from_first> && !std::is_same_v<Initial, zero_if_empty>;

/// The type that `std::ranges::fold_left` would give.
template <class Initial, class Combine>
consteval std::meta::info sum_type(const char* algorithm, std::meta::info element) {
  const std::meta::info sum = result_of_call(algorithm, ^^Combine,
                                             {
                                                 is_value<Initial> ? ^^Initial : element, element});
  if (!std::meta::is_constructible_type(sum, {element}) ||
      !std::meta::is_convertible_type(result_of_call(algorithm, ^^Combine,
                                                     {
                                                         sum, sum}),
                                      sum)) {
    refuse({algorithm, " needs an operator whose operands and result have one type, but this one turns ", element,
            " into ", sum, "; map the elements to that first"});
  }
  return sum;
}

template <class Sum, class Initial> kernels::initial_value<Sum> initial_as([[maybe_unused]] const Initial& initial) {
  if constexpr (is_value<Initial>)
    return {static_cast<Sum>(initial), true};
  else
    return {kernels::blank<Sum>(), false};
}

/// The elements for each thread. Where the grouping shows in the result, it changes no bit.
template <class Sum, class Combine> int run_length_for(const passes& device, int count) {
  if constexpr (kernels::is_by_tree<Sum, Combine>)
    return std::min(static_cast<int>(std::bit_ceil(static_cast<unsigned>(device.run_length(count)))),
                    kernels::longest_tree);
  else
    return kernels::is_exact<Sum, Combine> ? device.run_length(count) : 48;
}

/// The elements for each of a GPU's groups. One group takes a few tiles, which saves a launch.
template <class Sum, class Combine, class Input> int chunk_length_for(const Input& in) {
  constexpr int tile = kernels::sum_tiling<Sum, typename Input::value_type>::length, most = 1 << 16;
  if constexpr (!kernels::commutes<Sum, Combine>) return tile;
  return in.count() <= 4 * tile ? 4 * tile : passes::chunk_length(in.count(), tile, most);
}

template <class Initial, class Combine, bool HasAxis> struct reduction {
  static constexpr const char* name = "reduce";
  static constexpr int operands = 1;

  Initial initial;
  Combine combine;
  int axis = 0;

  static consteval checked_algorithm check(const item_types& inputs) {
    if (HasAxis && inputs[0].rank == 0) refuse({"reduce along an axis needs an array that has one"});
    return {sum_type<Initial, Combine>(name, inputs[0].element), HasAxis ? inputs[0].rank - 1 : 0};
  }

  template <class Sum, class Input> untyped_array run(const passes& device, const Input& in) const {
    if constexpr (HasAxis) {
      check_range(name, in.extents, axis, 0, 0);
      shape result;
      for (int each = 0; each < in.extents.rank; ++each) {
        if (each != axis) result.extents[result.rank++] = in.extents.extents[each];
      }
      return along(device, in, in.extents.extents[axis], start<Sum>(in.extents.extents[axis]), result);
    } else {
      const kernels::initial_value<Sum> first = start<Sum>(in.count());
      return in.count() == 0 ? detail::untyped(array<Sum, 0>(first.value)) : whole(device, in, first);
    }
  }

  template <class Sum> kernels::initial_value<Sum> start(int length) const {
    if (length == 0 && std::is_same_v<Initial, from_first>)
      throw error("sheen: min, max, and reduce without an initial value, need at least one element");
    return detail::initial_as<Sum>(initial);
  }

  template <class Sum, class Input>
  untyped_array whole(const passes& device, const Input& in, kernels::initial_value<Sum> first) const {
    const auto result_for = [](int groups) { return intermediate(groups == 1 ? shape{} : flat(groups), groups > 1); };
    const auto initial_for = [&](int groups) {
      return kernels::initial_value<Sum>{first.value, first.is_given && groups == 1};
    };
    untyped_array totals;
    if constexpr (kernels::has_tiles<Sum, Combine, typename Input::value_type>) {
      constexpr std::meta::info kernel = ^^kernels::fold_tiles<Sum, Combine, typename Input::fused>;
      if (device.is_gpu_for(pass_of<kernel>()())) {
        const int length = chunk_length_for<Sum, Combine>(in), groups = kernels::parts(in.count(), length);
        totals = launch_pass<kernel>(device, result_for(groups), groups, combine, initial_for(groups), length, in);
      }
    }
    if (totals.element_size() == 0) {
      // Its totals fit in the least shared memory of any device.
      constexpr int size = sizeof(Sum) <= 120 ? kernels::group_size : sizeof(Sum) <= 1000 ? 16 : 1;
      const int length = run_length_for<Sum, Combine>(device, in.count()),
                groups = kernels::parts(in.count(), size * length);
      totals = launch_pass<^^kernels::fold_groups<size, Sum, Combine, typename Input::fused>>(
          device, result_for(groups), groups, combine, initial_for(groups), length, in);
    }
    return totals.extents().rank == 0 ? totals : whole(device, detail::stored<Sum>(std::move(totals)), first);
  }

  template <class Sum, class Input> untyped_array along(const passes& device, const Input& in, int length,
                                                        kernels::initial_value<Sum> first, const shape& result) const {
    const int lines = static_cast<int>(result.count());
    int inner = 1;
    for (int each = axis; each < result.rank; ++each) inner *= result.extents[each];
    // A processor that went far down a column would lose its neighbours from the cache.
    const int piece = inner > 1 ? 32 : kernels::is_exact<Sum, Combine> ? device.run_length(in.count()) : 112;
    const int pieces = length == 0 ? 1 : kernels::parts(length, piece);
    untyped_array totals = launch_pass<^^kernels::fold_lines<Sum, Combine, typename Input::fused>>(
        device, {pieces == 1 ? result : flat(lines * pieces)}, groups_for(lines * pieces), combine, first,
        kernels::lines{length, inner, piece, pieces}, in);
    first.is_given = false;
    return pieces == 1 ? totals : along(device, detail::stored<Sum>(std::move(totals)), pieces, first, result);
  }
};

template <class Initial, class Combine, class... Axis>
auto reducing(const Initial& initial, const Combine& combine, Axis... along) {
  using callable = decltype(detail::vetted(combine));
  return detail::algorithm_step<reduction<Initial, callable, sizeof...(Axis) == 1>, callable>(
      {initial, detail::vetted(combine), along.number...});
}

/// A number by itself is an initial value, as for `std::reduce`.
template <class Option, class... Axis> auto reducing_by(const Option& given, Axis... along) {
  if constexpr (std::is_arithmetic_v<Option>)
    return detail::reducing(given, std::plus<>(), along...);
  else
    return detail::reducing(from_first(), given, along...);
}

template <bool IsGreatest, class Less> auto extreme_by(const Less& less) {
  if constexpr (any_refused<decltype(detail::vetted(less))>)
    return std::plus<>();
  else
    return kernels::choice<Less, IsGreatest>{{less}};
}

inline constexpr auto testing = [](const auto& predicate, auto... arguments) {
  return detail::call_stage<kernels::test>(detail::vetted(predicate), std::move(arguments)...);
};
inline constexpr auto testing_all = [](auto... arguments) {
  return testing(std::move(arguments)...) | detail::reducing(true, std::logical_and<>());
};
inline constexpr auto testing_any = [](auto... arguments) {
  return testing(std::move(arguments)...) | detail::reducing(false, std::logical_or<>());
};
inline constexpr auto counting = [](auto... arguments) {
  return testing(std::move(arguments)...) | detail::reducing(0, std::plus<>());
};

template <class Less> struct comparing_neighbours {
  static constexpr const char* name = "is_sorted";
  static constexpr int operands = 1;

  static consteval chosen_stage choose(const item_types& inputs, const planned_arguments& /*bound*/) {
    result_of_call(name, ^^Less,
                   {
                       inputs[0].element, inputs[0].element});
    return {std::meta::substitute(^^kernels::in_order,
                                  {
                                      ^^Less, inputs[0].element}),
            &pairs, 1};
  }
  static shape pairs(const void* /*options*/, const shape& input) {
    return flat(std::max(static_cast<int>(input.count()) - 1, 0));
  }
};

}  // namespace sheen::detail

namespace sheen::algorithms {

/// Combines the elements in row-major order, after the initial value if there is one. `combine` must be associative.
template <detail::option Initial, detail::option Combine> auto reduce(Initial initial, Combine combine) {
  return detail::reducing(initial, combine);
}
template <detail::option Combine = std::plus<>> auto reduce(Combine combine = {}) {
  return detail::reducing_by(combine);
}

/// The same for each line along an axis, which the result lacks.
template <detail::option Initial, detail::option Combine> auto reduce(axis along, Initial initial, Combine combine) {
  return detail::reducing(initial, combine, along);
}
template <detail::option Combine = std::plus<>> auto reduce(axis along, Combine combine = {}) {
  return detail::reducing_by(combine, along);
}

template <detail::operand Input, class... Rest> auto reduce(Input input, Rest... rest) {
  return std::move(input) | algorithms::reduce(rest...);
}
template <auto Combine, class... Arguments> auto reduce(Arguments... arguments) {
  return algorithms::reduce(std::move(arguments)..., detail::callable<Combine>());
}

/// Zero for no elements. Narrow integers are promoted, as by `+`.
template <std::same_as<axis>... Axis> auto sum(Axis... along) {
  return detail::reducing(detail::zero_if_empty(), std::plus<>(), along...);
}
template <detail::operand Input, std::same_as<axis>... Axis> auto sum(Input input, Axis... along) {
  return std::move(input) | algorithms::sum(along...);
}

/// The first of the least or the greatest elements.
template <detail::option Less = std::less<>> auto min(Less less = {}) {
  return algorithms::reduce(detail::extreme_by<false>(less));
}
template <detail::option Less = std::less<>> auto max(Less less = {}) {
  return algorithms::reduce(detail::extreme_by<true>(less));
}
template <detail::option Less = std::less<>> auto min(axis along, Less less = {}) {
  return algorithms::reduce(along, detail::extreme_by<false>(less));
}
template <detail::option Less = std::less<>> auto max(axis along, Less less = {}) {
  return algorithms::reduce(along, detail::extreme_by<true>(less));
}
template <detail::operand Input, class... Rest> auto min(Input input, Rest... rest) {
  return std::move(input) | algorithms::min(rest...);
}
template <detail::operand Input, class... Rest> auto max(Input input, Rest... rest) {
  return std::move(input) | algorithms::max(rest...);
}
template <auto Less, class... Arguments> auto min(Arguments... arguments) {
  return algorithms::min(std::move(arguments)..., detail::callable<Less>());
}
template <auto Less, class... Arguments> auto max(Arguments... arguments) {
  return algorithms::max(std::move(arguments)..., detail::callable<Less>());
}

/// The sum of the products of two arrays' elements.
template <detail::operand Other> auto dot(Other other) {
  return detail::joined_with(std::move(other)) | algorithms::map(std::multiplies<>()) | algorithms::sum();
}
template <detail::operand Input, detail::operand Other> auto dot(Input input, Other other) {
  return std::move(input) | algorithms::dot(std::move(other));
}

// These call `predicate(x, arguments...)`. Without a predicate, the elements are the conditions.
template <detail::option Predicate = std::identity, class... Arguments>
auto all_of(Predicate predicate = {}, Arguments... arguments) {
  return detail::testing_all(predicate, std::move(arguments)...);
}
template <detail::option Predicate = std::identity, class... Arguments>
auto any_of(Predicate predicate = {}, Arguments... arguments) {
  return detail::testing_any(predicate, std::move(arguments)...);
}
template <detail::option Predicate = std::identity, class... Arguments>
auto count_if(Predicate predicate = {}, Arguments... arguments) {
  return detail::counting(predicate, std::move(arguments)...);
}
template <detail::operand Input, class... Rest> auto all_of(Input input, Rest... rest) {
  return std::move(input) | algorithms::all_of(std::move(rest)...);
}
template <detail::operand Input, class... Rest> auto any_of(Input input, Rest... rest) {
  return std::move(input) | algorithms::any_of(std::move(rest)...);
}
template <detail::operand Input, class... Rest> auto count_if(Input input, Rest... rest) {
  return std::move(input) | algorithms::count_if(std::move(rest)...);
}
template <auto Predicate, class... Arguments> auto all_of(Arguments... arguments) {
  return detail::with_function<Predicate>(detail::testing_all, std::move(arguments)...);
}
template <auto Predicate, class... Arguments> auto any_of(Arguments... arguments) {
  return detail::with_function<Predicate>(detail::testing_any, std::move(arguments)...);
}
template <auto Predicate, class... Arguments> auto count_if(Arguments... arguments) {
  return detail::with_function<Predicate>(detail::counting, std::move(arguments)...);
}

template <detail::option Less = std::less<>> auto is_sorted(Less less = {}) {
  if constexpr (detail::any_refused<decltype(detail::vetted(less))>) {
    return detail::refused_chain();
  } else {
    auto neighbours = detail::generic_stage<detail::comparing_neighbours<Less>>(less);
    detail::access::unwrap(neighbours).set_size(detail::extents_slot, detail::box());
    return std::move(neighbours) | detail::reducing(true, std::logical_and<>());
  }
}
template <detail::operand Input, class... Rest> auto is_sorted(Input input, Rest... rest) {
  return std::move(input) | algorithms::is_sorted(rest...);
}
template <auto Less, detail::operand... Input> auto is_sorted(Input... input) {
  return algorithms::is_sorted(std::move(input)..., detail::callable<Less>());
}

}  // namespace sheen::algorithms
