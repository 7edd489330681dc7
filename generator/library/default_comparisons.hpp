// What the algorithms compare with when they are given no predicate.
#pragma once

namespace sheen::generator::library::detail {

struct by_less {
  template <class A, class B> bool operator()(const A& a, const B& b) const { return a < b; }
};

struct by_equality {
  template <class A, class B> bool operator()(const A& a, const B& b) const { return a == b; }
};

}  // namespace sheen::generator::library::detail
