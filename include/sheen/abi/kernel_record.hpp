// How a kernel lies in a binary. The record holds no pointer and announces itself, so a tool can find it by searching
// the constant data, without symbols or relocations. The running program reads the same record.
//
// It is words and then text. The last words are the numbers of a `kernel_description`, member by member, so a new
// member needs no change here but a new `record_format`.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>

#include <sheen/abi/kernel_description.hpp>

namespace sheen::kernel_abi {

inline constexpr std::uint32_t record_format = 2;

/// The same in every format.
struct record_mark {
  char magic[12] = {'\x7f', 's', 'h', 'e', 'e', 'n', 'k', 'e', 'r', 'n', 'e', 'l'};
  std::uint32_t format = record_format;
  std::uint32_t size = 0;             ///< Of the whole record, in bytes.
  std::uint32_t size_complement = 0;  ///< Tells a record from a mere copy of the magic, such as a reader has.
};

struct record_header {
  record_mark mark;
  std::uint32_t word_count = 0, text_size = 0;
  std::uint32_t first_member = 0;  ///< The word at which the description starts.
};

template <int Words, int Text> struct kernel_record {
  record_header header;
  std::uint32_t words[Words + 1];  ///< An array cannot be empty.
  char text[Text + 1];
};

/// A record in the making.
struct record_writer {
  static constexpr int word_limit = 1 << 21, text_limit = 1 << 22;

  /// Thrown past either limit.
  struct overflow {};

  std::uint32_t words[word_limit]{};
  char text[text_limit]{};
  int word_count = 0, text_size = 0, first_member = 0;

  /// Gives room for so many words.
  constexpr std::span<std::uint32_t> add_words(int count) {
    if (count > word_limit - word_count) throw overflow{};
    word_count += count;
    return {words + word_count - count, static_cast<std::size_t>(count)};
  }

  constexpr std::string_view add_text(std::string_view added) {
    const int size = static_cast<int>(added.size());
    if (size > text_limit - text_size) throw overflow{};
    const char* from = added.data();
    for (int i = 0; i < size; ++i) text[text_size++] = from[i];
    return {text + text_size - size, added.size()};
  }

  /// Its words and texts must be those that were added.
  constexpr void finish(const kernel_description& kernel) {
    first_member = word_count;
    write(kernel);
  }

 private:
  constexpr void put(std::size_t first, std::size_t second) {
    if (word_count > word_limit - 2) throw overflow{};
    words[word_count++] = static_cast<std::uint32_t>(first);
    words[word_count++] = static_cast<std::uint32_t>(second);
  }

  constexpr void write(std::string_view part) { put(part.empty() ? 0 : part.data() - text, part.size()); }
  constexpr void write(std::span<const std::uint32_t> part) {
    put(part.empty() ? 0 : part.data() - words, part.size());
  }

  template <class T> constexpr void write(std::span<const T> items) {
    put(items.size(), 0);
    for (std::size_t i = 0; i < items.size(); ++i) write(items.data()[i]);
  }

  template <class T> constexpr void write(const T& value) {
    if constexpr (std::is_class_v<T>) {
      const auto& [... members] = value;
      (write(members), ...);
    } else {
      put(static_cast<std::uint64_t>(value), static_cast<std::uint64_t>(value) >> 32);
    }
  }
};

/// `Storage` holds the description's lists: `room_for(std::span<const T>, count)` gives a `T*`.
template <class Storage> class record_reader {
 public:
  constexpr record_reader(std::span<const std::uint32_t> words, std::string_view text, std::size_t first_member,
                          Storage& lists)
      : words_(words), text_(text), next_(first_member), lists_(&lists) {}

  /// False if the record is damaged.
  constexpr bool read_all(kernel_description& kernel) {
    read(kernel);
    return is_sound_ && next_ == words_.size();
  }

 private:
  struct pair {
    std::size_t first, second;
  };

  constexpr pair take() {
    is_sound_ = is_sound_ && next_ + 2 <= words_.size();
    next_ += 2;
    return is_sound_ ? pair{words_[next_ - 2], words_[next_ - 1]} : pair{0, 0};
  }

  constexpr pair take_part(std::size_t size) {
    const pair part = take();
    is_sound_ = is_sound_ && part.first + part.second <= size;
    return is_sound_ ? part : pair{0, 0};
  }

  constexpr void read(std::string_view& part) {
    const auto [first, count] = take_part(text_.size());
    part = {text_.data() + first, count};
  }

  constexpr void read(std::span<const std::uint32_t>& part) {
    const auto [first, count] = take_part(words_.size());
    part = {words_.data() + first, count};
  }

  template <class T> constexpr void read(std::span<const T>& items) {
    const std::size_t count = take_part(words_.size()).first;
    T* made = lists_->room_for(items, count);
    for (std::size_t i = 0; i < count; ++i) read(made[i]);
    items = {made, count};
  }

  template <class T> constexpr void read(T& value) {
    if constexpr (std::is_class_v<T>) {
      auto& [... members] = value;
      (read(members), ...);
    } else {
      const auto [low, high] = take();
      value = static_cast<T>(low | (std::uint64_t{high} << 32));
    }
  }

  std::span<const std::uint32_t> words_;
  std::string_view text_;
  std::size_t next_;
  Storage* lists_;
  bool is_sound_ = true;
};

}  // namespace sheen::kernel_abi
