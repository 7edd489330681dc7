// Containers for constant evaluation, where every call costs time and memory: std::vector is six times dearer. They
// assign to fresh storage, since a placement new costs ten times as much.
#pragma once

#include <cstdint>
#include <type_traits>

#include <sheen/generator/support/memory.hpp>

namespace sheen::generator {

/// Thrown when a program outgrows a pool.
struct pool_exhausted {};

inline constexpr int pool_capacity = 1 << 20;

/// The compiler subscripts an array three times as fast as a pointer, so hot code keeps references to these.
template <class T> using items_of = T[pool_capacity];

/// A growing sequence of trivially copyable values. Most are short, and so allocate nothing.
template <class T> class list {
  static_assert(std::is_trivially_copyable_v<T>);
  static constexpr int inline_capacity = std::is_trivially_default_constructible_v<T> ? 6 : 0;
  struct nothing {};

 public:
  // Defaulted, it would zero the items of `list{}`.
  constexpr list() {}  // NOLINT(modernize-use-equals-default)
  constexpr list(list&& other) noexcept : items_(other.items_), size_(other.size_), capacity_(other.capacity_) {
    if constexpr (inline_capacity > 0)
      for (int i = 0; i < size_ && !items_; ++i) first_[i] = other.first_[i];
    other.items_ = nullptr;
    other.size_ = 0;
    other.capacity_ = inline_capacity;
  }
  list(const list&) = delete;
  list& operator=(const list&) = delete;
  list& operator=(list&&) = delete;
  constexpr ~list() {
    if (items_) raw_memory::deallocate(items_);
  }

  constexpr void push(const T& item) {
    if (size_ == capacity_) return grow_and_push(item);
    if constexpr (inline_capacity > 0)
      (items_ ? (*items_)[size_++] : first_[size_++]) = item;
    else
      (*items_)[size_++] = item;
  }
  constexpr T pop() { return (*this)[--size_]; }
  constexpr void truncate(int size) { size_ = size; }

  [[nodiscard]] constexpr int size() const { return size_; }
  [[nodiscard]] constexpr bool empty() const { return size_ == 0; }
  constexpr T& operator[](int i) const {
    if constexpr (inline_capacity > 0)
      return items_ ? (*items_)[i] : const_cast<T&>(first_[i]);
    else
      return (*items_)[i];
  }
  [[nodiscard]] constexpr T& back() const { return (*this)[size_ - 1]; }
  [[nodiscard]] constexpr T* begin() const {
    if constexpr (inline_capacity > 0)
      return items_ ? *items_ : const_cast<T*>(first_);
    else
      return items_ ? *items_ : nullptr;
  }
  [[nodiscard]] constexpr T* end() const { return begin() + size_; }
  [[nodiscard]] constexpr bool contains(const T& item) const {
    for (const T *at = begin(), *past = at + size_; at != past; ++at)
      if (*at == item) return true;
    return false;
  }

 private:
  constexpr void grow_and_push(const T& item) {
    if (capacity_ == pool_capacity) throw pool_exhausted{};
    if consteval {
      capacity_ = pool_capacity;
    } else {
      capacity_ = capacity_ < 8 ? 16 : 2 * capacity_;
    }
    items_of<T>& grown = *raw_memory::allocate<items_of<T>>(capacity_);
    const T* old = begin();
    for (int i = 0; i < size_; ++i) grown[i] = old[i];
    grown[size_++] = item;
    if (items_) raw_memory::deallocate(items_);
    items_ = &grown;
  }

  items_of<T>* items_ = nullptr;
  int size_ = 0;
  int capacity_ = inline_capacity;
  std::conditional_t<(inline_capacity > 0), T[inline_capacity + (inline_capacity == 0)], nothing> first_;
};

/// Values that never move, reached by handles. Handle 0 means "none", and reads as a default value.
template <class T, class Handle = int> class pool {
  static_assert(std::is_trivially_destructible_v<T>);

 public:
  constexpr pool() {
    const T none{};
    items[0] = none;
  }
  pool(const pool&) = delete;
  pool& operator=(const pool&) = delete;
  constexpr ~pool() { raw_memory::deallocate(&items); }

  constexpr Handle add(const T& item) {
    if (size_ == pool_capacity) throw pool_exhausted{};
    items[size_] = item;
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
    for (int i = heads_[(first + (second * 31)) % bucket_count]; i != 0; i = entries_.items[i].next)
      if (entries_.items[i].first == first && entries_.items[i].second == second) return entries_.items[i].value;
    int& head = heads_[(first + (second * 31)) % bucket_count];
    return entries_.items[head = entries_.add({first, second, head, Value{}})].value;
  }

 private:
  struct entry {
    std::uint64_t first, second;
    int next;
    Value value;
  };
  static constexpr int bucket_count = 8191;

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
