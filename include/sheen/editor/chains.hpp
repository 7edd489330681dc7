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
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include <sheen/abi/kernel_description.hpp>
#include <sheen/array.hpp>
#include <sheen/device.hpp>
#include <sheen/explanation.hpp>

namespace sheen {

template <class Element, int Rank> class chain;

namespace editor {

/// In place of an element type or a rank: that of the fragment's input.
struct same {};
inline constexpr int same_rank = -1;
inline constexpr int one_axis_fewer = -2;

// In place of an element type: the inputs of a zip, several arrays, and what `unzip` and `elements` do.
template <class... Elements> struct zipped {};
template <class... Elements> struct several {};
struct apart {};
struct carried {};  ///< By a loop that a function builds.
template <std::size_t Which> struct part {};

/// The element type that a fragment with the element type `Next` gives.
template <class Element, class Next> struct after : std::type_identity<Next> {};
template <class Element> struct after<Element, same> : std::type_identity<Element> {};
template <class First, class... Rest> struct after<zipped<First, Rest...>, same> : std::type_identity<First> {};
template <class Element> struct after<Element, apart> : std::type_identity<several<Element, Element>> {};
template <template <class...> class Tuple, class... Parts> struct after<Tuple<Parts...>, apart>
    : std::type_identity<several<Parts...>> {};
template <class Element> struct after<Element, carried> : std::type_identity<Element> {};
template <class... Elements> struct after<zipped<Elements...>, carried> : std::type_identity<several<Elements...>> {};
template <class Element, std::size_t Which> struct after<Element, part<Which>> : std::type_identity<Element> {};
template <template <class...> class Tuple, class... Parts, std::size_t Which>
  requires(Which < sizeof...(Parts))
struct after<Tuple<Parts...>, part<Which>> : std::type_identity<Parts... [Which]> {};

template <class Element, int Rank, class Known = typename after<Element, same>::type> using fitting_array =
    array<std::conditional_t<detail::plain_data<Known> && !std::is_same_v<Known, same>, Known, int>,
          (Rank < 0 ? 1 : Rank)>;

template <class Element, int Rank> struct result : fitting_array<Element, Rank> {
  template <class T, int OtherRank> result(const array<T, OtherRank>& other);
  template <class T, int OtherRank> operator array<T, OtherRank>() const;
};

template <class Element, int Rank> struct results : std::type_identity<result<Element, Rank>> {};
template <class... Elements, int Rank> struct results<several<Elements...>, Rank>
    : std::type_identity<std::tuple<result<Elements, Rank>...>> {};

template <class T, int Rank> chain<T, Rank> as_chain(const array<T, Rank>& input);
template <class Element, int Rank> chain<Element, Rank> as_chain(const chain<Element, Rank>& steps);

template <class T>
concept operand = requires(const T& input) { editor::as_chain(input); };

template <class Element, int Rank, class Next, int NextRank>
chain<typename after<Element, Next>::type, (NextRank == same_rank                    ? Rank
                                            : NextRank == one_axis_fewer && Rank > 0 ? Rank - 1
                                                                                     : NextRank)>
join(const chain<Element, Rank>& left, const chain<Next, NextRank>& right);

template <class Input, class Fragment> using joined =
    decltype(editor::join(editor::as_chain(std::declval<Input>()), std::declval<Fragment>()));

/// An array that a stage can only update.
template <class T, int Rank> class accumulator {
 public:
  struct element {
    void update(const T& value) const;
    void operator+=(const T& value) const;
    void operator-=(const T& value) const;
    void operator++() const;
    void operator++(int) const;
  };

  template <class... Positions> element operator[](Positions... at) const;
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] int extent(int axis) const;
};

template <class T> struct written : std::type_identity<std::tuple<>> {};
template <class T, std::size_t Size>
  requires(!std::is_const_v<T>)
struct written<std::span<T, Size>> : std::type_identity<std::tuple<T>> {};
template <class T, class... Rest>
  requires(!std::is_const_v<T>)
struct written<std::mdspan<T, Rest...>> : std::type_identity<std::tuple<T>> {};

template <class T, int Rank> struct written<accumulator<T, Rank>> : std::type_identity<std::tuple<T>> {};

template <class... Elements> chain<several<Elements...>, same_rank> step_writing(std::tuple<Elements...>);
template <class Element> chain<Element, same_rank> step_writing(std::tuple<Element>);
chain<same, same_rank> step_writing(std::tuple<>);

template <class First, int Rank, class... Rest, int... Ranks>
chain<zipped<First, Rest...>, Rank> zip_of(chain<First, Rank>, chain<Rest, Ranks>...);

/// The step that calls a function of this type: a stage, a host stage, a source, or else a kernel or a sink.
template <class Result, class... Parameters> auto step_for_signature() {
  if constexpr (operand<Result>) {
    return std::type_identity<decltype(editor::as_chain(std::declval<Result>()))>();
  } else if constexpr (requires { requires operand<std::ranges::range_value_t<Result>>; }) {
    return step_for_signature<std::ranges::range_value_t<Result>>();
  } else if constexpr (!std::is_void_v<Result>) {
    return std::type_identity<chain<std::remove_cvref_t<Result>, same_rank>>();
  } else {
    return std::type_identity<decltype(editor::step_writing(
        std::tuple_cat(std::declval<typename written<std::remove_cvref_t<Parameters>>::type>()...)))>();
  }
}

template <class Result, class... Parameters> auto step_for(Result (*)(Parameters...))
    -> decltype(step_for_signature<Result, Parameters...>())::type;
template <class Result, class Object, class... Parameters> auto step_for(Result (Object::*)(Parameters...) const)
    -> decltype(step_for_signature<Result, Parameters...>())::type;
template <class Object> auto step_for(const Object&) -> decltype(editor::step_for(&Object::operator()));
chain<same, same_rank> step_for(...);

inline constexpr kernel_abi::kernel_description no_kernel{};

}  // namespace editor

/// Steps joined by `|`. Its template arguments are not part of the API: name a chain with `auto`.
template <class Element, int Rank> class [[nodiscard]] chain : arithmetic::operand {
 public:
  template <class Other, int OtherRank> chain(const chain<Other, OtherRank>& other);

  /// Runs a chain that ends in a sink to its end. Enqueues any other chain, and returns its array or a tuple of them.
  editor::results<Element, Rank>::type run(const device& target = device::open()) const;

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

  /// The same for one of a kernel's writable views, counted from 0.
  template <int Output, class... Extents> chain over(const Extents&... extents) const;

  /// Launches a kernel with so many groups along each axis. Takes what `over` takes.
  template <class... Counts> chain groups(const Counts&... counts) const;

 private:
  template <class T, int OtherRank> friend class array;
  template <class T, int OtherRank> array<T, OtherRank> run_as() &&;
};

template <class Element, int Rank> inline constexpr bool detail::is_chain<chain<Element, Rank>> = true;

/// A stage's parameters for the arrays that it adds to, or keeps the least or the greatest values in.
template <class T, int Rank = 1> using sums = editor::accumulator<T, Rank>;
template <class T, int Rank = 1, int FractionBits = 32> using repeatable_sums = editor::accumulator<T, Rank>;
template <class T, int Rank = 1> using minima = editor::accumulator<T, Rank>;
template <class T, int Rank = 1> using maxima = editor::accumulator<T, Rank>;

/// Feeds what `left` gives to the fragment `right`.
template <editor::operand Left, class Element, int Rank>
editor::joined<Left, chain<Element, Rank>> operator|(const Left& left, const chain<Element, Rank>& right);

/// A step that calls `Function`. The arguments bind its last parameters.
template <auto Function, class... Arguments> decltype(editor::step_for(Function)) step(Arguments&&... arguments);

/// A step that calls a copy of `object`.
template <class Object, class... Arguments> auto step(Object object, Arguments&&... arguments)
    -> decltype(editor::step_for(object));

/// Joins 2 to 8 arrays, or chains that give one, as the inputs of the next stage.
template <editor::operand... Inputs> auto zip(Inputs... inputs)
    -> decltype(editor::zip_of(editor::as_chain(inputs)...));

/// Takes pairs or tuples apart, into an array for each part.
chain<editor::apart, editor::same_rank> unzip();
template <editor::operand Input> editor::joined<Input, chain<editor::apart, editor::same_rank>> unzip(Input input);

/// The positions of an array, which a stage may take as its `index`.
template <class... Extents> chain<int, detail::rank_of<Extents...>> indices(const Extents&... extents);

/// A fragment that applies `body` `count` times on the device.
template <class Element, int Rank> chain<Element, Rank> repeat(long long count, chain<Element, Rank> body);

/// The same with a function from a chain for each array that the loop carries to their next values.
template <class Body> chain<editor::carried, editor::same_rank> repeat(long long count, Body body);

/// Either of those, for as long as `condition` holds before an iteration.
template <class Condition, class Body> auto repeat_while(Condition condition, long long most, Body body)
    -> decltype(sheen::repeat(most, body));

/// The number of the innermost loop's iteration, from 0.
chain<int, 0> iteration();

using kernel_abi::kernel_description;

/// The description of one stage's kernel, the words of its module, and its IR.
template <auto Stage> inline constexpr const kernel_description& signature = editor::no_kernel;
template <auto Stage> inline constexpr std::string_view ir{};
template <auto Stage> inline constexpr std::span<const std::uint32_t> spirv{};

/// `template struct sheen::exported<f>;` keeps that kernel in the binary though nothing uses it.
template <auto Stage> struct exported {};

}  // namespace sheen
