// <algorithm>, <numeric> and <iterator> on ranges. It has no include guard: see mirrored.hpp.

namespace algorithm_cases {

using library_test::record, library_test::sample, library_test::sample_size;

/// Many elements are equivalent under it, so the order that they end in shows.
struct by_quarter {
  bool operator()(int a, int b) const { return a / 4 < b / 4; }
};

[[= sheen::stage]] inline record searching(sample s) {
  record out;
  const int *first = s.few, *last = first + s.n;
  auto odd = [](int x) { return x % 2 == 1; };
  out(std::find(first, last, 3) - first, std::find_if(first, last, odd) - first,
      std::find_if_not(first, last, odd) - first);
  out(std::all_of(first, last, odd), std::any_of(first, last, odd), std::none_of(first, last, odd));
  out(std::count(first, last, 2), std::count_if(first, last, odd));
  out(std::adjacent_find(first, last) - first, std::adjacent_find(first, last, std::greater<>()) - first);
  out(std::is_sorted(first, first + s.k), std::is_sorted(first, last, by_quarter()),
      std::is_sorted_until(first, last) - first);
  int sum = 0;
  std::for_each(first, last, [&sum](int x) { sum = sum / 2 + x; });
  out(sum, std::distance(first, last), *std::next(first), *std::prev(std::end(s.few), 2), std::size(s.few),
      std::ssize(s.few));
  std::advance(first, 5);
  out(*first, *std::cbegin(s.few), *std::data(s.few), std::empty(s.few), std::cend(s.few) - first);
  return out;
}

[[= sheen::stage]] inline record extremes(sample s) {
  record out;
  const int *first = s.few, *last = first + s.n;
  out(std::min_element(first, last) - first, std::max_element(first, last) - first);
  out(std::min_element(first, last, by_quarter()) - first, std::max_element(first, last, by_quarter()) - first);
  auto [least, greatest] = std::minmax_element(first, last, by_quarter());
  out(least - first, greatest - first);
  auto ends = std::minmax_element(s.reals, s.reals + s.n % 9);
  out(ends.first - s.reals, ends.second - s.reals);
  const float x = s.reals[0], y = s.reals[1];
  out(std::min(x, y), std::max(x, y), std::min(0.0f, -0.0f), std::clamp(x, -1.0f, 2.5f),
      std::clamp(s.n, 5, 30, by_quarter()));
  out(std::min(s.n, s.k, by_quarter()), std::max(s.n, s.k, by_quarter()), std::max<float>(s.k, x));
  auto [low, high] = std::minmax(x, y);
  out(low, high);
  return out;
}

[[= sheen::stage]] inline record comparing(sample s) {
  record out;
  const int *a = s.few, *b = s.few + 24;
  const int n = s.n / 8, k = s.k / 8;
  auto alike = [](int x, int y) { return x / 8 == y / 8; };
  out(std::equal(a, a + n, b), std::equal(a, a + n, b, alike), std::equal(a, a + n, b, b + k),
      std::equal(a, a + n, b, b + k, alike));
  out(std::mismatch(a, a + n, b).first - a, std::mismatch(a, a + n, b, alike).second - b,
      std::mismatch(a, a + n, b, b + k).first - a);
  out(std::lexicographical_compare(a, a + n, b, b + k), std::lexicographical_compare(a, a + k, b, b + n, by_quarter()));
  return out;
}

[[= sheen::stage]] inline record copying(sample s) {
  record out;
  int to[sample_size] = {}, next = 0;
  const int *first = s.few, *last = first + s.n;
  auto note = [&](int* end) {
    out(end - to);
    out.digest(to, sample_size);
  };
  note(std::copy(first, last, to));
  note(std::copy_backward(to, to + s.k, to + s.n));
  note(std::copy_n(first + 1, s.k / 2, to));
  note(std::copy_if(first, last, to, [](int x) { return x > 5; }));
  note(std::reverse_copy(first, last, to));
  note(std::move(to + s.k, to + s.n, to));
  note(std::transform(first, last, to, to, std::minus<>()));
  note(std::transform(to, to + s.k, to, std::negate<int>()));
  std::replace(to, to + s.n, 0, 77);
  std::replace_if(to, to + s.n, [](int x) { return x < -3; }, 78);
  note(std::fill_n(to, s.k / 3 - 1, 9));
  std::fill(to + s.k / 2, to + s.k, s.n);
  note(std::generate_n(to, s.k / 4, [&next] { return next += 3; }));
  std::generate(to + s.k, to + s.n, [next]() mutable { return ++next; });
  note(to);
  return out;
}

[[= sheen::stage]] inline record rearranging(sample s) {
  record out;
  int *first = s.few, *last = first + s.n;
  auto note = [&](int* end) {
    out(end - first);
    out.digest(first, sample_size);
  };
  std::reverse(first, last);
  note(std::rotate(first, first + s.k, last));
  note(std::swap_ranges(first, first + s.k / 2, first + 24));
  note(std::partition(first, last, [](int x) { return x % 3 == 0; }));
  std::iter_swap(first, first + 7);
  note(std::remove(first, last, 1));
  note(std::remove_if(first, last, [](int x) { return x % 5 == 2; }));
  note(std::unique(first, last));
  note(std::unique(first, last, [](int a, int b) { return a / 2 == b / 2; }));
  return out;
}

[[= sheen::stage]] inline record sorting(sample s) {
  record out;
  sample a = s, b = s, c = s;
  std::sort(a.few, a.few + s.n, by_quarter());
  out.digest(a.few, sample_size);
  std::stable_sort(b.few, b.few + s.n, by_quarter());
  out.digest(b.few, sample_size);
  std::nth_element(c.few, c.few + s.k, c.few + s.n);
  out.digest(c.few, sample_size);
  int *first = s.few, *last = first + s.n;
  std::sort(first, last);
  out.digest(first, sample_size);
  const int wanted = s.k / 2;
  out(std::lower_bound(first, last, wanted) - first, std::upper_bound(first, last, wanted) - first,
      std::binary_search(first, last, wanted));
  auto run = std::equal_range(first, last, wanted, by_quarter());
  out(run.first - first, run.second - first, std::partition_point(first, last, [](int x) { return x < 9; }) - first);
  return out;
}

[[= sheen::stage]] inline record backwards(sample s) {
  record out;
  const std::span<int> some(s.few, s.n);
  std::array<int, 4> four{s.few[0], s.few[1], s.few[2], s.few[3]};
  auto at = std::find(some.rbegin(), some.rend(), 3);
  out(at.base() - some.begin(), std::distance(at, some.rend()), at < some.rend(), at >= some.rbegin() + s.k);
  auto back = std::rbegin(four);
  out(*back++);
  out(back[1], *(back - 1), *(std::rend(s.few) - 1), *std::rbegin(s.few), back > four.rbegin(), back <= four.rend());
  std::sort(some.rbegin(), some.rend(), by_quarter());
  out(std::move_backward(s.few, s.few + s.k, s.few + s.n) - s.few, some.cend() - some.cbegin());
  out.digest(s.few, sample_size);
  out(std::next_permutation(four.begin(), four.end()));
  out(std::prev_permutation(s.few, s.few + s.k));
  out.digest(four.data(), 4);
  out.digest(s.few, sample_size);
  return out;
}

[[= sheen::stage]] inline record heaps(sample s) {
  record out;
  sample a = s;
  std::partial_sort(a.few, a.few + s.k, a.few + s.n, by_quarter());
  out.digest(a.few, sample_size);
  std::make_heap(s.few, s.few + s.k, by_quarter());
  out.digest(s.few, sample_size);
  for (int size = s.k + 1; size <= s.n; ++size) std::push_heap(s.few, s.few + size, by_quarter());
  if (s.n == 0) return out;
  std::pop_heap(s.few, s.few + s.n, by_quarter());
  out.digest(s.few, sample_size);
  std::sort_heap(s.few, s.few + s.n - 1, by_quarter());
  out.digest(s.few, sample_size);
  return out;
}

[[= sheen::stage]] inline record folding(sample s) {
  record out;
  const float *x = s.reals, *end = x + s.n % 9;
  out(std::accumulate(x, end, 0.5f), std::accumulate(x, end, 1.0, std::multiplies<>()),
      std::inner_product(x, end, s.few, 0.0f));
  out(std::reduce(x, end), std::reduce(x, end, 0.25), std::reduce(x, end, 1.0f, std::multiplies<float>()));
  out(std::transform_reduce(x, end, x, 0.0f),
      std::transform_reduce(x, end, 0.0f, std::plus<>(), [](float v) { return v * 0.3f; }));
  int to[sample_size] = {};
  const int *first = s.few, *last = first + s.n;
  out.digest(to, int(std::partial_sum(first, last, to) - to));
  out.digest(to, int(std::inclusive_scan(first, last, to, std::bit_xor<>(), 5) - to));
  out.digest(to, int(std::exclusive_scan(to, to + s.n, to, 7) - to));
  out.digest(to, int(std::adjacent_difference(to, to + s.n, to) - to));
  std::iota(to, to + s.k, s.n);
  out.digest(to, sample_size);
  return out;
}

}  // namespace algorithm_cases
