// Kernels that combine elements. Operands always stay in their order, and no operator needs an identity.
#pragma once

#include <span>
#include <type_traits>

#include <sheen/algorithms/kernels/trees.hpp>
#include <sheen/group.hpp>

namespace sheen::algorithm_kernels {

template <class Sum> struct initial_value {
  Sum value;
  bool is_given;
};

/// Pairs first, so that a processor can overlap them.
template <class Sum, class Block, class Combine> Sum fold_block(const Block& x, const Combine& combine) {
  Sum total = static_cast<Sum>(x.at[0]);
  if constexpr (Block::count > 1) total = combine(total, static_cast<Sum>(x.at[1]));
  for (int j = 2; j < Block::count; j += 2) {
    const Sum pair = combine(static_cast<Sum>(x.at[j]), static_cast<Sum>(x.at[j + 1]));
    total = combine(total, pair);
  }
  return total;
}

/// The extreme of a run. Each block starts from a seed that is no NaN, so a plain comparison passes over those.
template <class T, class Input, class Choice>
T choose_in_run(const Input& in, int number, int length, const Choice& choose) {
  T seed = blank<T>();
  if constexpr (starts_from_first<Choice, T>) seed = in[0];
  T best = seed;
  in.for_run(number, length, [&](int i, const auto& x) {
    if (!starts_from_first<Choice, T> && i == number * length) best = seed = x.at[0];
    if constexpr (std::is_floating_point_v<T>) {
      if (seed != seed) {
        for (int j = 0; j < x.count; ++j) seed = seed != seed ? x.at[j] : seed;
      }
    }
    T part = seed;
    for (int j = 0; j < x.count; ++j) part = choose.beats(x.at[j], part) ? x.at[j] : part;
    best = choose(best, part);
  });
  return best;
}

template <class Sum, class Input, class Combine>
Sum fold_run(const Input& in, int number, int length, const Combine& combine) {
  if constexpr (is_choice<Combine> && (std::is_floating_point_v<Sum> || starts_from_first<Combine, Sum>)) {
    return choose_in_run<Sum>(in, number, length, combine);
  } else if constexpr (is_by_tree<Sum, Combine>) {
    forest<Sum> done;
    in.for_run(number, length, [&](int /*i*/, const auto& x) {
      constexpr int count = std::remove_cvref_t<decltype(x)>::count;
      done.template add<count>(trees_in<Sum>(x, combine).at[count - 1], combine);
    });
    return done.total(combine);
  } else {
    Sum total = blank<Sum>();
    in.for_run(number, length, [&](int i, const auto& x) {
      const Sum part = fold_block<Sum>(x, combine);
      total = i == number * length ? part : static_cast<Sum>(combine(total, part));
    });
    return total;
  }
}

/// The total of each run.
template <class Sum, class Combine, class Input>[[= trusted]] void fold_runs(group<group_size> g, std::span<Sum> out,
                                                                             Combine combine, int length, Input in) {
  for (auto t : g.threads()) {
    const int number = (g.x * group_size) + t.x;
    if (number < static_cast<int>(out.size())) out[number] = fold_run<Sum>(in, number, length, combine);
  }
}

/// The total of each group's runs.
template <int Size, class Sum, class Combine, class Input>[[= trusted]] void fold_groups(
    group<Size> g, std::span<Sum> out, Combine combine, initial_value<Sum> initial, int length, Input in) {
  shared<Sum, Size> totals;
  const int used = least(Size, parts(in.count, length) - (g.x * Size));
  for (auto t : g.threads()) {
    if (t.x < used) totals[t.x] = fold_run<Sum>(in, (g.x * Size) + t.x, length, combine);
  }
  for (int step = 1; step < used; step *= 2) {
    for (auto t : g.threads()) {
      const int i = 2 * step * t.x;
      if (i + step < used) totals[i] = combine(totals[i], totals[i + step]);
    }
  }
  Sum total = totals[0];
  if (initial.is_given) total = combine(initial.value, total);
  out[g.x] = total;
}

/// An array as `[outer, length, inner]`, whose middle axis is cut into `pieces` of `piece` elements.
struct lines {
  int length, inner, piece, pieces;
};

/// Gives `[outer, pieces, inner]`. Without an initial value, the lines have elements.
template <class Sum, class Combine, class Input>[[= trusted]] void fold_lines(group<group_size> g, std::span<Sum> out,
                                                                              Combine combine,
                                                                              initial_value<Sum> initial, lines cut,
                                                                              Input in) {
  for (auto t : g.threads()) {
    const int number = (g.x * group_size) + t.x;
    if (number >= static_cast<int>(out.size())) continue;
    const int line = number / cut.inner / cut.pieces;
    const int skipped = number / cut.inner % cut.pieces * cut.piece;
    const int first = (((line * cut.length) + skipped) * cut.inner) + (number % cut.inner);
    Sum total = initial.value;
    if constexpr (starts_from_first<Combine, Sum>) total = in[first - (skipped * cut.inner)];
    const bool has_start = starts_from_first<Combine, Sum> || (initial.is_given && skipped == 0);
    for (int k = 0; k < least(cut.piece, cut.length - skipped); ++k) {
      const Sum x = static_cast<Sum>(in[first + (k * cut.inner)]);
      total = k == 0 && !has_start ? x : static_cast<Sum>(combine(total, x));
    }
    out[number] = total;
  }
}

}  // namespace sheen::algorithm_kernels
