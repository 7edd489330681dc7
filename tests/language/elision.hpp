// Which returned locals are copied.
#pragma once

#include "language/probe.hpp"

namespace language_test::elision {

struct counted {
  int value, copies = 0;
  constexpr counted(int start) : value(start) {}
  constexpr counted(const counted& other) : value(other.value), copies(other.copies + 10) {}
  constexpr counted(counted&& other) : value(other.value), copies(other.copies + 1) {}
};

// clang-format off
inline counted twice(int n) { counted x(n); if (n & 1) return x; return ((x)); }
inline counted shadowed(int n) { counted x(n); if (n & 1) { counted x(2); return x; } return x; }
inline counted reused(int n) { if (n & 1) { counted x(1); return x; } counted x(2); return x; }
inline counted in_header(int n) { if (counted x(n); n & 1) return x; return counted(2); }
inline counted in_loop(int n) { for (counted x(n); n & 1;) return x; return 2; }
inline counted not_first(int n) { if (n & 1) return 1; counted x(n); return x; }
inline counted with_lambda(int n) { const auto f = [] { return 1; }; counted x(f() + n); [] { return; }(); return x; }
inline counted parameter(counted x) { return x; }
inline counted constant(int) { constexpr counted x(1); return x; }
inline counted kept(int) { static constexpr counted x(1); return x; }
// clang-format on

[[= sheen::stage]] inline probe scopes(probe p) {
  SAME(twice(p.n).copies), SAME(shadowed(p.n).copies), SAME(reused(p.n).copies), SAME(in_header(p.n).copies);
  SAME(in_loop(p.n).copies), SAME(not_first(p.n).copies), SAME(with_lambda(p.n).copies);
  SAME(parameter(p.n).copies), SAME(constant(p.n).copies), SAME(kept(p.n).copies);
  return p;
}

// clang-format off
inline counted never(int n) { counted x(n); if (false) return 1; return x; }
inline counted never_same(int n) { counted x(n); if (false) { auto f = [] { return 1; }; return x; } return x; }
inline counted discarded(int n) { counted x(n); if constexpr (false) return 1; return x; }
inline auto deduced(int n) { counted x(n); if (n & 1) return x; if constexpr (false) return counted(1); return x; }
inline counted asking(int n) { counted x(n); if consteval { return 1; } return x; }
template <bool Other> counted instance(int n) { counted x(n); if constexpr (Other) return 1; return x; }
template <> inline counted instance<true>(int n) { counted x(n); if constexpr (false) return 1; return x; }
template <bool Other> counted tested(int n) { counted x(n); if (Other) return 1; return x; }
template <class T> struct maker { static counted make(int n) { counted x(n); if constexpr (false) return 1; return x; } };
counted abbreviated(auto n) { counted x(n); if constexpr (false) return 1; return x; }
// clang-format on

[[= sheen::stage]] inline probe branches(probe p) {
  SAME(never(p.n).copies), SAME(never_same(p.n).copies), SAME(discarded(p.n).copies), SAME(deduced(p.n).copies);
  SAME(asking(p.n).copies), SAME(instance<false>(p.n).copies), SAME(instance<true>(p.n).copies);
  SAME(tested<false>(p.n).copies), SAME(maker<int>::make(p.n).copies), SAME(abbreviated(p.n).copies);
  // clang-format off
  SAME([](int n) -> counted { counted x(n); if constexpr (false) return 1; return x; }(p.n).copies);
  SAME([](auto n) -> counted { counted x(n); if constexpr (false) return 1; return x; }(p.n).copies);
  // clang-format on
  return p;
}

}  // namespace language_test::elision
