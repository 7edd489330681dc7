// Counts of the elements in each bin.
#pragma once

#include <type_traits>

#include <sheen/algorithms/arrange.hpp>
#include <sheen/algorithms/kernels/bins.hpp>
#include <sheen/detail/runtime/bin_edges.hpp>

namespace sheen::detail {

/// Each group clears and adds up its own bins, which takes more elements to repay.
template <std::meta::info Kernel, class Input, class... Arguments>
untyped_array launch_counting(const passes& device, const shape& bins, const Input& in, const Arguments&... arguments) {
  const int length = 4 * device.run_length(in.count() / 4);
  return launch_pass<Kernel>(device, {bins, output_start::zeros}, groups_for(kernels::parts(in.count(), length)),
                             arguments..., length, in);
}

struct integer_histogram {
  static constexpr const char* name = "histogram";
  static constexpr int operands = 1;

  shape bins;

  static consteval checked_algorithm check(const item_types& inputs) {
    check_integers(name, "the bins, or else a lower and an upper limit", inputs[0]);
    return {^^int, 1};
  }

  template <class Count, class Input> untyped_array run(const passes& device, const Input& in) const {
    return detail::launch_counting<^^kernels::count_bins<typename Input::fused>>(device, bins, in);
  }
};

/// A value of the type whose `bin_table` holds every `T`. A class is converted to `Real`.
template <class T, class Real> auto counted_as() {
  if constexpr (std::is_enum_v<T>)
    return counted_as<std::underlying_type_t<T>, Real>();
  else if constexpr (std::is_floating_point_v<T>)
    return std::conditional_t<(sizeof(T) > 4), double, float>();
  else if constexpr (std::is_integral_v<T>)
    return std::conditional_t<std::is_signed_v<T>, std::make_signed_t<kernels::bits_for<T>>, kernels::bits_for<T>>();
  else
    return Real();
}

template <class Real> struct range_histogram {
  static constexpr const char* name = "histogram";
  static constexpr int operands = 1;

  shape bins;
  bin_edges edges;

  static consteval checked_algorithm check(const item_types& inputs) {
    const std::meta::info element = inputs[0].element;
    if (std::meta::is_class_type(element) && !std::meta::is_constructible_type(^^Real, {
                                                                                           element}))
      refuse({"histogram needs numbers, not ", element});
    return {^^int, 1};
  }

  template <class Count, class Input> untyped_array run(const passes& device, const Input& in) const {
    using number = decltype(counted_as<typename Input::value_type, Real>());
    const bin_table<number>& table = edges.table<number>();
    return detail::launch_counting<^^kernels::count_between<number, typename Input::fused>>(
        device, bins, in, table.edges, table.estimate);
  }
};

}  // namespace sheen::detail

namespace sheen::algorithms {

/// How often each integer below `bins` occurs. Others are not counted.
template <detail::extent Count> auto histogram(Count bins) {
  return detail::algorithm_step(detail::integer_histogram{detail::shape_of(bins)});
}

/// The same for bins of one width from `low` up to and including `high`. Neither the limits nor the elements are
/// rounded.
template <detail::extent Count, class Low, class High> auto histogram(Count bins, Low low, High high) {
  using real = std::conditional_t<(sizeof(std::common_type_t<Low, High, float>) > 4), double, float>;
  const detail::shape extents = detail::shape_of(bins);
  return detail::algorithm_step(detail::range_histogram<real>{
      extents, {extents.extents[0], static_cast<long double>(low), static_cast<long double>(high)}});
}
template <detail::operand Input, class... Rest> auto histogram(Input input, Rest... rest) {
  return std::move(input) | algorithms::histogram(rest...);
}

}  // namespace sheen::algorithms
