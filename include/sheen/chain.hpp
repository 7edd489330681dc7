// Chains, and the ways to build one from arrays and other chains.
#pragma once

#include <meta>
#include <span>
#include <stop_token>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include <sheen/array.hpp>
#include <sheen/detail/graph/chain_plan.hpp>
#include <sheen/detail/runtime/recipe.hpp>
#include <sheen/detail/steps/element_layout.hpp>
#include <sheen/detail/steps/steps.hpp>
#include <sheen/device.hpp>

namespace sheen {

namespace detail {

template <class... Steps> inline constexpr step_kind first_kind = Steps...[0] ::facts.kind;
template <class... Steps> inline constexpr step_kind last_kind = Steps...[sizeof...(Steps) - 1] ::facts.kind;

/// A chain that has had its error has none.
inline constexpr chain_plan no_plan{};

template <class... Steps> const chain_plan& stream_plan() {
  constexpr const auto& planning = planning_of<Steps...>;
  static_assert(planning.problem.none(), planning.problem);
  static_assert(!planning.runs || first_kind<Steps...> == step_kind::source,
                "sheen: only a stream, from a source to a sink, can be stopped or run over several devices or ranks");
  if constexpr (planning.runs)
    return plan_of<Steps...>.plan;
  else
    return no_plan;
}

template <class T> inline constexpr bool is_scalar_array = false;
template <class T> inline constexpr bool is_scalar_array<array<T, 0>> = true;

template <class T, int Rank> array<T, Rank> typed(untyped_array* results, std::type_identity<array<T, Rank>> /*type*/) {
  return access::wrap<array<T, Rank>>(std::move(*results));
}

template <class... Arrays>
std::tuple<Arrays...> typed(untyped_array* results, std::type_identity<std::tuple<Arrays...>> /*type*/) {
  const auto next = [&] { return std::move(*results++); };
  return {access::wrap<Arrays>(next())...};
}

}  // namespace detail

/// Steps joined by `|`. A chain is a value that owns its arrays and arguments, and runs nothing until `run`. Its
/// template arguments are not part of the API: name a chain with `auto`.
template <class... Steps> class [[nodiscard]] chain : arithmetic::operand {
 public:
  /// Runs a chain that ends in a sink to its end, and rethrows the first exception of any of its host functions.
  /// Enqueues any other chain and returns its array, or a `std::tuple` of them; a failure of the device then surfaces
  /// where one is read.
  auto run(const device& target = device::open()) const& { return chain(*this).run(target); }

  /// The same, but lets go of each input as soon as it has been read, so that its storage can be reused.
  auto run([[maybe_unused]] const device& target = device::open()) && {
    constexpr const auto& planning = detail::planning_of<Steps...>;
    static_assert(planning.problem.none(), planning.problem);
    if constexpr (planning.runs) {
      detail::untyped_array results[planning.result_count];
      std::move(data_).run(detail::plan_of<Steps...>.plan, *detail::access::unwrap(target), results);
      if constexpr (planning.result != (^^void))
        return detail::typed(results, std::type_identity<typename[:planning.result:]>());
    }
  }

  /// Runs a stream over several devices, giving each item to the one that should finish it first. If `stop` is
  /// requested meanwhile, it drops the items that are under way and returns false.
  bool run(const std::vector<device>& targets, const std::stop_token& stop = {}) const& {
    return detail::run_stream(data_, detail::stream_plan<Steps...>(), targets, stop);
  }
  bool run(const device& target, const std::stop_token& stop) const& { return run(std::vector{target}, stop); }
  bool run(const std::stop_token& stop) const& { return run(device::open(), stop); }

  /// Runs a chain that gives a scalar, and waits for that. It runs on a device that holds one of its arrays, or else on
  /// the default one.
  [[nodiscard]] auto value() const {
    const auto result = run(detail::nearest_device(data_));
    constexpr bool is_scalar = detail::is_scalar_array<std::remove_const_t<decltype(result)>>;
    static_assert(is_scalar, "sheen: this chain gives many elements, not one value; reduce it, as with sheen::all_of");
    if constexpr (is_scalar)
      return result.value();
    else
      return false;
  }

  /// The same as a condition, as in `pre(sheen::all_of<positive>(a))`.
  explicit operator bool() const { return static_cast<bool>(value()); }

  /// Says what `run` would do, without running anything: which stages fuse, why the others do not, and the bytes moved.
  [[nodiscard]] std::string explain([[maybe_unused]] const device& target = device::open(),
                                    [[maybe_unused]] explanation form = explanation::text) const {
    constexpr const auto& planning = detail::planning_of<Steps...>;
    static_assert(planning.problem.none(), planning.problem);
    if constexpr (planning.runs)
      return data_.explain(detail::plan_of<Steps...>.plan, *detail::access::unwrap(target), form);
    else
      return {};
  }
  [[nodiscard]] std::string explain(explanation form) const { return explain(device::open(), form); }

  /// Gives the output of a stage or a kernel these extents instead of its input's: an integer for each axis, or a
  /// `std::array`.
  template <class... Extents>
    requires detail::extent_list<Extents...>
  auto over(const Extents&... extents) const {
    return resized<detail::extents_slot, detail::rank_of<Extents...>, void>(detail::shape_of(extents...));
  }

  /// Gives it the extents that `resize` returns, as an integer or a `std::array`, for an `int` for each input axis.
  template <class Resize>
    requires(!detail::extent_list<Resize>)
  auto over(Resize resize) const {
    return resized<detail::extents_slot, 0, Resize>(detail::box::of(std::move(resize)));
  }

  /// The same for one of a kernel's writable views, counted from 0.
  template <int Output, class... Extents>
    requires detail::extent_list<Extents...>
  auto over(const Extents&... extents) const {
    return resized<output_slot<Output>(), detail::rank_of<Extents...>, void>(detail::shape_of(extents...));
  }

  template <int Output, class Resize>
    requires(!detail::extent_list<Resize>)
  auto over(Resize resize) const {
    return resized<output_slot<Output>(), 0, Resize>(detail::box::of(std::move(resize)));
  }

  /// Launches a kernel with so many groups along each axis, instead of one thread for each element of its result. Takes
  /// what `over` takes.
  template <class... Counts>
    requires detail::extent_list<Counts...>
  auto groups(const Counts&... counts) const {
    return resized<detail::groups_slot, detail::rank_of<Counts...>, void>(detail::shape_of(counts...));
  }

  template <class Count>
    requires(!detail::extent_list<Count>)
  auto groups(Count count) const {
    return resized<detail::groups_slot, 0, Count>(detail::box::of(std::move(count)));
  }

 private:
  friend detail::access;
  template <class T, int Rank> friend class array;
  explicit chain(detail::recipe&& steps) : data_(std::move(steps)) {}

  template <class T, int Rank> array<T, Rank> run_as() && {
    using whole = chain<Steps..., detail::generic_step<detail::step_kind::stage, detail::converting<T, Rank>>>;
    const device target = detail::nearest_device(data_);
    data_.append(detail::recipe::of_step());
    if constexpr (std::is_void_v<decltype(detail::access::wrap<whole>(std::move(data_)).run(target))>)
      return {};
    else
      return detail::access::wrap<whole>(std::move(data_)).run(target);
  }

  template <int Output> static consteval int output_slot() {
    constexpr detail::step_facts step = Steps...[0] ::facts;
    constexpr int outputs = step.kind == detail::step_kind::kernel         ? detail::writable_views(step.function)
                            : step.kind == detail::step_kind::accumulation ? detail::accumulator_count(step.function)
                                                                           : 0;
    static_assert(step.kind == detail::step_kind::refused || (Output >= 0 && Output < outputs),
                  "sheen: over<I>() applies to a kernel that has a writable view I, or a stage that has an accumulator "
                  "I, counted from 0");
    return detail::first_output_slot + Output;
  }

  template <int Slot, int Rank, class Resize, class Extents> auto resized(Extents extents) const {
    using enum detail::step_kind;
    constexpr detail::step_kind kind = sizeof...(Steps) == 1 ? Steps...[0] ::facts.kind : zip;
    if constexpr (Slot == detail::groups_slot) {
      static_assert(kind == kernel || kind == refused,
                    "sheen: groups() applies to a single kernel, as in step<k>().groups(count)");
    } else {
      static_assert(((kind == stage || kind == accumulation || kind == kernel) &&
                     Steps...[0] ::facts.generic == std::meta::info{}) ||
                        kind == refused,
                    "sheen: over() applies to a single stage or kernel, as in step<f>().over(rows, columns)");
    }
    detail::recipe steps = data_;
    steps.set_size(Slot, std::move(extents));
    return detail::access::wrap<chain<detail::sized_step<Steps...[0], Slot, Rank, Resize>>>(std::move(steps));
  }

  detail::recipe data_;
};

namespace detail {

template <class... Left, class... Right> chain<Left..., Right...> join(chain<Left...>&& left, chain<Right...>&& right) {
  recipe&& steps = access::unwrap(std::move(left));
  steps.append(access::unwrap(std::move(right)));
  return access::wrap<chain<Left..., Right...>>(std::move(steps));
}

template <class... Left, class Next, class... Rest> auto join(chain<Left...>&& left, Next&& next, Rest&&... rest)
  requires(sizeof...(Rest) > 0)
{
  return detail::join(detail::join(std::move(left), std::forward<Next>(next)), std::forward<Rest>(rest)...);
}

template <class T, int Rank> chain<array_step<T, Rank>> as_input(array<T, Rank>&& input) {
  return access::wrap<chain<array_step<T, Rank>>>(recipe::of_array(access::unwrap(std::move(input)), fields_of<T>()));
}

template <int Count> chain<zip_step<Count>> zip_of() { return access::wrap<chain<zip_step<Count>>>(recipe::of_step()); }

template <class... Steps> auto as_input(chain<Steps...>&& input) {
  constexpr step_kind first = first_kind<Steps...>;
  constexpr step_kind last = last_kind<Steps...>;
  static_assert(
      ((starts_chain(first) && first != step_kind::source) || first == step_kind::refused) && last != step_kind::sink,
      "sheen: zip joins arrays, and chains that give an array; in a stream, bind the other array as an "
      "argument of the stage");
  if constexpr (last == step_kind::zip)
    return detail::join(std::move(input), zip_of<1>());
  else
    return std::move(input);
}

template <class... Steps> inline constexpr bool is_chain<chain<Steps...>> = true;

}  // namespace detail

/// Feeds what `left` gives to the fragment `right`.
template <class... Left, class... Right>
chain<Left..., Right...> operator|(chain<Left...> left, chain<Right...> right) {
  static_assert(!detail::starts_chain(detail::first_kind<Right...>),
                "sheen: an array, sheen::zip, sheen::indices or a source can only start a chain");
  static_assert(detail::last_kind<Left...> != detail::step_kind::sink, "sheen: nothing can follow a sink");
  return detail::join(std::move(left), std::move(right));
}

/// Starts a chain with a snapshot of `input`. Pass it with `std::move` to donate its storage.
template <class T, int Rank, class... Right>
chain<detail::array_step<T, Rank>, Right...> operator|(array<T, Rank> input, chain<Right...> right) {
  return detail::as_input(std::move(input)) | std::move(right);
}

template <std::ranges::range Range, class... Right> void operator|(const Range&, const chain<Right...>&) =
    delete ("sheen: a chain cannot start with a range; copy it into a sheen::array first");

template <class Left, class Result, class... Parameters>
  requires(detail::is_array<Left> || detail::is_chain<Left>)
void operator|(const Left&, Result (*)(Parameters...)) = delete ("sheen: a function joins a chain as step<function>()");

/// Joins 2 to 8 arrays, or chains that give one, as the inputs of the next stage.
template <class... Inputs> auto zip(Inputs... inputs) {
  constexpr bool joinable = ((detail::is_array<Inputs> || detail::is_chain<Inputs>) && ...);
  static_assert(joinable, "sheen: zip joins sheen::arrays and chains; copy other ranges into a sheen::array first");
  static_assert(sizeof...(Inputs) >= 2 && sizeof...(Inputs) <= detail::max_inputs, "sheen: zip joins 2 to 8 inputs");
  if constexpr (joinable) {
    return detail::join(detail::as_input(std::move(inputs))..., detail::zip_of<sizeof...(Inputs)>());
  }
}

/// Takes pairs or tuples apart, into an array for each part. The next step reads those as it would a `zip`, `elements`
/// picks one, and `run` gives them all.
inline chain<detail::unzip_step> unzip() {
  return detail::access::wrap<chain<detail::unzip_step>>(detail::recipe::of_step());
}

template <class Input>
  requires(detail::is_array<Input> || detail::is_chain<Input>)
auto unzip(Input input) {
  return std::move(input) | unzip();
}

/// The positions of an array, which are never stored: an `int` for each, or an `index` if there are several axes. A
/// stage may take them as its `index`. The extents are an integer for each axis, or a `std::array`.
template <class... Extents>
  requires detail::extent_list<Extents...>
chain<detail::indices_step<detail::rank_of<Extents...>>> indices(const Extents&... extents) {
  return detail::access::wrap<chain<detail::indices_step<detail::rank_of<Extents...>>>>(
      detail::recipe::of_indices(detail::shape_of(extents...)));
}

}  // namespace sheen
