// Counts of the elements in each bin, or totals of their weights.
#pragma once

#include <type_traits>

#include <sheen/algorithms/kernels/bins.hpp>
#include <sheen/algorithms/scatter.hpp>
#include <sheen/detail/runtime/bin_edges.hpp>

namespace sheen::detail {

/// Each group clears and adds up its own bins, which takes more elements to repay.
template <std::meta::info Kernel, class Input, class... Arguments>
untyped_array launch_counting(const passes& device, const shape& bins, const Input& in, const Arguments&... arguments) {
  const int length = 4 * device.run_length(in.count() / 4);
  return launch_pass<Kernel>(device, {bins, output_start::zeros}, groups_for(kernels::parts(in.count(), length)),
                             arguments..., length, in);
}

struct integer_bins {
  static constexpr const char* name = "histogram";
  static constexpr int part = 0;

  static consteval void check(const item_facts& input) {
    check_integers(name, "the bins, or else a lower and an upper limit", input);
  }

  template <class T> [[nodiscard]] kernels::in_bin locator() const { return {}; }

  template <class Input> untyped_array count(const passes& device, const shape& bins, const Input& in) const {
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

template <class Real> struct range_bins {
  static constexpr const char* name = "histogram";
  static constexpr int part = 0;

  bin_edges edges;

  static consteval void check(const item_facts& input) {
    if (std::meta::is_class_type(input.element) && !std::meta::is_constructible_type(^^Real, {
                                                                                                 input.element}))
      refuse({"histogram needs numbers, not ", input.element});
  }

  template <class T> [[nodiscard]] auto locator() const {
    using number = decltype(counted_as<T, Real>());
    const bin_table<number>& table = edges.table<number>();
    return kernels::between_edges<number>{access::wrap<array<kernels::bits_for<number>>>(untyped_array(table.edges)),
                                          table.estimate};
  }

  template <class Input> untyped_array count(const passes& device, const shape& bins, const Input& in) const {
    using number = decltype(counted_as<typename Input::value_type, Real>());
    const bin_table<number>& table = edges.table<number>();
    return detail::launch_counting<^^kernels::count_between<number, typename Input::fused>>(
        device, bins, in, table.edges, table.estimate);
  }
};

template <class Low, class High> auto bins_between(const shape& bins, Low low, High high) {
  using real = std::conditional_t<(sizeof(std::common_type_t<Low, High, float>) > 4), double, float>;
  return range_bins<real>{{bins.extents[0], static_cast<long double>(low), static_cast<long double>(high)}};
}

template <class Bins> struct counting_bins {
  static constexpr const char* name = Bins::name;
  static constexpr int operands = 1;

  shape extents;
  Bins bins;

  static consteval checked_algorithm check(const item_types& inputs) {
    Bins::check(inputs[0]);
    return {^^int, 1};
  }

  template <class Count, class Input> untyped_array run(const passes& device, const Input& in) const {
    return bins.count(device, extents, in);
  }
};

template <class Bins> auto histogram_steps(const shape& extents, const Bins& bins) {
  return detail::algorithm_step(counting_bins<Bins>{extents, bins});
}

template <class Bins, class Weights> auto histogram_steps(const shape& extents, const Bins& bins, Weights weights) {
  return detail::joined_with(std::move(weights)) | detail::combining_steps(extents, bins, std::plus<>());
}

}  // namespace sheen::detail

namespace sheen::algorithms {

/// How often each integer below `bins` occurs, or else the sum of the weights at its positions. Others are not counted.
template <detail::extent Count, detail::operand... Weights>
  requires(sizeof...(Weights) <= 1)
auto histogram(Count bins, Weights... weights) {
  return detail::histogram_steps(detail::shape_of(bins), detail::integer_bins(), std::move(weights)...);
}

/// The same for bins of one width from `low` up to and including `high`. Neither the limits nor the elements are
/// rounded.
template <detail::extent Count, detail::option Low, detail::option High, detail::operand... Weights>
  requires(sizeof...(Weights) <= 1)
auto histogram(Count bins, Low low, High high, Weights... weights) {
  const detail::shape extents = detail::shape_of(bins);
  return detail::histogram_steps(extents, detail::bins_between(extents, low, high), std::move(weights)...);
}

/// The same for a member of each element, or for what a function gives.
template <detail::function_like KeyOf, class... Rest> auto histogram(KeyOf key_of, Rest... rest) {
  return algorithms::map(key_of) | algorithms::histogram(std::move(rest)...);
}
template <detail::operand Input, class... Rest> auto histogram(Input input, Rest... rest) {
  return std::move(input) | algorithms::histogram(std::move(rest)...);
}

}  // namespace sheen::algorithms
