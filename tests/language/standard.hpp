// Parts of the standard library that are read from its own headers.
#pragma once

#include <algorithm>
#include <bitset>
#include <cmath>
#include <expected>
#include <functional>
#include <inplace_vector>
#include <numeric>
#include <optional>
#include <random>
#include <ranges>
#include <span>
#include <tuple>
#include <utility>
#include <variant>

#include "language/probe.hpp"

namespace language_test::standard {

[[= sheen::stage]] inline probe engines(probe p) {
  std::minstd_rand small(p.u);
  std::philox4x32 counting(p.u);
  counting.discard(p.n);
  SAME(small()), SAME(counting());
  SAME(std::uniform_int_distribution<int>(p.a, 200)(small)),
      SAME(std::uniform_real_distribution<float>(-1, 3)(counting));
  SAME(std::bernoulli_distribution(0.3)(counting));
  NEAR(std::exponential_distribution<float>(2)(counting));
  return p;
}

[[= sheen::stage]] inline probe twister(probe p) {
  std::mt19937 engine(p.u);
  engine.discard(p.n);
  SAME(engine()), SAME(std::poisson_distribution<int>(3.5)(engine));
  return p;
}

template <class Range> int digest(Range&& range) {
  int made = 0;
  for (const int each : range) made = (made * 7 + each) % 10007;
  return made;
}

[[= sheen::stage]] inline probe views(probe p) {
  namespace views = std::views;
  std::array numbers{p.a, p.b, 3, p.n, 8};
  const int scale = p.b;
  SAME(digest(views::iota(0, p.n)));
  SAME(digest(views::iota(1, 9) | views::transform([scale](int x) { return x * scale; }) | views::take(p.n)));
  SAME(digest(numbers | views::filter([](auto x) { return x % 2 == 0; })));
  SAME(digest(numbers | views::reverse));
  int sum = 0;
  for (auto [i, x] : views::enumerate(numbers)) sum += int(i) * x;
  for (auto [a, b] : views::zip(numbers, views::iota(p.n))) a += b;
  SAME(sum), SAME(digest(numbers));
  return p;
}

template <class... F> struct overloaded : F... {
  using F::operator()...;
};

struct size_of {
  template <class A, class B> int operator()(A, B) const { return (10 * sizeof(A)) + sizeof(B); }
};

enum class fault { negative, large };

inline std::expected<int, fault> checked(int x) {
  if (x < 0) return std::unexpected(fault::negative);
  if (x > 50) return std::unexpected(fault::large);
  return x * 2;
}

[[= sheen::stage]] inline probe sums(probe p) {
  std::variant<int, float, std::array<short, 3>> one = p.a;
  if (p.n > 2) one = p.x;
  if (p.n > 5) one.emplace<2>(std::array<short, 3>{1, short(p.b), 3});
  SAME(one.index()), SAME(std::holds_alternative<float>(one) ? std::get<float>(one) : 0.0f),
      SAME(std::get_if<0>(&one) != nullptr);
  SAME(std::visit([](const auto& held) { return sizeof held; }, one));
  SAME(std::visit(overloaded{[](int x) { return float(x); }, [](float x) { return -x; },
                             [&](std::array<short, 3> x) { return x[1] + p.y; }},
                  one));
  SAME(std::visit(size_of{}, one, std::variant<char, double>(1.0)));
  std::variant<int, float> left = p.a, right = p.y;
  if (p.n & 1) left.swap(right);
  SAME(left < right), SAME(left == std::variant<int, float>(p.a));
  const std::expected<int, fault> result = checked(p.a);
  SAME(result ? *result : int(result.error())), SAME(result.value_or(-1)), SAME(checked(p.n).value());
  SAME(result.and_then(checked).transform([](int x) { return x + 1; }).value_or(0));
  SAME(std::optional<int>(p.a).value() + std::array{1, 2, 3}.at(p.n % 3));
  return p;
}

/// A move leaves it empty, and a copy counts itself.
struct handle {
  int id;
  explicit handle(int given) : id(given) {}
  handle(const handle& other) : id(other.id + 1000) {}
  handle(handle&& other) : id(std::exchange(other.id, 0)) {}
  handle& operator=(const handle& other) { return id = other.id + 2000, *this; }
  handle& operator=(handle&& other) { return id = std::exchange(other.id, 0), *this; }
};

[[= sheen::stage]] inline probe moves(probe p) {
  std::pair<handle, int> one(handle(p.a), 1), two = std::move(one);
  one = std::move(two);
  SAME(one.first.id), SAME(two.first.id);
  std::tuple<handle, long> three = std::move(one);
  std::tie(two.first, two.second) = std::move(three);
  SAME(one.first.id), SAME(two.first.id), SAME(std::get<0>(three).id);
  SAME(std::get<0>(std::tuple_cat(std::tuple<handle>(p.b), std::tuple<int>())).id);
  std::optional<handle> maybe;
  if (p.n & 1) maybe = std::move(two.first);
  const std::optional<handle> copy = maybe;
  SAME(copy ? copy->id : -1), SAME(two.first.id), SAME(maybe == std::nullopt);
  return p;
}

inline int sum_of(std::initializer_list<int> all) { return std::accumulate(all.begin(), all.end(), 0); }

[[= sheen::stage]] inline probe containers(probe p) {
  std::bitset<70> bits(p.w);
  bits.set(64 + (p.n & 3)).flip(p.n);
  bits <<= p.n;
  SAME(bits.count()), SAME(bits.test(p.u % 70)), SAME(bool(bits[3])), SAME((bits & std::bitset<70>(p.u)).to_ulong()),
      SAME(bits.any());
  std::inplace_vector<int, 12> stack{p.a, p.b};
  for (int i = 0; i < p.n; ++i) stack.push_back(i * p.a);
  stack.insert(stack.begin() + 1, 9);
  stack.pop_back();
  SAME(stack.size()), SAME(digest(stack)), SAME(stack.at(1)), SAME(sum_of({p.a, p.b, 4}));
  SAME(std::to_integer<int>(std::byte(p.u) >> 2 | std::byte{1}));
  return p;
}

[[= sheen::stage]] inline probe algorithms(probe p) {
  std::array<int, 6> a{p.a, p.b, 3, p.n, 3, -7}, b{};
  SAME(std::next_permutation(a.begin(), a.end())), SAME(digest(a));
  SAME(std::partition(a.begin(), a.end(), [](int x) { return x > 2; }) - a.begin()), SAME(digest(a));
  std::sort(a.begin(), a.begin() + 3), std::sort(a.begin() + 3, a.end());
  std::merge(a.begin(), a.begin() + 3, a.begin() + 3, a.end(), b.begin());
  SAME(digest(b)), SAME(std::set_intersection(b.begin(), b.end(), a.begin(), a.begin() + 3, a.begin() + 3) - a.begin());
  SAME(std::unique(b.begin(), b.end()) - b.begin()), SAME(std::search_n(a.begin(), a.end(), 1, 3) - a.begin());
  std::adjacent_difference(a.begin(), a.end(), b.begin());
  std::exclusive_scan(b.begin(), b.end(), a.begin(), 1);
  SAME(digest(a)), SAME(std::ranges::adjacent_find(b) - b.begin()), SAME(std::ranges::count(b.begin(), b.end(), 3));
  SAME(std::invoke(std::plus<>{}, p.a, p.b)), SAME(std::hermite(3, double(p.n)));
  return p;
}

}  // namespace language_test::standard
