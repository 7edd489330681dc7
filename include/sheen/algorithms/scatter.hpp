// Puts elements at the positions that another array gives.
#pragma once

#include <bit>
#include <type_traits>
#include <utility>

#include <sheen/algorithms/accumulate.hpp>
#include <sheen/algorithms/arrange.hpp>
#include <sheen/algorithms/kernels/runs.hpp>
#include <sheen/algorithms/sort.hpp>

namespace sheen::detail {

/// Its inputs are the values, the positions, and perhaps the array to start from.
struct scattering {
  static constexpr const char* name = "scatter";
  static constexpr int operands = 0;

  shape extents;

  static consteval checked_algorithm check(const item_types& inputs) {
    check_integers(name, "positions", inputs[1]);
    if (inputs.size() == 2) return {inputs[0].element, 1};
    if (inputs[2].element != inputs[0].element)
      refuse({"scatter cannot put ", inputs[0].element, " into an array of ", inputs[2].element});
    return {inputs[0].element, inputs[2].rank, 0b100};
  }

  template <class T, class Values, class Positions> untyped_array run(const passes& device, const Values& values,
                                                                      const Positions& positions,
                                                                      pass_input base = {}) const {
    if (values.extents != positions.extents)
      throw_mismatch(name, "a position for each value", values.extents, positions.extents);
    const bool has_base = base.array.element_size() != 0;
    const shape result = has_base ? base.extents : extents;
    const int count = static_cast<int>(result.count());
    // An empty array is never computed, and carries no verdict. So these claims get one element, which is read at once.
    const bool has_no_place = count == 0 && positions.count() > 0;
    const untyped_array claims = launch_pass<^^kernels::claim_for_scatter<typename Positions::fused>>(
        device, {has_no_place ? flat(1) : result, output_start::zeros}, groups_for(positions.count()), count,
        positions);
    if (has_no_place) static_cast<void>(device.last_count(claims, 0));
    return launch_pass<^^kernels::take_claims<T, typename Values::fused>>(
        device, {result, has_base ? output_start::kept : output_start::zeros, std::move(base.array)}, groups_for(count),
        claims, values);
  }
};

/// The total of the values at each place. Its input has tuples of a value and its position, and may be followed by the
/// array to start from. `Places` has a `name`, says which `part` is the position, checks its type, and makes its
/// `locator`.
template <class Places, class Combine> struct combining {
  static constexpr const char* name = Places::name;
  static constexpr int operands = 0;

  shape extents;
  Places places;
  Combine combine;

  static consteval checked_algorithm check(const item_types& inputs) {
    const std::vector<std::meta::info> parts = parts_of(inputs[0].element);
    Places::check({parts[Places::part]});
    const std::meta::info value = parts[1 - Places::part];
    if (inputs.size() == 1) return {sum_type<from_first, Combine>(name, value), 1};
    const std::meta::info base = inputs[1].element;
    if (!std::meta::is_convertible_type(value, base) || !std::meta::is_convertible_type(result_of_call(name, ^^Combine,
                                                                                                       {
                                                                                                           base, base}),
                                                                                        base))
      refuse({"scatter cannot combine ", value, " into an array of ", base});
    return {base, inputs[1].rank, 0b10};
  }

  template <class Sum, class Input, class... Base>
  untyped_array run(const passes& device, const Input& in, Base... base) const {
    const auto locate = places.template locator<std::tuple_element_t<Places::part, typename Input::value_type>>();
    using locator = std::remove_const_t<decltype(locate)>;
    if constexpr (sizeof...(Base) == 0 && std::is_integral_v<Sum> && sizeof(Sum) >= 4 && sizeof(Sum) <= 8 &&
                  (std::is_same_v<Combine, std::plus<>> || std::is_same_v<Combine, std::plus<Sum>>)) {
      using adding = kernels::add_at_place<Sum, locator>;
      using kernel = kernels::accumulate<adding, std::make_integer_sequence<int, 3>,
                                         std::integer_sequence<int, 1 - Places::part, Places::part>,
                                         kernels::types<sums<Sum>>, kernels::types<>, typename Input::fused, ^^adding>;
      untyped_array result(extents, sizeof(Sum), nullptr);
      detail::run_accumulation<kernel, 0>(kernels::types<sums<Sum>>(), device, &result,
                                          detail::pass_as<adding>(adding{locate}), in);
      return result;
    } else {
      pass_result result{extents, output_start::zeros};
      ((result = {base.extents, output_start::kept, std::move(base.array)}), ...);
      const untyped_array totals = totals_by_place<Sum>(device, locate, static_cast<int>(result.extents.count()), in);
      return launch_pass<^^kernels::store_totals<sizeof...(Base) == 1, Sum, Combine>>(
          device, std::move(result), groups_for(in.count()), totals, combine);
    }
  }

  /// A stable sort and a scan, so that the order of the operands depends on no device.
  template <class Sum, class Locate, class Input>
  untyped_array totals_by_place(const passes& device, const Locate& locate, int count, const Input& in) const {
    using placed = kernels::placed<Sum>;
    untyped_array values = launch_pass<^^kernels::locate_values<Places::part, Sum, Locate, typename Input::fused>>(
        device, intermediate(flat(in.count())), groups_for(in.count()), locate, count, in);
    // An empty result would carry no verdict.
    if (count == 0) static_cast<void>(values.read());
    if (in.count() < 2) return values;
    values = sorting<kernels::place_of, std::less<>>().by_digits<placed>(
        device, detail::stored<placed>(std::move(values)), std::bit_width(static_cast<unsigned>(count)), false);
    return scanner<placed, kernels::within_places<Combine>>{device, {combine}, {kernels::blank<placed>(), false}}
        .template scan<false>(detail::stored<placed>(std::move(values)));
  }
};

struct scattered_places {
  static constexpr const char* name = "scatter";
  static constexpr int part = 1;

  static consteval void check(const item_facts& positions) { check_integers(name, "positions", positions); }
  template <class Position> [[nodiscard]] kernels::at_position locator() const { return {}; }
};

/// Follows the values and their positions.
template <class Places, class Combine, class... Base>
auto combining_steps(const shape& extents, const Places& places, const Combine& combine, Base... base) {
  auto paired = detail::generic_stage<packing_for<Places>>(std::identity());
  auto last = detail::algorithm_step<combining<Places, Combine>, Combine>({extents, places, combine});
  if constexpr (sizeof...(Base) == 0)
    return std::move(paired) | std::move(last);
  else
    return std::move(paired) | detail::joined_with(std::move(base)...) | std::move(last);
}

}  // namespace sheen::detail

namespace sheen::algorithms {

/// `count` elements whose bytes are zero, with each value at its position. Of several at one position, the last stays.
template <detail::operand Positions, detail::extent Count> auto scatter(Positions positions, Count count) {
  return detail::joined_with(std::move(positions)) |
         detail::algorithm_step(detail::scattering{detail::shape_of(count)});
}
template <detail::operand Input, detail::operand Positions, detail::extent Count>
auto scatter(Input input, Positions positions, Count count) {
  return std::move(input) | algorithms::scatter(std::move(positions), count);
}

/// The same into a copy of `base`.
template <detail::operand Positions, detail::operand Base> auto scatter(Positions positions, Base base) {
  return detail::joined_with(std::move(positions), std::move(base)) | detail::algorithm_step(detail::scattering{});
}
template <detail::operand Input, detail::operand Positions, detail::operand Base>
auto scatter(Input input, Positions positions, Base base) {
  return std::move(input) | algorithms::scatter(std::move(positions), std::move(base));
}

/// The same, but an associative operator combines what lands on one position: in order, and after the base's element.
template <detail::operand Positions, class Target, detail::function_like Combine, class... Arguments>
  requires(detail::extent<Target> || detail::operand<Target>)
auto scatter(Positions positions, Target target, Combine combine, Arguments... arguments) {
  const auto function = detail::bound(combine, std::move(arguments)...);
  if constexpr (detail::extent<Target>)
    return detail::joined_with(std::move(positions)) |
           detail::combining_steps(detail::shape_of(target), detail::scattered_places(), function);
  else
    return detail::joined_with(std::move(positions)) |
           detail::combining_steps({}, detail::scattered_places(), function, std::move(target));
}
template <detail::operand Input, detail::operand Positions, class Target, detail::function_like Combine,
          class... Arguments>
  requires(detail::extent<Target> || detail::operand<Target>)
auto scatter(Input input, Positions positions, Target target, Combine combine, Arguments... arguments) {
  return std::move(input) |
         algorithms::scatter(std::move(positions), std::move(target), combine, std::move(arguments)...);
}
template <auto Combine, class... Arguments> auto scatter(Arguments... arguments) {
  return detail::with_operator<Combine>([](auto... all) { return algorithms::scatter(std::move(all)...); },
                                        std::move(arguments)...);
}

}  // namespace sheen::algorithms
