// Algorithms that find elements, or their positions.
#pragma once

#include <algorithm>
#include <bit>
#include <meta>
#include <string>
#include <type_traits>
#include <utility>

#include <sheen/algorithms/kernels/selections.hpp>
#include <sheen/algorithms/sort.hpp>

namespace sheen::detail {

template <total_name Name, class KeyOf, class Less, bool HasAxis> struct locating {
  static constexpr const char* name = total_names[static_cast<int>(Name)];
  static constexpr int operands = 1;

  static consteval chosen_stage choose(const item_types& inputs, const planned_arguments& /*bound*/) {
    const item_facts& input = inputs[0];
    const std::meta::info key = result_of_call(name, ^^KeyOf,
                                               {
                                                   input.element});
    result_of_call(name, ^^Less,
                   {
                       key, key});
    if (input.rank == 0) refuse({name, " needs an array that has an axis"});
    if (!HasAxis && input.rank > 1)
      return {std::meta::substitute(^^kernels::locate_in_all,
                                    {
                                        ^^KeyOf, key, input.element}),
              &flattened, 1};
    return {std::meta::substitute(^^kernels::locate,
                                  {
                                      ^^KeyOf, key, input.element, std::meta::reflect_constant(input.rank)})};
  }
};

template <total_name Name, class KeyOf, class Less, class... Axis>
auto position_of_extreme(const comparison<KeyOf, Less>& order, Axis... along) {
  if constexpr (any_refused<KeyOf, Less>) {
    return refused_chain();
  } else {
    return detail::resizing_stage<locating<Name, KeyOf, Less, sizeof...(Axis) == 1>>(
               kernels::key_along<KeyOf>{(0 + ... + along.number), order.key_of}) |
           detail::reducing<Name>(
               from_first(), kernels::extreme_position<Less, Name == total_name::argmax>{{order.relation}}, along...) |
           algorithms::map(kernels::position_of());
  }
}

/// The first element of each run, sorted. Those are `count` or more, so no element after number `count` among them is
/// among the first of all. It gives none where that would leave out little.
template <class KeyOf, class Less> struct sampling {
  static constexpr const char* name = "top_k";
  static constexpr int operands = 1;

  sorting<KeyOf, Less> order;
  int count;

  static consteval checked_algorithm check(const item_types& inputs) {
    const std::meta::info key = result_of_call(name, ^^KeyOf,
                                               {
                                                   inputs[0].element});
    result_of_call(name, ^^Less,
                   {
                       key, key});
    return {inputs[0].element, 1};
  }

  template <class T, class Input> untyped_array run(const passes& device, const Input& in) const {
    constexpr int shortest = 16, fewest_runs = 256;
    const int most = in.count() / 4 / std::max(count, fewest_runs);
    if (count == 0 || most < shortest) return {flat(0), sizeof(T)};
    const int length = std::min(static_cast<int>(std::bit_floor(static_cast<unsigned>(most))),
                                device.is_gpu() ? 64 : kernels::longest_tree);
    using first = kernels::first_in<kernels::by_key<KeyOf, Less>>;
    const int runs = kernels::parts(in.count(), length);
    return order.template run<T>(
        device,
        detail::stored<T>(launch_pass<^^kernels::fold_runs<T, first, typename Input::fused>>(
            device, intermediate(flat(runs)), groups_for(runs), first{{order.key_of, order.less}}, length, in)));
  }
};

struct taking_first {
  static constexpr const char* name = "top_k";
  static constexpr int operands = 1;

  static consteval chosen_stage choose(const item_types& inputs, const planned_arguments& /*bound*/) {
    return {std::meta::substitute(^^kernels::first_elements,
                                  {
                                      inputs[0].element}),
            &resize, 1};
  }

  static shape resize(const void* options, const shape& input, const shape& /*last_input*/) {
    return flat(std::min(*static_cast<const int*>(options), input.extents[0]));
  }
};

/// The standard comparisons have standard opposites, which sort by radix.
template <class Less> auto opposite(const Less& less) {
  if constexpr (std::is_same_v<Less, std::less<>> || std::is_same_v<Less, std::ranges::less> ||
                is_instance(^^Less, ^^std::less))
    return std::greater<>();
  else if constexpr (std::is_same_v<Less, std::ranges::greater> || is_instance(^^Less, ^^std::greater))
    return std::less<>();
  else
    return kernels::reversed<Less>{less};
}

template <class KeyOf, class Less> auto top_steps(long long wanted, const comparison<KeyOf, Less>& order) {
  if constexpr (any_refused<KeyOf, Less>) {
    return refused_chain();
  } else {
    if (wanted < 0) throw error("sheen: top_k needs a count of 0 or more, not " + std::to_string(wanted));
    const int count = static_cast<int>(std::min<long long>(wanted, kernel_abi::element_count_limit));
    using before = decltype(detail::opposite(order.relation));
    const sorting<KeyOf, before> sort{order.key_of, detail::opposite(order.relation)};
    return zip_of<1>() |
           filtering(kernels::may_be_among<kernels::by_key<KeyOf, before>>{{sort.key_of, sort.less}, count},
                     detail::algorithm_step(sampling<KeyOf, before>{sort, count})) |
           detail::algorithm_step(sort) | detail::resizing_stage<taking_first>(std::identity(), box::of(count));
  }
}

template <bool IsUpper, class KeyOf, class Less> struct bisecting {
  static constexpr const char* name = IsUpper ? "upper_bound" : "lower_bound";
  static constexpr int operands = 2;

  static consteval chosen_stage choose(const item_types& inputs, const planned_arguments& /*bound*/) {
    const std::meta::info key = result_of_call(name, ^^KeyOf,
                                               {
                                                   inputs[0].element}),
                          value = inputs[1].element;
    result_of_call(name, ^^Less,
                   {
                       IsUpper ? value : key, IsUpper ? key : value});
    return {std::meta::substitute(
        ^^kernels::bisect, {
                               std::meta::reflect_constant(IsUpper), ^^KeyOf, ^^Less, inputs[0].element, value})};
  }
};

template <bool IsUpper, class Values, class KeyOf, class Less>
auto bisecting_steps(Values values, const comparison<KeyOf, Less>& order) {
  if constexpr (any_refused<KeyOf, Less>) {
    return refused_chain();
  } else {
    return detail::joined_with(std::move(values)) |
           detail::generic_stage<bisecting<IsUpper, KeyOf, Less>>(
               kernels::search_order<KeyOf, Less>{order.key_of, order.relation});
  }
}

struct for_partition {
  static constexpr const char* name = "partition";
  static constexpr function_use how = function_use::flag;
};

inline constexpr auto partitioning = [](const auto& predicate, auto... arguments) {
  const auto both_parts = [](auto flagged) {
    return sheen::unzip(
        sheen::zip(flagged | detail::algorithm_step(compaction()),
                   flagged | algorithms::map(kernels::other_flag()) | detail::algorithm_step(compaction())));
  };
  return detail::call_stage<for_partition>(detail::vetted(predicate), std::move(arguments)...) |
         detail::as_fragment(both_parts);
};

}  // namespace sheen::detail

namespace sheen::algorithms {

/// The row-major position of what `min` or `max` gives, or its position along an axis.
template <detail::option Less = std::less<>, class... Arguments> auto argmin(Less less = {}, Arguments... arguments) {
  return detail::position_of_extreme<detail::total_name::argmin>(detail::comparison_by(less, std::move(arguments)...));
}
template <detail::option Less = std::less<>, class... Arguments> auto argmax(Less less = {}, Arguments... arguments) {
  return detail::position_of_extreme<detail::total_name::argmax>(detail::comparison_by(less, std::move(arguments)...));
}
template <detail::option Less = std::less<>, class... Arguments>
auto argmin(axis along, Less less = {}, Arguments... arguments) {
  return detail::position_of_extreme<detail::total_name::argmin>(detail::comparison_by(less, std::move(arguments)...),
                                                                 along);
}
template <detail::option Less = std::less<>, class... Arguments>
auto argmax(axis along, Less less = {}, Arguments... arguments) {
  return detail::position_of_extreme<detail::total_name::argmax>(detail::comparison_by(less, std::move(arguments)...),
                                                                 along);
}
template <detail::operand Input, class... Rest> auto argmin(Input input, Rest... rest) {
  return std::move(input) | algorithms::argmin(std::move(rest)...);
}
template <detail::operand Input, class... Rest> auto argmax(Input input, Rest... rest) {
  return std::move(input) | algorithms::argmax(std::move(rest)...);
}
template <auto Less, class... Arguments> auto argmin(Arguments... arguments) {
  return detail::with_comparison<Less>([](auto... all) { return algorithms::argmin(std::move(all)...); },
                                       std::move(arguments)...);
}
template <auto Less, class... Arguments> auto argmax(Arguments... arguments) {
  return detail::with_comparison<Less>([](auto... all) { return algorithms::argmax(std::move(all)...); },
                                       std::move(arguments)...);
}

/// The `count` greatest elements by a comparison or a key, or all if they are fewer. The greatest comes first, and
/// equal ones keep their order.
template <detail::extent Count, detail::option Less = std::less<>, class... Arguments>
auto top_k(Count count, Less less = {}, Arguments... arguments) {
  return detail::top_steps(static_cast<long long>(count), detail::comparison_by(less, std::move(arguments)...));
}
template <detail::operand Input, class... Rest> auto top_k(Input input, Rest... rest) {
  return std::move(input) | algorithms::top_k(std::move(rest)...);
}
template <auto Less, class... Arguments> auto top_k(Arguments... arguments) {
  return detail::with_comparison<Less, 1>([](auto... all) { return algorithms::top_k(std::move(all)...); },
                                          std::move(arguments)...);
}

/// For each value, how many of the sorted input's elements, or of their keys, come before it.
template <detail::operand Values, detail::option Less = std::less<>, class... Arguments>
auto lower_bound(Values values, Less less = {}, Arguments... arguments) {
  return detail::bisecting_steps<false>(std::move(values), detail::comparison_by(less, std::move(arguments)...));
}
template <detail::operand Sorted, detail::operand Values, class... Rest>
auto lower_bound(Sorted sorted, Values values, Rest... rest) {
  return std::move(sorted) | algorithms::lower_bound(std::move(values), std::move(rest)...);
}
template <auto Less, class... Arguments> auto lower_bound(Arguments... arguments) {
  return detail::with_operator<Less>([](auto... all) { return algorithms::lower_bound(std::move(all)...); },
                                     std::move(arguments)...);
}

/// The same with those that equal it.
template <detail::operand Values, detail::option Less = std::less<>, class... Arguments>
auto upper_bound(Values values, Less less = {}, Arguments... arguments) {
  return detail::bisecting_steps<true>(std::move(values), detail::comparison_by(less, std::move(arguments)...));
}
template <detail::operand Sorted, detail::operand Values, class... Rest>
auto upper_bound(Sorted sorted, Values values, Rest... rest) {
  return std::move(sorted) | algorithms::upper_bound(std::move(values), std::move(rest)...);
}
template <auto Less, class... Arguments> auto upper_bound(Arguments... arguments) {
  return detail::with_operator<Less>([](auto... all) { return algorithms::upper_bound(std::move(all)...); },
                                     std::move(arguments)...);
}

/// Two arrays: what `filter` keeps, and the other elements, both in order.
template <detail::option Predicate, class... Arguments> auto partition(Predicate predicate, Arguments... arguments) {
  return detail::partitioning(predicate, std::move(arguments)...);
}
template <detail::operand Input, detail::option Predicate, class... Arguments>
auto partition(Input input, Predicate predicate, Arguments... arguments) {
  return std::move(input) | detail::partitioning(predicate, std::move(arguments)...);
}
template <auto Predicate, class... Arguments> auto partition(Arguments... arguments) {
  return detail::with_function<Predicate>(detail::partitioning, std::move(arguments)...);
}

}  // namespace sheen::algorithms
