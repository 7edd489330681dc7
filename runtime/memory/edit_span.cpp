// An array with an open edit keeps its memory to itself, and its copies share a snapshot. That is taken again only when
// the elements have changed, so a device that has it needs no new upload.
#include <sheen/edit_span.hpp>

#include <atomic>
#include <cstring>
#include <mutex>
#include <optional>
#include <utility>

#include "runtime/memory/write_watch.hpp"

namespace sheen::detail {

class edit_state : public std::enable_shared_from_this<edit_state> {
 public:
  void keep_open() {
    if (is_decided_.load(std::memory_order_relaxed)) return;
    const std::scoped_lock lock(mutex_);
    if (!is_decided_.exchange(true)) self_ = shared_from_this();
  }

  /// The caller has a reference of its own.
  void close() noexcept {
    const std::scoped_lock lock(mutex_);
    is_decided_ = true;
    watch_.reset();
    snapshot_ = {};
    self_.reset();
  }

  void stop_watching() {
    const std::scoped_lock lock(mutex_);
    watch_.reset();
  }

  untyped_array snapshot_of(const untyped_array& elements) {
    const std::span bytes(static_cast<const std::byte*>(elements.read()), elements.count() * elements.element_size());
    const std::scoped_lock lock(mutex_);
    if (snapshot_.count() != 0 && is_current(bytes)) return snapshot_;
    if (!snapshot_.is_unique()) snapshot_ = untyped_array(elements.extents(), elements.element_size());
    std::memcpy(snapshot_.write(), bytes.data(), bytes.size());
    return snapshot_;
  }

 private:
  // A watch makes writes dearer, so it starts only once the elements have been used twice without a change.
  bool is_current(std::span<const std::byte> bytes) {
    const auto* const saved = static_cast<const std::byte*>(snapshot_.read());
    const auto is_same = [&](std::size_t first, std::size_t end) {
      return std::memcmp(bytes.data() + first, saved + first, end - first) == 0;
    };
    if (watch_ && watch_->is_unwritten()) {
      const std::size_t first = watch_->pages().data() - bytes.data();
      return is_same(0, first) && is_same(first + watch_->pages().size(), bytes.size());
    }
    watch_.reset();
    if (!is_same(0, bytes.size())) return false;
    watch_.emplace(bytes);
    return true;
  }

  std::atomic<bool> is_decided_ = false;  // It is kept open, or closed.
  std::mutex mutex_;                      // Several threads may copy one array.
  std::shared_ptr<edit_state> self_;
  untyped_array snapshot_;
  std::optional<write_watch> watch_;
};

void edit_hold::keep_open() { edit_->keep_open(); }

edit_tracker::edit_tracker() noexcept = default;
edit_tracker::edit_tracker(edit_tracker&& other) noexcept = default;
edit_tracker::~edit_tracker() { close(); }

edit_tracker& edit_tracker::operator=(edit_tracker&& other) noexcept {
  std::weak_ptr<edit_state> taken = std::exchange(other.edit_, {});
  close();
  edit_ = std::move(taken);
  return *this;
}

void edit_tracker::close() noexcept {
  if (const auto edit = edit_.lock()) edit->close();
}

std::shared_ptr<edit_hold> edit_tracker::open() {
  std::shared_ptr<edit_state> edit = edit_.lock();
  if (edit) {
    edit->stop_watching();
  } else {
    edit_ = edit = std::make_shared<edit_state>();
  }
  return std::make_shared<edit_hold>(std::move(edit));
}

untyped_array edit_tracker::value_of(const untyped_array& elements) const {
  const std::shared_ptr<edit_state> edit = edit_.lock();
  return edit && elements.count() != 0 ? edit->snapshot_of(elements) : elements;
}

}  // namespace sheen::detail
