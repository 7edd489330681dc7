// What `array::edit` gives, and how an array knows that its elements may still be written.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <span>
#include <utility>

#include <sheen/detail/runtime/untyped_array.hpp>

namespace sheen {

namespace detail {

class edit_state;

/// One call of `edit()`, shared by the copies of its result.
class edit_hold {
 public:
  explicit edit_hold(std::shared_ptr<edit_state> edit) : edit_(std::move(edit)) {}
  edit_hold(const edit_hold&) = delete;
  edit_hold& operator=(const edit_hold&) = delete;

  /// A result that was never used has been assigned to a plain span, which calls none of its members.
  ~edit_hold() {
    if (!is_used_) keep_open();
  }

  void note_use() {
    if (!is_used_.load(std::memory_order_relaxed)) is_used_ = true;
  }

  /// Makes the edit last as long as its array.
  void keep_open();

 private:
  std::shared_ptr<edit_state> edit_;
  std::atomic<bool> is_used_ = false;
};

/// An array's link to its open edit, if it has one. While it does, nothing else shares its storage.
class edit_tracker {
 public:
  edit_tracker() noexcept;
  edit_tracker(edit_tracker&& other) noexcept;
  edit_tracker& operator=(edit_tracker&& other) noexcept;
  ~edit_tracker();

  /// The edit is open for as long as a copy of the result lives.
  [[nodiscard]] std::shared_ptr<edit_hold> open();

  /// What a copy of the array gets: `elements`, or a snapshot of them while they may be written.
  [[nodiscard]] untyped_array value_of(const untyped_array& elements) const;

 private:
  void close() noexcept;

  std::weak_ptr<edit_state> edit_;
};

}  // namespace detail

/// An array's elements, to be changed in place. While one lives, each copy of the array and each chain gets what has
/// been written so far, and nothing that is written later. The array cannot tell how long a pointer or a plain span
/// is kept, so taking one from this has that effect for the rest of the array's life.
template <class T> class edit_span : public std::span<T> {
  using plain = std::span<T>;

 public:
  edit_span() = default;
  edit_span(plain elements, std::shared_ptr<detail::edit_hold> hold) : plain(elements), hold_(std::move(hold)) {}

  // A template, so that `= {}` is not ambiguous.
  template <class = void> edit_span& operator=(const plain& elements) {
    plain::operator=(elements);
    return *this;
  }

  [[nodiscard]] T& operator[](std::size_t at) const { return used()[at]; }
  [[nodiscard]] plain::iterator begin() const { return used().begin(); }

  /// A `std::span` that is made from this calls it too, since its constructor from a range is the better match.
  [[nodiscard]] T* data() const { return kept().data(); }

  [[nodiscard]] plain first(std::size_t count) const { return kept().first(count); }
  [[nodiscard]] plain last(std::size_t count) const { return kept().last(count); }
  [[nodiscard]] plain subspan(std::size_t offset, std::size_t count = std::dynamic_extent) const {
    return kept().subspan(offset, count);
  }
  template <std::size_t Count> [[nodiscard]] auto first() const { return kept().template first<Count>(); }
  template <std::size_t Count> [[nodiscard]] auto last() const { return kept().template last<Count>(); }
  template <std::size_t Offset, std::size_t Count = std::dynamic_extent> [[nodiscard]] auto subspan() const {
    return kept().template subspan<Offset, Count>();
  }

 private:
  [[nodiscard]] const plain& used() const {
    if (hold_) hold_->note_use();
    return *this;
  }

  [[nodiscard]] const plain& kept() const {
    if (hold_) hold_->keep_open();
    return *this;
  }

  std::shared_ptr<detail::edit_hold> hold_;
};

}  // namespace sheen

template <class T> inline constexpr bool std::ranges::enable_borrowed_range<sheen::edit_span<T>> = true;
template <class T> inline constexpr bool std::ranges::enable_view<sheen::edit_span<T>> = true;
