// The types that a chain's type is a list of, and what each tells the graph's builder.
#pragma once

#include <cstddef>
#include <cstdint>
#include <meta>
#include <type_traits>
#include <utility>

#include <sheen/detail/compile/kernel_plan.hpp>
#include <sheen/detail/runtime/operation.hpp>
#include <sheen/detail/runtime/shape.hpp>
#include <sheen/generator/support/list.hpp>

namespace sheen::detail {

enum class step_kind : std::uint8_t {
  refused,
  array,
  indices,
  iteration,
  name,
  naming,
  zip,
  unzip,
  stage,
  accumulation,
  kernel,
  algorithm,
  repeat,
  source,
  host_stage,
  sink
};

/// The type of an item: an array and, unless it is `void`, a tag.
struct item_facts {
  std::meta::info element = {};  ///< Null if the type is no item.
  int rank = 0;
  std::meta::info tag = ^^void;
  bool is_position = false;  ///< It comes straight from `indices`.
};

// A `std::vector` of each new type would add to the compile time of every file.
using item_types = generator::list<item_facts>;

/// What `over` or `groups` was given.
struct given_extents {
  extents_from from = extents_from::input;
  int rank = 0;                   ///< Of fixed ones.
  std::meta::info function = {};  ///< Its type.
  int slot = extents_slot;
};

struct step_facts {
  step_kind kind = step_kind::refused;
  std::meta::info function = {};
  item_facts output = {};   ///< Of an array or `indices`.
  int count = 0;            ///< A zip's inputs, a repeat's steps, or a stage's bound arguments.
  int condition_count = 0;  ///< Those of a repeat's steps that are its condition.
  std::uint64_t resident_arguments = 0;
  given_extents extents = {}, groups = {};
  std::meta::info generic = {};       ///< The class that makes an algorithm or a stage, once the inputs are known.
  std::meta::info arguments = {};     ///< An `argument_list`. Null if the builder need not know it.
  std::meta::info sized_output = {};  ///< The last `sized_step` that is for one output.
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

struct unzip_step {
  static constexpr step_facts facts{.kind = step_kind::unzip};
};

/// Is followed by the steps of its condition, and then of its body.
template <int Length, int ConditionLength = 0> struct repeat_step {
  static constexpr step_facts facts{.kind = step_kind::repeat, .count = Length, .condition_count = ConditionLength};
};

struct iteration_step {
  static constexpr step_facts facts{.kind = step_kind::iteration};
};

/// Takes so many inputs as the parameters of a host function that builds chains. Those chains follow it.
template <class Function, int Count> struct naming_step {
  static constexpr step_facts facts{.kind = step_kind::naming, .count = Count, .generic = ^^Function};
};

/// Starts a chain with one of those.
template <class Function, int Which> struct name_step {
  static constexpr step_facts facts{.kind = step_kind::name, .count = Which, .generic = ^^Function};
};

template <step_kind Kind, std::meta::info Function, class = owner_type<Function>> struct host_step {
  static constexpr step_facts facts{.kind = Kind, .function = Function};
};

template <step_kind Kind, std::meta::info Function, int Bound, std::uint64_t Resident, class = owner_type<Function>>
struct device_step {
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

/// For a stage, `Generic` is as generic_steps.hpp says, and for an algorithm as algorithm_passes.hpp does.
template <step_kind Kind, class Generic, class... Arguments> struct generic_step {
  static constexpr step_facts facts{
      .kind = Kind, .count = sizeof...(Arguments), .generic = ^^Generic, .arguments = ^^argument_list<Arguments...>};
};

/// A device step after `over` or `groups`. `Resize` is `void` for fixed extents.
template <class Step, int Slot, int Rank, class Resize> struct sized_step {
  static constexpr given_extents given{Rank > 0 ? extents_from::fixed : extents_from::function, Rank, ^^Resize, Slot};
  static constexpr std::meta::info earlier = Step::facts.sized_output;
  static constexpr step_facts facts = [] consteval {
    step_facts sized = Step::facts;
    if (Slot >= first_output_slot)
      sized.sized_output = ^^sized_step;
    else
      (Slot == extents_slot ? sized.extents : sized.groups) = given;
    return sized;
  }();
};

template <class Sized>
inline constexpr std::pair<given_extents, std::meta::info> output_size_of{Sized::given, Sized::earlier};

/// What `over<I>` was given.
consteval given_extents extents_of_output(const step_facts& step, int output) {
  for (std::meta::info sized = step.sized_output; sized != std::meta::info{};) {
    const auto [given, earlier] = std::meta::extract<std::pair<given_extents, std::meta::info>>(
        std::meta::substitute(^^output_size_of, {
                                                    sized}));
    if (given.slot == first_output_slot + output) return given;
    sized = earlier;
  }
  return {};
}

struct resize_facts {
  int rank = 0;  ///< Of the result. Zero if the function does not map these extents to others.
  resize_call call = nullptr;
};

template <class Resize, std::size_t... Axes> consteval resize_facts resize_facts_for(std::index_sequence<Axes...>) {
  if constexpr (requires(const Resize& resize, const int* extents) { detail::shape_of(resize(extents[Axes]...)); }) {
    return {rank_of<std::remove_cvref_t<std::invoke_result_t<const Resize&, decltype(static_cast<int>(Axes))...>>>,
            [](const void* function, [[maybe_unused]] const shape& input, const shape& /*last_input*/) {
              return detail::shape_of((*static_cast<const Resize*>(function))(input.extents[Axes]...));
            }};
  } else {
    return {};
  }
}

template <class Resize, int InputRank> inline constexpr resize_facts resize_facts_of =
    resize_facts_for<Resize>(std::make_index_sequence<InputRank>());

}  // namespace sheen::detail
