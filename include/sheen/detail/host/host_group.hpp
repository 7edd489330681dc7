// The host compiler's build of a workgroup kernel: a call for one group, whose thread loops are plain loops.
#pragma once

#include <array>
#include <cstddef>
#include <meta>
#include <utility>
#include <vector>

#include <sheen/algorithms/kernels/fused_input.hpp>
#include <sheen/detail/host/group_memory.hpp>
#include <sheen/detail/host/host_code.hpp>
#include <sheen/detail/steps/kernel_signature.hpp>

namespace sheen::detail {

template <int Rank> index<Rank> index_of(host_position at) { return index_reader<index<Rank>>{at}(0, nullptr); }

template <class T> inline constexpr bool is_fused = false;
template <class T, class Reader> inline constexpr bool is_fused<algorithm_kernels::fused<T, Reader>> = true;

template <class Parameter> decltype(auto) kernel_value(const host_argument& argument) {
  if constexpr (facts_of<Parameter>.is_view()) {
    return detail::view_of<Parameter>(argument);
  } else if constexpr (is_fused<Parameter>) {
    const auto extent = [first = &argument](int which) { return *static_cast<const int*>(first[which].data); };
    return Parameter{extent(0), extent(1), extent(2), reinterpret_cast<const std::byte*>(&argument + 3)};
  } else if constexpr (has_arrays<Parameter>) {
    return joined_value<Parameter>(&argument);
  } else {
    return *static_cast<const Parameter*>(argument.data);
  }
}

template <class Plan> struct host_group;

template <std::meta::info Function, std::uint64_t Resident, int Inputs, class Owner>
struct host_group<workgroup_plan<Function, Resident, Inputs, Owner>> {
  template <std::size_t Position> using parameter = parameter_value<Function, Position>;

  /// A function object's argument comes between the inputs and the bound ones.
  static constexpr int object_argument = writable_views(Function) + Inputs;

  static constexpr auto arguments_of = [] consteval {
    std::array<int, parameter_count(Function)> places{};
    const std::vector<int> numbers = kernel_numbers(Function, Inputs);
    for (std::size_t at = 0; at < places.size(); ++at) {
      places[at] = numbers[at] >= object_argument ? object_width<Function>() : 0;
      for (std::size_t other = 1; other < places.size(); ++other)
        places[at] += numbers[other] < numbers[at] ? parameter_widths<Function>[other] : 0;
    }
    return places;
  }();

  template <std::size_t... Rest> static void call(const host_argument* arguments, const parameter<0>& own,
                                                  std::index_sequence<Rest...> /*positions*/) {
    if constexpr (!std::meta::is_class_member(Function) || std::meta::is_static_member(Function)) {
      [:Function:](own, kernel_value<parameter<Rest + 1>>(arguments[arguments_of[Rest + 1]])...);
    } else if constexpr (has_state(Function)) {
      static_cast<const Owner&>(kernel_value<Owner>(arguments[object_argument]))(
          own, kernel_value<parameter<Rest + 1>>(arguments[arguments_of[Rest + 1]])...);
    } else {
      Owner{}(own, kernel_value<parameter<Rest + 1>>(arguments[arguments_of[Rest + 1]])...);
    }
  }

  [[gnu::cold, gnu::optimize("fp-contract=off")]]
  static void run(const host_argument* arguments, host_position position, host_position groups) {
    using group_type = parameter<0>;
    const running_group running(group_type::size);
    const group_type own(index_of<group_type::rank>(position), index_of<group_type::rank>(groups));
    call(arguments, own, std::make_index_sequence<parameter_count(Function) - 1>());
  }
};

}  // namespace sheen::detail
