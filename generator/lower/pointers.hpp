// The IR has no pointers to compute with. Here a pointer is a known object and a byte offset, or a choice
// between two pointers. Only offsets and conditions exist at run time.
#pragma once

#include <cstdint>

#include <sheen/generator/lower/layout.hpp>

namespace sheen::generator::lower {

enum class storage : std::uint8_t {
  nowhere,    ///< What a null pointer points to.
  local,      ///< Belongs to one call of one function of the IR.
  buffer,     ///< An array, or the argument block.
  shared,     ///< Allocation `number`.
  table,      ///< Words of `program::data`, from `number` on.
  zeros,      ///< What a window reads beyond a border of zeros.
  neighbour,  ///< An input element at a fixed distance.
  window,     ///< Window `number` of the kernel.
  function,   ///< Function `number`.
  host,       ///< Something that a device does not have, such as the name of a function.
  alias,      ///< The object `original`, reached through another type than its own. See aliases.hpp.
};

struct object {
  storage kind = storage::nowhere;
  const layout* form = nullptr;  ///< For a buffer, that of an element.
  int birth = 0;
  position named{};
  int number = 0;
  value base{};     ///< The IR's memory object.
  int details = 0;  ///< Of a local: its first cell.

  /// It is not expected to change, so what it held before a loop is taken to hold within it.
  bool is_frozen = false;

  /// A parameter of a function of the IR. A borrowed one is a copy of what a reference refers to.
  bool is_parameter = false;
  bool is_borrowed = false;

  bool is_per_thread = false;  ///< A local that thread loops may store to. It is allocation `number`.
  int first_value = 0;         ///< Of a local: the number of the next instruction when it was made.
  int indexed = 0;             ///< Of a local: see `locals::indexing`.
  /// In bytes, unless accesses are not checked against it: of shared memory, of the argument block, or of each of an
  /// array's elements. The two flags say that there are more such parts.
  int size = 0;
  bool is_array = false, is_per_subgroup = false;
  bool is_window = false;    ///< An array that is reached at a `neighbour_index`.
  bool is_writable = false;  ///< It is an output.
  bool is_planar = false;    ///< A buffer that is laid out field by field.
  int original = 0;
  variable_id variable{};  ///< Of a local in a recursive function.
};

/// Byte `index * scale + offset` of `root`, or else `condition ? first : second`.
struct pointer {
  int root = 0;
  value index{};
  int scale = 0;
  std::int64_t offset = 0;
  value condition{};
  value first{}, second{};
  int leaves = 1;
};

/// A pointer as two words: the number of its object, and its offset in some unit.
struct pointer_words {
  value selector, place;
};

class pointers {
 public:
  constexpr pointers(ir::kernel& code, ir::arithmetic& compute) : code_(code), compute_(compute) {}

  constexpr value make(const pointer& made) { return value(-pointers_.add(made)); }
  constexpr value add_object(const object& made) { return value(-pointers_.add({objects_.add(made)})); }
  constexpr const pointer& operator[](value which) const { return all[-which]; }

  /// The object itself, if `root` is an alias of it.
  [[nodiscard]] constexpr int underlying(int root) const {
    while (objects[root].original) root = objects[root].original;
    return root;
  }

  /// Applies `change` to each pointer among the choices.
  template <class Change> constexpr value map(value which, Change change) {
    const pointer& it = all[-which];
    if (!it.condition) return change(which);
    const value first = map(it.first, change);
    return choose(it.condition, first, map(it.second, change));
  }

  constexpr value with_object(const pointer& it, int root) { return make({root, it.index, it.scale, it.offset}); }

  constexpr value offset_by(value from, std::int64_t bytes) {
    if (bytes == 0) return from;
    const pointer& it = all[-from];
    if (it.condition) return choose(it.condition, offset_by(it.first, bytes), offset_by(it.second, bytes));
    return value(-pointers_.add({it.root, it.index, it.scale, it.offset + bytes}));
  }

  /// `steps` is a word.
  constexpr value advance(value from, value steps, int size) {
    if (code_.at[steps].is_constant) {
      return offset_by(from, std::int64_t{static_cast<std::int32_t>(code_.at[steps].bits)} * size);
    }
    const pointer& it = all[-from];
    if (it.condition) {
      const value first = advance(it.first, steps, size);
      return choose(it.condition, first, advance(it.second, steps, size));
    }
    if (!it.index) return make({it.root, steps, size, it.offset});
    const int scale = static_cast<int>(ir::common_divisor(it.scale, size));
    const value before = compute_.times(it.index, it.scale / scale);
    return make({it.root, compute_.add(before, compute_.times(steps, size / scale)), scale, it.offset});
  }

  constexpr value choose(value condition, value first, value second) {
    if (code_.at[condition].is_constant) return code_.at[condition].bits ? first : second;
    if (first == second) return first;
    return make({0, {}, 0, 0, condition, first, second, all[-first].leaves + all[-second].leaves});
  }

  /// The same, but a tree that has grown large becomes one leaf for each object, so that it cannot double and double.
  constexpr value choose_compactly(value condition, value first, value second) {
    const value made = choose(condition, first, second);
    if (all[-made].leaves <= leaf_limit) return made;
    const int unit = common_unit(first, second);
    return from_words(with_targets(0, made), to_stored_words(made, unit), unit);
  }

  /// The largest divisor of `limit` that divides every offset that either pointer can have.
  [[nodiscard]] constexpr int common_unit(value a, value b, int limit = largest_unit) const {
    return static_cast<int>(unit_of(a, unit_of(b, limit)));
  }

  /// The offset of a pointer that is no choice, in units of `unit` bytes, rounded down.
  constexpr value place_of(const pointer& it, int unit) {
    return compute_.offset_in(unit, it.index, it.scale, it.offset);
  }

  /// Of a pointer into a memory object, which is no choice.
  [[nodiscard]] constexpr ir::kernel::address address_of(const pointer& it) const {
    return {objects[it.root].base, it.index, it.scale, it.offset};
  }

  /// What `from_words` takes.
  constexpr pointer_words to_stored_words(value which, int unit) { return to_words(which, unit, true); }

  /// `targets` is the set of objects that the selector may name.
  constexpr value from_words(int targets, pointer_words words, int unit) {
    if (!targets) return null;
    const target& head = targets_[targets];
    const value leaf = head.root ? advance(make({head.root}), words.place, is_packed(head.root) ? 1 : unit) : null;
    if (!head.next) return leaf;
    const value is_this = compute_.equal(words.selector, code_.number(head.root));
    return choose(is_this, leaf, from_words(head.next, words, unit));
  }

  /// Sets of objects are lists that share their ends, and zero is the empty one. Gives `set` itself if nothing is new.
  constexpr int with_targets(int set, value which) {
    const pointer& it = all[-which];
    return it.condition ? with_targets(with_targets(set, it.first), it.second) : with_root(set, it.root);
  }

  constexpr int united(int set, int other) {
    if (!set) return other;
    for (; other; other = targets_[other].next) set = with_root(set, targets_[other].root);
    return set;
  }

  /// The earliest birth among the objects that `grown` has and `set` lacks.
  [[nodiscard]] constexpr int earliest_added(int grown, int set) const {
    int birth = objects[targets_[grown].root].birth;
    for (; grown != set; grown = targets_[grown].next) {
      if (objects[targets_[grown].root].birth < birth) birth = objects[targets_[grown].root].birth;
    }
    return birth;
  }

  constexpr value compare(opcode kind, value a, value b) {
    if (all[-a].condition || all[-b].condition || all[-a].root != all[-b].root) {
      depend_on_surroundings(a, 0);
      depend_on_surroundings(b, 0);
    }
    const int unit = common_unit(a, b);
    const pointer_words x = to_words(a, unit, false);
    const pointer_words y = to_words(b, unit, false);
    const value same_object = compute_.equal(x.selector, y.selector);
    const value by_place = compute_.binary(kind, x.place, y.place);
    return compute_.select(same_object, by_place, compute_.binary(kind, x.selector, y.selector));
  }

  /// In elements of `size` bytes, as a signed word.
  constexpr value difference(value a, value b, int size) {
    if (all[-a].condition || all[-b].condition || all[-a].root != all[-b].root) {
      depend_on_surroundings(a, 0);
      depend_on_surroundings(b, 0);
    }
    const int unit = common_unit(a, b, size);
    const value from = to_words(b, unit, false).place;
    const value units = compute_.subtract(to_words(a, unit, false).place, from);
    return compute_.binary(opcode::divide, units, code_.number(size / unit), true);
  }

  /// Notes that the code looks beyond what this points to, if that is a borrowed object of `size` bytes (0: any).
  constexpr void depend_on_surroundings(value which, int size) {
    const pointer& it = all[-which];
    if (it.condition) {
      depend_on_surroundings(it.first, size);
      depend_on_surroundings(it.second, size);
    } else if (const object& whole = objects[underlying(it.root)];
               whole.is_borrowed && (size == 0 || size >= whole.form->size)) {
      copies_will_not_do = true;
    }
  }

  [[nodiscard]] constexpr bool may_overlap(value a, int a_size, value b, int b_size) const {
    const pointer& x = all[-a];
    const pointer& y = all[-b];
    if (x.condition) return may_overlap(x.first, a_size, b, b_size) || may_overlap(x.second, a_size, b, b_size);
    if (y.condition) return may_overlap(b, b_size, a, a_size);
    return underlying(x.root) == underlying(y.root) &&
           (x.index || y.index || (x.offset < y.offset + b_size && y.offset < x.offset + a_size));
  }

 private:
  static constexpr int leaf_limit = 8;

  struct target {
    int root = 0, next = 0;
  };

  [[nodiscard]] constexpr bool is_packed(int root) const {
    return objects[root].original || (objects[root].form && objects[root].form->is_packed);
  }

  constexpr pointer_words to_words(value which, int unit, bool is_stored) {
    const pointer& it = all[-which];
    if (!it.condition)
      return {code_.number(is_stored ? it.root : underlying(it.root)),
              place_of(it, is_stored && is_packed(it.root) ? 1 : unit)};
    const pointer_words first = to_words(it.first, unit, is_stored);
    const pointer_words second = to_words(it.second, unit, is_stored);
    return {compute_.select(it.condition, first.selector, second.selector),
            compute_.select(it.condition, first.place, second.place)};
  }

  constexpr int with_root(int set, int root) {
    for (int each = set; each; each = targets_[each].next) {
      if (targets_[each].root == root) return set;
    }
    return targets_.add({root, set});
  }

  [[nodiscard]] constexpr std::int64_t unit_of(value which, std::int64_t unit) const {
    const pointer& it = all[-which];
    if (it.condition) return unit_of(it.first, unit_of(it.second, unit));
    return ir::common_divisor(it.offset, ir::common_divisor(it.scale, unit));
  }

  ir::kernel& code_;
  ir::arithmetic& compute_;
  pool<pointer> pointers_;
  pool<object> objects_;
  pool<target> targets_;

 public:
  const items_of<pointer>& all = pointers_.items;
  items_of<object>& objects = objects_.items;
  const value null = make({});

  /// What pointers to data members point into, so that none of them is null.
  const value members = add_object({});
  /// The function under way needs the very objects that its references refer to, and so must be inlined.
  bool copies_will_not_do = false;
};

}  // namespace sheen::generator::lower
