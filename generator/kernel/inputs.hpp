// The arrays that stages read as elements or through windows. A scalar of a small element at a fixed distance is a tap:
// a parameter of the element function, which the entry point loads, once for all the elements that share it. Anything
// else is loaded where the stage reads it.
#pragma once

#include <sheen/generator/kernel/borders.hpp>

namespace sheen::generator::kernel {

struct input {
  int array = 0;  ///< In the argument block.
  const layout* element = nullptr;
  const layout* stored = nullptr;  ///< What the array holds.
  window_shape shape{};            ///< With radii of zero for a plain element.
  bool is_window = false;
  bool has_own_extents = false;  ///< They may be larger than the output's.
  bool is_produced = false;      ///< `inputs::producer` makes each element of the stored one.
};

struct neighbour {
  int input = 0;
  int distance[3]{};

  [[nodiscard]] constexpr bool is_own() const { return distance[0] == 0 && distance[1] == 0 && distance[2] == 0; }
};

struct tap {
  int neighbour = 0;
  lower::part scalar;
  id parameter{};
};

/// How many rows of an array a window spans.
constexpr int rows_of(const window_shape& shape) {
  int rows = 1;
  for (int axis = 0; axis < shape.rank - 1; ++axis) rows *= (2 * shape.radius[axis]) + 1;
  return rows;
}

/// How far it reaches along a row.
constexpr int row_radius_of(const window_shape& shape) { return shape.rank > 0 ? shape.radius[shape.rank - 1] : 0; }

/// A function of some scalars of a stored element, or of its neighbours.
struct producer_function {
  id code{};
  list<tap> taps;
};

/// An output element's index and coordinates.
struct site {
  id index{};
  id coordinates[3]{};
};

class inputs final : public lower::surroundings {
 public:
  constexpr inputs(lower::memory& store, argument_block& block) : memory_(store), block_(block), borders_(store) {
    store.inputs = this;
  }

  constexpr int add(const input& added) {
    arrays.push(added);
    return arrays.size() - 1;
  }

  /// The parameters of the element function that say where it is, made on first use.
  constexpr id own_index() { return parameter(own.index); }
  constexpr id own_coordinate(int axis) { return parameter(own.coordinates[axis]); }

  constexpr value element_at(int which, const id* distances) override {
    const input& it = arrays[which];
    for (int axis = 0; distances && memory_.ir.options.is_checked && axis < it.shape.rank; ++axis) {
      const int radius = it.shape.radius[axis];
      memory_.written.check(compute_.below(compute_.plus(distances[axis], radius), code_.number((2 * radius) + 1)),
                            check_kind::bounds);
    }
    neighbour found{which};
    std::uint64_t key = 0;
    for (int axis = 0; axis < it.shape.rank; ++axis) {
      const int distance = distances ? static_cast<std::int32_t>(code_.at[distances[axis]].bits) : 0;
      const bool is_fixed = !distances || code_.at[distances[axis]].is_constant;
      if (!is_fixed || distance > it.shape.radius[axis] || distance < -it.shape.radius[axis]) {
        return place_at(it, locate(it, distances));
      }
      found.distance[axis] = distance;
      key = (key << 21) | std::uint64_t(distance + it.shape.radius[axis]);
    }
    value& known = fixed_[key, which];
    if (known) return known;
    neighbours.push(found);
    return known = memory_.places.add_object({lower::storage::neighbour, it.element, 0, {}, neighbours.size() - 1});
  }

  constexpr id read(const lower::pointer& from, const layout& form) override {
    lower::object& whole = memory_.places.objects[from.root];
    const input& it = arrays[neighbours[whole.number].input];
    const bool is_fixed = !from.index && from.offset >= 0 && from.offset < it.element->size;
    const lower::part scalar{&form, static_cast<int>(from.offset)};
    if (is_fixed) {
      id& known = tapped_[from.offset, whole.number];
      if (!known && taps.size() < tap_limit) known = tap_if_worth_it(whole.number, scalar);
      if (known) return known;
    }
    if (!whole.base) whole.base = place_of(neighbours[whole.number]);
    const value place = memory_.places.offset_by(whole.base, from.offset);
    if (!is_fixed)
      return memory_.load(from.index ? memory_.places.advance(place, from.index, from.scale) : place, form);
    const int reads_before = memory_.buffer_reads;
    loaded_in_place.push({whole.number, scalar, memory_.load(place, form)});
    const id loaded = loaded_in_place.back().parameter;
    if (!block_.is_planar(it.array)) return loaded;
    memory_.buffer_reads = reads_before;
    if (loaded == code_.last)
      latest_loads_[from.offset, whole.number] = {&form, code_.marker(), loaded, memory_.control.current_scope};
    return loaded;
  }

  /// Whether taps of one array are all that has been read, with no regard to where they are.
  [[nodiscard]] constexpr bool is_only_taps() const {
    const bool knows_place = own.index || own.coordinates[0] || own.coordinates[1] || own.coordinates[2];
    return !knows_place && arrays.size() == 1 && loaded_in_place.empty();
  }

  [[noreturn]] constexpr void refuse_recomputing() const {
    refuse(code_.where, "this window's producer cannot be computed again for each neighbour", "store it");
  }

  constexpr location resolve(const input& it, int axis, id from, id distance) {
    return borders_.resolve(from, distance, block_.extent(it.array, axis), it.shape.edge);
  }

  /// Extends an index over the axes before `axis` by a coordinate along it.
  constexpr location descend(const input& it, int axis, location outer, location inner) {
    if (!outer.at) return inner;
    const id start = compute_.multiply(outer.at, block_.extent(it.array, axis));
    return {compute_.add(start, inner.at), compute_.both(outer.is_inside, inner.is_inside)};
  }

  list<input> arrays;
  list<neighbour> neighbours;
  list<tap> taps;
  list<tap> loaded_in_place;  ///< Scalars at a fixed distance that are no taps, with the results of their loads.
  producer_function producer;
  site own;

 private:
  struct load_in_place {
    const layout* form = nullptr;
    id after{};  ///< A marker that directly follows `result`.
    id result{};
    int scope = 0;
  };

  static constexpr int tap_limit = 128;

  /// Bytes of an element. A stage tends to read a larger one of a window in part, and only on some paths.
  static constexpr int shared_element_limit = 16, whole_element_limit = 128;

  // In a branch, a stage tends to fall back on its own element only at walls, where few invocations go.
  [[nodiscard]] constexpr bool is_worth_a_tap(const neighbour& near) const {
    const input& it = arrays[near.input];
    if (!block_.is_planar(it.array))
      return it.element->size <= (it.is_window ? shared_element_limit : whole_element_limit);
    return !it.is_window || !near.is_own() || !memory_.control.is_conditional();
  }

  // What both arms of a branch read is always read. The first arm's load then leaves the code, and becomes the tap.
  constexpr id tap_if_worth_it(int near, const lower::part& scalar) {
    const layout& form = *scalar.form;
    const lower::flow& control = memory_.control;
    const load_in_place earlier = latest_loads_[scalar.offset, near];
    const bool is_in_both_arms =
        earlier.form == &form && earlier.scope == control.scopes[control.current_scope].first_arm;
    if (!is_in_both_arms && !is_worth_a_tap(neighbours[near])) return {};
    const id made = is_in_both_arms ? earlier.result : code_.loose(SpvOpFunctionParameter, form.held_as);
    if (is_in_both_arms) {
      code_.at[earlier.after].previous = code_.at[made].previous;
      code_.at[made] = {SpvOpFunctionParameter, form.held_as};
    }
    code_.at[made].is_natural = form.held_as == code_.word && form.size < 4 && !form.is_signed;
    taps.push({near, scalar, made});
    return made;
  }

  constexpr id parameter(id& known) {
    return known ? known : known = compute_.natural(code_.loose(SpvOpFunctionParameter, code_.word));
  }

  constexpr location locate(const input& it, const id* distances) {
    location found;
    for (int axis = 0; axis < it.shape.rank; ++axis) {
      found = descend(it, axis, found, resolve(it, axis, own_coordinate(axis), distances[axis]));
    }
    return found;
  }

  constexpr value place_of(const neighbour& near) {
    const spirv::insertion first(code_, code_.current.prologue);
    const input& it = arrays[near.input];
    if (near.is_own() && (!it.has_own_extents || it.shape.rank < 2)) return place_at(it, {own_index()});
    location found;
    for (int axis = 0; axis < it.shape.rank; ++axis) {
      location& along = resolved_[near.distance[axis], (near.input * 3) + axis];
      if (!along.at) along = resolve(it, axis, own_coordinate(axis), code_.number(near.distance[axis]));
      found = descend(it, axis, found, along);
    }
    return place_at(it, found);
  }

  constexpr value place_at(const input& it, location found) {
    if (it.is_produced) refuse_recomputing();
    lower::pointers& places = memory_.places;
    const value place = places.advance(block_.elements(it.array), found.at, it.element->size);
    return found.is_inside ? places.choose(found.is_inside, place, zeros_) : place;
  }

  lower::memory& memory_;
  spirv::builder& code_ = memory_.code;
  lower::arithmetic& compute_ = memory_.compute;
  argument_block& block_;
  borders borders_;
  value zeros_ = memory_.places.add_object({lower::storage::zeros});
  table<value> fixed_;
  table<id> tapped_;
  table<load_in_place> latest_loads_;
  table<location> resolved_;
};

}  // namespace sheen::generator::kernel
