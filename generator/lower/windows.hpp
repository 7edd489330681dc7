// The arrays that stages read by position, as elements or through windows. How their borders are found and their
// neighbours loaded is left to the schedule.
#pragma once

#include <cstdint>

#include <sheen/generator/lower/pointers.hpp>
#include <sheen/generator/lower/safety_checks.hpp>

namespace sheen::generator::lower {

class windows {
 public:
  constexpr windows(ir::builder& out, pointers& places, safety_checks& safety)
      : out_(out), places_(places), safety_(safety) {}

  /// Gives its number.
  constexpr int add(const ir::window& made, const layout& element) {
    code_.windows.push(made);
    elements_.push(&element);
    return code_.windows.size() - 1;
  }

  /// The place of an array's first element.
  constexpr value elements(int array, const layout& element) { return start_of(array, element, reach::anywhere); }
  /// For accesses that are known to be within it.
  constexpr value unchecked_elements(int array, const layout& element) {
    return start_of(array, element, reach::known);
  }

  /// The place of an element of a window, given a word for each axis, or else of the stage's own.
  constexpr value element_at(int which, const value* distances) {
    const window_shape& shape = code_.windows[which].shape;
    ir::memory_object near{.kind = ir::space::neighbour, .number = which};
    std::uint64_t key = 0;
    for (int axis = 0; axis < shape.rank; ++axis) {
      const int distance = distances ? static_cast<std::int32_t>(code_.at[distances[axis]].bits) : 0;
      const bool is_fixed = !distances || code_.at[distances[axis]].is_constant;
      if (!is_fixed || distance > shape.radius[axis] || distance < -shape.radius[axis])
        return anywhere(which, distances);
      near.distance[axis] = distance;
      key = (key << 21) | std::uint64_t(distance + shape.radius[axis]);
    }
    value& known = neighbours_[key, which];
    return known ? known
                 : known = places_.add_object({storage::neighbour, elements_[which], 0, {}, which, code_.memory(near)});
  }

  /// Whether a neighbour may as well be read where the source does not.
  [[nodiscard]] constexpr bool is_cheap(const object& near) const { return code_.windows[near.number].is_small(); }

 private:
  enum class reach : std::uint8_t { anywhere, known, neighbours };

  constexpr value start_of(int array, const layout& element, reach how) {
    value& known = arrays_[(3 * array) + static_cast<int>(how), code_.current.self];
    if (known) return known;
    const kernel_abi::kernel_parameter& parameter = out_.block.parameters[array];
    object made{storage::buffer, &element, 0, {}, array, out_.block.memory(array)};
    made.size = how == reach::anywhere ? element.size : 0;
    made.is_array = parameter.rank > 0;
    made.is_window = how == reach::neighbours;
    made.is_writable = parameter.kind == kernel_abi::parameter_kind::output;
    made.is_planar = parameter.is_planar;
    return known = places_.add_object(made);
  }

  constexpr value anywhere(int which, const value* distances) {
    const ir::window& it = code_.windows[which];
    for (int axis = 0; axis < it.shape.rank; ++axis) safety_.window_distance(distances[axis], it.shape.radius[axis]);
    const auto ask = [&](opcode code, ir::type of) {
      return code_.emit(code, of, distances[0], it.shape.rank > 1 ? distances[1] : value{},
                        it.shape.rank > 2 ? distances[2] : value{}, which);
    };
    code_.cost += border_cost * it.shape.rank;
    ++code_.hazards;
    const value index = ask(opcode::neighbour_index, ir::int32);
    const value place =
        places_.advance(start_of(it.array, *elements_[which], reach::neighbours), index, it.element_size);
    if (it.shape.edge != border::zero) return place;
    return places_.choose(ask(opcode::is_inside, ir::boolean), place, places_.add_object({storage::zeros}));
  }

  static constexpr int border_cost = 4;

  ir::builder& out_;
  ir::kernel& code_ = out_.code;
  pointers& places_;
  safety_checks& safety_;
  list<const layout*> elements_;  ///< Of each window.
  table<value> arrays_, neighbours_;
};

}  // namespace sheen::generator::lower
