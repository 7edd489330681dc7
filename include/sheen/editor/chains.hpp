// Chains as an editor sees them under SHEEN_EDITOR: the same names, without reflection and without definitions.
//
// A result's type is worked out far enough for completion. Where that is a guess, it must not cause an error, so a
// result converts to and from any array.
#pragma once

#include <concepts>
#include <mdspan>
#include <ranges>
#include <span>
#include <stop_token>
#include <string>
#include <type_traits>
#include <vector>

#include <sheen/array.hpp>
#include <sheen/device.hpp>
#include <sheen/explanation.hpp>
#include <sheen/generator/kernel_description.hpp>

namespace sheen {

template <class Element, int Rank> class chain;

namespace editor {

/// In place of an element type or a rank: that of the fragment's input.
struct same {};
inline constexpr int same_rank = -1;
inline constexpr int one_axis_fewer = -2;

template <class Element, int Rank> using fitting_array =
    array<std::conditional_t<detail::plain_data<Element> && !std::is_same_v<Element, same>, Element, int>,
          (Rank < 0 ? 1 : Rank)>;

template <class Element, int Rank> struct result : fitting_array<Element, Rank> {
  template <class T, int OtherRank> result(const array<T, OtherRank>& other);
  template <class T, int OtherRank> operator array<T, OtherRank>() const;
};

template <class T, int Rank> chain<T, Rank> as_chain(const array<T, Rank>& input);
template <class Element, int Rank> chain<Element, Rank> as_chain(const chain<Element, Rank>& steps);

template <class T>
concept operand = requires(const T& input) { editor::as_chain(input); };

template <class Element, int Rank, class Next, int NextRank>
chain<std::conditional_t<std::is_same_v<Next, same>, Element, Next>,
      (NextRank == same_rank                    ? Rank
       : NextRank == one_axis_fewer && Rank > 0 ? Rank - 1
                                                : NextRank)>
join(const chain<Element, Rank>& left, const chain<Next, NextRank>& right);

template <class Input, class Fragment> using joined =
    decltype(editor::join(editor::as_chain(std::declval<Input>()), std::declval<Fragment>()));

template <class T> struct written : std::type_identity<same> {};
template <class T, std::size_t Size>
  requires(!std::is_const_v<T>)
struct written<std::span<T, Size>> : std::type_identity<T> {};
template <class T, class... Rest>
  requires(!std::is_const_v<T>)
struct written<std::mdspan<T, Rest...>> : std::type_identity<T> {};

/// The step that calls a function of this type: a stage, a host stage, a source, or else a kernel or a sink.
template <class Result, class... Parameters> auto step_for_signature() {
  if constexpr (operand<Result>) {
    return std::type_identity<decltype(editor::as_chain(std::declval<Result>()))>();
  } else if constexpr (requires { requires operand<std::ranges::range_value_t<Result>>; }) {
    return step_for_signature<std::ranges::range_value_t<Result>>();
  } else if constexpr (!std::is_void_v<Result>) {
    return std::type_identity<chain<std::remove_cvref_t<Result>, same_rank>>();
  } else if constexpr (sizeof...(Parameters) == 0) {
    return std::type_identity<chain<same, same_rank>>();
  } else {
    return []<class First, class... Rest>(std::type_identity<First>, std::type_identity<Rest>...) {
      using element = written<std::remove_cvref_t<First>>::type;
      return step_for_signature<std::conditional_t<std::is_same_v<element, same>, void, element>, Rest...>();
    }(std::type_identity<Parameters>()...);
  }
}

template <class Result, class... Parameters> auto step_for(Result (*)(Parameters...))
    -> decltype(step_for_signature<Result, Parameters...>())::type;
template <class Result, class Object, class... Parameters> auto step_for(Result (Object::*)(Parameters...) const)
    -> decltype(step_for_signature<Result, Parameters...>())::type;
template <class Object> auto step_for(const Object&) -> decltype(editor::step_for(&Object::operator()));
chain<same, same_rank> step_for(...);

}  // namespace editor

/// Steps joined by `|`. Its template arguments are not part of the API: name a chain with `auto`.
template <class Element, int Rank> class [[nodiscard]] chain : arithmetic::operand {
 public:
  template <class Other, int OtherRank> chain(const chain<Other, OtherRank>& other);

  /// Runs a chain that ends in a sink to its end. Enqueues any other chain, and returns its array.
  editor::result<Element, Rank> run(const device& target = device::open()) const;

  /// Runs a stream over several devices, or until `stop` is requested, and then returns false.
  bool run(const std::vector<device>& targets, const std::stop_token& stop = {}) const;
  bool run(const device& target, const std::stop_token& stop) const;
  bool run(const std::stop_token& stop) const;

  /// Runs a chain that gives a scalar, and waits for that.
  [[nodiscard]] editor::fitting_array<Element, 0>::value_type value() const;
  explicit operator bool() const;

  /// Says what `run` would do: which stages fuse, why the others do not, and the bytes moved.
  [[nodiscard]] std::string explain(const device& target = device::open(), explanation form = explanation::text) const;
  [[nodiscard]] std::string explain(explanation form) const;

  /// Gives the output these extents instead of its input's: an integer for each axis, or a `std::array`.
  template <class... Extents>
    requires detail::extent_list<Extents...>
  chain<Element, detail::rank_of<Extents...>> over(const Extents&... extents) const;

  /// Gives it the extents that `resize` returns for those of the input.
  template <class Resize>
    requires(!detail::extent_list<Resize>)
  chain over(Resize resize) const;

  /// Launches a kernel with so many groups along each axis. Takes what `over` takes.
  template <class... Counts> chain groups(const Counts&... counts) const;
};

/// Feeds what `left` gives to the fragment `right`.
template <editor::operand Left, class Element, int Rank>
editor::joined<Left, chain<Element, Rank>> operator|(const Left& left, const chain<Element, Rank>& right);

/// A step that calls `Function`. The arguments bind its last parameters.
template <auto Function, class... Arguments> decltype(editor::step_for(Function)) step(Arguments&&... arguments);

/// A step that calls a copy of `object`.
template <class Object, class... Arguments> auto step(Object object, Arguments&&... arguments)
    -> decltype(editor::step_for(object));

/// Joins 2 to 8 arrays, or chains that give one, as the inputs of the next stage.
template <editor::operand First, editor::operand... Rest> auto zip(First first, Rest... rest)
    -> decltype(editor::as_chain(first));

/// Starts a chain that has no input: the next stage takes only its `index`.
template <class... Extents> chain<int, detail::rank_of<Extents...>> indices(const Extents&... extents);

/// A fragment that applies `body` `count` times on the device.
template <class Element, int Rank> chain<Element, Rank> repeat(long long count, chain<Element, Rank> body);

/// The description of one stage's kernel, and the words of its module.
template <auto Stage> inline constexpr generator::kernel_description signature{};
template <auto Stage> inline constexpr std::span<const std::uint32_t> spirv{};

/// `template struct sheen::exported<f>;` keeps that kernel in the binary though nothing uses it.
template <auto Stage> struct exported {};

}  // namespace sheen
