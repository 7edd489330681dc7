// Says, as a type, which stages make up one kernel. A plan is a tree whose root gives the output element.
#pragma once

#include <cstdint>
#include <meta>

namespace sheen::generator {

/// An array in device memory. For `Planar`, see `kernel_parameter::is_planar`.
template <class Element, int Rank, bool Planar = false> struct buffer_source {};

struct stage_options {
  /// Bit i is set if bound argument i is a scalar that arrives as an array of rank 0.
  std::uint64_t resident_arguments = 0;

  /// The output's extents may differ from the inputs'. Elements and windows are then read by position, and the caller
  /// makes sure that the output is no larger than those inputs on any axis.
  bool own_extents = false;

  bool planar_result = false;  ///< Of the stage that gives the output.
};

/// A call of `Function` (a function, or the call operator of a lambda or function object). Its parameters are an
/// optional `index`, one for each source, and then the bound arguments. A source that is itself a stage is read as an
/// element, at the same position, or through a window, which computes it again for each neighbour. An element converts
/// implicitly from one arithmetic type to another.
template <std::meta::info Function, stage_options Options, class... Sources> struct stage_source {};

/// A workgroup kernel that has so many read-only inputs. It is a whole plan by itself.
template <std::meta::info Function, stage_options Options, int Inputs> struct workgroup_source {};

}  // namespace sheen::generator
