// The kernels of the Fourier transforms.
//
// A transform is a few passes in Stockham's order, which needs no permutation. In each, a group takes 16 short
// transforms into shared memory, one in each column. So neighbouring threads always work on neighbouring words, with
// the same roots of unity.
#pragma once

#include <span>

#include <sheen/algorithms/kernels/fused_input.hpp>
#include <sheen/group.hpp>

namespace sheen::algorithm_kernels::fourier {

/// As `std::complex`, without its care for infinities.
template <class Real> struct point {
  Real re, im;
};

template <class Real> point<Real> plus(point<Real> a, point<Real> b) { return {a.re + b.re, a.im + b.im}; }
template <class Real> point<Real> minus(point<Real> a, point<Real> b) { return {a.re - b.re, a.im - b.im}; }
template <class Real> point<Real> times_minus_i(point<Real> a) { return {a.im, -a.re}; }
template <class Real> point<Real> scaled(point<Real> a, point<Real> by) { return {a.re * by.re, a.im * by.im}; }
template <class Real> point<Real> times(point<Real> a, point<Real> b) {
  return {(a.re * b.re) - (a.im * b.im), (a.re * b.im) + (a.im * b.re)};
}

/// As one access, which a processor makes for all its lanes at once.
template <class Real> void store_point(point<Real>* place, point<Real> x) {
  if constexpr (primitives::on_device)
    primitives::store_block(place, x);
  else
    *place = x;
}

/// Of 2 pi k / radix, for the radices 3, 5 and 7, at `radix / 2 * (radix / 2 - 1) / 2 + k - 1`.
template <class Real> inline constexpr Real cosines[] = {Real(-0.5),
                                                         Real(0.30901699437494742410),
                                                         Real(-0.80901699437494742410),
                                                         Real(0.62348980185873353053),
                                                         Real(-0.22252093395631440429),
                                                         Real(-0.90096886790241912624)};
template <class Real> inline constexpr Real sines[] = {Real(0.86602540378443864676), Real(0.95105651629515357212),
                                                       Real(0.58778525229247312917), Real(0.78183148246802980871),
                                                       Real(0.97492791218182360702), Real(0.43388373911755812048)};

template <class Real, int Radix> block<point<Real>, Radix> butterfly(const block<point<Real>, Radix>& x) {
  constexpr int half = Radix / 2;
  block<point<Real>, Radix> y = x;
  if constexpr (Radix % 2 == 0) {
    block<point<Real>, half> even{}, odd{};
    for (int k = 0; k < half; ++k) {
      even.at[k] = x.at[2 * k];
      odd.at[k] = x.at[(2 * k) + 1];
    }
    even = butterfly(even);
    odd = butterfly(odd);
    for (int k = 0; k < half; ++k) {
      constexpr auto root = Real(0.70710678118654752440);
      point<Real> turned = 4 * k >= Radix ? times_minus_i(odd.at[k]) : odd.at[k];
      if (Radix == 8 && k % 2 == 1) turned = scaled(plus(turned, times_minus_i(turned)), {root, root});
      y.at[k] = plus(even.at[k], turned);
      y.at[k + half] = minus(even.at[k], turned);
    }
  } else if constexpr (Radix > 1) {
    for (int k = 1; k <= half; ++k) {
      y.at[0] = plus(y.at[0], plus(x.at[k], x.at[Radix - k]));
      point<Real> along = x.at[0], across{};
      for (int j = 1; j <= half; ++j) {
        const int turn = j * k % Radix, at = (half * (half - 1) / 2) + (turn > half ? Radix - turn : turn) - 1;
        const Real cosine = cosines<Real>[at], sine = turn > half ? -sines<Real>[at] : sines<Real>[at];
        const point<Real> term = scaled(minus(x.at[j], x.at[Radix - j]), {sine, sine});
        along = plus(along, scaled(plus(x.at[j], x.at[Radix - j]), {cosine, cosine}));
        across = j == 1 ? term : plus(across, term);
      }
      y.at[k] = plus(along, times_minus_i(across));
      y.at[Radix - k] = minus(along, times_minus_i(across));
    }
  }
  return y;
}

inline constexpr int columns = 16;

/// It reads `[outer, length, rest, stride]`, transforms along `length`, and writes `[outer, rest, length, stride]`.
///
/// The tile's columns lie along the last of `outer`, `rest` and `stride` that is not 1.
template <class Real> struct pass {
  point<Real> before, after;  ///< The factors of the two parts. An inverse negates the imaginary ones.
  int length, rest, stride;
  int column_count;
  unsigned radices;  ///< Four bits for each, the first lowest.

  // The table of roots has those of order `length`, then those of order `length * rest` as `2^low_bits` low factors and
  // their high ones, then that order's root `k * column` for each row `k` of a tile.
  int low_bits, first_high, first_of_columns;
};

/// The rows of the tile that hold each frequency come first in the table of places. Then come, for each butterfly, its
/// first row and the number of its root.
template <int Radix, class Real, int Workers, class Tile>
void butterflies(const group<Workers, columns>& g, const Tile& tile, int length, int distance, const int* places,
                 const point<Real>* roots) {
  for (auto t : g.threads()) {
    for (int number = t.y; number < length / Radix; number += Workers) {
      const int first = places[2 * number], root = places[(2 * number) + 1];
      block<point<Real>, Radix> x{};
      for (int k = 0; k < Radix; ++k)
        x.at[k] = {tile[first + (k * distance), 0, t.x], tile[first + (k * distance), 1, t.x]};
      x = butterfly(x);
      for (int k = 0; k < Radix; ++k) {
        if (k > 0 && distance > 1) x.at[k] = times(x.at[k], roots[k * root]);
        tile[first + (k * distance), 0, t.x] = x.at[k].re;
        tile[first + (k * distance), 1, t.x] = x.at[k].im;
      }
    }
  }
}

template <class Real, int Workers, class Tile> void transform_tile(const group<Workers, columns>& g, const Tile& tile,
                                                                   const pass<Real>& how, const int* places,
                                                                   const point<Real>* roots) {
  int distance = how.length, next = how.length;
  for (unsigned left = how.radices; left != 0; left >>= 4) {
    const int radix = static_cast<int>(left & 15);
    distance /= radix;
    switch (radix) {
      case 2: butterflies<2>(g, tile, how.length, distance, places + next, roots); break;
      case 3: butterflies<3>(g, tile, how.length, distance, places + next, roots); break;
      case 4: butterflies<4>(g, tile, how.length, distance, places + next, roots); break;
      case 5: butterflies<5>(g, tile, how.length, distance, places + next, roots); break;
      case 7: butterflies<7>(g, tile, how.length, distance, places + next, roots); break;
      default: butterflies<8>(g, tile, how.length, distance, places + next, roots); break;
    }
    next += 2 * (how.length / radix);
  }
}

template <class Real, int Longest, int Workers>[[= trusted]] void transform_tiles(
    group<Workers, columns> g, std::span<point<Real>> out, std::span<const point<Real>> in,
    std::span<const point<Real>> roots, std::span<const int> places, pass<Real> how) {
  const int length = how.length, line = how.rest * how.stride, tiles = parts(how.column_count, columns);
  const int first_column = g.x % tiles * columns, width = least(columns, how.column_count - first_column),
            slab = g.x / tiles;
  const int outer = how.stride > 1 ? slab / how.rest : line > 1 ? slab : first_column;
  const int part = how.stride > 1 ? slab % how.rest : line > 1 ? first_column : 0;
  const int start = (outer * length * line) + (how.stride > 1 ? first_column : 0);
  const int from = start + (part * how.stride), to = start + (part * length * how.stride);
  const shared<Real, Longest, 2, columns> tile;

  const auto put = [&](int row, int column, point<Real> x) {
    tile[row, 0, column] = x.re;
    tile[row, 1, column] = x.im * how.before.im;
  };
  for (auto t : g.threads()) {
    const int own = from + (least(t.x, width - 1) * (line > 1 ? 1 : length));
    if (line > 1 && width == columns) {
      for (int j = t.y; j < length; j += Workers) put(j, t.x, in[from + (j * line) + t.x]);
    } else if (line == 1 && length % 2 == 0) {
      for (int j = 2 * t.y; j < length; j += 2 * Workers) {
        const block<point<Real>, 2> x = load<2>(&in[own + j]);
        put(j, t.x, x.at[0]);
        put(j + 1, t.x, x.at[1]);
      }
    } else {
      for (int j = t.y; j < length; j += Workers) put(j, t.x, in[own + (j * line)]);
    }
  }

  transform_tile(g, tile, how, places.data(), roots.data());

  const auto result = [&](int k, int column) {
    const point<Real> x{tile[places[k], 0, column], tile[places[k], 1, column]};
    if (how.rest == 1) return scaled(x, how.after);
    const int turn = part * k;
    point<Real> root =
        times(roots[length + (turn & ((1 << how.low_bits) - 1))], roots[how.first_high + (turn >> how.low_bits)]);
    if (how.stride == 1) root = times(root, roots[how.first_of_columns + (k * columns) + column]);
    return times(x, root);
  };
  for (auto t : g.threads()) {
    const int own = to + (t.x * (how.stride > 1 ? 1 : length));
    if (how.stride > 1 && width == columns) {
      for (int k = t.y; k < length; k += Workers) store_point(&out[to + (k * how.stride) + t.x], result(k, t.x));
    } else if (how.stride == 1 && length % 2 == 0 && width == columns) {
      for (int k = 2 * t.y; k < length; k += 2 * Workers)
        store(&out[own + k], block<point<Real>, 2>{{result(k, t.x), result(k + 1, t.x)}});
    } else if (t.x < width) {
      for (int k = t.y; k < length; k += Workers) out[own + (k * how.stride)] = result(k, t.x);
    }
  }
}

/// A group takes so many points of a row.
inline constexpr int row_piece = 8 * group_size;

/// Calls `inside(k)` for the runs of this group's piece that lie from `begin` up to `end`, which need no mask on a
/// processor, and `outside(k)` for its other points below `length`.
template <class Inside, class Outside> void for_piece(const group<group_size>& g, int length, int begin, int end,
                                                      const Inside& inside, const Outside& outside) {
  constexpr unsigned run = 32;
  const int first = g.x % parts(length, row_piece) * row_piece;
  for (int done = 0; done < least(row_piece, length - first); done += group_size) {
    for (auto t : g.threads()) {
      const int k = first + done + t.x, start = first + done + static_cast<int>(static_cast<unsigned>(t.x) / run * run);
      if (start >= begin && start + static_cast<int>(run) <= end)
        inside(k);
      else if (k < length)
        outside(k);
    }
  }
}

/// From `[outer, length, stride]` to `[outer, new_length, stride]`.
template <class Real> struct resizing {
  point<Real> before, after;
  int length, new_length, stride;
};

/// Multiplies along the axis, which is cut. What a longer result has beyond the input is left as it is.
template <class Real>[[= trusted]] void modulate(group<group_size> g, std::span<point<Real>> out,
                                                 std::span<const point<Real>> in, std::span<const point<Real>> factors,
                                                 resizing<Real> how) {
  const int count = least(how.length, how.new_length) * how.stride, outer = g.x / parts(count, row_piece);
  const auto multiply = [&](int i, int k) {
    const point<Real> x = scaled(in[(outer * how.length * how.stride) + i], how.before);
    store_point(&out[(outer * how.new_length * how.stride) + i], scaled(times(x, factors[k]), how.after));
  };
  for_piece(
      g, count, 0, how.stride == 1 ? count : 0, [&](int i) { multiply(i, i); },
      [&](int i) { multiply(i, i / how.stride); });
}

/// Between the transform of `2 * half` reals and that of their pairs, in either direction. Each root includes the
/// direction's factor of i / 2.
template <class Real>[[= trusted]] void untangle(group<group_size> g, std::span<point<Real>> out,
                                                 std::span<const point<Real>> in, std::span<const point<Real>> roots,
                                                 int length, int new_length) {
  const int half = least(length, new_length), row = g.x / parts(new_length, row_piece);
  const auto joined = [&](int k, point<Real> own, point<Real> other) {
    const point<Real> mirrored{other.re, -other.im};
    return plus(scaled(plus(own, mirrored), {Real(0.5), Real(0.5)}), times(minus(own, mirrored), roots[k]));
  };
  for_piece(
      g, new_length, 1, half,
      [&](int k) {
        store_point(&out[(row * new_length) + k], joined(k, in[(row * length) + k], in[(row * length) + half - k]));
      },
      [&](int k) {
        point<Real> own = in[(row * length) + (k == length ? 0 : k)],
                    other = in[(row * length) + (half - k == length ? 0 : half - k)];
        // A real signal's first and last frequencies are real.
        if (k == 0 && length > new_length) own.im = other.im = 0;
        out[(row * new_length) + k] = joined(k, own, other);
      });
}

/// Rows of `length` numbers with so many `parts`, which are 1 or 2, and the same for the result.
struct regrouping {
  int length, parts, new_length, new_parts;
};

/// Cuts rows, or extends them with their conjugates. A missing imaginary part is zero.
template <class Real>[[= trusted]] void regroup(group<group_size> g, std::span<Real> out, std::span<const Real> in,
                                                regrouping how) {
  for (auto t : g.threads()) {
    const int i = (g.x * group_size) + t.x;
    if (i >= static_cast<int>(out.size())) continue;
    const int part = i % how.new_parts, k = i / how.new_parts % how.new_length,
              row = i / how.new_parts / how.new_length;
    Real x = 0;
    if (part < how.parts) x = in[(((row * how.length) + (k < how.length ? k : how.new_length - k)) * how.parts) + part];
    out[i] = k >= how.length && part == 1 ? -x : x;
  }
}

}  // namespace sheen::algorithm_kernels::fourier
