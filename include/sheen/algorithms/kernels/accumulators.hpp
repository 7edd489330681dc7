// The arrays that a stage adds to, at any position, and the kernels that run such a stage.
#pragma once

#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <meta>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>

#include <sheen/algorithms/kernels/orders.hpp>
#include <sheen/algorithms/kernels/placement.hpp>
#include <sheen/detail/steps/element_layout.hpp>

namespace sheen::algorithm_kernels {

template <class T>[[= generator::intrinsic::unshared_atomic]] T update_unshared(generator::atomic_operation operation,
                                                                                std::memory_order order,
                                                                                const T* target, T operand, T expected);

/// Adds, or takes the maximum, in the group's copy of an array. Gives what was there.
template <bool Adds, class T> T update_copy(T* place, T operand) {
  if constexpr (primitives::on_device)
    return update_unshared<T>(Adds ? generator::atomic_operation::add : generator::atomic_operation::max,
                              std::memory_order_relaxed, place, operand, operand);
  else if constexpr (Adds)
    return std::atomic_ref(*place).fetch_add(operand, std::memory_order_relaxed);
  else
    return std::atomic_ref(*place).fetch_max(operand, std::memory_order_relaxed);
}

// A way to accumulate a `Number`. It is kept as a `stored`, which is zero while nothing has come.

template <class Number> struct summing {
  using stored = Number;
  static constexpr bool adds = true;

  static void update(stored* place, Number term) { update_copy<true>(place, term); }
  static stored merge(stored a, stored b) { return a + b; }
  static Number result(stored total) { return total; }
};

// A violation shows these names.
inline void check_term([[maybe_unused]] bool term_fits_repeatable_sums) pre(term_fits_repeatable_sums) {}
inline void check_total([[maybe_unused]] bool total_fits_repeatable_sums) pre(total_fits_repeatable_sums) {}

/// As integers, which add up alike in any order.
template <class Number, int FractionBits> struct summing_exactly {
  static_assert(std::is_floating_point_v<Number> && FractionBits >= 0 && FractionBits < 63,
                "sheen: repeatable_sums is for floating-point numbers, with 0 to 62 bits after the point");
  using stored = std::int64_t;
  static constexpr bool adds = true;
  static constexpr auto unit = static_cast<Number>(stored{1} << FractionBits),
                        limit = static_cast<Number>(0x1p63) / unit;

  static void update(stored* place, Number term) {
    const bool fits = term > -limit && term < limit;
    check_term(fits);
    const auto units = static_cast<stored>(fits ? term * unit : Number());
    merge(update_copy<true>(place, units), units);
  }

  static stored merge(stored a, stored b) {
    const auto total = static_cast<stored>(static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b));
    check_total(((a ^ total) & (b ^ total)) >= 0);
    return total;
  }

  static Number result(stored total) { return static_cast<Number>(total) / unit; }
};

/// As the distance from the far end of the numbers' order.
template <class Number, bool IsGreatest> struct choosing {
  using stored = bits_for<Number>;
  static constexpr bool adds = false, is_real = std::is_floating_point_v<Number>;
  static constexpr stored sign = stored{1} << ((8 * sizeof(Number)) - 1), turn = IsGreatest ? stored{0} : ~stored{0};
  static constexpr auto far_end = static_cast<stored>(!is_real ? 0 : sizeof(Number) == 8 ? 0xFFFFFFFFFFFFF : 0x7FFFFF);

  static void update(stored* place, Number x) {
    auto bits = std::bit_cast<stored>(x);
    if constexpr (is_real) {
      if ((bits & ~sign) > ~sign - far_end) return;  // A NaN.
      bits = (bits & sign) != 0 ? ~bits : bits | sign;
    } else if constexpr (std::is_signed_v<Number>) {
      bits ^= sign;
    }
    update_copy<false>(place, static_cast<stored>((bits ^ turn) - far_end));
  }

  static stored merge(stored a, stored b) { return a < b ? b : a; }

  static Number result(stored distance) {
    stored bits = (distance + far_end) ^ turn;
    if constexpr (is_real)
      bits = (bits & sign) != 0 ? bits & ~sign : ~bits;
    else if constexpr (std::is_signed_v<Number>)
      bits ^= sign;
    return std::bit_cast<Number>(bits);
  }
};

/// The type of all the numbers in a type, if they have one and fill it. Null otherwise.
consteval std::meta::info number_in(std::meta::info type) {
  type = std::meta::remove_cv(std::meta::remove_all_extents(type));
  if (!std::meta::is_class_type(type)) return std::meta::is_arithmetic_type(type) ? type : std::meta::info{};
  std::meta::info common{};
  std::size_t filled = 0;
  for (const std::meta::info part : std::meta::subobjects_of(type, std::meta::access_context::unchecked())) {
    const std::meta::info held = std::meta::type_of(part);
    if (std::meta::is_empty_type(held)) continue;
    const std::meta::info own =
        detail::complex_part(held) != std::meta::info{} ? detail::complex_part(held) : number_in(held);
    if (std::meta::is_bit_field(part) || own == std::meta::info{} || (common != std::meta::info{} && own != common))
      return {};
    common = own;
    filled += std::meta::size_of(held);
  }
  return filled == std::meta::size_of(type) ? common : std::meta::info{};
}

template <class T> struct numbers_of {
  static constexpr bool are_fit = number_in(^^T) != std::meta::info{} &&
                                  (std::meta::size_of(number_in(^^T)) == 4 || std::meta::size_of(number_in(^^T)) == 8);
  static_assert(
      are_fit,
      "sheen: an accumulator's elements are numbers of 32 or 64 bits, or structs of several that have one type");
  using type = [:are_fit ? number_in(^^T) : ^^float:];
};

template <class T> using number_of = numbers_of<T>::type;

/// An array that a stage can only update. Each number in an element is updated by itself.
template <class T, int Rank, class Way> class accumulator {
  static_assert(Rank >= 1 && Rank <= detail::max_rank, "sheen: an accumulator has 1 to 4 axes");

 public:
  using value_type = T;
  using way = Way;
  using stored = Way::stored;
  static constexpr int width = sizeof(T) / sizeof(number_of<T>);

  /// The numbers that an element takes in a copy. A processor adds four at once, but three in two steps.
  static constexpr int stride = width + (Way::adds && sizeof(stored) == 4 && width % 4 == 3 ? 1 : 0);

  struct with_filler {
    T value;
    stored filler;
  };
  using padded = std::conditional_t<(stride > width), with_filler, T>;

  struct lengths {
    int along[Rank];
    int count;
  };

  class element {
   public:
    explicit element(stored* place) : place_(place) {}

    /// Adds the value, or keeps the lesser or the greater.
    [[= trusted]] void update(const T& value) const {
      const auto numbers = numbers_in(value);
      for (int k = 0; k < width; ++k) Way::update(place_ + k, numbers.at[k]);
      if constexpr (stride > width && primitives::on_device) Way::update(place_ + width, 0);
    }

    void operator+=(const T& value) const
      requires(Way::adds)
    {
      update(value);
    }
    void operator+=(const T& value) const
      requires(!Way::adds)
    = delete ("sheen: minima and maxima take a value with update(value)");
    [[= trusted]] void operator++() const
      requires(Way::adds && width == 1)
    {
      Way::update(place_, 1);
    }
    [[= trusted]] void operator++(int) const
      requires(Way::adds && width == 1)
    {
      Way::update(place_, 1);
    }

    [[= trusted]] void operator-=(const T& value) const
      requires(Way::adds)
    {
      const auto numbers = numbers_in(value);
      for (int k = 0; k < width; ++k) Way::update(place_ + k, -numbers.at[k]);
      if constexpr (stride > width && primitives::on_device) Way::update(place_ + width, 0);
    }

   private:
    static block<number_of<T>, width> numbers_in(const T& value) {
      if constexpr (primitives::on_device) {
        return from_bytes<block<number_of<T>, width>>(value);
      } else {
        block<number_of<T>, width> numbers{};
        __builtin_memcpy(&numbers, static_cast<const void*>(&value), sizeof numbers);
        return numbers;
      }
    }

    stored* place_;
  };

  accumulator(stored* copies, int copy, const lengths& all)
      : first_(copies + (copy * all.count * stride)), lengths_(all) {}

  /// A position outside the array is a violation.
  template <class... Positions>
    requires(sizeof...(Positions) == Rank)
  element operator[](Positions... at) const {
    int offset = 0, axis = 0;
    ((offset = (offset * lengths_.along[axis]) + checked(at, axis), ++axis), ...);
    return element(first_ + (offset * stride));
  }

  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(lengths_.count); }
  [[nodiscard]] int extent(int axis) const { return lengths_.along[axis]; }

 private:
  template <class Position> [[nodiscard]] int checked(Position position, int axis) const {
    int place = static_cast<int>(position);
    if constexpr (sizeof position > sizeof place) place = is_within(position, lengths_.along[axis]) ? place : -1;
    if constexpr (!primitives::on_device) {
      if (!is_within(place, lengths_.along[axis])) detail::fail_subscript({}, axis, place);
    }
    return primitives::subscript(place, lengths_.along[axis]);
  }

  stored* first_;
  lengths lengths_;
};

/// Each group takes `length` elements, and updates one of the `copies` of each array.
struct shares {
  int length, copies;
};

template <class... Types> struct types {};

/// Parameter `i` of the function is number `Order...[i]` among the `Parts` of an element, the `Targets` and the
/// `Bound`. An element with no parts is one argument. The kernel is named after the `Stage`.
template <class Function, class Order, class Parts, class Targets, class Bound, class Input, std::meta::info Stage>
struct accumulate;

template <class Function, int... Order, int... Parts, class... Targets, class... Bound, class Input,
          std::meta::info Stage>
struct accumulate<Function, std::integer_sequence<int, Order...>, std::integer_sequence<int, Parts...>,
                  types<Targets...>, types<Bound...>, Input, Stage> {
  template <class... All> static void call(const Function& function, const All&... all) { function(all...[Order]...); }

  [[= trusted]] void operator()(group<group_size> g, std::span<typename Targets::stored>... out, shares how,
                                typename Targets::lengths... lengths, Function function, Bound... bound,
                                Input in) const {
    const int first = g.x * how.length, count = least(how.length, in.count - first), copy = g.x % how.copies;
    for (int done = 0; done < count; done += group_size) {
      for (auto t : g.threads()) {
        const int i = first + done + t.x;
        auto x = blank<typename Input::value_type>();
        // The first is the quicker on a processor, whose loads then need no mask.
        if (count - done >= group_size)
          x = in[i];  // NOLINT(bugprone-branch-clone)
        else if (t.x < count - done)
          x = in[i];
        if (t.x >= count - done) continue;
        primitives::working_on(i);
        if constexpr (sizeof...(Parts) == 0)
          call(function, x, Targets(out.data(), copy, lengths)..., bound...);
        else
          call(function, std::get<Parts>(x)..., Targets(out.data(), copy, lengths)..., bound...);
      }
    }
  }
};

/// Each group takes `length` numbers.
template <class Number, class Way>[[= trusted]] void merge_copies(group<group_size> g, std::span<Number> out,
                                                                  std::span<const typename Way::stored> all,
                                                                  shares how) {
  const int count = static_cast<int>(out.size()), first = g.x * how.length, own = least(how.length, count - first);
  const auto merge = [&](int i) {
    auto total = all[i];
    for (int copy = 1; copy < how.copies; ++copy) total = Way::merge(total, all[(copy * count) + i]);
    out[i] = Way::result(total);
  };
  int done = 0;
  for (; own - done >= group_size; done += group_size) {
    for (auto t : g.threads()) merge(first + done + t.x);
  }
  for (auto t : g.threads()) {
    if (t.x < own - done) merge(first + done + t.x);
  }
}

}  // namespace sheen::algorithm_kernels
