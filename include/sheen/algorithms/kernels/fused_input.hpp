// The input of an algorithm's kernel, and the runs of consecutive elements that its threads work through.
//
// A run's length is an argument. Long runs make each thread a plain loop on a processor. A GPU takes short ones, where
// an algorithm has no kernel with tiles for it.
#pragma once

#include <cstddef>
#include <type_traits>

#include <sheen/detail/primitives.hpp>
#include <sheen/generator/marks.hpp>

namespace sheen::algorithm_kernels {

/// A kernel with this keeps within its arrays by design. The user's functions are checked all the same.
inline constexpr generator::checking trusted = generator::checking::trusted;

/// The largest group that every device has.
inline constexpr int group_size = 128;

constexpr int parts(int length, int each) { return (length / each) + (length % each != 0 ? 1 : 0); }
constexpr int least(int a, int b) { return b < a ? b : a; }

template <class T, int Count> struct block {
  static constexpr int count = Count;
  T at[Count];
};

/// The elements `number * Block::count` and on, of the kernel's `fused` parameter.
template <class Block>[[= generator::intrinsic::read_fused]] Block read_fused(int number);

template <class T, class Bytes>[[= generator::intrinsic::bit_cast]] T from_bytes(const Bytes& bytes);

/// Some value, also of a type that has no default constructor.
template <class T> T blank() {
  if constexpr (std::is_default_constructible_v<T>) {
    return T();
  } else if constexpr (primitives::on_device) {
    return from_bytes<T>(block<unsigned char, sizeof(T)>());
  } else {
    alignas(T) const unsigned char bytes[sizeof(T)] = {};
    return *reinterpret_cast<const T*>(bytes);
  }
}

/// The elements of an array, or those that some stages compute from arrays, in row-major order. It is a kernel's last
/// parameter. The generator fills in the extents, and relies on their order.
template <class T, class Reader> struct fused {
  using value_type = T;

  /// Enough for whole vectors. Every run is a multiple of it.
  static constexpr int block_length = sizeof(T) <= 8 ? 16 : sizeof(T) <= 32 ? 4 : 1;

  int count, rows, columns;
  const std::byte* host_arguments;

  T operator[](int i) const {
    if constexpr (primitives::on_device)
      return read_fused<block<T, 1>>(i).at[0];
    else
      return Reader::element(*this, i);
  }

  template <int Count> [[nodiscard]] block<T, Count> block_at(int number) const {
    if constexpr (primitives::on_device)
      return read_fused<block<T, Count>>(number);
    else
      return Reader::template elements<Count>(*this, number * Count);
  }

  /// Calls `body(i, block)` for whole blocks of run `number`, and then for blocks of one.
  template <class Body> void for_run(int number, int length, const Body& body) const {
    const int first = number * length;
    const int end = first + least(length, count - first);
    const int last_block = static_cast<int>(static_cast<unsigned>(end) / block_length);
    for (int k = static_cast<int>(static_cast<unsigned>(first) / block_length); k < last_block; ++k)
      body(k * block_length, block_at<block_length>(k));
    if constexpr (block_length > 1) {
      for (int i = last_block * block_length; i < end; ++i) body(i, block_at<1>(i));
    }
  }
};

/// `first` is a multiple of `Count` elements into its array.
template <int Count, class T> block<T, Count> load(const T* first) {
  if constexpr (primitives::on_device && sizeof(T) * Count % 4 == 0 && Count > 1) {
    return primitives::load_block<block<T, Count>>(first);
  } else {
    auto values = blank<block<T, Count>>();
    for (int j = 0; j < Count; ++j) values.at[j] = first[j];
    return values;
  }
}

/// The same.
template <class T, int Count> void store(T* first, const block<T, Count>& values) {
  if constexpr (primitives::on_device && sizeof(T) * Count % 4 == 0 && Count > 1) {
    primitives::store_block(first, values);
  } else {
    for (int j = 0; j < Count; ++j) first[j] = values.at[j];
  }
}

}  // namespace sheen::algorithm_kernels
