// Says, as a type, what one kernel computes. All code for a kernel is instantiated for that type.
#pragma once

#include <cstddef>
#include <cstdint>
#include <meta>

namespace sheen::detail {

/// The class of a member function, or `void`. GCC takes a template's instance for the members of a local class to be
/// the same in every file, and the linker then keeps one. So whatever is made for a function also names this type.
consteval std::meta::info owner_of(std::meta::info function) {
  const bool is_member = std::meta::is_function(function) && std::meta::is_class_member(function);
  return is_member ? std::meta::parent_of(function) : ^^void;
}
template <std::meta::info Function> using owner_type = [:owner_of(Function):];

// Plans are hidden, and so is all that is made for them, or the loader would share it between plugins by its name.

/// An array in device memory. For `Planar`, see `kernel_parameter::is_planar`.
template <class Element, int Rank, bool Planar = false> struct array_source {};

/// What an earlier stage of the plan gives. Stages are counted from 1. A window on it computes it for each neighbour.
template <int Stage> struct stage_source {};

struct stage_options {
  /// Bit i is set if bound argument i is a scalar that arrives as an array of rank 0.
  std::uint64_t resident_arguments = 0;

  /// The output's extents may differ from the inputs'. Elements and windows are then read by position, and the caller
  /// makes sure that the output is no larger than those inputs on any axis.
  bool own_extents = false;

  bool is_output = false;   ///< The last stage is one in any case.
  bool is_guarded = false;  ///< As `kernel_abi::node::is_guarded`.
  int twin = 0;  ///< As `kernel_abi::node::fused_twin`. Its word says how many twins back the value is, if it is.
};

/// A call of `Function` (a function, or the call operator of a lambda or function object). Its parameters are an
/// optional `index`, one for each source, and then the bound arguments. An element converts implicitly from one
/// arithmetic type to another.
template <std::meta::info Function, stage_options Options, class Owner, class... Sources>
struct [[gnu::visibility("hidden")]] planned_stage {};

template <int Rank, bool PlanarOutput, class... Stages> struct [[gnu::visibility("hidden")]] stage_plan {};

/// A workgroup kernel that has so many read-only inputs.
template <std::meta::info Function, std::uint64_t ResidentArguments, int Inputs, class Owner = owner_type<Function>>
struct [[gnu::visibility("hidden")]] workgroup_plan {};

/// A `stage_plan` that needs no module if it is a pure function of one array, with at most so many instructions.
template <class Plan, int Cost> struct [[gnu::visibility("hidden")]] unless_cheap {};

/// A `stage_plan` that only a processor runs.
template <class Plan> struct [[gnu::visibility("hidden")]] without_module {};

/// A plan that no processor runs.
template <class Plan> struct [[gnu::visibility("hidden")]] only_module {};

/// A plan that is built only if another, which is `unless_cheap`, turns out so or not.
template <class Plan, class Producer, bool IfCheap> struct [[gnu::visibility("hidden")]] conditional_plan {};

/// A function that is a kernel by itself, for another engine.
template <std::meta::info Function, class Owner, bool KeepsIr> struct [[gnu::visibility("hidden")]] lone_plan {};

}  // namespace sheen::detail
