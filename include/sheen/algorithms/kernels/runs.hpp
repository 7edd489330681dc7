// Stages, operators and kernels for runs of equal keys.
#pragma once

#include <span>
#include <tuple>

#include <sheen/algorithms/kernels/accumulators.hpp>
#include <sheen/algorithms/kernels/bins.hpp>
#include <sheen/algorithms/kernels/prefixes.hpp>
#include <sheen/array.hpp>
#include <sheen/index.hpp>

namespace sheen::algorithm_kernels {

/// Some consecutive elements: the last one's key, the total of those in its run, and whether a run starts among them.
template <class Key, class Sum> struct run_end {
  Key key;
  Sum total;
  bool has_start;
};

template <class Key, class Sum, class T> struct mark_runs {
  [[= trusted]] run_end<Key, Sum> operator()(index<1> at, std::span<const Key> keys, std::span<const T> values) const {
    return {keys[at.x], static_cast<Sum>(values[at.x]), !(keys[at.x > 0 ? at.x - 1 : 0] == keys[at.x])};
  }
};

template <class Key, class Sum, class Tuple> struct mark_runs_of_tuples {
  [[= trusted]] run_end<Key, Sum> operator()(index<1> at, std::span<const Tuple> in) const {
    const Key key = std::get<0>(in[at.x]);
    return {key, static_cast<Sum>(std::get<1>(in[at.x])), !(std::get<0>(in[at.x > 0 ? at.x - 1 : 0]) == key)};
  }
};

/// The operator that makes a scan start again with each run.
template <class Combine> struct within_runs {
  [[no_unique_address]] Combine combine;

  template <class Key, class Sum>
  run_end<Key, Sum> operator()(const run_end<Key, Sum>& a, const run_end<Key, Sum>& b) const {
    if (b.has_start) return b;
    return {b.key, static_cast<Sum>(combine(a.total, b.total)), a.has_start};
  }
};

struct total_of_run {
  template <class Key, class Sum> Sum operator()(const run_end<Key, Sum>& so_far) const { return so_far.total; }
};

template <class Key, class Sum> struct flag_totals {
  [[= trusted]] flagged<std::tuple<Key, Sum>> operator()(index<1> at, std::span<const run_end<Key, Sum>> in) const {
    const int next = least(at.x + 1, static_cast<int>(in.size()) - 1);
    return {std::tuple<Key, Sum>(in[at.x].key, in[at.x].total), next == at.x || !(in[at.x].key == in[next].key)};
  }
};

template <class Initial, class Combine> struct run_start {
  Initial initial;
  [[no_unique_address]] Combine combine;
};

template <class Initial, class Combine, class Key, class Sum> struct totals_before {
  run_start<Initial, Combine> start;

  [[= trusted]] Sum operator()(index<1> at, std::span<const run_end<Key, Sum>> in) const {
    const auto first = static_cast<Sum>(start.initial);
    if (at.x == 0 || !(in[at.x - 1].key == in[at.x].key)) return first;
    return start.combine(first, in[at.x - 1].total);
  }
};

template <class Equal, class T> struct flag_firsts {
  [[no_unique_address]] Equal equal;

  [[= trusted]] flagged<T> operator()(index<1> at, std::span<const T> in) const {
    return {in[at.x], at.x == 0 || !equal(in[at.x - 1], in[at.x])};
  }
};

// Where a value lands among `count` places. It is left out if that is `count`.

struct at_position {
  template <class Position> int operator()(Position position, int count) const {
    const int place = checked_position(position, count);
    return is_within(position, count) ? place : count;
  }
};

struct in_bin {
  template <class Bin> int operator()(Bin bin, int count) const {
    return is_within(bin, count) ? static_cast<int>(bin) : count;
  }
};

template <class Number> struct between_edges {
  array<bits_for<Number>> edges;
  bin_estimate<Number> estimate;

  template <class T> int operator()(const T& x, int count) const {
    const int bin = bin_between(static_cast<Number>(x), edges.host(), estimate);
    return bin < 0 ? count : bin;
  }
};

template <class Sum, class Locate> struct add_at_place {
  [[no_unique_address]] Locate locate;

  template <class T, class Position>
  void operator()(const T& value, const Position& position, const accumulator<Sum, 1, summing<Sum>>& out) const {
    const int place = locate(position, out.extent(0));
    if (place < out.extent(0)) out[place] += static_cast<Sum>(value);
  }
};

template <class Sum> struct placed {
  unsigned place;
  Sum total;
};

struct place_of {
  template <class Sum> unsigned operator()(const placed<Sum>& value) const { return value.place; }
};

/// It is associative only for places that are sorted.
template <class Combine> struct within_places {
  [[no_unique_address]] Combine combine;

  template <class Sum> placed<Sum> operator()(const placed<Sum>& a, const placed<Sum>& b) const {
    if (a.place != b.place) return b;
    return {b.place, static_cast<Sum>(combine(a.total, b.total))};
  }
};

/// The input has tuples of a value and its position, which is that `Part`.
template <int Part, class Sum, class Locate, class Input>[[= trusted]] void locate_values(group<group_size> g,
                                                                                          std::span<placed<Sum>> out,
                                                                                          Locate locate, int count,
                                                                                          Input in) {
  for (auto t : g.threads()) {
    const int i = (g.x * group_size) + t.x;
    if (i >= in.count) continue;
    const auto given = in[i];
    primitives::working_on(i);
    out[i] = {static_cast<unsigned>(locate(std::get<Part>(given), count)), static_cast<Sum>(std::get<1 - Part>(given))};
  }
}

/// Stores the last total for each place, after what is there if it `KeepsBase`.
template <bool KeepsBase, class Sum, class Combine>[[= trusted]] void store_totals(group<group_size> g,
                                                                                   std::span<Sum> out,
                                                                                   std::span<const placed<Sum>> in,
                                                                                   Combine combine) {
  const int count = static_cast<int>(in.size());
  for (auto t : g.threads()) {
    const int i = (g.x * group_size) + t.x;
    if (i >= count) continue;
    const int place = static_cast<int>(in[i].place);
    if (place >= static_cast<int>(out.size()) || (i + 1 < count && in[i + 1].place == in[i].place)) continue;
    if constexpr (KeepsBase)
      out[place] = static_cast<Sum>(combine(out[place], in[i].total));
    else
      out[place] = in[i].total;
  }
}

}  // namespace sheen::algorithm_kernels
