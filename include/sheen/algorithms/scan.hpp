// Scans, and the filter that is built on one.
#pragma once

#include <sheen/algorithms/kernels/tile_sums.hpp>
#include <sheen/algorithms/reduce.hpp>
#include <sheen/generator/support/function_objects.hpp>

namespace sheen::detail {

template <class Sum, class Combine> struct scanner {
  const passes& device;
  Combine combine;
  kernels::initial_value<Sum> initial;
  untyped_array innermost = {};  ///< A short inclusive scan, which ends with the total.

  template <class Input> untyped_array totals(const Input& in, int length) const {
    const int runs = kernels::parts(in.count(), length);
    return launch_pass<^^kernels::fold_runs<Sum, Combine, typename Input::fused>>(
        device, {flat(runs)}, groups_for(runs), combine, length, in);
  }

  /// The same for a GPU's groups.
  template <class Input> untyped_array chunk_totals(const Input& in, int length) const {
    const int groups = kernels::parts(in.count(), length);
    return launch_pass<^^kernels::fold_tiles<Sum, Combine, typename Input::fused>>(
        device, intermediate(flat(groups)), groups, combine, kernels::initial_value<Sum>{initial.value, false}, length,
        in);
  }

  template <bool IsExclusive, class Input> untyped_array scan(const Input& in) {
    if constexpr (kernels::has_tiles<Sum, Combine, typename Input::value_type>) {
      constexpr std::meta::info tiled = ^^kernels::scan_tiles<IsExclusive, Sum, Combine, typename Input::fused>;
      if (device.is_gpu_for(pass_of<tiled>()())) {
        const int length = chunk_length_for<Sum, Combine>(in), groups = kernels::parts(in.count(), length);
        const untyped_array ends = groups > 1 ? scan<false>(detail::stored<Sum>(chunk_totals(in, length)))
                                              : untyped_array(flat(0), sizeof(Sum));
        untyped_array sums = launch_pass<tiled>(device, {in.extents}, groups, ends, combine, initial, length, in);
        if (groups == 1) innermost = sums;
        return sums;
      }
    }
    constexpr std::meta::info kernel = ^^kernels::scan_runs<IsExclusive, Sum, Combine, typename Input::fused>;
    // One run needs no totals, and so reads its input once.
    const bool is_one_run = kernels::is_exact<Sum, Combine> && device.is_serial(pass_of<kernel>()());
    const int length = is_one_run ? std::max(in.count(), 1) : run_length_for<Sum, Combine>(device, in.count());
    const int runs = kernels::parts(in.count(), length);
    const untyped_array ends =
        runs > 1 ? scan<false>(detail::stored<Sum>(totals(in, length))) : untyped_array(flat(0), sizeof(Sum));
    untyped_array sums =
        launch_pass<kernel>(device, {in.extents}, groups_for(runs), ends, combine, initial, length, in);
    if (runs == 1) innermost = sums;
    return sums;
  }
};

template <bool IsExclusive, class Initial, class Combine> struct scanning {
  static constexpr const char* name = IsExclusive ? "exclusive_scan" : "inclusive_scan";
  static constexpr int operands = 1;

  Initial initial;
  Combine combine;

  static consteval checked_algorithm check(const item_types& inputs) {
    return {sum_type<Initial, Combine>(name, inputs[0].element), inputs[0].rank};
  }

  template <class Sum, class Input> untyped_array run(const passes& device, const Input& in) const {
    return scanner<Sum, Combine>{device, combine, detail::initial_as<Sum>(initial)}.template scan<IsExclusive>(in);
  }
};

template <bool IsExclusive, class Initial, class Combine>
auto scan_step(const Initial& initial, const Combine& combine) {
  return detail::algorithm_step<scanning<IsExclusive, Initial, Combine>, Combine>({initial, combine});
}

/// Its input is `flagged`.
struct compaction {
  static constexpr const char* name = "filter";
  static constexpr int operands = 1;

  static consteval checked_algorithm check(const item_types& inputs) {
    return {std::meta::template_arguments_of(inputs[0].element)[0], 1};
  }

  template <class T, class Input> untyped_array run(const passes& device, const Input& in) const {
    if (in.count() == 0) return {flat(0), sizeof(T)};
    scanner<int, std::plus<>> counts{device, {}, {0, true}};
    if constexpr (kernels::has_tiles<int, std::plus<>, typename Input::value_type>) {
      constexpr std::meta::info tiled = ^^kernels::compact_tiles<T, typename Input::fused>;
      if (device.is_gpu_for(pass_of<tiled>()())) {
        const int length = chunk_length_for<int, std::plus<>>(in), groups = kernels::parts(in.count(), length);
        const untyped_array ends = counts.scan<false>(detail::stored<int>(counts.chunk_totals(in, length)));
        return launch_pass<tiled>(device, {flat(device.last_count(counts.innermost, in.count()))}, groups, ends, length,
                                  in);
      }
    }
    const int length = device.run_length(in.count());
    const untyped_array ends = counts.scan<false>(detail::stored<int>(counts.totals(in, length)));
    const int kept = device.last_count(counts.innermost, in.count());
    return launch_pass<^^kernels::compact_runs<T, typename Input::fused>>(
        device, {flat(kept)}, groups_for(static_cast<int>(ends.count())), ends, length, in);
  }
};

struct for_filter {
  static constexpr const char* name = "filter";
  static constexpr function_use how = function_use::flag;
};

inline constexpr auto filtering = []<class Predicate>(const Predicate& predicate, auto... arguments) {
  return detail::call_stage<for_filter>(detail::vetted(predicate), std::move(arguments)...) |
         detail::algorithm_step(compaction());
};

}  // namespace sheen::detail

namespace sheen::algorithms {

/// Element `i` combines the elements up to `i` in row-major order. Takes what `reduce` takes.
template <detail::option First = std::plus<>, class... Rest> auto inclusive_scan(First first = {}, Rest... rest) {
  return detail::with_initial([](const auto&... given) { return detail::scan_step<false>(given...); }, first,
                              std::move(rest)...);
}
template <detail::operand Input, class... Rest> auto inclusive_scan(Input input, Rest... rest) {
  return std::move(input) | algorithms::inclusive_scan(std::move(rest)...);
}
template <auto Combine, class... Arguments> auto inclusive_scan(Arguments... arguments) {
  return detail::with_operator<Combine>([](auto... all) { return algorithms::inclusive_scan(std::move(all)...); },
                                        std::move(arguments)...);
}

/// The same without element `i` itself.
template <detail::option Initial, detail::option Combine = std::plus<>, class... Arguments>
auto exclusive_scan(Initial initial, Combine combine = {}, Arguments... arguments) {
  return detail::scan_step<true>(initial, detail::bound(combine, std::move(arguments)...));
}
template <detail::operand Input, class... Rest> auto exclusive_scan(Input input, Rest... rest) {
  return std::move(input) | algorithms::exclusive_scan(std::move(rest)...);
}
template <auto Combine, class... Arguments> auto exclusive_scan(Arguments... arguments) {
  return detail::with_operator<Combine>([](auto... all) { return algorithms::exclusive_scan(std::move(all)...); },
                                        std::move(arguments)...);
}

/// The elements for which `predicate(x, arguments...)` holds, in order. `run` waits to learn how many they are.
template <detail::option Predicate, class... Arguments> auto filter(Predicate predicate, Arguments... arguments) {
  return detail::filtering(predicate, std::move(arguments)...);
}
template <detail::operand Input, detail::option Predicate, class... Arguments>
auto filter(Input input, Predicate predicate, Arguments... arguments) {
  return std::move(input) | detail::filtering(predicate, std::move(arguments)...);
}
template <auto Predicate, class... Arguments> auto filter(Arguments... arguments) {
  return detail::with_function<Predicate>(detail::filtering, std::move(arguments)...);
}

}  // namespace sheen::algorithms
