// Stable sorts: by radix where the keys are numbers in their own order, and otherwise by merging.
#pragma once

#include <algorithm>

#include <sheen/algorithms/kernels/sort_passes.hpp>
#include <sheen/algorithms/kernels/tile_sort.hpp>
#include <sheen/algorithms/scan.hpp>
#include <sheen/generator/support/function_objects.hpp>

namespace sheen::detail {

template <class Key> inline constexpr bool has_digits =
    (std::is_integral_v<Key> && sizeof(Key) <= 8) || std::is_same_v<Key, float> || std::is_same_v<Key, double>;

template <class KeyOf, class Less> struct sorting {
  static constexpr const char* name = "sort";
  static constexpr int operands = 1;

  KeyOf key_of;
  Less less;

  static consteval checked_algorithm check(const item_types& inputs) {
    if (std::is_same_v<KeyOf, kernels::part_of<0>> && parts_of(inputs[0].element).empty())
      refuse({"sort_by_key needs keys and values, or an array of tuples or pairs, not of ", inputs[0].element});
    const std::meta::info key = result_of_call(name, ^^KeyOf,
                                               {
                                                   inputs[0].element});
    result_of_call(name, ^^Less,
                   {
                       key, key});
    return {inputs[0].element, 1, 1};
  }

  template <class T, class Input> untyped_array run(const passes& device, Input in) const {
    using key = std::remove_cvref_t<std::invoke_result_t<const KeyOf&, const T&>>;
    untyped_array values = std::move(in.array).reshaped(flat(in.count()));
    if (in.count() < 2) return values;
    if constexpr (has_digits<key> && kernels::is_own_order<Less, key>) {
      return by_digits<T>(device, detail::stored<T>(std::move(values)), 8 * sizeof(key),
                          kernels::is_descending<Less, key>);
    } else {
      return by_merging<T>(device, std::move(values));
    }
  }

  template <class T>
  untyped_array by_digits(const passes& device, stored_input<T> in, int key_bits, bool descends) const {
    using fused = stored_input<T>::fused;
    if constexpr (sizeof(T) <= 16) {
      constexpr std::meta::info placing = ^^kernels::place_tiles<T, KeyOf, fused>;
      if (device.is_gpu_for(pass_of<placing>()())) {
        const int length = passes::chunk_length(in.count(), kernels::sorted_items<T> * kernels::group_size, 1 << 14);
        // The table's rows are whole vectors.
        const int groups = kernels::parts(in.count(), length), columns = kernels::parts(groups, 4) * 4;
        const pass_result table = intermediate(flat(kernels::digit_count * columns));
        for (kernels::digit_pass pass{0, descends ? -1 : 0, length}; pass.shift < key_bits;
             pass.shift += kernels::digit_bits) {
          const auto counts = detail::stored<int>(
              launch_pass<^^kernels::count_tiles<KeyOf, fused>>(device, table, columns, key_of, pass, in));
          const untyped_array ends = launch_pass<^^kernels::scan_tiles<false, int, std::plus<>, stored_reader<int>>>(
              device, table, kernels::digit_count, untyped_array(flat(0), sizeof(int)), std::plus<>(),
              kernels::initial_value<int>{0, true}, columns, counts);
          in.array = launch_pass<placing>(device, intermediate(in.extents, pass.shift + kernels::digit_bits < key_bits),
                                          groups, ends, key_of, pass, in);
        }
        return std::move(in.array);
      }
    }
    // A GPU needs all its threads, which leaves room for few counters. A processor is best served by few passes.
    const int bits = device.is_gpu() ? 4 : 8;
    const int runs_in_group = kernels::radix_counters >> bits;
    const int length =
        device.is_gpu() ? 64
                        : std::max(kernels::parts(in.count(), 16 * runs_in_group * passes::busy_groups()) | 1, 65) * 16;
    const int mask = (1 << bits) - 1;
    kernels::radix_pass pass{0, mask, descends ? mask : 0, length, kernels::parts(in.count(), length), runs_in_group};
    const int groups = kernels::parts(pass.runs, runs_in_group);
    for (; pass.shift < key_bits; pass.shift += bits) {
      untyped_array counts = launch_pass<^^kernels::count_digits<KeyOf, fused>>(device, {flat(pass.runs << bits)},
                                                                                groups, key_of, pass, in);
      const untyped_array starts =
          scanner<int, std::plus<>>{device, {}, {0, true}}.scan<true>(detail::stored<int>(std::move(counts)));
      in.array =
          launch_pass<^^kernels::place_digits<T, KeyOf, fused>>(device, {in.extents}, groups, starts, key_of, pass, in);
    }
    return std::move(in.array);
  }

  template <class T> untyped_array by_merging(const passes& device, untyped_array values) const {
    using order = kernels::by_key<KeyOf, Less>;
    const int count = static_cast<int>(values.count());
    // Finding where a run starts takes many comparisons, which a GPU's short runs would not repay.
    const int length = device.is_gpu() ? 64 : device.run_length(count);
    for (long long width = 1; width < count; width *= 2) {
      values = launch_pass<^^kernels::merge_pairs<T, order>>(device, {flat(count)},
                                                             groups_for(kernels::parts(count, length)), values,
                                                             order{key_of, less}, static_cast<int>(width), length);
    }
    return values;
  }
};

template <class KeyOf, class Less> auto sort_step(const KeyOf& key_of, const Less& less) {
  return detail::algorithm_step<sorting<KeyOf, Less>, KeyOf, Less>({key_of, less});
}

struct for_sort_by {
  static constexpr const char* name = "sort_by";
  static constexpr function_use how = function_use::key;
};

struct for_sort_by_key {
  static constexpr const char* name = "sort_by_key";
};

/// A key that needs an index or arguments is computed once, by a stage, and goes through the sort with its element.
template <class KeyOf, class Less, class... Arguments>
auto sort_by_step(const KeyOf& key_of, const Less& less, Arguments... arguments) {
  if constexpr (sizeof...(Arguments) == 0 && !takes_index_and_more(only_function<KeyOf>)) {
    return detail::sort_step(key_of, detail::vetted(less));
  } else {
    return detail::call_stage<for_sort_by>(key_of, std::move(arguments)...) |
           detail::sort_step(kernels::key_of_keyed(), detail::vetted(less)) |
           algorithms::map(kernels::value_of_keyed());
  }
}

inline constexpr auto sorting_by = []<class... Rest>(const auto& key_of, Rest... rest) {
  if constexpr (starts_with_function<Rest...>)
    return detail::sort_by_step(detail::vetted(key_of), std::move(rest)...);
  else
    return detail::sort_by_step(detail::vetted(key_of), std::less<>(), std::move(rest)...);
};

}  // namespace sheen::detail

namespace sheen::algorithms {

/// The elements in the order of `key_of(x, arguments...)`, as an array of rank 1. Equal ones keep their order. A
/// comparison of keys may come before the arguments.
template <detail::option KeyOf, class... Rest> auto sort_by(KeyOf key_of, Rest... rest) {
  return detail::sorting_by(key_of, std::move(rest)...);
}
template <detail::operand Input, class... Rest> auto sort_by(Input input, Rest... rest) {
  return std::move(input) | algorithms::sort_by(std::move(rest)...);
}
template <auto KeyOf, class... Arguments> auto sort_by(Arguments... arguments) {
  return detail::with_function<KeyOf>(detail::sorting_by, std::move(arguments)...);
}

/// The same by a comparison or a key.
template <detail::option Less = std::less<>, class... Arguments> auto sort(Less less = {}, Arguments... arguments) {
  const auto order = detail::comparison_by(less, std::move(arguments)...);
  return detail::sort_step(order.key_of, order.relation);
}
template <detail::operand Input, class... Rest> auto sort(Input input, Rest... rest) {
  return std::move(input) | algorithms::sort(std::move(rest)...);
}
template <auto Less, class... Arguments> auto sort(Arguments... arguments) {
  return detail::with_comparison<Less>([](auto... all) { return algorithms::sort(std::move(all)...); },
                                       std::move(arguments)...);
}

/// Tuples or pairs in the order of their first parts, as after `zip(keys, values)`.
template <detail::option Less = std::less<>, class... Arguments>
auto sort_by_key(Less less = {}, Arguments... arguments) {
  return detail::sort_step(algorithm_kernels::part_of<0>(), detail::bound(less, std::move(arguments)...));
}
template <detail::operand Keys, detail::operand Values, class... Rest>
auto sort_by_key(Keys keys, Values values, Rest... rest) {
  return sheen::zip(std::move(keys), std::move(values)) |
         detail::generic_stage<detail::packing_for<detail::for_sort_by_key>>(std::identity()) |
         algorithms::sort_by_key(std::move(rest)...);
}

}  // namespace sheen::algorithms
