// Loads the taps of a few consecutive elements of one row. Each word is loaded once, as part of a vector if it is known
// to be aligned. The rows that a window reaches are resolved at the borders like any others, and so are single columns
// on either side of the stretch, so that only a wide window needs a path of its own near an edge.
#pragma once

#include <sheen/generator/kernel/inputs.hpp>

namespace sheen::generator::kernel {

/// The columns that a window reads, before and after a stretch, that are loaded as part of it.
struct margins {
  int before = 0, after = 0;
};

/// A stretch has none if it is one element, or if its window reaches only one column further.
constexpr margins margins_of(const inputs& read, int which, int length) {
  margins found;
  const int rank = read.arrays[which].shape.rank;
  for (const tap& each : read.taps) {
    const neighbour& near = read.neighbours[each.neighbour];
    const int distance = near.input == which && rank > 0 ? near.distance[rank - 1] : 0;
    if (-distance > found.before) found.before = -distance;
    if (distance > found.after) found.after = distance;
  }
  return length == 1 || (found.before <= 1 && found.after <= 1) ? margins{} : found;
}

class tap_loader {
 public:
  /// The stretch has `length` elements. It starts at `start`, whose index is `number * length`.
  constexpr tap_loader(lower::memory& store, argument_block& block, inputs& read, const site& start, id number,
                       int length)
      : memory_(store), block_(block), inputs_(read), start_(start), number_(number), length_(length) {
    for (int i = 0; i < read.arrays.size(); ++i) margins_.push(margins_of(read, i, length));
  }

  constexpr id load(const tap& wanted, int element) {
    const neighbour& near = inputs_.neighbours[wanted.neighbour];
    const input& it = inputs_.arrays[near.input];
    const int column = element + (it.shape.rank > 0 ? near.distance[it.shape.rank - 1] : 0);
    const int which = row_of(near);
    const row& line = rows_[which];
    const layout& form = *wanted.scalar.form;
    const int byte = (column * it.element->size) + wanted.scalar.offset;
    id& known = known_[byte, 4 * which];
    if (known) return known;

    const margins reach = margins_[near.input];
    const bool is_in_stretch = column >= -reach.before && column < length_ + reach.after;
    id is_inside = line.start.is_inside;
    if (is_in_stretch && (length_ > 1 || line.scale % 4 == 0)) {
      known = from_stretch(which, byte + (line.shift ? reach.before * it.element->size : 0), form);
    } else {
      location found = line.first;
      if (column != 0) found = inputs_.descend(it, it.shape.rank - 1, line.start, column_of(near.input, column));
      const int root = memory_.places[block_.elements(it.array)].root;
      known = memory_.packed.read({root, found.at, it.element->size, wanted.scalar.offset}, form);
      is_inside = found.is_inside;
    }
    return is_inside ? known = compute_.select(is_inside, known, memory_.zero(form)) : known;
  }

 private:
  struct row {
    neighbour near;
    location start;  ///< The index over the slower axes.
    location first;  ///< Of the stretch's first element.

    /// The stretch starts at byte `index * scale`. If that may be within a word, it starts `shift` bits into word
    /// `index`, and that is where its margin starts.
    id index{};
    int scale = 0;
    id shift{};
  };

  constexpr int row_of(neighbour near) {
    const input& it = inputs_.arrays[near.input];
    const int last = it.shape.rank - 1;
    if (last >= 0) near.distance[last] = 0;
    for (int i = 0; i < rows_.size(); ++i) {
      const neighbour& other = rows_[i].near;
      if (other.input == near.input && other.distance[0] == near.distance[0] && other.distance[1] == near.distance[1]) {
        return i;
      }
    }
    row made{near, {}, {start_.index}, number_, length_ * it.element->size};
    for (int axis = 0; axis < last && (it.is_window || it.has_own_extents); ++axis) {
      const location along = inputs_.resolve(it, axis, start_.coordinates[axis], code_.number(near.distance[axis]));
      made.start = inputs_.descend(it, axis, made.start, along);
    }
    if (last > 0 && (it.has_own_extents || near.distance[0] != 0 || near.distance[1] != 0)) {
      made.first = inputs_.descend(it, last, made.start, {start_.coordinates[last]});
      made.index = made.first.at;
      made.scale = it.element->size;
    }
    if (made.scale % 4 != 0) {
      const id bytes =
          compute_.plus(compute_.times(made.index, made.scale), -margins_[near.input].before * it.element->size);
      made.index = compute_.shift_right(bytes, 2);
      made.shift = memory_.packed.shift_of(bytes);
    }
    rows_.push(made);
    return rows_.size() - 1;
  }

  constexpr location column_of(int which, int column) {
    location& known = columns_[column, which];
    if (known.at) return known;
    const input& it = inputs_.arrays[which];
    const int axis = it.shape.rank - 1;
    const int nearest = column < 0 ? 0 : length_ - 1;
    const id from = compute_.plus(start_.coordinates[axis], nearest);
    return known = inputs_.resolve(it, axis, from, code_.number(column - nearest));
  }

  constexpr id from_stretch(int which, int byte, const layout& form) {
    id found[3]{};
    for (int i = 0; 4 * i < (byte & 3) + form.size; ++i) found[i] = word_of(which, (byte >> 2) + i);
    return memory_.packed.unpack(found, byte & 3, form);
  }

  constexpr id word_of(int which, int word) {
    const row& line = rows_[which];
    if (!line.shift) return stored_word(which, word);
    id& known = known_[word, (4 * which) + 1];
    if (known) return known;
    const id low = stored_word(which, word);
    return known = memory_.packed.straddle(low, stored_word(which, word + 1), line.shift);
  }

  constexpr id stored_word(int which, int word) {
    id& known = known_[word, (4 * which) + 2];
    if (known) return known;
    const row& line = rows_[which];
    const int width = line.shift ? 1 : static_cast<int>(lower::common_divisor(line.scale / 4, 4));
    const int lane = word & (width - 1);
    id& vector = known_[word - lane, (4 * which) + 3];
    if (!vector) {
      id& first = known_[0, -1 - which];
      if (!first) first = line.shift ? line.index : compute_.times(line.index, line.scale / (4 * width));
      const id base = block_.base(inputs_.arrays[line.near.input].array, width);
      vector = memory_.packed.load(base, compute_.plus(first, (word - lane) / width), width);
    }
    return known = width == 1 ? vector : code_.extract(vector, code_.word, lane);
  }

  lower::memory& memory_;
  spirv::builder& code_ = memory_.code;
  lower::arithmetic& compute_ = memory_.compute;
  argument_block& block_;
  inputs& inputs_;
  site start_;
  id number_;
  int length_;
  list<margins> margins_;
  list<row> rows_;
  table<id> known_;
  table<location> columns_;
};

}  // namespace sheen::generator::kernel
