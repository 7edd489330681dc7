// The class templates. It has no include guard: see mirrored.hpp.

namespace container_cases {

using library_test::record, library_test::sample;

template <class A, class B> void note_order(record& out, const A& a, const B& b) {
  out(a == b, a != b, a<b, a> b, a <= b, a >= b);
}

/// Has no default constructor, no `<=>`, and a `swap` that leaves a trace.
struct marked {
  int value;
  explicit marked(int from) : value(from) {}
  bool operator==(const marked& other) const { return value == other.value; }
  bool operator<(const marked& other) const { return value < other.value; }
  friend void swap(marked& a, marked& b) {
    const int old = a.value;
    a.value = b.value + 100;
    b.value = old;
  }
};

[[= sheen::stage]] inline record arrays(sample s) {
  record out;
  std::array<int, 3> a = {s.few[0], s.few[1], s.few[2]}, b{s.few[0], s.few[3]};
  note_order(out, a, b);
  out(a.front(), a.back(), a[s.k % 3], a[std::size_t(1)], *a.data(), a.size(), a.max_size(), a.empty(),
      a.cend() - a.cbegin());
  a.swap(b);
  std::get<2>(a) += 5;
  b.fill(s.n);
  std::swap(a, b);
  auto [x, y, z] = b;
  out(x, y, z, std::get<0>(a), std::size(a), *std::begin(b), std::array<int, 0>().empty());
  std::array<std::array<float, 2>, 2> grid{{{s.reals[0], s.reals[1]}, {s.reals[2], s.reals[3]}}};
  note_order(out, grid[0], grid[1]);
  for (const auto& row : grid)
    for (float value : row) out(value);
  std::array<marked, 1> p{marked(s.n)}, q{marked(s.k)};
  std::swap(p, q);
  note_order(out, p, q);
  out(p[0].value, q[0].value, std::to_array({s.n, 2, s.k})[s.k % 3], std::to_array(s.reals).back());
  return out;
}

inline int weighted_sum(std::span<const int> values) {
  int sum = 0;
  for (int value : values) sum = sum % 1000 * 3 + value;
  return sum;
}

[[= sheen::stage]] inline record spans(sample s) {
  record out;
  std::span<int> some(s.few, s.n), none;
  std::span<const int, 48> all(s.few);
  out(some.size(), some.size_bytes(), some.empty(), none.size(), all.front(), all.back(), all[s.k / 2], *all.data(),
      all.extent);
  out(weighted_sum(some), weighted_sum(s.few), weighted_sum(all), weighted_sum({s.few + s.k, s.few + s.n}));
  out(weighted_sum(some.first(s.k)), weighted_sum(some.last(s.k)), weighted_sum(some.subspan(s.k)));
  out(weighted_sum(some.subspan(s.k / 2, s.k / 2)), weighted_sum(some.subspan(s.k, std::dynamic_extent)));
  out(weighted_sum(all.first<3>()), weighted_sum(all.last<4>()), weighted_sum(all.subspan<40>()),
      weighted_sum(all.subspan<2, 5>()));
  std::array<int, 4> local = {1, 2, 3, 4};
  std::span<int> view = local;
  view[s.k % 4] = s.n;
  out(weighted_sum(local), view.end() - view.begin());
  return out;
}

template <class View> void note_shape(record& out, View view) {
  out(view.rank(), view.rank_dynamic(), view.size(), view.empty(), *view.data_handle());
  for (int axis = 0; axis < int(view.rank()); ++axis)
    out(view.extent(axis), view.stride(axis), view.static_extent(axis), view.extents().extent(axis));
}

[[= sheen::stage]] inline record mdspans(sample s) {
  record out;
  const int rows = 1 + s.n % 4, y = s.k % rows, x = s.k % 3;
  std::mdspan<int, std::dims<2, int>> plane(s.few, rows, 3);
  plane[y, x] += 50;
  std::mdspan<const int, std::dims<2>> readable = plane;
  std::mdspan<int, std::dims<1>> line(s.few, s.n);
  std::mdspan<int, std::extents<int, 4, std::dynamic_extent, 3>> block(s.few, rows);
  std::mdspan<int, std::extents<short, 2, 3>, std::layout_left> fixed(s.few);
  std::mdspan<int, std::dims<3, int>, std::layout_left> columns(s.few, std::dims<3, int>(4, rows, 3));
  std::mdspan<int, std::dims<4, unsigned>> deep(s.few, 2, rows, 2, 3);
  out(readable[y, 2], plane[std::array<int, 2>{y, x}], block[3, y, x], fixed[1, x], columns[2, y, x], deep[1, y, 1, x]);
  if (s.k < s.n) out(line[s.k]);
  note_shape(out, readable);
  note_shape(out, line);
  note_shape(out, block);
  note_shape(out, fixed);
  note_shape(out, columns);
  note_shape(out, deep);
  out(block.extents() == std::extents<short, 4, 2, 3>(), plane.extents() == readable.extents());
  return out;
}

[[= sheen::stage]] inline record pairs(sample s) {
  record out;
  std::pair<int, float> a(s.few[0], s.reals[0]), b = {s.few[1], s.reals[1]}, zero;
  note_order(out, a, b);
  std::pair<long, double> wide = a;
  a = std::make_pair(std::uint8_t(s.words[0]), s.n);
  std::swap(a, b);
  auto& [first, second] = b;
  ++first;
  out(wide.first, wide.second, std::get<0>(b), second, std::get<float>(a), zero.first, zero.second);
  std::pair<int&, int&> p(s.few[0], s.few[1]), q(s.few[2], s.few[3]);
  std::swap(p, q);
  p = q;
  q.second = -1;
  out.digest(s.few, 4);
  std::pair<marked, int> m(s.n / 9, 1), n(marked(s.k / 9), s.k % 3);
  note_order(out, m, n);
  m.swap(n);
  out(m.first.value, n.first.value, m.second);
  return out;
}

inline std::tuple<int, float, bool> three_things(const sample& s) { return {s.n, s.reals[0], s.k > 9}; }

[[= sheen::stage]] inline record tuples(sample s) {
  record out;
  auto [n, x, large] = three_things(s);
  std::tuple<int, float, bool> a = three_things(s), zero;
  std::tuple<long, double, int> wide = a;
  out(n, x, large, std::get<float>(a), std::get<0>(wide), std::get<1>(wide), std::get<2>(three_things(s)),
      std::get<1>(zero));
  note_order(out, std::tie(s.few[0], s.reals[0], s.few[1]), std::make_tuple(s.few[2], s.reals[1], s.few[3]));
  std::tie(n, std::ignore, large) = std::make_tuple(s.k, 1.5, 0);
  std::tie(s.few[0], s.few[1]) = std::make_pair(s.few[1], s.few[0] + 1);
  auto p = std::tie(s.few[2], s.few[3]), q = std::tie(s.few[4], s.few[5]);
  std::swap(p, q);
  std::get<0>(q) += n;
  out.digest(s.few, 6);
  std::swap(a, zero);
  std::tuple<int, int> from_pair = std::make_pair(s.n, s.k);
  auto joined = std::tuple_cat(from_pair, zero);
  out(large, std::get<1>(joined), std::get<3>(joined), std::apply([](int i, int j) { return i - 2 * j; }, from_pair));
  out(std::get<0>(std::tuple<int>(s.k)), std::get<1>(std::forward_as_tuple(n, x)), std::tuple<>() == std::tuple<>());
  return out;
}

inline std::optional<int> if_even(int x) {
  if (x % 2 != 0) return std::nullopt;
  return x / 2;
}

[[= sheen::stage]] inline record optionals(sample s) {
  record out;
  std::optional<int> a = if_even(s.few[0]), b = if_even(s.few[1]), none;
  note_order(out, a, b);
  note_order(out, a, 2);
  note_order(out, 2.5f, b);
  out(a.has_value(), !b, a == std::nullopt, std::nullopt != b, a.value_or(-1), none.value_or(2.5f), a ? *a : 9);
  out(a.and_then([](int x) { return if_even(x); }).value_or(-1),
      a.transform([](int x) { return x * 0.5f; }).value_or(-1));
  out(a.or_else([&] { return b; }).value_or(-1), *std::make_optional(s.reals[0]));
  std::optional<float> converted = a;
  std::optional<bool> flag(a);
  std::optional<std::optional<int>> nested = a;
  out(converted.value_or(-1), flag.has_value(), flag.value_or(true), nested.has_value(), nested->has_value());
  std::swap(a, b);
  none = s.n;
  *none += 1;
  b.swap(none);
  out(a.value_or(-1), *b, none.value_or(-1));
  a = {};
  b = std::nullopt;
  none.reset();
  out(a.has_value(), b.has_value(), none.has_value());
  std::optional<std::pair<int, int>> both({s.n, s.k}), placed(std::in_place, 1, s.k);
  out(both->second, placed->second);
  return out;
}

[[= sheen::stage]] inline record optionals_without_a_default(sample s) {
  record out;
  std::optional<marked> held;
  if (s.k > 9) out(held.emplace(s.n).value);
  out(held.value_or(marked(-1)).value, held == marked(20));
  return out;
}

template <class T> void note_parts(record& out, std::complex<T> z) { out(z.real(), z.imag()); }

/// Only exact results are noted: the sweeps cover the rest.
[[= sheen::stage]] inline record complex_numbers(sample s) {
  record out;
  const float x = s.reals[4];
  std::complex<float> a(s.reals[0], s.reals[1]), b{s.reals[2], s.reals[3]}, zero, real_only = x;
  for (auto z : {a + b, a - b, a * b, a + x, a - x, a * x, x + a, x - a, x * a, -a, +a, std::conj(a), zero, real_only})
    note_parts(out, z);
  out(a == b, a != b, a == x, x != a, real_only == x, std::real(a), std::imag(a), std::norm(a));
  out(std::real(s.n), std::imag(x), std::norm(s.k));
  note_parts(out, std::conj(x));
  std::complex<double> wide = a;
  wide *= 0.1;
  b += wide;
  b -= wide * wide;
  b *= wide;
  b *= b;
  note_parts(out, b);
  a = wide;
  a.real(a.imag());
  a.imag(x);
  zero = x;
  auto [re, im] = a;
  out(re, im, std::get<1>(zero), std::complex<float>(wide).real());
  note_parts(out, std::pow(a, s.k % 6));
  return out;
}

}  // namespace container_cases
