// The front end never reads the generator's own text, or the parts of the standard library that need a heap or an
// operating system. They are most of a small file's tokens, so only their declarations are indexed.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "lexer.hpp"

namespace sheen::scan {

/// Whether a device has no use for what a standard header defines, by the start of its name.
inline bool is_for_the_host(std::string_view path) {
  // clang-format off
  constexpr std::string_view starts[] = {
      // Text, files, time and threads.
      "basic_ios", "basic_string", "charconv", "chrono_io", "codecvt", "format", "fs_", "fstream", "ios", "iomanip",
      "istream", "locale", "mutex", "ostream", "quoted_string", "regex", "sstream", "std_mutex", "std_thread",
      "stop_token", "stream", "text_encoding", "unicode", "glue_",
      // What allocates.
      "alloc", "cpyfunc", "deque", "exception", "forward_list", "funcwrap", "generator", "hashtable", "indirect", "list",
      "memory_resource", "mofunc", "new_allocator", "node_handle", "out_ptr", "shared_ptr", "std_function", "stdexcept",
      "stl_bvector", "stl_deque", "stl_list", "stl_map", "stl_multi", "stl_set", "stl_tree", "stl_vector",
      "system_error", "unique_ptr", "unordered_", "uses_allocator", "valarray", "vector",
      // What the host compiler evaluates, or the device library stands in for.
      "array", "atomic", "limits", "mdspan", "meta", "ratio", "span", "tuple", "type_traits"};
  // clang-format on
  return std::ranges::any_of(starts, [&](std::string_view start) { return file_name_of(path).starts_with(start); });
}

class unread_bodies {
 public:
  bool in_host_header = false;

  /// Takes each token in turn. True for one between the braces of such a function or class.
  bool holds(const lexeme& next) {
    if (depth_in_body_ > 0) {
      depth_in_body_ += (next.word == "{"_n) - (next.word == "}"_n);
      return depth_in_body_ > 0;
    }
    if (next.word == "{"_n) {
      open_brace();
    } else if (next.word == "}"_n && !open_.empty()) {
      open_.pop_back();
    }
    const bool is_function = next.word == "("_n && head_ == head::list_of_names;
    if (next.word == "{"_n || next.word == "}"_n || next.word == ";"_n || is_function) {
      head_ = head::other;
    } else if (next.word == "namespace"_n) {
      head_ = head::name_space;
      next_place_ = around();
    } else if (head_ == head::name_space && next.kind == token_kind::identifier) {
      next_place_ = inside(next_place_, next.word);
    } else if (next.word == "enum"_n || (next.kind == token_kind::string && previous_ == "extern"_n)) {
      head_ = head::list_of_names;
    }
    previous_ = next.word;
    return false;
  }

 private:
  enum class place : std::uint8_t { global, sheen, generator, standard, unread, other };
  enum class head : std::uint8_t { other, name_space, list_of_names };

  static place inside(place outer, name word) {
    switch (outer) {
      case place::global: return word == "std"_n ? place::standard : word == "sheen"_n ? place::sheen : place::other;
      case place::sheen: return word == "generator"_n ? place::generator : place::other;
      case place::generator: return word == "library"_n ? place::other : place::unread;
      default: return outer;
    }
  }

  [[nodiscard]] place around() const { return open_.empty() ? place::global : open_.back(); }

  void open_brace() {
    if (head_ == head::name_space) {
      open_.push_back(previous_ == "namespace"_n ? inside(around(), 0) : next_place_);
    } else if (head_ == head::other && (around() == place::unread || around() == place::generator ||
                                        (around() == place::standard && in_host_header))) {
      depth_in_body_ = 1;
    } else {
      open_.push_back(head_ == head::other ? place::other : around());
    }
  }

  std::vector<place> open_;
  place next_place_ = place::global;
  head head_ = head::other;
  name previous_ = 0;
  int depth_in_body_ = 0;
};

}  // namespace sheen::scan
