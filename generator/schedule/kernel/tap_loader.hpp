// Loads the taps of a few consecutive elements of one row. Each word is loaded once, as part of a vector wherever it is
// aligned. The rows that a window reaches are resolved at the borders like any others, and so are the columns on either
// side of the segment; but where those are many, they too come from vectors unless the segment is at an edge.
#pragma once

#include <bit>
#include <cstdint>

#include <sheen/generator/schedule/kernel/taps.hpp>
#include <sheen/generator/support/refusal.hpp>

namespace sheen::generator::schedule {

/// An output element's index and coordinates.
struct site {
  value index{};
  value coordinates[3]{};
};

/// Consecutive elements of one row. The first has the index `number * length`.
struct segment {
  site start;
  value number{};
  int length = 1;
  bool has_whole_rows = false;  ///< Each row is known to hold a whole number of segments.
  value implies_whole_rows{};   ///< A condition that the driver knows, if there is one.
};

class tap_loader {
 public:
  /// With a `lag`, it loads for the segment that is so many rows further on, which need not be within the array.
  constexpr tap_loader(ir::builder& out, const stages& fused, const segment& where, value lag = {})
      : out_(out),
        fused_(fused),
        start_(where.start),
        number_(where.number),
        lag_(lag),
        implies_whole_rows_(where.implies_whole_rows),
        length_(where.length),
        has_whole_rows_(where.has_whole_rows) {}

  constexpr value load(const tap& wanted, int element) {
    const neighbour& near = wanted.near;
    const ir::window& it = code_.windows[near.window];
    const int column = element + (it.shape.rank > 0 ? near.distance[it.shape.rank - 1] : 0);
    return it.is_produced ? produce(near, column, wanted.scalar) : load_stored(near, column, wanted.scalar);
  }

 private:
  /// The markers that end the arms of a branch, before which loads are put as they are needed.
  struct arms {
    value quick{}, general{};
    value middle{};  ///< Its `else_`.
  };

  /// Of an array, or of one of its planes.
  struct row {
    neighbour near;
    int plane = -1;
    int size = 0;               ///< Of its elements, in bytes.
    location start;             ///< The number of the row in its layer, if the row is found by coordinates.
    value layer{};              ///< The elements before that layer.
    value planes{};             ///< The same for the plane.
    value first{};              ///< The index of the segment's first element, counting the planes before.
    bool is_elsewhere = false;  ///< Than the segment of the output.
    value number{};             ///< `first / length`, if that is known to be whole.
    arms alignment{};           ///< If it is whole only where rows have whole segments.
    arms interior{};
  };

  enum cached : std::uint8_t {
    a_scalar,
    a_word,
    a_call,
    an_address,
    a_stored_word,
    a_triple,
    a_vector,
    kinds = a_vector + 2
  };

  constexpr value& known(int which, int kind, int key) { return known_[key, (which * kinds) + kind]; }

  constexpr value produce(const neighbour& near, int column, const ir::part& scalar) {
    value& made = known(row_of(near, -1), a_call, column);
    if (!made) {
      list<value> arguments;
      for (const tap& each : fused_.producer_inputs.taps) arguments.push(load_for_producer(near, column, each));
      made = code_.call(fused_.producer.code, arguments);
    }
    const list<ir::part>& parts = fused_.producer.parts;
    int which = 0;
    while (which < parts.size() && (parts[which].offset != scalar.offset || parts[which].of != scalar.of)) ++which;
    if (which == parts.size())
      refuse({}, "this window's producer cannot be computed again for each neighbour", "store it");
    return code_.result_of(made, scalar.of, which);
  }

  // No axis has both windows, so their distances add up, whatever the border.
  constexpr value load_for_producer(neighbour near, int column, const tap& wanted) {
    const int last = code_.windows[near.window].shape.rank - 1;
    const int* further = wanted.near.distance;
    for (int axis = 0; axis < last; ++axis) near.distance[axis] += further[axis];
    return load_stored(near, column + further[last], wanted.scalar);
  }

  constexpr value load_stored(const neighbour& near, int column, const ir::part& scalar) {
    const bool is_planar = block_.parameters[code_.windows[near.window].array].is_planar;
    const int which = row_of(near, is_planar ? scalar.offset / ir::size_of(scalar.of) : -1);
    const int byte = (column * rows_[which].size) + (is_planar ? 0 : scalar.offset);
    value& found = known(which, a_scalar, byte);
    if (found) return found;
    if (column >= 0 && column < length_ && length_ * rows_[which].size % 4 == 0) {
      return found = unpack(rows_[which], byte, scalar.of, [&](int word) { return word_of(which, word); });
    }
    const int reach = reach_of(rows_[which]);
    if (length_ == 1 || length_ * rows_[which].size % 4 != 0 || reach <= (rows_[which].size < 4 ? 1 : 2))
      return found = load_singly(rows_[which], column, scalar, 0);
    if (!rows_[which].interior.quick) rows_[which].interior = branch_on(is_interior(rows_[which], reach));
    const int margin = reach * rows_[which].size;
    const auto from_vector = [&](int word) {
      return aligned_word(which, word, margin > 8 ? 4 : margin > 4 ? 2 : 1, 1);
    };
    return found = merge(
               rows_[which].interior, [&] { return unpack(rows_[which], byte, scalar.of, from_vector); },
               [&] { return load_singly(rows_[which], column, scalar, 1 + which); });
  }

  constexpr int row_of(neighbour near, int plane) {
    const ir::window& it = code_.windows[near.window];
    const int last = it.shape.rank - 1;
    if (last >= 0) near.distance[last] = 0;
    const row* same_place = nullptr;
    for (int i = 0; i < rows_.size(); ++i) {
      const neighbour& other = rows_[i].near;
      if (other.window != near.window || other.distance[0] != near.distance[0] || other.distance[1] != near.distance[1])
        continue;
      if (rows_[i].plane == plane) return i;
      same_place = &rows_[i];
    }
    row made{near, plane, plane < 0 ? stored_size(it) : it.scalar_size, {}};
    const value zero = made.layer = code_.number(0);
    if (same_place) made.start = same_place->start, made.layer = same_place->layer;
    for (int axis = 0; axis < last && !same_place && (it.has_neighbours || it.has_own_extents); ++axis) {
      const int away = near.distance[axis];
      const value distance = lag_ && axis == last - 1 ? compute_.plus(lag_, away) : code_.number(away);
      const location along = borders_.resolve(it, axis, start_.coordinates[axis], distance);
      if (axis < last - 1)
        made.layer =
            compute_.multiply(along.at, compute_.multiply(block_.extent(it.array, 1), block_.extent(it.array, 2)));
      made.start = {along.at, compute_.both(made.start.is_inside, along.is_inside)};
    }
    const bool is_elsewhere = made.is_elsewhere = last > 0 && (it.has_own_extents || !near.is_own() || lag_);
    made.planes = plane > 0 ? compute_.times(block_.plane_length(it.array), plane) : zero;
    made.first = is_elsewhere ? index_in(made, start_.coordinates[last]) : compute_.add(start_.index, made.planes);
    made.number = number_;
    const bool may_be_askew = is_elsewhere && length_ > 1 && (it.has_own_extents || !has_whole_rows_);
    if (is_elsewhere || plane > 0) made.number = may_be_askew ? value{} : segments_before(made);
    if (!made.number && length_ * made.size % 4 == 0 && made.size % 16 != 0)
      made.alignment = branch_on(has_whole_segments(it));
    rows_.push(made);
    return rows_.size() - 1;
  }

  /// In units of `1 << shift` elements. The row's term comes last, since it alone changes down a strip.
  constexpr value index_in(const row& line, value column, int shift = 0) {
    const ir::window& it = code_.windows[line.near.window];
    const value fixed = compute_.shift_right(compute_.add(compute_.add(line.layer, column), line.planes), shift);
    if (!line.start.at) return fixed;
    const value columns = compute_.shift_right(block_.extent(it.array, it.shape.rank - 1), shift);
    return compute_.add(fixed, compute_.multiply(line.start.at, columns));
  }

  /// Where that is a whole number.
  constexpr value segments_before(const row& line) {
    const int shift = std::countr_zero(static_cast<unsigned>(length_));
    if (!line.is_elsewhere) return compute_.add(number_, compute_.shift_right(line.planes, shift));
    return index_in(line, start_.coordinates[code_.windows[line.near.window].shape.rank - 1], shift);
  }

  // The same for every invocation, so that none waits for the other arm.
  constexpr value has_whole_segments(const ir::window& it) {
    const int last = it.shape.rank - 1;
    value columns = block_.extent(it.array, last);
    if (it.has_own_extents) columns = compute_.merge(columns, block_.extent(0, last));
    const value holds = compute_.equal(compute_.mask(columns, length_ - 1), code_.number(0));
    return implies_whole_rows_ && !it.has_own_extents ? compute_.either(implies_whole_rows_, holds) : holds;
  }

  // The first input is the one that a producer reads.
  [[nodiscard]] constexpr int reach_of(const row& line) const {
    const ir::window& it = code_.windows[line.near.window];
    return kernel_abi::row_radius_of(it.shape) +
           (it.is_produced ? kernel_abi::row_radius_of(code_.windows[0].shape) : 0);
  }

  constexpr value is_interior(const row& line, int reach) {
    const ir::window& it = code_.windows[line.near.window];
    const value column = start_.coordinates[it.shape.rank - 1];
    const value columns = block_.extent(it.array, it.shape.rank - 1);
    const value inside = compute_.both(compute_.below(code_.number(reach - 1), column),
                                       compute_.below(compute_.plus(column, length_ - 1 + reach), columns));
    return line.number ? inside : compute_.both(inside, has_whole_segments(it));
  }

  constexpr arms branch_on(value condition) {
    const value opener = code_.begin_if(condition);
    const value quick = code_.marker();
    const value middle = code_.control(opcode::else_, opener);
    const value general = code_.marker();
    code_.end(opener);
    return {quick, general, middle};
  }

  template <class Quick, class General> constexpr value merge(arms where, Quick quick, General general) {
    const ir::insertion arm(code_, where.quick);
    const value first = quick();
    code_.cursor = where.general;
    return code_.merge(where.middle, first, general());
  }

  [[nodiscard]] constexpr int stored_size(const ir::window& it) const {
    return static_cast<int>(block_.parameters[it.array].size);
  }

  constexpr value read_words(const row& line, value index, int width = 1) {
    return code_.read(ir::words_type(width), {block_.memory(code_.windows[line.near.window].array), index, 4 * width});
  }

  /// Columns that are resolved in one `arm` serve all its rows.
  constexpr value load_singly(const row& line, int column, const ir::part& scalar, int arm) {
    const ir::window& it = code_.windows[line.near.window];
    const int axis = it.shape.rank - 1;
    location found{line.first, line.start.is_inside};
    if (!it.has_neighbours && !it.has_own_extents) {
      found.at = compute_.plus(line.first, column);
    } else if (column != 0 || line.start.at) {
      location& along = columns_[column, (arm * code_.windows.size()) + line.near.window];
      const int nearest = column < 0 ? 0 : column < length_ ? column : length_ - 1;
      if (!along.at) {
        along = borders_.resolve(it, axis, compute_.plus(start_.coordinates[axis], nearest),
                                 code_.number(column - nearest));
      }
      found = {index_in(line, along.at), compute_.both(line.start.is_inside, along.is_inside)};
    }
    if (line.size == 3) {
      value& whole = known(static_cast<int>(&line - &rows_[0]), a_triple, column);
      if (!whole) whole = load_triple(line, found.at);
      return borders_.or_zero(found.is_inside, packed_.unpack(&whole, scalar.offset, scalar.of));
    }
    const ir::kernel::address place{block_.memory(it.array), found.at, line.size, line.plane < 0 ? scalar.offset : 0};
    return borders_.or_zero(found.is_inside, code_.read(scalar.of, place));
  }

  // Two words hold all its bytes, wherever it starts. One does, at or just beyond either end of an aligned segment.
  constexpr value load_triple(const row& line, value index) {
    const ir::window& it = code_.windows[line.near.window];
    const auto from_two = [&] { return code_.read(ir::int32, {block_.memory(it.array), index, 3}); };
    const bool stays_near = reach_of(line) == 1 && (it.shape.edge == border::clamp || it.shape.edge == border::zero);
    if (length_ % 4 != 0 || !stays_near) return from_two();
    const auto from_one = [&] {
      const value bytes = compute_.times(index, 3);
      const value word = read_words(line, compute_.shift_right(bytes, 2));
      return compute_.binary(opcode::shift_right, word, packed_.shift_of(bytes));
    };
    return line.number ? from_one() : merge(branch_on(has_whole_segments(it)), from_one, from_two);
  }

  template <class WordAt> constexpr value unpack(const row& line, int byte, ir::type of, WordAt word_at) {
    value found[3]{};
    for (int i = 0; 4 * i < (byte & 3) + ir::size_of(of); ++i) found[i] = word_at((byte >> 2) + i);
    return borders_.or_zero(line.start.is_inside, packed_.unpack(found, byte & 3, of));
  }

  /// Counted from the start of the segment.
  constexpr value word_of(int which, int word) {
    value& found = known(which, a_word, word);
    if (found) return found;
    const arms where = rows_[which].alignment;
    if (!where.quick) return found = aligned_word(which, word, 4, 0);
    return found =
               merge(where, [&] { return aligned_word(which, word, 4, 0); }, [&] { return loose_word(which, word); });
  }

  /// From a vector of at most `widest` words. Each `arm` has its own.
  constexpr value aligned_word(int which, int word, int widest, int arm) {
    const row& line = rows_[which];
    const int words = length_ * line.size / 4;
    const int width = static_cast<int>(ir::common_divisor(words, widest));
    const int lane = word & (width - 1);
    value& vector = known(which, a_vector + arm, word - lane);
    if (!vector && line.size == 4 && line.is_elsewhere) {
      // It shares the row's place with the single words at its ends.
      const value memory = block_.memory(code_.windows[line.near.window].array);
      vector = code_.read(ir::words_type(width), {memory, compute_.plus(line.first, word - lane), 4});
    } else if (!vector) {
      value& first = known(which, an_address, arm);
      // Elements that are whole vectors are aligned even where the segment is not.
      if (!first && !line.number && line.size % 16 == 0) first = compute_.times(line.first, line.size / 4 / width);
      if (!first) first = compute_.times(line.number ? line.number : segments_before(line), words / width);
      vector = read_words(line, compute_.plus(first, (word - lane) / width), width);
    }
    return width == 1 ? vector : code_.extract(vector, ir::int32, lane);
  }

  /// Of a segment that may start anywhere, even within a word.
  constexpr value loose_word(int which, int word) {
    const row& line = rows_[which];
    const bool straddles = line.size % 4 != 0;
    value& first = known(which, an_address, 2);
    value& shift = known(which, an_address, 3);
    if (!first) {
      first = compute_.times(line.first, straddles ? line.size : line.size / 4);
      if (straddles) shift = packed_.shift_of(first);
      if (straddles) first = compute_.shift_right(first, 2);
    }
    const auto stored = [&](int at) {
      value& found = known(which, a_stored_word, at);
      return found ? found : found = read_words(line, compute_.plus(first, at));
    };
    const value low = stored(word);
    return straddles ? packed_.straddle(low, stored(word + 1), shift) : low;
  }

  ir::builder& out_;
  ir::kernel& code_ = out_.code;
  ir::arithmetic& compute_ = out_.compute;
  ir::packing& packed_ = out_.packed;
  ir::argument_block& block_ = out_.block;
  borders borders_{out_};
  const stages& fused_;
  site start_;
  value number_, lag_, implies_whole_rows_;
  int length_;
  bool has_whole_rows_;
  list<row> rows_;
  table<value> known_;
  table<location> columns_;
};

}  // namespace sheen::generator::schedule
