// Says, as a type, which stages make up one kernel. A plan is a tree whose root gives the output element.
#pragma once

#include <cstddef>
#include <cstdint>
#include <meta>

namespace sheen::generator {

/// The class of a member function, or `void`. GCC takes a template's instance for the members of a local class to be
/// the same in every file, and the linker then keeps one. So whatever is made for a function also names this type.
consteval std::meta::info owner_of(std::meta::info function) {
  const bool is_member = std::meta::is_function(function) && std::meta::is_class_member(function);
  return is_member ? std::meta::parent_of(function) : ^^void;
}
template <std::meta::info Function> using owner_type = [:owner_of(Function):];

// Plans are hidden, and so is all that is made for them, or the loader would share it between plugins by its name.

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
template <std::meta::info Function, stage_options Options, class Owner, class... Sources>
struct [[gnu::visibility("hidden")]] stage_source {};

/// Where the sources start among its template arguments.
inline constexpr std::size_t first_source = 3;

/// A workgroup kernel that has so many read-only inputs. It is a whole plan by itself.
template <std::meta::info Function, stage_options Options, int Inputs, class Owner = owner_type<Function>>
struct [[gnu::visibility("hidden")]] workgroup_source {};

}  // namespace sheen::generator
