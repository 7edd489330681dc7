// The front end never reads the text of namespace `std`, whose place the device library takes, or that of the generator
// itself. They are three quarters of a small file's tokens, so only their declarations are indexed.
#pragma once

#include <vector>

#include "lexer.hpp"

namespace sheen::scan {

class unread_bodies {
 public:
  /// Takes each token in turn. True for one between the braces of a function or class of those namespaces.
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
  enum class place : std::uint8_t { global, sheen, generator, unread, other };
  enum class head : std::uint8_t { other, name_space, list_of_names };

  static place inside(place outer, name word) {
    switch (outer) {
      case place::global: return word == "std"_n ? place::unread : word == "sheen"_n ? place::sheen : place::other;
      case place::sheen: return word == "generator"_n ? place::generator : place::other;
      case place::generator: return word == "library"_n ? place::other : place::unread;
      default: return outer;
    }
  }

  [[nodiscard]] place around() const { return open_.empty() ? place::global : open_.back(); }

  void open_brace() {
    if (head_ == head::name_space) {
      open_.push_back(previous_ == "namespace"_n ? inside(around(), 0) : next_place_);
    } else if (head_ == head::other && (around() == place::unread || around() == place::generator)) {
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
