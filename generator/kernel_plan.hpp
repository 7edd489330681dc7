// Says, as a type, which stages make up one kernel. A plan is a tree whose root gives the output element.
#pragma once

#include <cstdint>
#include <meta>

namespace sheen::generator {

/// An array in device memory.
template <class Element, int Rank> struct buffer_source {};

struct stage_options {
  /// Bit i is set if bound argument i is a scalar that arrives as an array of rank 0.
  std::uint64_t resident_arguments = 0;

  /// The output's extents may differ from the inputs'. Elements and windows are then read by position, and the caller
  /// makes sure that the output is no larger than those inputs on any axis.
  bool own_extents = false;
};

/// A call of `Function` (a function, or the call operator of a lambda or function object). Its parameters are an
/// optional `index`, one for each source, and then the bound arguments. A source that is itself a stage is read as an
/// element, at the same position. An element converts implicitly from one arithmetic type to another.
template <std::meta::info Function, stage_options Options, class... Sources> struct stage_source {};

/// A workgroup kernel that has so many read-only inputs. It is a whole plan by itself.
template <std::meta::info Function, stage_options Options, int Inputs> struct workgroup_source {};

}  // namespace sheen::generator
