// The algorithms' kernels that the library holds, so that a program need not generate them: those that read an array of
// common numbers, with a standard operator.
#pragma once

#include <cstdint>
#include <functional>
#include <meta>

#include <sheen/algorithms/kernels/bins.hpp>
#include <sheen/algorithms/kernels/matrices.hpp>
#include <sheen/algorithms/kernels/placement.hpp>
#include <sheen/algorithms/kernels/prefixes.hpp>
#include <sheen/algorithms/kernels/sort_passes.hpp>
#include <sheen/algorithms/kernels/tile_sort.hpp>
#include <sheen/algorithms/kernels/tile_sums.hpp>
#include <sheen/detail/compile/algorithm_passes.hpp>

namespace sheen::detail {

template <class T> using stored_reader = kernels::fused<T, plan_reader<array_source<T, 1>>>;

/// Calls `each(pattern, arguments)` for each of them.
template <class Visit> consteval void visit_prebuilt(const Visit& each) {
  using namespace kernels;
  const std::meta::info size = std::meta::reflect_constant(group_size), plus = ^^std::plus<>,
                        identity = ^^std::identity;
  const auto reader = [](std::meta::info type) consteval {
    return std::meta::substitute(^^stored_reader, {
                                                      type});
  };
  // clang-format off
  for (const std::meta::info type : {^^int, ^^unsigned, ^^float, ^^double}) {
    const std::meta::info in = reader(type);
    for (const std::meta::info combine : {plus, ^^choice<std::less<>, false>, ^^choice<std::less<>, true>}) {
      each(^^fold_groups, {size, type, combine, in});
      each(^^fold_tiles, {type, combine, in});
    }
    each(^^fold_runs, {type, plus, in});
    for (const bool is_exclusive : {false, true}) {
      each(^^scan_runs, {std::meta::reflect_constant(is_exclusive), type, plus, in});
      each(^^scan_tiles, {std::meta::reflect_constant(is_exclusive), type, plus, in});
    }
    for (const std::meta::info counting : {^^count_digits, ^^count_tiles}) each(counting, {identity, in});
    for (const std::meta::info placing : {^^place_digits, ^^place_tiles}) each(placing, {type, identity, in});
  }
  for (const std::meta::info type : {^^int, ^^float}) {
    each(^^fold_lines, {type, plus, reader(type)});
    for (const std::meta::info moving : {^^take_claims, ^^copy_runs, ^^transpose_pieces, ^^transpose_tiles})
      each(moving, {type, reader(type)});
  }
  for (const std::meta::info type : {^^float, ^^double}) {
    for (const std::meta::info by_vector : {^^multiply_rows, ^^multiply_long_rows, ^^multiply_wide_rows})
      each(by_vector, {type, type, reader(type)});
    for (const std::meta::info by_matrix : {^^multiply_tiles, ^^multiply_elements, ^^multiply_strips})
      each(by_matrix, {type, type, type});
  }
  for (const std::meta::info combine : {^^std::logical_and<>, ^^std::logical_or<>}) {
    each(^^fold_groups, {size, ^^bool, combine, reader(^^bool)});
    each(^^fold_tiles, {^^bool, combine, reader(^^bool)});
  }
  for (const std::meta::info unit : {^^unsigned char, ^^unsigned}) each(^^stretch_axes, {unit});
  each(^^count_bins, {reader(^^int)});
  each(^^count_between, {^^float, reader(^^float)});
  // clang-format on
}

/// A file that switches on more checks, or keeps the IR, generates its own.
consteval bool is_prebuilt(std::meta::info kernel) {
  if (generator::switched_checks().is_checked || keeps_all_ir) return false;
  const std::meta::info wanted = std::meta::template_of(kernel);
  bool found = false;
  visit_prebuilt([&](std::meta::info pattern, std::initializer_list<std::meta::info> arguments) consteval {
    found = found || (pattern == wanted && std::meta::substitute(pattern, arguments) == kernel);
  });
  return found;
}

/// By so many calls do the algorithms differ in how deep they launch their kernels.
inline constexpr int pass_depths = 2;

/// A processor has its own forms of these, so they need no vector code.
consteval bool is_for_vulkan(std::meta::info kernel) {
  using namespace kernels;
  for (const std::meta::info each : {^^multiply_tiles, ^^multiply_elements, ^^multiply_wide_rows, ^^transpose_tiles,
                                     ^^fold_tiles, ^^scan_tiles, ^^compact_tiles, ^^count_tiles, ^^place_tiles}) {
    if (is_instance(kernel, each)) return true;
  }
  return false;
}

/// Its outputs come first, after its group.
template <std::meta::info Kernel, std::uint64_t Resident = 0> consteval const kernel_entry& generated_pass() {
  using plan = workgroup_plan<Kernel, Resident, 0>;
  using built = std::conditional_t<is_for_vulkan(Kernel), only_module<plan>, plan>;
  return []<std::size_t... Outputs>(std::index_sequence<Outputs...>) -> const kernel_entry& {
    return workgroup_kernel<built, pass_depths, typename parameter_value<Kernel, Outputs + 1>::value_type...>;
  }(std::make_index_sequence<writable_views(Kernel)>());
}

/// The library defines it.
template <std::meta::info Kernel> [[gnu::visibility("default")]] const kernel_entry& prebuilt_pass();

template <const kernel_entry& Entry> const kernel_entry& entry_at() { return Entry; }

template <std::meta::info Kernel> consteval auto pass_of() {
  if constexpr (is_prebuilt(Kernel))
    return &prebuilt_pass<Kernel>;
  else
    return &entry_at<generated_pass<Kernel>()>;
}

template <class Parameter, class Argument> pass_argument pass_as(const Argument& argument) {
  if constexpr (std::is_same_v<Argument, untyped_array>) {
    return {.array = &argument};
  } else if constexpr (std::is_base_of_v<pass_input, Argument>) {
    return {.input = &argument};
  } else if constexpr (has_arrays<Argument>) {
    return {.value = std::addressof(argument), .parts = &parts_of_value<Argument>};
  } else {
    static_assert(std::is_same_v<Parameter, Argument>);
    return {.value = std::addressof(argument), .size = sizeof argument};
  }
}

/// `Kernel` takes its group, its result, and then these arguments: arrays for spans, and an input for a `fused`.
template <std::meta::info Kernel, class... Arguments>
untyped_array launch_pass(const passes& device, pass_result result, int groups, const Arguments&... arguments) {
  const kernel_entry& entry = pass_of<Kernel>()();
  return [&]<std::size_t... Which>(std::index_sequence<Which...>) {
    return device.launch(entry, std::move(result), groups,
                         {detail::pass_as<parameter_value<Kernel, Which + 2>>(arguments)...});
  }(std::index_sequence_for<Arguments...>());
}

}  // namespace sheen::detail
