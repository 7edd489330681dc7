// Decides where an element function's neighbours are loaded. A scalar of a small element at a fixed distance is a tap:
// it becomes a parameter, which the entry point loads once for all the elements that share it. Anything else is loaded
// where the stage reads it.
#pragma once

#include <sheen/generator/schedule/kernel/borders.hpp>

namespace sheen::generator::schedule {

struct neighbour {
  int window = 0;
  int distance[3]{};

  [[nodiscard]] constexpr bool is_own() const { return distance[0] == 0 && distance[1] == 0 && distance[2] == 0; }
};

struct tap {
  neighbour near;
  ir::part scalar;
  value parameter{};
};

/// What an element function takes: those of its built-ins that it has, and then the taps.
struct element_inputs {
  list<tap> taps;
  list<value> rare_arms;          ///< The `if_`s and `else_`s after which it reads its own element, once for each read.
  bool loads_neighbours = false;  ///< Other than through taps.
  bool reads_arrays = false;      ///< At places that do not follow each other from one invocation to the next.
  bool is_possible = true;        ///< A window on another function's results is read through taps alone.
};

class tap_hoisting {
 public:
  constexpr tap_hoisting(ir::builder& out, ir::element_function& element, element_inputs& found)
      : out_(out), element_(element), found_(found), edited_(out.code, out.code.function_of(element.code)) {}

  constexpr void run() {
    list<value> in_place;
    for (value each = at_[element_.code].next; each; each = at_[each].next) {
      const ir::instruction& it = at_[each];
      if (it.code == opcode::if_ || it.code == opcode::else_) arms_.push(each);
      if (it.code == opcode::end && at_[it.region].code == opcode::if_) {
        while (arms_.pop() != it.region) {
        }
      }
      const bool is_read = it.code == opcode::read && code_.object_of(it.a).kind != ir::space::table;
      if (it.code == opcode::neighbour_index || it.code == opcode::is_inside || (is_read && !hoist(each)))
        in_place.push(each);
    }
    for (const value each : in_place) {
      code_.cursor = each;
      code_.where = at_[each].where;
      if (at_[each].code != opcode::copy) at_[each].code == opcode::read ? read_in_place(each) : locate(each);
    }
    take_parameters();
  }

 private:
  static constexpr int tap_limit = 128;

  struct scalar_reads {
    value parameter{};
    value latest{}, arm{};  ///< A read that is left in place, and the `if_` in whose first arm it stands.
  };

  [[nodiscard]] constexpr bool is_planar(const ir::window& it) const {
    return out_.block.parameters[it.array].is_planar;
  }

  // In a branch, a stage tends to fall back on its own element only at walls, where few invocations go. But what both
  // arms of a branch read is always read.
  constexpr bool hoist(value read) {
    const ir::instruction& it = at_[read];
    const ir::memory_object& object = code_.object_of(it.a);
    if (object.kind != ir::space::neighbour || it.b) return false;
    const ir::window& window = code_.windows[object.number];
    if (it.bits >= std::uint64_t(window.element_size) || it.of == ir::int32x2 || it.of == ir::int32x4) return false;
    const neighbour near{object.number, {object.distance[0], object.distance[1], object.distance[2]}};
    scalar_reads& known = scalars_[(it.bits << 8) | static_cast<int>(it.of), it.a];
    if (!known.parameter) {
      const bool is_in_both_arms = known.arm && !arms_.empty() && at_[arms_.back()].code == opcode::else_ &&
                                   at_[arms_.back()].region == known.arm;
      const bool is_worth_it = is_planar(window)
                                   ? !window.has_neighbours || !near.is_own() || arms_.empty() || is_in_both_arms
                                   : window.is_small();
      if (!is_worth_it && is_planar(window)) found_.rare_arms.push(arms_.back());
      if (!is_worth_it || found_.taps.size() == tap_limit) {
        known = {{}, read, arms_.empty() ? value{} : arms_.back()};
        return false;
      }
      known.parameter = code_.declare(opcode::parameter, it.of);
      found_.taps.push({near, {it.of, static_cast<int>(it.bits)}, known.parameter});
      if (known.latest) code_.replace(known.latest, known.parameter);
      for (value& each : found_.rare_arms) {
        if (each == known.arm) each = known.arm = {};
      }
    }
    code_.replace(read, known.parameter);
    return true;
  }

  constexpr void read_in_place(value read) {
    const ir::memory_object& object = code_.object_of(at_[read].a);
    const ir::type of = at_[read].of;
    ir::kernel::address place = code_.address_of(read);
    location found;
    if (object.kind == ir::space::neighbour) {
      const ir::window& window = code_.windows[object.number];
      found_.loads_neighbours = true;
      found_.reads_arrays = found_.reads_arrays || place.index || !is_planar(window);
      found = place_of(place.memory);
      const int scale = static_cast<int>(ir::common_divisor(window.element_size, place.scale));
      const value start = compute_.times(found.at, window.element_size / scale);
      place = {out_.block.memory(window.array),
               place.index ? compute_.add(start, compute_.times(place.index, place.scale / scale)) : start, scale,
               place.offset};
    } else {
      found_.reads_arrays = true;
      if (object.kind != ir::space::array || !out_.block.parameters[object.number].is_planar) return;
    }
    code_.replace(read, borders_.or_zero(found.is_inside, code_.read(of, borders_.in_layout(place, ir::size_of(of)))));
  }

  constexpr location place_of(value near) {
    location& known = places_[near];
    if (known.at) return known;
    const ir::insertion first(code_, code_.current.prologue);
    const ir::memory_object& object = code_.object_of(near);
    const ir::window& it = code_.windows[object.number];
    found_.is_possible = found_.is_possible && !it.is_produced;
    const bool is_own = object.distance[0] == 0 && object.distance[1] == 0 && object.distance[2] == 0;
    if (is_own && (!it.has_own_extents || it.shape.rank < 2)) return known = {position(element_.index)};
    for (int axis = 0; axis < it.shape.rank; ++axis) {
      location& along = resolved_[object.distance[axis], (object.number * 3) + axis];
      if (!along.at)
        along = borders_.resolve(it, axis, position(element_.coordinates[axis]), code_.number(object.distance[axis]));
      known = borders_.descend(it, axis, known, along);
    }
    return known;
  }

  constexpr void locate(value question) {
    const ir::instruction& asked = at_[question];
    const ir::window& it = code_.windows[static_cast<int>(asked.bits)];
    found_.is_possible = found_.is_possible && !it.is_produced;
    const value distances[] = {asked.a, asked.b, asked.c};
    location found;
    for (int axis = 0; axis < it.shape.rank; ++axis)
      found = borders_.descend(it, axis, found,
                               borders_.resolve(it, axis, position(element_.coordinates[axis]), distances[axis]));
    code_.replace(question,
                  asked.code == opcode::neighbour_index ? found.at : compute_.both(found.is_inside, code_.truth(true)));
  }

  constexpr value position(value& known) {
    return known ? known : known = compute_.natural(code_.declare(opcode::parameter, ir::int32));
  }

  constexpr void take_parameters() {
    list<value> parameters;
    for (const value each :
         {element_.index, element_.coordinates[0], element_.coordinates[1], element_.coordinates[2]}) {
      if (!each) continue;
      at_[each].code = opcode::parameter;
      parameters.push(each);
    }
    for (const tap& each : found_.taps) parameters.push(each.parameter);
    code_.current.parameters = code_.add_operands(parameters.begin(), parameters.size());
  }

  ir::builder& out_;
  ir::element_function& element_;
  element_inputs& found_;
  ir::editing edited_;
  ir::kernel& code_ = out_.code;
  ir::arithmetic& compute_ = out_.compute;
  items_of<ir::instruction>& at_ = code_.at;
  borders borders_{out_};
  list<value> arms_;  ///< The `if_`s around the read under way, and their `else_`s.
  table<scalar_reads> scalars_;
  table<location> places_, resolved_;
};

/// An element function with its inputs, and the function that computes what its window reads, if any.
struct stages {
  ir::element_function element, producer;
  element_inputs inputs, producer_inputs;
  int rank = 1;
};

/// False if the producer cannot be computed for each neighbour from the scalars of one array, wherever it is.
constexpr bool hoist_taps(ir::builder& out, stages& fused) {
  tap_hoisting(out, fused.element, fused.inputs).run();
  ir::element_function& producer = fused.producer;
  if (!producer.code) return true;
  tap_hoisting(out, producer, fused.producer_inputs).run();
  return fused.inputs.is_possible && !fused.producer_inputs.loads_neighbours && !fused.producer_inputs.reads_arrays &&
         !producer.stores_results && !producer.index && !producer.coordinates[0] && !producer.coordinates[1] &&
         !producer.coordinates[2];
}

}  // namespace sheen::generator::schedule
