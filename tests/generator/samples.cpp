// Stages that between them use most of the language. They are never run: the tests read and damage their text.
#include <sheen/sheen.hpp>

#include <bit>
#include <cassert>
#include <cstring>
#include <optional>
#include <utility>

#include "recorder.hpp"

// The tests put bodies of their own in this one.
namespace blank {

[[= sheen::stage]] double run(int i, bool b, char c, unsigned char byte, short s, unsigned u, long l, float f,
                              double d) {
  return i + b + c + byte + s + u + l + f + d;
}

}  // namespace blank

namespace statements {

#define SQUARE(x) ((x) * (x))

enum class mode : unsigned char { add, shift = 4, stop };
enum { rounds = 3 };
constexpr short weights[2][3] = {{1, -2, 3}, {'a', 0x10, 0b11}};

void order(int& low, int* high) {
  if (low <= *high) return;
  const int kept = low;
  low = *high, *high = kept;
}

unsigned mix(unsigned x, int by = 13) { return (x << by | x >> (32 - by)) ^ ~x % 7u; }

[[= sheen::stage]] long run(int x, mode chosen, float scale) {
  using word = unsigned long;
  static constexpr int limit = sizeof(word) * rounds;
  int items[4] = {x, SQUARE(x & 15), -x}, total{};
  for (int i = 0; i + 1 < 4; ++i) order(items[i], &items[i + 1]);
  for (int& item : items) item /= 3;
  for (const int* at = items; at != items + 4; at++) {
    if (auto rest = *at % 3; rest < 0 && x) continue;
    total += weights[x > 0][(at - items) % 3];
  }
  switch (chosen) {
    case mode::add: total += (int)scale; [[fallthrough]];
    case mode::shift: total >>= static_cast<int>(chosen); break;
    default: return -1L;
  }
  do total -= limit;
  while (total > 100 || !(x++ & 1));
  while (true)
    if (mix(total++) & 1) break;
  (x < 0 ? x : total) *= 2;
  return word(total) + mix(x, 5) + long{x} + (scale * 1.5e3 >= 2.f);
}

}  // namespace statements

namespace classes {

struct point {
  float x = 1, y = 2;
  point& operator+=(const point& other) {
    x += other.x;
    this->y += other.y;
    return *this;
  }
  friend point operator*(point p, float by) { return {p.x * by, p.y * by}; }
  bool operator==(const point&) const = default;
};

point operator-(const point& p) { return point{.x = -p.x, .y = -p.y}; }

class counter {
 public:
  static constexpr int most = 9;
  counter(int start) : count_(start) {}
  counter() : counter(most) {}
  explicit operator bool() const { return count_ < most; }
  int operator()(int by);
  int operator[](int i) const { return count_ * i; }

 protected:
  int count_;
};

int counter::operator()(int by) { return count_ += by; }

struct tracked : counter {
  using counter::counter;
  point places[2];
  static int twice(counter c) { return 2 * c[1]; }
  float twice(float f) const { return count_ + f * 2; }
};

namespace inner {
int pick(long) { return 1; }
int pick(double) { return 2; }
}  // namespace inner

[[= sheen::stage]] point run(point p, int n) {
  using namespace inner;
  tracked t(n), other;
  while (t) t(2);
  t.places[n & 1] += -p * t.twice(0.5f);
  auto& [x, y] = t.places[0];
  const point* chosen = p != other.places[1] ? &p : t.places;
  return {x + chosen->y + tracked::twice(t), y + pick(1L) + inner::pick(x) + tracked::twice(counter{n})};
}

}  // namespace classes

namespace templates {

template <class T>
concept small = sizeof(T) <= 4;

template <class T, int N = 2> struct vec {
  T items[N];
  template <class F> auto map(F f) const {
    vec<decltype(f(items[0])), N> result{};
    for (int i = 0; i < N; ++i) result.items[i] = f(items[i]);
    return result;
  }
};

template <class T> struct traits {
  using wide = long;
};
template <class T> struct traits<T*> {
  using wide = T;
};
template <class T> using wide_t = typename traits<T>::wide;
template <int N> constexpr int factorial = N * factorial<N - 1>;
template <> constexpr int factorial<0> = 1;

template <small T> int rank(T) { return 1; }
template <class T> int rank(T) { return 2; }
template <class T, int N> int rank(const vec<T, N>&) { return N; }

template <class... Ts> auto sum(Ts... values) { return (values + ... + sizeof...(Ts)); }

template <class T> decltype(auto) first(T&& whole) {
  if constexpr (requires { whole.items; }) {
    return (whole.items[0]);
  } else {
    return wide_t<int*>(whole);
  }
}

[[= sheen::stage]] float run(int x, float scale) {
  vec<int> v{{x, factorial<4>}};
  int calls = 0;
  auto scaled = v.map([&calls, scale](int item) -> float { return ++calls + item * scale; });
  auto twice = [=, two = 2](auto item) mutable { return item * two++ + x; };
  first(v) = twice(calls);
  return sum(first(scaled), rank(x), rank(1.0), rank(v), twice(scale), first(x), wide_t<char>{3});
}

}  // namespace templates

namespace idioms {

typedef struct {
  unsigned char bytes[4];
} packed;

enum side { left, right = 4 };

constexpr int triangle(int n) {
  int sum = 0;
  for (int i = 1; i <= n; ++i) sum += i;
  return sum;
}

static int negate(int x) { return -x; }
static int apply(int (*f)(int), const int (&row)[3]) { return f(row[0]) + (*f)(*(row + 2)); }

[[= sheen::stage]] int run(packed p, float f) {
  typedef unsigned int bits_t;
  constexpr int count = triangle(2);
  static_assert(count == 3, "three");
  assert(f >= 0);
  bits_t bits;
  std::memcpy(&bits, &f, sizeof bits);
  int row[count] = {p.bytes[left], "text"[bits & 3]};
  auto [a, b, c] = row;
  decltype(a) total = []<class... T>(T... each) { return (... | each); }(a, b, c);
  (void)alignof(packed);
  if constexpr (count > right) total = 0;
  return apply(negate, row) + total + (bits < UINT32_MAX ? right : left);
}

}  // namespace idioms

namespace standard {

std::optional<int> half(int x) {
  if (x % 2) return std::nullopt;
  return x / 2;
}

[[= sheen::stage]] float run(sheen::index<2> at, sheen::window<float, 1> w, std::span<const int> table) {
  using std::abs;
  std::array<float, 3> row{w[0, -1], w[0, 0], w[0, 1]};
  std::swap(row[0], row.back());
  auto [low, high] = std::pair(std::min(row[0], row[1]), std::numeric_limits<short>::max());
  for (int entry : table) low += half(entry).value_or(at.x);
  return abs(low) + std::sqrt(row[2]) + high + std::popcount(std::bit_cast<std::uint32_t>(low)) + table[at[0]];
}

}  // namespace standard

std::span<const sheen::generator::testing::sample> sheen::generator::testing::samples() {
  static constexpr sample all[] = {
      {"blank", transcript_of<^^::blank::run>},     {"statements", transcript_of<^^::statements::run>},
      {"classes", transcript_of<^^::classes::run>}, {"templates", transcript_of<^^::templates::run>},
      {"idioms", transcript_of<^^::idioms::run>},   {"standard", transcript_of<^^::standard::run>}};
  return all;
}
