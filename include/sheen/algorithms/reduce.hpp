// Reductions of a whole array, which give an array of rank 0, or along an axis.
#pragma once

#include <cstdint>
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

/// The algorithm that the user wrote, for messages.
enum class total_name : std::uint8_t { reduce, sum, min, max, argmin, argmax };
inline constexpr const char* total_names[] = {"reduce", "sum", "min", "max", "argmin", "argmax"};

template <total_name Name, class Initial, class Combine, bool HasAxis> struct reduction {
  static constexpr const char* name = total_names[static_cast<int>(Name)];
  static constexpr int operands = 1;

  Initial initial;
  Combine combine;
  int axis = 0;

  static consteval checked_algorithm check(const item_types& inputs) {
    if constexpr (kernels::is_choice<Combine>)
      result_of_call(name, ^^decltype(Combine::less),
                     {
                         inputs[0].element, inputs[0].element});
    if (HasAxis && inputs[0].rank == 0) refuse({name, " along an axis needs an array that has one"});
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
      throw error(std::string("sheen: ") + name + (Name == total_name::reduce ? " without an initial value" : "") +
                  " needs at least one element");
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

template <total_name Name = total_name::reduce, class Initial, class Combine, class... Axis>
auto reducing(const Initial& initial, const Combine& combine, Axis... along) {
  return detail::algorithm_step<reduction<Name, Initial, Combine, sizeof...(Axis) == 1>, Combine>(
      {initial, combine, along.number...});
}

/// `make(initial, operator)` for an optional initial value, an operator and its arguments. A number by itself is an
/// initial value, as for `std::reduce`.
template <class Make, class First, class... Rest> auto with_initial(Make make, const First& first, Rest... rest) {
  if constexpr (starts_with_function<Rest...>)
    return make(first, detail::bound(std::move(rest)...));
  else if constexpr (std::is_arithmetic_v<First> && sizeof...(Rest) == 0)
    return make(first, std::plus<>());
  else
    return make(from_first(), detail::bound(first, std::move(rest)...));
}

template <bool IsGreatest, class Comparison, class... Axis> auto extreme_by(const Comparison& order, Axis... along) {
  if constexpr (Comparison::is_refused)
    return refused_chain();
  else
    return detail::reducing<IsGreatest ? total_name::max : total_name::min>(
        from_first(), kernels::choice<decltype(order.whole()), IsGreatest>{{order.whole()}}, along...);
}

template <int Which> struct for_test {
  static constexpr const char* name = Which == 0 ? "all_of" : Which == 1 ? "any_of" : "count_if";
  static constexpr function_use how = function_use::test;
};

inline constexpr auto testing_all = [](const auto& predicate, auto... arguments) {
  return detail::call_stage<for_test<0>>(detail::vetted(predicate), std::move(arguments)...) |
         detail::reducing(true, std::logical_and<>());
};
inline constexpr auto testing_any = [](const auto& predicate, auto... arguments) {
  return detail::call_stage<for_test<1>>(detail::vetted(predicate), std::move(arguments)...) |
         detail::reducing(false, std::logical_or<>());
};
inline constexpr auto counting = [](const auto& predicate, auto... arguments) {
  return detail::call_stage<for_test<2>>(detail::vetted(predicate), std::move(arguments)...) |
         detail::reducing(0, std::plus<>());
};

struct for_dot {
  static constexpr const char* name = "dot";
  static constexpr function_use how = function_use::map;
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
  static shape pairs(const void* /*options*/, const shape& input, const shape& /*last_input*/) {
    return flat(std::max(static_cast<int>(input.count()) - 1, 0));
  }
};

}  // namespace sheen::detail

namespace sheen::algorithms {

/// Combines the elements in row-major order. Takes an optional initial value, an associative operator, and arguments
/// that follow the operator's operands.
template <detail::option First = std::plus<>, class... Rest> auto reduce(First first = {}, Rest... rest) {
  return detail::with_initial([](const auto&... given) { return detail::reducing(given...); }, first,
                              std::move(rest)...);
}

/// The same for each line along an axis, which the result lacks.
template <detail::option First = std::plus<>, class... Rest> auto reduce(axis along, First first = {}, Rest... rest) {
  return detail::with_initial([&](const auto&... given) { return detail::reducing(given..., along); }, first,
                              std::move(rest)...);
}

template <detail::operand Input, class... Rest> auto reduce(Input input, Rest... rest) {
  return std::move(input) | algorithms::reduce(std::move(rest)...);
}
template <auto Combine, class... Arguments> auto reduce(Arguments... arguments) {
  return detail::with_operator<Combine>([](auto... all) { return algorithms::reduce(std::move(all)...); },
                                        std::move(arguments)...);
}

/// Zero for no elements. Narrow integers are promoted, as by `+`.
template <std::same_as<axis>... Axis> auto sum(Axis... along) {
  return detail::reducing<detail::total_name::sum>(detail::zero_if_empty(), std::plus<>(), along...);
}

/// The sum of a member, or of what a function gives.
template <detail::function_like Term, class... Arguments> auto sum(Term term, Arguments... arguments) {
  return algorithms::map(term, std::move(arguments)...) | algorithms::sum();
}
template <detail::operand Input, class... Rest> auto sum(Input input, Rest... rest) {
  return std::move(input) | algorithms::sum(std::move(rest)...);
}
template <auto Term, class... Arguments> auto sum(Arguments... arguments) {
  return algorithms::map<Term>(std::move(arguments)...) | algorithms::sum();
}

/// The first of the least or the greatest elements, by a comparison or a key.
template <detail::option Less = std::less<>, class... Arguments> auto min(Less less = {}, Arguments... arguments) {
  return detail::extreme_by<false>(detail::comparison_by(less, std::move(arguments)...));
}
template <detail::option Less = std::less<>, class... Arguments> auto max(Less less = {}, Arguments... arguments) {
  return detail::extreme_by<true>(detail::comparison_by(less, std::move(arguments)...));
}
template <detail::option Less = std::less<>, class... Arguments>
auto min(axis along, Less less = {}, Arguments... arguments) {
  return detail::extreme_by<false>(detail::comparison_by(less, std::move(arguments)...), along);
}
template <detail::option Less = std::less<>, class... Arguments>
auto max(axis along, Less less = {}, Arguments... arguments) {
  return detail::extreme_by<true>(detail::comparison_by(less, std::move(arguments)...), along);
}
template <detail::operand Input, class... Rest> auto min(Input input, Rest... rest) {
  return std::move(input) | algorithms::min(std::move(rest)...);
}
template <detail::operand Input, class... Rest> auto max(Input input, Rest... rest) {
  return std::move(input) | algorithms::max(std::move(rest)...);
}
template <auto Less, class... Arguments> auto min(Arguments... arguments) {
  return detail::with_comparison<Less>([](auto... all) { return algorithms::min(std::move(all)...); },
                                       std::move(arguments)...);
}
template <auto Less, class... Arguments> auto max(Arguments... arguments) {
  return detail::with_comparison<Less>([](auto... all) { return algorithms::max(std::move(all)...); },
                                       std::move(arguments)...);
}

/// The sum of the products of two arrays' elements.
template <detail::operand Other> auto dot(Other other) {
  return detail::joined_with(std::move(other)) | detail::call_stage<detail::for_dot>(std::multiplies<>()) |
         algorithms::sum();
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

template <detail::option Less = std::less<>, class... Arguments>
auto is_sorted(Less less = {}, Arguments... arguments) {
  const auto order = detail::comparison_by(less, std::move(arguments)...);
  if constexpr (decltype(order)::is_refused)
    return detail::refused_chain();
  else
    return detail::resizing_stage<detail::comparing_neighbours<decltype(order.whole())>>(order.whole()) |
           detail::reducing(true, std::logical_and<>());
}
template <detail::operand Input, class... Rest> auto is_sorted(Input input, Rest... rest) {
  return std::move(input) | algorithms::is_sorted(std::move(rest)...);
}
template <auto Less, class... Arguments> auto is_sorted(Arguments... arguments) {
  return detail::with_comparison<Less>([](auto... all) { return algorithms::is_sorted(std::move(all)...); },
                                       std::move(arguments)...);
}

}  // namespace sheen::algorithms
