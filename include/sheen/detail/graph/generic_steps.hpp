// Steps whose function depends on the types of their inputs.
#pragma once

#include <cstdint>
#include <meta>
#include <tuple>
#include <utility>
#include <vector>

#include <sheen/algorithms/kernels/adaptors.hpp>
#include <sheen/detail/graph/arguments.hpp>

namespace sheen::detail {

namespace kernels = algorithm_kernels;

/// What a generic stage's `static consteval choose(const item_types&, const planned_arguments&)` returns. It may
/// refuse. The class also has a `name`, and a number of `operands` (0 for any). If that is 1, a zip is packed for it.
struct chosen_stage {
  std::meta::info object;        ///< The class whose call operator is the stage. Null if it would change nothing.
  resize_call resize = nullptr;  ///< Gives the output's extents, unless they are the input's.
  int rank = 0;                  ///< Of those.
  bool is_user_code = false;
  bool broadcasts = true;
};

using stage_chooser = chosen_stage (*)(const item_types&, const planned_arguments&);

/// What an algorithm's `static consteval check(const item_types&)` returns. It may refuse.
struct checked_algorithm {
  std::meta::info element;
  int rank;
  unsigned stored_inputs = 0;  ///< A bit for each that it takes as an array, and does not fuse.
  bool may_stretch = false;    ///< It is how a user asks for an axis of one element, to broadcast along.
  bool is_user_code = false;
};

/// The algorithm that runs a stage which has accumulators. With `IsPacked`, its index and inputs come as a tuple.
template <std::meta::info Function, std::uint64_t Resident, int Bound, bool IsPacked, class Owner> struct accumulation;

using algorithm_checker = checked_algorithm (*)(const item_types&);

struct generic_facts {
  std::meta::info function;  ///< `choose` or `check`.
  const char* name;
  int operands;
  int part = -1;  ///< Of `elements`, which also picks one of several arrays.
};

template <class Generic> inline constexpr int picked_part = -1;
template <class Generic> inline constexpr generic_facts generic_stage_facts{^^Generic::choose, Generic::name,
                                                                            Generic::operands, picked_part<Generic>};
template <class Generic>
inline constexpr generic_facts algorithm_facts{^^Generic::check, Generic::name, Generic::operands};

template <class T> consteval T value_of(std::meta::info pattern, std::meta::info argument) {
  return std::meta::extract<const T&>(std::meta::substitute(pattern, {argument}));
}

consteval std::vector<std::meta::info> elements_of(const item_types& inputs) {
  std::vector<std::meta::info> elements;
  for (const item_facts& input : inputs) elements.push_back(input.element);
  return elements;
}

/// Makes a `zip` one array of tuples, for a step that takes one input.
struct packing {
  static constexpr const char* name = "zip";
  static constexpr int operands = 0;

  static consteval chosen_stage choose(const item_types& inputs, const planned_arguments& /*bound*/) {
    return {.object = std::meta::substitute(^^kernels::pack, elements_of(inputs)), .broadcasts = false};
  }
};

/// The same under the name of the algorithm that the user wrote.
template <class Algorithm> struct packing_for : packing {
  static constexpr const char* name = Algorithm::name;
};

/// Makes what a chain gives fit the array that it is assigned to.
template <class T, int Rank> struct converting {
  static constexpr const char* name = "=";
  static constexpr int operands = 1;

  static consteval chosen_stage choose(const item_types& inputs, const planned_arguments& /*bound*/) {
    const item_facts& given = inputs[0];
    if (given.rank != Rank || !std::meta::is_convertible_type(given.element, ^^T)) {
      refuse({"this chain gives an array of ", given.element, " with rank ", given.rank,
              ", which cannot be assigned to one of ", std::meta::dealias(^^T), " with rank ", Rank});
    }
    if (std::meta::is_same_type(given.element, ^^T)) return {};
    return {std::meta::substitute(^^kernels::convert, {
                                                          ^^T, given.element})};
  }
};

consteval std::meta::info index_type(int rank) {
  return std::meta::substitute(^^index, {
                                            std::meta::reflect_constant(rank)});
}

/// The elements of `indices`, where they are an ordinary input.
consteval std::meta::info position_type(int rank) { return rank == 1 ? ^^int : index_type(rank); }

/// The types in a `std::tuple` or a `std::pair`, and none for any other type.
consteval std::vector<std::meta::info> parts_of(std::meta::info type) {
  if (!is_instance(type, ^^std::tuple) && !is_instance(type, ^^std::pair)) return {};
  return std::meta::template_arguments_of(type);
}

consteval std::meta::info part_reader(std::size_t which, std::meta::info tuple) {
  return std::meta::substitute(^^kernels::part, {
                                                    std::meta::reflect_constant(which), tuple});
}

}  // namespace sheen::detail
