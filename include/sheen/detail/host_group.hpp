// A workgroup kernel's native form: a call for one group, whose thread loops are plain loops.
#pragma once

#include <cstddef>
#include <meta>
#include <utility>

#include <sheen/algorithms/kernels/fused_input.hpp>
#include <sheen/detail/group_memory.hpp>
#include <sheen/detail/host_code.hpp>
#include <sheen/detail/kernel_signature.hpp>
#include <sheen/detail/operation.hpp>

namespace sheen::detail {

template <int Rank> index<Rank> index_of(host_position at) { return index_reader<index<Rank>>{at}(0); }

/// Where a parameter's argument is. A function object's comes between the inputs and the bound ones.
consteval int kernel_argument(std::meta::info function, int inputs, std::size_t position) {
  const int number = kernel_numbers(function, inputs)[position];
  return number > inputs && has_state(function) ? number + 1 : number;
}

template <class T> inline constexpr bool is_fused = false;
template <class T, class Reader> inline constexpr bool is_fused<algorithm_kernels::fused<T, Reader>> = true;

template <std::meta::info Function, int Inputs, class Plan, std::size_t Position>
decltype(auto) kernel_value(const host_argument* arguments) {
  using type = [:std::meta::remove_cvref(parameter_type(Function, Position)):];
  const host_argument& argument = arguments[kernel_argument(Function, Inputs, Position)];
  if constexpr (facts_of<type>.is_view()) {
    return detail::view_of<type>(argument);
  } else if constexpr (is_fused<type>) {
    const auto extent = [first = &argument](int which) { return *static_cast<const int*>(first[which].data); };
    return type{extent(0), extent(1), extent(2), reinterpret_cast<const std::byte*>(&argument + 3)};
  } else {
    return *static_cast<const type*>(argument.data);
  }
}

template <std::meta::info Function, int Inputs, class Plan, class Group, std::size_t... Rest>
void call_kernel(const host_argument* arguments, const Group& own, std::index_sequence<Rest...> /*positions*/) {
  if constexpr (!std::meta::is_class_member(Function) || std::meta::is_static_member(Function)) {
    [:Function:](own, kernel_value<Function, Inputs, Plan, Rest + 1>(arguments)...);
  } else if constexpr (using object = [:std::meta::parent_of(Function):]; has_state(Function)) {
    (*static_cast<const object*>(arguments[1 + Inputs].data))(own,
                                                              kernel_value<Function, Inputs, Plan, Rest + 1>(arguments)...);
  } else {
    object{}(own, kernel_value<Function, Inputs, Plan, Rest + 1>(arguments)...);
  }
}

/// `Plan` only gives the instance its linkage, as `generator::owner_of` says.
template <std::meta::info Function, int Inputs, class Plan>
[[gnu::flatten, gnu::optimize("fp-contract=off", "vect-cost-model=dynamic")]]
void host_group(const host_argument* arguments, host_position position, host_position groups) {
  using group_type = [:std::meta::remove_cvref(parameter_type(Function, 0)):];
  const running_group running(group_type::size);
  const group_type own(index_of<group_type::rank>(position), index_of<group_type::rank>(groups));
  detail::call_kernel<Function, Inputs, Plan>(arguments, own, std::make_index_sequence<parameter_count(Function) - 1>());
}

}  // namespace sheen::detail
