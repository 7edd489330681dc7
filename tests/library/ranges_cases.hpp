// std::ranges. It has no include guard: see mirrored.hpp.

namespace ranges_cases {

using library_test::record, library_test::sample, library_test::sample_size;

/// Many elements have one key, so the choice among equals shows.
struct quarter {
  int operator()(int x) const { return x / 4; }
};

[[= sheen::stage]] inline record range_extremes(sample s) {
  record out;
  const float x = s.reals[0], y = s.reals[1];
  const std::span<const int> some(s.few, s.n / 2 + 1);
  out(std::ranges::min(x, y), std::ranges::max(x, y), std::ranges::clamp(x, -1.0f, 2.5f), std::ranges::min(s.reals),
      std::ranges::max(s.reals, std::ranges::greater{}));
  out(std::ranges::min(s.n, s.k, {}, quarter()), std::ranges::max(some, {}, quarter()),
      std::ranges::clamp(s.n, 5, 30, std::ranges::less{}, quarter()));
  const auto [low, high] = std::ranges::minmax(s.reals);
  out(low, high, std::ranges::minmax(x, y).min);
  out(std::ranges::min_element(some, {}, quarter()) - some.begin(), std::ranges::max_element(s.few) - s.few,
      std::ranges::minmax_element(some, {}, quarter()).max - some.begin());
  std::array<int, 2> a{s.few[0], s.n}, b{s.few[1], s.k};
  std::ranges::swap(a, b);
  out(std::ranges::min(a, b)[1], std::ranges::size(a), std::ranges::ssize(some), std::ranges::empty(some),
      *std::ranges::data(b), std::ranges::end(s.few) - std::ranges::begin(s.few));
  return out;
}

[[= sheen::stage]] inline record range_algorithms(sample s) {
  record out;
  const std::span<int> some(s.few, s.n);
  const auto odd = [](int x) { return x % 2 == 1; };
  out(std::ranges::find(some, 3) - some.begin(), std::ranges::find_if(s.few, odd, quarter()) - s.few,
      std::ranges::find_if_not(some, odd) - some.begin(), std::ranges::contains(some, 2, quarter()));
  out(std::ranges::count(some, 2), std::ranges::count_if(some, odd), std::ranges::all_of(some, odd),
      std::ranges::any_of(some, odd), std::ranges::none_of(some, odd), std::ranges::is_sorted(some.first(s.k / 8)));
  out(std::ranges::fold_left(s.reals, 1, std::plus<>()), std::ranges::fold_left(some, 0, std::plus<>()),
      std::ranges::equal(some.first(s.k / 9), some.last(s.n / 20)));

  int to[sample_size], sum = 0;
  std::ranges::fill(to, s.k);
  out(std::ranges::transform(some, to, std::negate<>(), quarter()).out - to);
  out(std::ranges::for_each(to, [&sum](int x) { sum = sum / 2 + x; }).in - to);
  std::ranges::generate(to, [&sum] { return ++sum; });
  out(std::ranges::copy(some, to).out - to);
  std::ranges::reverse(to);
  std::ranges::stable_sort(to, {}, quarter());
  out.digest(to, sample_size);
  std::ranges::nth_element(some, some.begin() + s.k, {}, quarter());
  out.digest(s.few, sample_size);
  out(std::ranges::sort(some, {}, quarter()) - some.begin());
  out.digest(s.few, sample_size);
  out(std::ranges::lower_bound(some, 2, {}, quarter()) - some.begin(),
      std::ranges::upper_bound(some, 2, {}, quarter()) - some.begin(),
      std::ranges::binary_search(some, 2, {}, quarter()));
  return out;
}

}  // namespace ranges_cases
