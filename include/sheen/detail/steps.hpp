// The types that a chain's type is a list of, and what each tells the planner.
#pragma once

#include <cstddef>
#include <cstdint>
#include <meta>
#include <type_traits>
#include <utility>

#include <sheen/detail/operation.hpp>
#include <sheen/detail/shape.hpp>
#include <sheen/generator/kernel_plan.hpp>
#include <sheen/generator/support/list.hpp>

namespace sheen::detail {

/// The type of an item: an array and, unless it is `void`, a tag.
struct item_facts {
  std::meta::info element = {};  ///< Null if the type is no item.
  int rank = 0;
  std::meta::info tag = ^^void;
};

// A `std::vector` of each new type would add to the compile time of every file.
using item_types = generator::list<item_facts>;

/// What `over` or `groups` was given.
struct given_extents {
  extents_from from = extents_from::input;
  int rank = 0;                   ///< Of fixed ones.
  std::meta::info function = {};  ///< Its type.
};

struct step_facts {
  step_kind kind = step_kind::refused;
  std::meta::info function = {};
  item_facts output = {};  ///< Of an array or `indices`.
  int count = 0;           ///< A zip's inputs, a repeat's steps, or a stage's bound arguments.
  std::uint64_t resident_arguments = 0;
  given_extents extents = {}, groups = {};
  std::meta::info generic = {};    ///< The class that makes an algorithm or a stage, once the inputs are known.
  std::meta::info arguments = {};  ///< An `argument_list`. Null if the planner need not know it.
};

/// Each is an array, a chain, or the type of a value.
template <class... Arguments> struct argument_list {};

/// Stands in for a step that has had its error, so that no more follow from it.
struct refused_step {
  static constexpr step_facts facts{};
};

template <class T, int Rank> struct array_step {
  static constexpr step_facts facts{.kind = step_kind::array, .output = {std::meta::dealias(^^T), Rank}};
};

template <int Rank> struct indices_step {
  static constexpr step_facts facts{.kind = step_kind::indices, .output = {.rank = Rank}};
};

/// Follows the steps of its inputs. One of 1 makes a zip before it one input, and lets a fragment start with a second
/// operand.
template <int Count> struct zip_step {
  static constexpr step_facts facts{.kind = step_kind::zip, .count = Count};
};

/// Is followed by the steps of its body.
template <int Length> struct repeat_step {
  static constexpr step_facts facts{.kind = step_kind::repeat, .count = Length};
};

template <step_kind Kind, std::meta::info Function, class = generator::owner_type<Function>> struct host_step {
  static constexpr step_facts facts{.kind = Kind, .function = Function};
};

template <step_kind Kind, std::meta::info Function, int Bound, std::uint64_t Resident, class = generator::owner_type<Function>> struct device_step {
  static constexpr step_facts facts{.kind = Kind, .function = Function, .count = Bound, .resident_arguments = Resident};
};

/// A device step that has chains among its arguments.
template <class Step, class... Arguments> struct dependent_step {
  static constexpr step_facts facts = [] consteval {
    step_facts known = Step::facts;
    known.arguments = ^^argument_list<Arguments...>;
    return known;
  }();
};

/// For a stage, `Generic` is as generic_planner.hpp says, and for an algorithm as passes.hpp does.
template <step_kind Kind, class Generic, class... Arguments> struct generic_step {
  static constexpr step_facts facts{
      .kind = Kind, .count = sizeof...(Arguments), .generic = ^^Generic, .arguments = ^^argument_list<Arguments...>};
};

enum class extents_of : std::uint8_t { result, groups };

/// A device step after `over` or `groups`. `Resize` is `void` for fixed extents.
template <class Step, extents_of What, int Rank, class Resize> struct sized_step {
  static constexpr step_facts facts = [] consteval {
    step_facts sized = Step::facts;
    (What == extents_of::result ? sized.extents : sized.groups) = {
        Rank > 0 ? extents_from::fixed : extents_from::function, Rank, ^^Resize};
    return sized;
  }();
};

struct resize_facts {
  int rank = 0;  ///< Of the result. Zero if the function does not map these extents to others.
  resize_call call = nullptr;
};

template <class Resize, std::size_t... Axes> consteval resize_facts resize_facts_for(std::index_sequence<Axes...>) {
  if constexpr (requires(const Resize& resize, const int* extents) { detail::shape_of(resize(extents[Axes]...)); }) {
    return {rank_of<std::remove_cvref_t<std::invoke_result_t<const Resize&, decltype(static_cast<int>(Axes))...>>>,
            [](const void* function, [[maybe_unused]] const shape& input) {
              return detail::shape_of((*static_cast<const Resize*>(function))(input.extents[Axes]...));
            }};
  } else {
    return {};
  }
}

template <class Resize, int InputRank> inline constexpr resize_facts resize_facts_of =
    resize_facts_for<Resize>(std::make_index_sequence<InputRank>());

}  // namespace sheen::detail
