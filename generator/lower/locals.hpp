// Local objects. Each scalar is a cell with a variable of its own, which remembers what was last stored, so that most
// loads give a known value and most variables are never loaded. If an object is indexed at run time, its cells of
// that type become the elements of an array instead.
#pragma once

#include <sheen/generator/lower/flow.hpp>
#include <sheen/generator/lower/pointers.hpp>
#include <sheen/generator/support/name.hpp>
#include <sheen/generator/support/refusal.hpp>

namespace sheen::generator::lower {

/// Of one local object, and of all that a kernel subscripts at run time. A GPU sets this much aside for each of its
/// threads, lavapipe takes seconds to compile it, and on the host it must fit a worker's stack.
inline constexpr int local_scalar_limit = 1 << 14, subscripted_scalar_limit = 1 << 16;

struct cell {
  int root = 0;
  int offset = 0;
  const layout* form = nullptr;
  value variable{};
  int next = 0;  ///< In the same object.

  /// What it holds, as of this time and for as long as this scope is open.
  value held{};
  int scope = 0, time = 0;

  value parameter{};  ///< Gives its first value.
  int targets = 0;    ///< All that a pointer in it has pointed to.
  bool is_written = false;
};

/// A pointer is kept in two cells of one word each: its selector, which also remembers the whole, and then its place.
class locals {
 public:
  constexpr locals(ir::kernel& code, layouts& forms, flow& control, pointers& places)
      : code_(code), forms_(forms), word_(forms[unsigned_type]), flow_(control), places_(places) {}

  constexpr value make(const layout& form, position named = {}) {
    if (form.scalars > local_scalar_limit) {
      refuse_size(named, "a local object holds at most " + decimal(local_scalar_limit) + " numbers, and this has " +
                             decimal(form.scalars));
    }
    object made{storage::local, &form, ++flow_.time, named};
    made.first_value = code_.size;
    return places_.add_object(made);
  }

  constexpr value load(const pointer& from, const layout& form) {
    if (form.is_pointer) return load_pointer(from, form);
    if (from.index) {
      const value array = array_for(from, form);
      return code_.load(array, places_.place_of(from, form.size));
    }
    cell& it = cell_at(from.root, static_cast<int>(from.offset), form, false);
    return is_known(it) ? it.held : remember(it, code_.load(it.variable));
  }

  constexpr void store(const pointer& to, const layout& form, value stored) {
    object& whole = objects_[to.root];
    if (whole.birth < flow_.arm_start) ++code_.hazards;
    if (whole.is_frozen) {
      whole.is_frozen = false;
      flow_.spoil_loops(whole.birth, flow_.time);
    }
    if (form.is_pointer) {
      store_pointer(to, form, stored);
    } else {
      store_scalar(to, form, stored);
    }
  }

  /// Whether the code under way runs in every call of its function.
  [[nodiscard]] constexpr bool is_unconditional() const { return flow_.current_scope == top_scope_; }

  [[nodiscard]] constexpr bool is_subscripted(int root) const {
    return objects_[root].indexed && indexings_[objects_[root].indexed].arrays;
  }

  /// What `end_function` needs.
  struct outer_function {
    int arrays, top_scope, scope;
  };

  constexpr outer_function begin_function() {
    const outer_function outer{open_arrays_.size(), top_scope_, flow_.current_scope};
    flow_.open_scope();
    top_scope_ = flow_.current_scope;
    return outer;
  }

  constexpr void end_function(const outer_function& outer) {
    for (int i = outer.arrays; i < open_arrays_.size(); ++i) {
      const array& each = arrays_[open_arrays_[i]];
      for (int at = objects_[each.root].details; at; at = cells[at].next) move_into(each, cells[at]);
    }
    open_arrays_.truncate(outer.arrays);
    top_scope_ = outer.top_scope;
    flow_.close_scopes(outer.scope);
  }

 private:
  /// The scalars of one type in an object, each at its offset divided by its size.
  struct array {
    int root = 0;
    const layout* form = nullptr;
    value variable{};
    int next = 0;
  };

  /// What is kept for an object that is indexed at run time, or whose pointers are loaded.
  struct indexing {
    int arrays = 0;
    int last_store = 0;         ///< The time of one that may have hit any cell.
    int scattered_targets = 0;  ///< Of the pointers stored that way.
    int last_pointer_load = 0;
  };

  [[noreturn]] constexpr void refuse_size(position named, const std::string& cause) const {
    refuse(named ? named : code_.where, cause,
           "work on a part at a time, or keep the data in a sheen::array and take it as a std::span");
  }

  constexpr indexing& indexing_of(int root) {
    int& known = objects_[root].indexed;
    return indexings_[known ? known : known = indexings_.add({})];
  }

  [[nodiscard]] constexpr bool is_known(const cell& it) const {
    const object& whole = objects_[it.root];
    return it.held && !flow_.scopes[it.scope].is_closed &&
           (whole.is_frozen ||
            (it.time > flow_.loop_start && (it.time > flow_.last_recursion || whole.birth > flow_.recursion_start))) &&
           (!whole.indexed || it.time > indexings_[whole.indexed].last_store);
  }

  constexpr value remember(cell& it, value held) {
    it.scope = flow_.current_scope;
    it.time = ++flow_.time;
    return it.held = held;
  }

  constexpr cell& cell_at(int root, int offset, const layout& form, bool is_overwritten) {
    object& whole = objects_[root];
    int* indexed = nullptr;
    if (whole.form->scalars > short_list_limit) {
      indexed = &large_objects_[offset, root];
      if (*indexed) return cells[*indexed];
    } else {
      for (int at = whole.details; at; at = cells[at].next) {
        if (cells[at].offset == offset) return cells[at];
      }
    }
    const value variable = code_.declare(opcode::variable, form.held_as, 0, whole.first_value);
    if (whole.named) code_.at[variable].named = whole.named;
    whole.details = cells_.add({root, offset, &form, variable, whole.details});
    if (indexed) *indexed = whole.details;
    cell& made = cells[whole.details];
    if (whole.is_parameter && !(is_overwritten && flow_.current_scope == top_scope_)) receive(made, whole);
    return made;
  }

  // A function takes only the scalars that it needs.
  constexpr void receive(cell& it, const object& whole) {
    if (it.offset < 0 || it.offset >= whole.form->size) places_.copies_will_not_do = true;
    it.held = it.parameter = code_.declare(opcode::parameter, it.form->held_as);
    it.scope = top_scope_;
    it.time = whole.birth;
    code_.at[it.parameter].named = whole.named;
    const ir::insertion first(code_, code_.current.prologue);
    code_.store(it.variable, it.parameter);
  }

  constexpr void store_scalar(const pointer& to, const layout& form, value stored) {
    if (!to.index) {
      cell& it = cell_at(to.root, static_cast<int>(to.offset), form, true);
      code_.emit(opcode::store, ir::none, it.variable, {}, stored);
      --code_.cost;
      it.is_written = true;
      remember(it, stored);
      return;
    }
    const value array = array_for(to, form);
    code_.store(array, stored, places_.place_of(to, form.size));
    indexing_of(to.root).last_store = ++flow_.time;
    if (!objects_[to.root].is_borrowed) return;
    for (int at = objects_[to.root].details; at; at = cells[at].next) cells[at].is_written = true;
  }

  constexpr value array_for(const pointer& it, const layout& form) {
    indexing& state = indexing_of(it.root);
    int known = state.arrays;
    while (known && arrays_[known].form->held_as != form.held_as) known = arrays_[known].next;
    if (!known) known = state.arrays = add_array(it.root, form, state.arrays);
    ++code_.hazards;
    ++flow_.local_subscripts;
    ++code_.cost;
    return arrays_[known].variable;
  }

  constexpr int add_array(int root, const layout& form, int next) {
    const object& whole = objects_[root];
    if (whole.is_parameter) {
      const part* parts = forms_.parts_of(*whole.form);
      for (int i = 0; i < whole.form->scalars; ++i) cell_at(root, parts[i].offset, *parts[i].form, false);
    }
    const int length = whole.form->size > form.size ? whole.form->size / form.size : 1;
    if (!next) subscripted_scalars_ += whole.form->scalars;
    if (subscripted_scalars_ > subscripted_scalar_limit) {
      refuse_size(whole.named, "the local arrays of a kernel hold at most " + decimal(subscripted_scalar_limit) +
                                   " numbers in all, and this one goes beyond that");
    }
    const value variable = code_.declare(opcode::variable, form.held_as, length, whole.first_value);
    code_.at[variable].has_effects = true;
    code_.at[variable].named = whole.named;
    open_arrays_.push(arrays_.add({root, &form, variable, next}));
    return open_arrays_.back();
  }

  // A cell outside its object can only be in code that never runs.
  constexpr void move_into(const array& holder, const cell& it) {
    if (it.form->held_as != holder.form->held_as) return;
    if (it.offset < 0 || it.offset + it.form->size > objects_[it.root].form->size) return;
    ir::instruction& moved = code_.at[it.variable];
    moved.code = opcode::element;
    moved.a = holder.variable;
    moved.bits = it.offset / it.form->size;
    moved.named = {};
    moved.has_effects = true;
  }

  static constexpr pointer second_word(const pointer& first) {
    return {first.root, first.index, first.scale, first.offset + 4};
  }

  constexpr value load_pointer(const pointer& from, const layout& form) {
    // A parameter holds no pointers, so this lies beyond it, and the function will be inlined instead.
    if (objects_[from.root].is_parameter) {
      places_.copies_will_not_do = true;
      return places_.null;
    }
    cell* first = from.index ? nullptr : &cell_at(from.root, static_cast<int>(from.offset), word_, false);
    if (first && is_known(*first)) return first->held;
    indexing& state = indexing_of(from.root);
    state.last_pointer_load = ++flow_.time;
    int targets = state.scattered_targets;
    if (first) targets = places_.united(first->targets, targets);
    for (int at = objects_[from.root].details; at && !first; at = cells[at].next) {
      targets = places_.united(targets, cells[at].targets);
    }
    const value selector = first ? code_.load(first->variable) : load(from, word_);
    const value made = places_.from_words(targets, {selector, load(second_word(from), word_)}, form.unit);
    return first ? remember(*first, made) : made;
  }

  constexpr bool note_escapes(value stored) {
    const int before = escaped.size();
    places_.map(stored, [&](value leaf) {
      const int root = places_.underlying(places_[leaf].root);
      if (objects_[root].birth > flow_.recursion_start) escaped.push(root);
      return leaf;
    });
    return escaped.size() > before;
  }

  constexpr void store_pointer(const pointer& to, const layout& form, value stored) {
    if (objects_[to.root].birth <= flow_.recursion_start && note_escapes(stored)) return;
    const pointer_words words = places_.to_stored_words(stored, form.unit);
    store_scalar(second_word(to), word_, words.place);
    store_scalar(to, word_, words.selector);
    int* targets = nullptr;
    if (to.index) {
      targets = &indexing_of(to.root).scattered_targets;
    } else {
      cell& first = cell_at(to.root, static_cast<int>(to.offset), word_, true);
      first.held = stored;
      targets = &first.targets;
    }
    const int before = *targets;
    *targets = places_.with_targets(before, stored);
    const object& whole = objects_[to.root];
    if (*targets == before || !whole.indexed) return;
    // A pointer to an object made within a loop cannot be used on the next trip.
    const int birth = places_.earliest_added(*targets, before);
    flow_.spoil_loops(birth > whole.birth ? birth : whole.birth, indexings_[whole.indexed].last_pointer_load);
  }

  static constexpr int short_list_limit = 12;

  ir::kernel& code_;
  layouts& forms_;
  const layout& word_;
  flow& flow_;
  pointers& places_;
  object* objects_ = places_.objects;

  pool<cell> cells_;
  table<int> large_objects_;
  pool<array> arrays_;
  pool<indexing> indexings_;
  list<int> open_arrays_;  ///< Of the functions under way.
  int top_scope_ = 0;
  int subscripted_scalars_ = 0;

 public:
  items_of<cell>& cells = cells_.items;
  /// Objects of one call of a recursive function, to which another call may have a pointer.
  list<int> escaped;
};

}  // namespace sheen::generator::lower
