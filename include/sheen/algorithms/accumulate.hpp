// Stages that add to arrays at any position, in place of returning an element.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <meta>
#include <utility>
#include <vector>

#include <sheen/algorithms/kernels/accumulators.hpp>
#include <sheen/algorithms/steps.hpp>

namespace sheen {

/// A stage's parameter for an array that starts as zeros, and takes `grid[row, column] += value`. The order of
/// floating-point additions, and so their rounding, can vary.
template <class T, int Rank = 1> using sums =
    algorithm_kernels::accumulator<T, Rank, algorithm_kernels::summing<algorithm_kernels::number_of<T>>>;

/// The same with the same bits in every run and on every device. Each term is cut to a multiple of 2^-FractionBits. It
/// is a violation if a term or a total reaches 2^(63 - FractionBits).
template <class T, int Rank = 1, int FractionBits = 32> using repeatable_sums =
    algorithm_kernels::accumulator<T, Rank,
                                   algorithm_kernels::summing_exactly<algorithm_kernels::number_of<T>, FractionBits>>;

/// The same for `nearest[i].update(value)`, which skips a NaN. They start as infinity, or as the type's limit.
template <class T, int Rank = 1> using minima =
    algorithm_kernels::accumulator<T, Rank, algorithm_kernels::choosing<algorithm_kernels::number_of<T>, false>>;
template <class T, int Rank = 1> using maxima =
    algorithm_kernels::accumulator<T, Rank, algorithm_kernels::choosing<algorithm_kernels::number_of<T>, true>>;

namespace detail {

template <class T, int Rank, class Way> inline constexpr parameter_facts facts_of<kernels::accumulator<T, Rank, Way>>{
    parameter_form::accumulator, std::meta::dealias(^^T), Rank};

template <class Target> Target::lengths lengths_for(const shape& extents) {
  typename Target::lengths made{{}, static_cast<int>(extents.count())};
  std::copy_n(extents.extents, extents.rank, made.along);
  return made;
}

template <class Target>
untyped_array merged(const passes& device, untyped_array copies, int count, const shape& extents) {
  using element = Target::padded;
  using number = kernels::number_of<typename Target::value_type>;
  if (extents.count() == 0) {
    // An empty array carries no verdict, so any violation is thrown now.
    static_cast<void>(copies.read());
    return {extents, sizeof(element)};
  }
  if (count > 1 || !std::is_same_v<typename Target::way, kernels::summing<number>>) {
    const shape numbers = shape_of(extents.count() * Target::stride);
    const int length = device.is_gpu() ? kernels::group_size : 32 * kernels::group_size;
    copies = launch_pass<^^kernels::merge_copies<number, typename Target::way>>(
        device, {numbers}, kernels::parts(numbers.extents[0], length), copies, kernels::shares{length, count});
  }
  return std::move(copies).reshaped(extents, sizeof(element));
}

/// The results come with their extents. `function` is the object and all that is bound to it.
template <class Kernel, std::uint64_t Resident, class... Targets, class Input>
void run_accumulation(kernels::types<Targets...> /*targets*/, const passes& device, untyped_array* results,
                      const pass_argument& function, const Input& in) {
  [&]<std::size_t... Which>(std::index_sequence<Which...>) {
    const std::size_t numbers[] = {std::max<std::size_t>(results[Which].extents().count(), 1) * Targets::stride...};
    const kernel_entry& kernel =
        entry_at<generated_pass<call_operator_of(^^Kernel), Resident << (sizeof...(Targets) + 2)>()>();
    const accumulation_plan plan = device.plan_accumulation(kernel, in.count(), (numbers[Which] + ...));
    const kernels::shares how{plan.length, plan.copies};
    pass_result outputs[] = {{shape_of(numbers[Which] * plan.copies), output_start::zeros, {}, plan.copies > 1}...};
    untyped_array copies[sizeof...(Targets)];
    device.launch(
        kernel, outputs, plan.groups,
        {detail::pass_as<kernels::shares>(how),
         detail::pass_as<typename Targets::lengths>(detail::lengths_for<Targets>(results[Which].extents()))...,
         function,
         {.input = &in}},
        copies);
    ((results[Which] =
          detail::merged<Targets>(device, std::move(copies[Which]), plan.copies, results[Which].extents())),
     ...);
  }(std::index_sequence_for<Targets...>());
}

template <std::meta::info Function> using free_function =
    kernels::function_constant<&[:Function:], owner_type<Function>>;

template <std::meta::info Function, std::uint64_t Resident, int Bound, bool IsPacked, class Owner> struct accumulation {
  static constexpr int target_count = accumulator_count(Function);
  static constexpr int part_count = static_cast<int>(parameter_count(Function)) - target_count - Bound;

  static consteval std::meta::info kernel_for(std::meta::info input) {
    std::vector<std::meta::info> order{^^int}, targets, bound;
    for (std::size_t position = 0, others = 0; position < parameter_count(Function); ++position) {
      const std::meta::info type = std::meta::remove_cvref(parameter_type(Function, position));
      std::size_t place = others;
      if (is_accumulator(Function, position)) {
        place = part_count + targets.size();
        targets.push_back(type);
      } else if (std::cmp_greater_equal(others++, part_count)) {
        place += target_count;
        bound.push_back(type);
      }
      order.push_back(std::meta::reflect_constant(static_cast<int>(place)));
    }
    const bool has_object = std::meta::is_operator_function(Function);
    return std::meta::substitute(
        ^^kernels::accumulate,
        {
            has_object ? ^^Owner
                       : std::meta::substitute(^^free_function,
                                               {
                                                   std::meta::reflect_constant(Function)}),
            std::meta::substitute(^^std::integer_sequence, order), ^^std::make_integer_sequence < int,
            IsPacked ? part_count : 0 >, std::meta::substitute(^^kernels::types, targets),
            std::meta::substitute(^^kernels::types, bound), input, std::meta::reflect_constant(Function)});
  }

  template <class Input> static void run(const passes& device, untyped_array* results, const Input& in) {
    constexpr std::meta::info kernel = kernel_for(^^typename Input::fused);
    detail::run_accumulation<typename[:kernel:], Resident>(
        typename[:std::meta::template_arguments_of(kernel)[3]:](), device, results, {}, in);
  }
};

}  // namespace detail
}  // namespace sheen
