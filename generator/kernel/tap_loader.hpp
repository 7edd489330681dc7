// Loads the taps of a few consecutive elements of one row. Each word is loaded once, as part of a vector wherever it is
// aligned. The rows that a window reaches are resolved at the borders like any others, and so are the columns on either
// side of the stretch; but where those are many, they too come from vectors unless the stretch is at an edge.
#pragma once

#include <sheen/generator/kernel/inputs.hpp>

namespace sheen::generator::kernel {

/// Consecutive elements of one row. The first has the index `number * length`.
struct stretch {
  site start;
  id number{};
  int length = 1;
  bool has_whole_rows = false;  ///< Each row is known to hold a whole number of stretches.
  id implies_whole_rows{};      ///< A condition that the driver knows, if there is one.
};

class tap_loader {
 public:
  /// With a `lag`, it loads for the stretch that is so many rows further on, which need not be within the array.
  constexpr tap_loader(lower::memory& store, argument_block& block, inputs& read, const stretch& where, id lag = {})
      : memory_(store),
        block_(block),
        inputs_(read),
        start_(where.start),
        number_(where.number),
        lag_(lag),
        implies_whole_rows_(where.implies_whole_rows),
        length_(where.length),
        has_whole_rows_(where.has_whole_rows) {}

  constexpr id load(const tap& wanted, int element) {
    const neighbour& near = inputs_.neighbours[wanted.neighbour];
    const input& it = inputs_.arrays[near.input];
    const int column = element + (it.shape.rank > 0 ? near.distance[it.shape.rank - 1] : 0);
    return it.is_produced ? produce(near, column, wanted.scalar) : load_stored(near, column, wanted.scalar);
  }

 private:
  /// The markers that end the arms of a branch, before which loads are put as they are needed.
  struct arms {
    id quick{}, general{};
  };

  /// Of an array, or of one of its planes.
  struct row {
    neighbour near;
    int plane = -1;
    int size = 0;      ///< Of its elements, in bytes.
    location start;    ///< The index over the slower axes.
    id first{};        ///< The index of the stretch's first element, counting the planes before.
    id number{};       ///< `first / length`, if that is known to be whole.
    arms alignment{};  ///< If it is whole only where rows have whole stretches.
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

  constexpr id& known(int which, int kind, int key) { return known_[key, (which * kinds) + kind]; }

  constexpr id produce(const neighbour& near, int column, const lower::part& scalar) {
    id& made = known(row_of(near, -1), a_call, column);
    if (!made) {
      list<id> arguments;
      for (const tap& each : inputs_.producer.taps) arguments.push(load_for_producer(near, column, each));
      made = code_.call(inputs_.producer.code, arguments);
    }
    const layout& form = *inputs_.arrays[near.input].element;
    const lower::part* parts = memory_.forms.parts_of(form);
    int which = 0;
    while (which < form.scalars && parts[which].offset != scalar.offset) ++which;
    if (which == form.scalars || parts[which].form->held_as != scalar.form->held_as) inputs_.refuse_recomputing();
    return code_.result(made, scalar.form->held_as, which, form.scalars);
  }

  // No axis has both windows, so their distances add up, whatever the border.
  constexpr id load_for_producer(neighbour near, int column, const tap& wanted) {
    const int last = inputs_.arrays[near.input].shape.rank - 1;
    const int* further = inputs_.neighbours[wanted.neighbour].distance;
    for (int axis = 0; axis < last; ++axis) near.distance[axis] += further[axis];
    return load_stored(near, column + further[last], wanted.scalar);
  }

  constexpr id load_stored(const neighbour& near, int column, const lower::part& scalar) {
    const layout& form = *scalar.form;
    const bool is_planar = block_.is_planar(inputs_.arrays[near.input].array);
    const int which = row_of(near, is_planar ? scalar.offset / form.size : -1);
    const int byte = (column * rows_[which].size) + (is_planar ? 0 : scalar.offset);
    id& found = known(which, a_scalar, byte);
    if (found) return found;
    if (column >= 0 && column < length_ && length_ * rows_[which].size % 4 == 0) {
      return found = unpack(rows_[which], byte, form, [&](int word) { return word_of(which, word); });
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
               rows_[which].interior, [&] { return unpack(rows_[which], byte, form, from_vector); },
               [&] { return load_singly(rows_[which], column, scalar, 1 + which); });
  }

  constexpr int row_of(neighbour near, int plane) {
    const input& it = inputs_.arrays[near.input];
    const int last = it.shape.rank - 1;
    if (last >= 0) near.distance[last] = 0;
    const row* same_place = nullptr;
    for (int i = 0; i < rows_.size(); ++i) {
      const neighbour& other = rows_[i].near;
      if (other.input != near.input || other.distance[0] != near.distance[0] || other.distance[1] != near.distance[1])
        continue;
      if (rows_[i].plane == plane) return i;
      same_place = &rows_[i];
    }
    row made{near, plane,        plane < 0 ? it.stored->size : it.stored->size / it.stored->scalars,
             {},   start_.index, number_};
    if (same_place) made.start = same_place->start;
    for (int axis = 0; axis < last && !same_place && (it.is_window || it.has_own_extents); ++axis) {
      const int away = near.distance[axis];
      const id distance = lag_ && axis == last - 1 ? compute_.plus(lag_, away) : code_.number(away);
      const location along = inputs_.resolve(it, axis, start_.coordinates[axis], distance);
      made.start = inputs_.descend(it, axis, made.start, along);
    }
    const bool is_elsewhere = last > 0 && (it.has_own_extents || !near.is_own() || lag_);
    if (is_elsewhere) made.first = inputs_.descend(it, last, made.start, {start_.coordinates[last]}).at;
    if (plane > 0) made.first = compute_.add(made.first, compute_.times(block_.plane_length(it.array), plane));
    const bool may_be_askew = is_elsewhere && length_ > 1 && (it.has_own_extents || !has_whole_rows_);
    if (is_elsewhere || plane > 0) made.number = may_be_askew ? id{} : stretches_before(made);
    if (!made.number && length_ * made.size % 4 == 0 && made.size % 16 != 0)
      made.alignment = branch_on(has_whole_stretches(it));
    rows_.push(made);
    return rows_.size() - 1;
  }

  constexpr id stretches_before(const row& line) {
    return compute_.shift_right(line.first, std::countr_zero(static_cast<unsigned>(length_)));
  }

  // The same for every invocation, so that none waits for the other arm.
  constexpr id has_whole_stretches(const input& it) {
    const int last = it.shape.rank - 1;
    id columns = block_.extent(it.array, last);
    if (it.has_own_extents) columns = compute_.merge(columns, block_.extent(argument_block::output, last));
    const id holds = compute_.equal(compute_.mask(columns, length_ - 1), code_.number(0));
    return implies_whole_rows_ && !it.has_own_extents
               ? code_.emit(SpvOpLogicalOr, code_.boolean, implies_whole_rows_, holds)
               : holds;
  }

  // The first input is the one that a producer reads.
  [[nodiscard]] constexpr int reach_of(const row& line) const {
    const input& it = inputs_.arrays[line.near.input];
    return row_radius_of(it.shape) + (it.is_produced ? row_radius_of(inputs_.arrays[0].shape) : 0);
  }

  constexpr id is_interior(const row& line, int reach) {
    const input& it = inputs_.arrays[line.near.input];
    const id column = start_.coordinates[it.shape.rank - 1];
    const id columns = block_.extent(it.array, it.shape.rank - 1);
    const id inside = compute_.both(compute_.below(code_.number(reach - 1), column),
                                    compute_.below(compute_.plus(column, length_ - 1 + reach), columns));
    return line.number ? inside : compute_.both(inside, has_whole_stretches(it));
  }

  constexpr arms branch_on(id condition) {
    lower::fork open = memory_.control.begin_if(condition);
    const id quick = code_.marker();
    memory_.control.begin_else(open);
    const id general = code_.marker();
    memory_.control.end_if(open);
    return {quick, general};
  }

  template <class Quick, class General> constexpr id merge(arms where, Quick quick, General general) {
    id variable{}, type{};
    {
      const spirv::insertion first(code_, where.quick);
      const id found = quick();
      variable = code_.variable(type = code_.at[found].type);
      code_.emit(SpvOpStore, {}, variable, found);
    }
    {
      const spirv::insertion second(code_, where.general);
      code_.emit(SpvOpStore, {}, variable, general());
    }
    return code_.emit(SpvOpLoad, type, variable);
  }

  /// Columns that are resolved in one `arm` serve all its rows.
  constexpr id load_singly(const row& line, int column, const lower::part& scalar, int arm) {
    const input& it = inputs_.arrays[line.near.input];
    const int axis = it.shape.rank - 1;
    location found{start_.index, line.start.is_inside};
    if (!it.is_window && !it.has_own_extents) {
      found.at = compute_.plus(start_.index, column);
    } else if (column != 0 || line.start.at) {
      location& along = columns_[column, (arm * inputs_.arrays.size()) + line.near.input];
      const int nearest = column < 0 ? 0 : column < length_ ? column : length_ - 1;
      if (!along.at) {
        along =
            inputs_.resolve(it, axis, compute_.plus(start_.coordinates[axis], nearest), code_.number(column - nearest));
      }
      found = inputs_.descend(it, axis, line.start, along);
    }
    const int root = memory_.places[block_.elements(it.array)].root;
    if (it.stored->size == 3) {
      id& whole = known(static_cast<int>(&line - &rows_[0]), a_triple, column);
      if (!whole) whole = load_triple(line, root, found.at);
      return or_zero(found.is_inside, memory_.packed.unpack(&whole, scalar.offset, *scalar.form), *scalar.form);
    }
    return or_zero(found.is_inside, memory_.packed.read({root, found.at, it.stored->size, scalar.offset}, *scalar.form),
                   *scalar.form);
  }

  // Two words hold all its bytes, wherever it starts. One does, at or just beyond either end of an aligned stretch.
  constexpr id load_triple(const row& line, int root, id index) {
    const input& it = inputs_.arrays[line.near.input];
    const auto from_two = [&] { return memory_.packed.read({root, index, 3, 0}, compute_.unsigned_word); };
    const bool stays_near = reach_of(line) == 1 && (it.shape.edge == border::clamp || it.shape.edge == border::zero);
    if (length_ % 4 != 0 || !stays_near) return from_two();
    const auto from_one = [&] {
      const id bytes = compute_.times(index, 3);
      const id word = memory_.packed.load(block_.base(it.array), compute_.shift_right(bytes, 2));
      return compute_.binary(op::shift_right, word, memory_.packed.shift_of(bytes), compute_.unsigned_word);
    };
    return line.number ? from_one() : merge(branch_on(has_whole_stretches(it)), from_one, from_two);
  }

  template <class WordAt> constexpr id unpack(const row& line, int byte, const layout& form, WordAt word_at) {
    id found[3]{};
    for (int i = 0; 4 * i < (byte & 3) + form.size; ++i) found[i] = word_at((byte >> 2) + i);
    return or_zero(line.start.is_inside, memory_.packed.unpack(found, byte & 3, form), form);
  }

  constexpr id or_zero(id is_inside, id scalar, const layout& form) {
    return is_inside ? compute_.select(is_inside, scalar, memory_.zero(form)) : scalar;
  }

  /// Counted from the start of the stretch.
  constexpr id word_of(int which, int word) {
    id& found = known(which, a_word, word);
    if (found) return found;
    const arms where = rows_[which].alignment;
    if (!where.quick) return found = aligned_word(which, word, 4, 0);
    return found =
               merge(where, [&] { return aligned_word(which, word, 4, 0); }, [&] { return loose_word(which, word); });
  }

  /// From a vector of at most `widest` words. Each `arm` has its own.
  constexpr id aligned_word(int which, int word, int widest, int arm) {
    const row& line = rows_[which];
    const int words = length_ * line.size / 4;
    const int width = static_cast<int>(lower::common_divisor(words, widest));
    const int lane = word & (width - 1);
    id& vector = known(which, a_vector + arm, word - lane);
    if (!vector) {
      id& first = known(which, an_address, arm);
      // Elements that are whole vectors are aligned even where the stretch is not.
      if (!first && !line.number && line.size % 16 == 0) first = compute_.times(line.first, line.size / 4 / width);
      if (!first) first = compute_.times(line.number ? line.number : stretches_before(line), words / width);
      const id base = block_.base(inputs_.arrays[line.near.input].array, width);
      vector = memory_.packed.load(base, compute_.plus(first, (word - lane) / width), width);
    }
    return width == 1 ? vector : code_.extract(vector, code_.word, lane);
  }

  /// Of a stretch that may start anywhere, even within a word.
  constexpr id loose_word(int which, int word) {
    const row& line = rows_[which];
    const bool straddles = line.size % 4 != 0;
    id& first = known(which, an_address, 2);
    id& shift = known(which, an_address, 3);
    if (!first) {
      first = compute_.times(line.first, straddles ? line.size : line.size / 4);
      if (straddles) shift = memory_.packed.shift_of(first);
      if (straddles) first = compute_.shift_right(first, 2);
    }
    const auto stored = [&](int at) {
      id& found = known(which, a_stored_word, at);
      const id base = block_.base(inputs_.arrays[line.near.input].array);
      return found ? found : found = memory_.packed.load(base, compute_.plus(first, at));
    };
    const id low = stored(word);
    return straddles ? memory_.packed.straddle(low, stored(word + 1), shift) : low;
  }

  lower::memory& memory_;
  spirv::builder& code_ = memory_.code;
  lower::arithmetic& compute_ = memory_.compute;
  argument_block& block_;
  inputs& inputs_;
  site start_;
  id number_, lag_, implies_whole_rows_;
  int length_;
  bool has_whole_rows_;
  list<row> rows_;
  table<id> known_;
  table<location> columns_;
};

}  // namespace sheen::generator::kernel
