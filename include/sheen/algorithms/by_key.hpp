// Algorithms on runs of equal keys. Keys that are sorted have one run each.
#pragma once

#include <cstdint>
#include <meta>
#include <utility>
#include <vector>

#include <sheen/algorithms/kernels/runs.hpp>
#include <sheen/algorithms/scan.hpp>

namespace sheen::detail {

enum class run_use : std::uint8_t { reduce, inclusive_scan, exclusive_scan };

/// Its inputs are keys and values, or tuples of both.
template <run_use Use, class Initial, class Combine> struct marking_runs {
  static constexpr const char* name = Use == run_use::reduce           ? "reduce_by_key"
                                      : Use == run_use::inclusive_scan ? "inclusive_scan_by_key"
                                                                       : "exclusive_scan_by_key";
  static constexpr int operands = 0;

  static consteval chosen_stage choose(const item_types& inputs, const planned_arguments& /*bound*/) {
    const std::vector<std::meta::info> parts = inputs.size() == 1 ? parts_of(inputs[0].element) : elements_of(inputs);
    if (parts.size() != 2) refuse({name, " needs keys and values, or an array of tuples or pairs of them"});
    result_of_call(name, ^^std::equal_to<>,
                   {
                       parts[0], parts[0]});
    return {std::meta::substitute(
                inputs.size() == 1 ? ^^kernels::mark_runs_of_tuples : ^^kernels::mark_runs,
                {
                    parts[0], sum_type<Initial, Combine>(name, parts[1]), inputs[inputs.size() - 1].element}),
            &resize, 1};
  }

  static shape resize(const void* options, const shape& keys, const shape& values) {
    if (keys != values) throw_mismatch(name, "a value for each key", keys, values);
    return flattened(options, keys, values);
  }
};

/// A stage that reads what the scan gives. `Stage` takes these types, and then those of the key and the total.
template <template <class...> class Stage, class... Types> struct reading_runs {
  static constexpr const char* name = "runs";
  static constexpr int operands = 1;

  static consteval chosen_stage choose(const item_types& inputs, const planned_arguments& /*bound*/) {
    const auto parts = std::meta::template_arguments_of(inputs[0].element);
    return {std::meta::substitute(^^Stage, {
                                               ^^Types..., parts[0], parts[1]})};
  }
};

template <run_use Use, class Initial, class Combine>
auto run_steps([[maybe_unused]] const Initial& initial, const Combine& combine) {
  if constexpr (any_refused<Combine>) {
    return refused_chain();
  } else {
    auto totals = detail::resizing_stage<marking_runs<Use, Initial, Combine>>(std::identity()) |
                  detail::scan_step<false>(from_first(), kernels::within_runs<Combine>{combine});
    if constexpr (Use == run_use::reduce) {
      return std::move(totals) | detail::generic_stage<reading_runs<kernels::flag_totals>>(std::identity()) |
             detail::algorithm_step(compaction());
    } else if constexpr (Use == run_use::inclusive_scan) {
      return std::move(totals) | algorithms::map(kernels::total_of_run());
    } else {
      return std::move(totals) | detail::generic_stage<reading_runs<kernels::totals_before, Initial, Combine>>(
                                     kernels::run_start<Initial, Combine>{initial, combine});
    }
  }
}

/// `fragment(rest...)` after the operands: none, tuples, or keys and values.
template <class Fragment, class... Arguments> auto after_keys(Fragment fragment, Arguments... arguments) {
  constexpr bool is_operand[] = {operand<Arguments>..., false, false};
  if constexpr (!is_operand[0]) {
    return fragment(std::move(arguments)...);
  } else if constexpr (!is_operand[1]) {
    return [&](auto tuples, auto... rest) {
      return std::move(tuples) | fragment(std::move(rest)...);
    }(std::move(arguments)...);
  } else {
    return [&](auto keys, auto values, auto... rest) {
      return sheen::zip(std::move(keys), std::move(values)) | fragment(std::move(rest)...);
    }(std::move(arguments)...);
  }
}

template <run_use Use> struct combining_runs {
  template <option Combine = std::plus<>, class... Arguments>
  auto operator()(Combine combine = {}, Arguments... arguments) const {
    return detail::run_steps<Use>(from_first(), detail::bound(combine, std::move(arguments)...));
  }
};

struct scanning_runs_from {
  template <option Initial, option Combine = std::plus<>, class... Arguments>
  auto operator()(Initial initial, Combine combine = {}, Arguments... arguments) const {
    return detail::run_steps<run_use::exclusive_scan>(initial, detail::bound(combine, std::move(arguments)...));
  }
};

template <class Equal> struct flagging_firsts {
  static constexpr const char* name = "unique";
  static constexpr int operands = 1;

  static consteval chosen_stage choose(const item_types& inputs, const planned_arguments& /*bound*/) {
    result_of_call(name, ^^Equal,
                   {
                       inputs[0].element, inputs[0].element});
    return {std::meta::substitute(^^kernels::flag_firsts,
                                  {
                                      ^^Equal, inputs[0].element}),
            &flattened, 1};
  }
};

}  // namespace sheen::detail

namespace sheen::algorithms {

// These three take keys and values, or tuples of both, or neither for a fragment.

/// For each run of equal keys, a tuple of the key and the total of its values. An operator and its arguments may
/// follow.
template <class... Arguments> auto reduce_by_key(Arguments... arguments) {
  return detail::after_keys(detail::combining_runs<detail::run_use::reduce>(), std::move(arguments)...);
}
template <auto Combine, class... Arguments> auto reduce_by_key(Arguments... arguments) {
  return detail::with_operator<Combine>([](auto... all) { return algorithms::reduce_by_key(std::move(all)...); },
                                        std::move(arguments)...);
}

/// The running totals of the values, which start again with each run.
template <class... Arguments> auto inclusive_scan_by_key(Arguments... arguments) {
  return detail::after_keys(detail::combining_runs<detail::run_use::inclusive_scan>(), std::move(arguments)...);
}
template <auto Combine, class... Arguments> auto inclusive_scan_by_key(Arguments... arguments) {
  return detail::with_operator<Combine>(
      [](auto... all) { return algorithms::inclusive_scan_by_key(std::move(all)...); }, std::move(arguments)...);
}

/// The same without each value itself. An initial value comes before the operator.
template <class... Arguments> auto exclusive_scan_by_key(Arguments... arguments) {
  return detail::after_keys(detail::scanning_runs_from(), std::move(arguments)...);
}
template <auto Combine, class... Arguments> auto exclusive_scan_by_key(Arguments... arguments) {
  return detail::with_operator<Combine>(
      [](auto... all) { return algorithms::exclusive_scan_by_key(std::move(all)...); }, std::move(arguments)...);
}

/// The first of each run of elements that are equal, by a function of two or by a key.
template <detail::option Equal = std::equal_to<>, class... Arguments>
auto unique(Equal equal = {}, Arguments... arguments) {
  const auto test = detail::comparison_by<std::equal_to<>>(equal, std::move(arguments)...);
  if constexpr (decltype(test)::is_refused)
    return detail::refused_chain();
  else
    return detail::resizing_stage<detail::flagging_firsts<decltype(test.whole())>>(test.whole()) |
           detail::algorithm_step(detail::compaction());
}
template <detail::operand Input, class... Rest> auto unique(Input input, Rest... rest) {
  return std::move(input) | algorithms::unique(std::move(rest)...);
}
template <auto Equal, class... Arguments> auto unique(Arguments... arguments) {
  return detail::with_comparison<Equal>([](auto... all) { return algorithms::unique(std::move(all)...); },
                                        std::move(arguments)...);
}

}  // namespace sheen::algorithms
