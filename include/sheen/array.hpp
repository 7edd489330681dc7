#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <initializer_list>
#include <mdspan>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

#include <sheen/detail/listed_element.hpp>
#include <sheen/detail/runtime/shape.hpp>
#include <sheen/detail/runtime/untyped_array.hpp>
#include <sheen/edit_span.hpp>

namespace sheen {

namespace detail {

struct access;

template <class Range, class T>
concept sized_range_of = std::ranges::input_range<Range> && std::ranges::sized_range<Range> &&
                         std::is_convertible_v<std::ranges::range_reference_t<Range>, T>;

template <class T> inline constexpr bool is_chain = false;

/// An integer, an enumerator, or an `index<1>`.
template <class T>
concept subscript = std::is_convertible_v<T, long long> && !std::is_floating_point_v<T>;

}  // namespace detail

namespace arithmetic {
/// Lets the operators of sheen/arithmetic.hpp be found for arrays and chains, and for nothing that device code uses.
struct operand {};
}  // namespace arithmetic

/// Elements in row-major order, on the host or on a device. An array is a value: copies share their storage until one
/// of them is edited, and the elements move only when they are needed somewhere else.
template <class T, int Rank = 1> class array : arithmetic::operand {
  static_assert(Rank >= 0 && Rank <= detail::max_rank, "sheen: an array has 0 to 4 axes");
  static_assert(detail::plain_data<T> && !std::is_pointer_v<T> && !std::is_const_v<T>,
                "sheen: an array's elements must be plain data: not const, not pointers, trivial to copy and to "
                "destroy, and aligned to at most 64 bytes");

 public:
  using value_type = T;
  static constexpr int rank = Rank;

  /// An array with no elements.
  array() noexcept
    requires(Rank > 0)
      : data_(detail::shape{.rank = Rank}, sizeof(T)) {}

  /// Elements that are `T()`, or zeros if there is no such thing, to be filled through `edit`. Takes an integer for
  /// each axis.
  template <detail::extent... Extents>
    requires(Rank > 0 && sizeof...(Extents) == Rank)
  explicit array(Extents... extents) : data_(detail::shape_of(extents...), sizeof(T)) {
    initialize();
  }

  /// Copies of one value.
  template <detail::extent A>
    requires(Rank == 1)
  array(A count, const T& value) : array(detail::shape_of(count), value) {}
  template <detail::extent A, detail::extent B>
    requires(Rank == 2)
  array(A rows, B columns, const T& value) : array(detail::shape_of(rows, columns), value) {}
  template <detail::extent A, detail::extent B, detail::extent C>
    requires(Rank == 3)
  array(A layers, B rows, C columns, const T& value) : array(detail::shape_of(layers, rows, columns), value) {}
  template <detail::extent A, detail::extent B, detail::extent C, detail::extent D>
    requires(Rank == 4)
  array(A blocks, B layers, C rows, D columns, const T& value)
      : array(detail::shape_of(blocks, layers, rows, columns), value) {}

  /// These elements. One integer by itself is an extent, in braces as in parentheses.
  array(std::initializer_list<detail::listed_element<T>> values)
    requires(Rank == 1)
      : array(detail::from_list<array>(values)) {}

  /// Runs a chain, on the device that holds one of its arrays or else on the default one. Numbers are converted.
  template <class Chain>
    requires detail::is_chain<Chain>
  array(Chain steps) : array(std::move(steps).template run_as<T, Rank>()) {}

  /// Copies the elements of a view with any layout.
  template <class Element, class Extents, class Layout, class Accessor>
    requires(Rank > 0 && Extents::rank() == Rank && std::is_convertible_v<typename Accessor::reference, T>)
  explicit array(const std::mdspan<Element, Extents, Layout, Accessor>& values) {
    std::array<typename Extents::index_type, Rank> at{};
    for (int axis = 0; axis < Rank; ++axis) at[axis] = values.extent(axis);
    data_ = {detail::shape_of(at), sizeof(T)};
    at = {};
    for (T& next : std::span(static_cast<T*>(data_.write()), size())) {
      std::construct_at(std::addressof(next), static_cast<T>(values[at]));
      for (int axis = Rank - 1; axis >= 0 && ++at[axis] == values.extent(axis); --axis) at[axis] = 0;
    }
  }

  /// Copies a range.
  template <detail::sized_range_of<T> Range>
    requires(Rank == 1)
  explicit array(Range&& values) : array(values, std::ranges::size(values)) {}

  /// Copies a range in row-major order. Throws `error` unless it has as many elements as the extents ask for.
  template <detail::sized_range_of<T> Range, detail::extent... Extents>
    requires(Rank > 0 && sizeof...(Extents) == Rank)
  array(Range&& values, Extents... extents)
      : data_(detail::matching_shape(detail::shape_of(extents...), std::ranges::size(values)), sizeof(T)) {
    T* next = static_cast<T*>(data_.write());
    if constexpr (std::ranges::contiguous_range<Range> && std::is_same_v<std::ranges::range_value_t<Range>, T>) {
      // NOLINTNEXTLINE(bugprone-undefined-memory-manipulation): this constructs, and only assigning may not be trivial.
      if (!empty()) std::memcpy(static_cast<void*>(next), std::ranges::data(values), size() * sizeof(T));
    } else {
      for (auto&& value : values) std::construct_at(next++, static_cast<T>(value));
    }
  }

  /// Such a scalar.
  array()
    requires(Rank == 0)
      : data_(detail::shape{}, sizeof(T)) {
    initialize();
  }

  /// A scalar.
  explicit array(const T& value)
    requires(Rank == 0)
      : data_(detail::shape{}, sizeof(T)) {
    std::construct_at(static_cast<T*>(data_.write()), value);
  }

  array(const array& other) : data_(other.edits_.value_of(other.data_)) {}
  array(array&& other) noexcept = default;
  array& operator=(const array& other) {
    if (this != &other) *this = array(other);
    return *this;
  }
  array& operator=(array&& other) noexcept = default;
  ~array() = default;

  [[nodiscard]] std::size_t size() const { return data_.count(); }
  [[nodiscard]] bool empty() const { return size() == 0; }

  /// The length of an axis, where 0 is the slowest. Throws `std::out_of_range` if there is no such axis.
  [[nodiscard]] int extent(int axis) const { return extents().at(static_cast<std::size_t>(axis)); }

  /// The lengths of all axes, as in `auto [rows, columns] = image.extents()`.
  [[nodiscard]] std::array<int, Rank> extents() const {
    std::array<int, Rank> result{};
    const int* next = data_.extents().extents;
    for (int& length : result) length = *next++;
    return result;
  }

  /// Waits for the elements and downloads them. Valid until this array changes. Throws `error` if the device failed.
  [[nodiscard]] std::span<const T> host() const& { return {static_cast<const T*>(data_.elements()), size()}; }
  std::span<const T> host() const&& = delete ("sheen: the span would outlive this temporary array; name the array");

  /// The same with its extents.
  [[nodiscard]] std::mdspan<const T, std::dims<Rank, int>> view() const& {
    return {host().data(), std::dims<Rank, int>(extents())};
  }
  void view() const&& = delete ("sheen: the view would outlive this temporary array; name the array");

  /// The element at a position on each axis, as `host` gives it. Throws `std::out_of_range` if there is none.
  template <detail::subscript... Positions>
    requires(Rank > 0 && sizeof...(Positions) == Rank)
  [[nodiscard]] const T& operator[](Positions... at) const& {
    const detail::shape& lengths = data_.extents();
    long long offset = 0;
    for (int axis = 0; const long long position : {static_cast<long long>(at)...}) {
      if (position < 0 || position >= lengths.extents[axis]) detail::fail_subscript(lengths, axis, position);
      offset = (offset * lengths.extents[axis++]) + position;
    }
    return static_cast<const T*>(data_.elements())[offset];
  }
  template <detail::subscript... Positions>
    requires(Rank > 0 && sizeof...(Positions) == Rank)
  [[nodiscard]] T operator[](Positions... at) const&& {
    return (*this)[at...];
  }

  /// The elements, to be changed in place; other arrays and chains keep the old ones. Valid until this array is
  /// assigned to, destroyed, or moved into a chain.
  [[nodiscard]] edit_span<T> edit() & {
    const std::span elements(static_cast<T*>(data_.write()), size());
    return {elements, edits_.open()};
  }

  /// Waits for a scalar and downloads it.
  [[nodiscard]] T value() const
    requires(Rank == 0)
  {
    return *static_cast<const T*>(detail::only_element(data_));
  }

 private:
  friend detail::access;
  explicit array(detail::untyped_array&& data) : data_(std::move(data)) {}

  array(const detail::shape& extents, const T& value) : data_(extents, sizeof(T)) {
    std::uninitialized_fill_n(static_cast<T*>(data_.write()), size(), value);
  }

  // Zeros come first, for padding and for the members that a constructor leaves unset.
  void initialize() {
    [[maybe_unused]] T* const first = static_cast<T*>(data_.write_zeros());
    if constexpr (std::is_default_constructible_v<T> && !std::is_trivially_default_constructible_v<T>) {
      std::uninitialized_value_construct_n(first, size());
    }
  }

  detail::untyped_array data_;  // The run time finds it at the address of the array.
  detail::edit_tracker edits_;
};

namespace detail {

template <class T> inline constexpr bool is_array = false;
template <class T, int Rank> inline constexpr bool is_array<array<T, Rank>> = true;

/// Lets the library wrap and unwrap the untyped insides of its public types.
struct access {
  template <class Public, class Inside> static Public wrap(Inside&& inside) {
    return Public(std::forward<Inside>(inside));
  }
  template <class Public> static auto&& unwrap(Public&& object)
    requires(!is_array<std::remove_cvref_t<Public>>)
  {
    return std::forward<Public>(object).data_;
  }

  /// By value, so that no open edit can write what it gives.
  template <class T, int Rank> static untyped_array unwrap(array<T, Rank> elements) {
    return std::move(elements.data_);
  }
};

}  // namespace detail

}  // namespace sheen
