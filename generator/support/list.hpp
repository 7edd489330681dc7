// Containers for constant evaluation, where every call costs time and memory: std::vector is six times dearer.
#pragma once

#include <cstdint>
#include <new>
#include <type_traits>

#include <sheen/generator/support/memory.hpp>

namespace sheen::generator {

/// Thrown when a program outgrows a pool.
struct pool_exhausted {};

inline constexpr int pool_capacity = 1 << 20;

/// The compiler subscripts an array three times as fast as a pointer, so hot code keeps references to these.
template <class T> using items_of = T[pool_capacity];

/// A growing sequence of trivially destructible values.
template <class T> class list {
  static_assert(std::is_trivially_destructible_v<T>);

 public:
  constexpr list() = default;
  constexpr list(list&& other) noexcept : items_(other.items_), size_(other.size_), capacity_(other.capacity_) {
    other.items_ = nullptr;
    other.size_ = other.capacity_ = 0;
  }
  list(const list&) = delete;
  list& operator=(const list&) = delete;
  list& operator=(list&&) = delete;
  constexpr ~list() {
    if (items_) raw_memory::deallocate(items_);
  }

  constexpr void push(const T& item) {
    if (size_ == capacity_) return grow_and_push(item);
    ::new (&(*items_)[size_++]) T(item);
  }
  constexpr T pop() { return (*items_)[--size_]; }
  constexpr void truncate(int size) { size_ = size; }

  [[nodiscard]] constexpr int size() const { return size_; }
  [[nodiscard]] constexpr bool empty() const { return size_ == 0; }
  constexpr T& operator[](int i) const { return (*items_)[i]; }
  [[nodiscard]] constexpr T& back() const { return (*items_)[size_ - 1]; }
  [[nodiscard]] constexpr T* begin() const { return items_ ? *items_ : nullptr; }
  [[nodiscard]] constexpr T* end() const { return items_ ? *items_ + size_ : nullptr; }

  [[nodiscard]] constexpr bool contains(const T& item) const {
    for (int i = 0; i < size_; ++i)
      if ((*items_)[i] == item) return true;
    return false;
  }

 private:
  constexpr void grow_and_push(const T& item) {
    if (capacity_ == pool_capacity) throw pool_exhausted{};
    if consteval {
      items_ = raw_memory::allocate<items_of<T>>(capacity_ = pool_capacity);
      ::new (&(*items_)[size_++]) T(item);
    } else {
      capacity_ = capacity_ == 0 ? 8 : 2 * capacity_;
      items_of<T>* const grown = raw_memory::allocate<items_of<T>>(capacity_);
      for (int i = 0; i <= size_; ++i) ::new (&(*grown)[i]) T(i < size_ ? (*items_)[i] : item);
      raw_memory::deallocate(items_);
      items_ = grown;
      ++size_;
    }
  }

  items_of<T>* items_ = nullptr;
  int size_ = 0;
  int capacity_ = 0;
};

/// Values that never move, reached by handles. Handle 0 means "none", and reads as a default value.
template <class T, class Handle = int> class pool {
  static_assert(std::is_trivially_destructible_v<T>);

 public:
  // GCC's evaluator takes `new T{}` to leave the members uninitialised, hence the copy.
  constexpr pool() {
    const T none{};
    ::new (&items[0]) T(none);
  }
  pool(const pool&) = delete;
  pool& operator=(const pool&) = delete;
  constexpr ~pool() { raw_memory::deallocate(&items); }

  constexpr Handle add(const T& item) {
    if (size_ == pool_capacity) throw pool_exhausted{};
    ::new (&items[size_]) T(item);
    return static_cast<Handle>(size_++);
  }
  constexpr T& operator[](int handle) const { return items[handle]; }

  /// The handle that the next value will get.
  [[nodiscard]] constexpr int size() const { return size_; }

  items_of<T>& items = *raw_memory::allocate<items_of<T>>();

 private:
  int size_ = 1;
};

/// A value for each handle of a pool, which starts as zero. Those that are never written cost no compile time.
template <class T> class zeroed {
  struct storage {
    T items[pool_capacity]{};
  };

 public:
  constexpr zeroed() = default;
  zeroed(const zeroed&) = delete;
  zeroed& operator=(const zeroed&) = delete;
  constexpr ~zeroed() { delete storage_; }

  constexpr T& operator[](int handle) const { return storage_->items[handle]; }

 private:
  storage* storage_ = new storage;
};

/// Storage of a fixed size, so that the result of one constant evaluation can be kept for all the others.
template <class T, int Capacity> struct bounded_list {
  T items[Capacity]{};
  int size = 0;

  constexpr int add(const T& item) {
    if (size == Capacity) throw pool_exhausted{};
    items[size] = item;
    return size++;
  }
};

/// Consecutive entries of a pool.
struct run {
  int first = 0;
  int count = 0;
};

template <class T, class Handle> constexpr run add_all(pool<T, Handle>& to, const list<T>& items) {
  const run added{to.size(), items.size()};
  for (int i = 0; i < added.count; ++i) to.add(items[i]);
  return added;
}

/// Maps a pair of numbers to a value, which starts as zero.
template <class Value> class table {
 public:
  constexpr Value& operator[](std::uint64_t first, std::uint64_t second = 0) {
    int& head = heads_[(first + second * 31) % bucket_count];
    for (int i = head; i != 0;) {
      entry& candidate = entries_.items[i];
      if (candidate.first == first && candidate.second == second) return candidate.value;
      i = candidate.next;
    }
    head = entries_.add({first, second, head, Value{}});
    return entries_.items[head].value;
  }

 private:
  struct entry {
    std::uint64_t first, second;
    int next;
    Value value;
  };
  static constexpr int bucket_count = 2039;

  pool<entry> entries_;
  int heads_[bucket_count]{};
};

/// Numbers pairs from 1, so that only equal pairs have equal numbers. Unlike hashes, these can be relied on.
class numbering {
 public:
  constexpr int operator()(std::uint64_t first, std::uint64_t second) {
    int& known = numbers_[first, second];
    return known ? known : known = ++count_;
  }

  /// Of a sequence, as the pair of its start and its last item. The empty one has 0.
  template <class T> constexpr int operator()(const list<T>& items) {
    int number = 0;
    for (const T item : items) number = (*this)(number, item);
    return number;
  }

 private:
  table<int> numbers_;
  int count_ = 0;
};

/// Gives a variable a value until the end of the scope.
template <class T> class scoped_value {
 public:
  constexpr explicit scoped_value(T& variable) : variable_(variable), saved_(variable) {}
  constexpr scoped_value(T& variable, const std::type_identity_t<T>& value) : variable_(variable), saved_(variable) {
    variable = value;
  }
  scoped_value(const scoped_value&) = delete;
  scoped_value& operator=(const scoped_value&) = delete;
  constexpr ~scoped_value() { variable_ = saved_; }

 private:
  T& variable_;
  T saved_;
};

}  // namespace sheen::generator
