// The device reads the text that the compiler read: whatever defined a macro, and whichever header holds a name.
#pragma once

#include <math.h>

#include <cfloat>
#include <climits>
#include <functional>

#include "language/probe.hpp"

#define TEXT_HEADER "language/system_header.inl"
#include TEXT_HEADER

namespace language_test::text {
struct never_used {
  int value;
};
}  // namespace language_test::text

template <> struct std::less<language_test::text::never_used> {
  bool operator()(language_test::text::never_used, language_test::text::never_used) const { return true; }
};

namespace language_test::text {

// clang-format off
#define STEP 1
#pragma push_macro("STEP")
#undef STEP
#define STEP 2
inline int pushed_step() { return STEP; }
#define RESTORE_STEP _Pragma("pop_macro(\"STEP\")")
RESTORE_STEP

#if __COUNTER__ >= 0
constexpr int host_counter = __COUNTER__;
inline int counted() { return __COUNTER__ - host_counter; }
#endif

#pragma GCC push_options
#pragma GCC optimize("O1")
#ifdef __OPTIMIZE__
#define OPTIMISED 1
#else
#define OPTIMISED 0
#endif
#pragma GCC pop_options

#define WORD(x) #x
#define SECOND(first, second) second
#define SHIFTER(name, bits) inline unsigned name##_##bits(unsigned x) { return x << bits; }
SHIFTER(left, 1) SHIFTER(left, 2)

// The definitions are in another order than the declarations.
inline int kind(int);
inline int kind(float);
#define KINDS inline int kind(float) { return 1; } inline int kind(int) { return 2; }
KINDS

inline int on_one_line(char); inline int on_one_line(long) { return 1; } inline int on_one_line(char) { return 2; }
struct tiny { int v; tiny(int x) : v(x) {} tiny() : tiny(4) {} int get() { return v; } int get() const { return -v; } };

inline constexpr auto first = [](int x) { return x + STEP; }; inline constexpr auto second = [](int x) { return x * 3; };
inline constexpr auto in_macro = SECOND(0, [](int x) { return x - 7; });

inline int größe(int ß) { return ß + 1; }

inline int
  spread_out
  (int x) { return x + 5; }

#undef NDEBUG
#include <cassert>
inline int asserting(int x) { assert(++x); return x; }
#define NDEBUG
#include <cassert>
inline int not_asserting(int x) { assert(++x); return x; }
#undef NDEBUG
#include <cassert>

namespace {
using vendor::detail::pick;
inline int pick(char) { return 3; }
inline int picked() { return pick(0); }
}

// Specialisations that share a location.
#define EACH_TYPE(make) make(int, 2) make(char, 3)
template <class T> int special(int) { return 0; }
template <class T> int deduced(T) { return 0; }
template <class T> struct trait { static int get() { return 0; } int member() const { return 0; } template <class U> int inner() const { return 1; } };
#define SPECIAL(T, k) template <> inline int special<T>(int) { return k; } template <> inline int deduced(T) { return k + 2; }
#define TRAIT(T, k) template <> struct trait<T*> { static int get() { return k; } }; template <> inline int trait<T>::member() const { return k + 4; }
#define INNER(T, k) template <> template <> inline int trait<long>::inner<T>() const { return k + 6; }
EACH_TYPE(SPECIAL)
EACH_TYPE(TRAIT)
EACH_TYPE(INNER)
#define TOGETHER template <unsigned N> int valued() { return 0; } template <> inline int valued<1>() { return 70; }
TOGETHER

#define IN_SPACE(space, k) namespace space { struct box { int value = k; }; inline constexpr auto add = [](int x) { return x + k; }; }
IN_SPACE(one, 1) IN_SPACE(two, 2)
#define SCALER(T, k) inline constexpr auto times_##k = [](T x) { return x * k; };
EACH_TYPE(SCALER)

// An unnamed namespace counts as a using-directive.
namespace hiding {
struct tag {};
inline int by_argument(tag, long) { return 1; }
inline namespace v1 { inline int qualified(long) { return 2; } }
namespace detail { inline int nominated(int) { return 3; } }
using namespace detail;
namespace {
inline int by_argument(tag, int) { return 4; }
inline int qualified(int) { return 5; }
inline int nominated(char) { return 6; }
}
}

#define EXCHANGE_ANY(a, b) do { __typeof__(a) held = a; a = b; b = held; } while (0)
// clang-format on

[[= sheen::stage]] inline probe namesakes(probe p) {
  SAME(special<int>(0)), SAME(special<char>(0)), SAME(special<long>(0));
  SAME(deduced(1)), SAME(deduced('c')), SAME(deduced(1.0f));
  SAME(trait<int*>::get()), SAME(trait<char*>::get()), SAME(trait<int>::get());
  SAME(trait<int>().member()), SAME(trait<char>().member()), SAME(trait<long>().member());
  SAME(trait<long>().inner<int>()), SAME(trait<long>().inner<char>()), SAME(trait<long>().inner<long>());
  SAME(valued<1>()), SAME(valued<2>());
  SAME(one::box().value * 10 + two::box().value), SAME(one::add(p.a)), SAME(two::add(p.a));
  SAME(times_2(p.a)), SAME(times_3(p.a));
  SAME(by_argument(hiding::tag(), 1)), SAME(hiding::qualified(1)), SAME(hiding::nominated(1));
  int pair[2] __attribute__((aligned(16))) = {p.a, p.b};
  EXCHANGE_ANY(pair[0], pair[1]);
  SAME(pair[0]);
  return p;
}

[[= sheen::stage]] inline probe macros_of_every_origin(probe p) {
#ifdef PATH_MAX
  SAME(PATH_MAX);
#endif
#if defined(__SSE2__) && __has_include(<bit>) && __has_builtin(__builtin_popcount)
  SAME(__SIZEOF_POINTER__ + __GNUC__);
#endif
  SAME(VENDOR_GAIN * p.a), SAME(pushed_step() * 10 + STEP), SAME(counted()), SAME(OPTIMISED);
  SAME(sizeof WORD(a + b)), SAME(WORD(xyz)[p.n % 3]);
  SAME(DBL_MAX), SAME(DBL_EPSILON), SAME(DBL_TRUE_MIN), SAME(FLT_TRUE_MIN), SAME(HUGE_VALF), SAME(FP_ILOGB0);
  const int* none = NULL;
  SAME(none == nullptr);
  const int line = SECOND(0,  //
                          __LINE__);
  SAME(line);
  SAME(asserting(p.n) * 100 + not_asserting(p.n));
  return p;
}

[[= sheen::stage]] inline probe declarations(probe p) {
  SAME(left_1(p.u) + left_2(p.u));
  SAME(kind(1) * 10 + kind(1.0f));
  SAME(on_one_line('c') * 10 + on_one_line(1l));
  const tiny fixed;
  SAME(tiny(p.a).get() + fixed.get());
  SAME(first(p.a)), SAME(second(p.a)), SAME(in_macro(p.a));
  SAME(größe(p.a) + spread_out(p.b));
  SAME(picked());
  SAME(std::less<int>()(p.a, p.b));
  return p;
}

[[= sheen::stage]] inline probe system_headers(probe p) {
  SAME(vendor_width(vendor_range{p.a, p.b}) + vendor_scaled(p.n) + vendor_exact);
  SAME(vendor::version() + vendor::twice(p.a) + vendor::v2::twice(p.b));
  SAME(vendor::pick(1) * 10 + vendor::pick(1l));
  SAME(doubled(vendor::length{p.a}) + vendor::measure({p.b}));
  SAME(abs(p.x)), SAME(abs(p.a)), SAME(fabs(p.x)), SAME(floorf(p.y));
  return p;
}

// clang-format off
#line 7 "grammar.y"
inline int renumbered(int x) { return x + __LINE__; }
#line 7
inline int renumbered(float) { return __LINE__ + 1; }
// clang-format on

[[= sheen::stage]] inline probe line_directives(probe p) {
  SAME(renumbered(p.a)), SAME(renumbered(p.x));
  return p;
}

}  // namespace language_test::text
