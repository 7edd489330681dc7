// The arrays that stages read by position, as elements or through windows. How their borders are found and their
// neighbours loaded is left to the schedule.
#pragma once

#include <cstdint>

#include <sheen/generator/lower/pointers.hpp>
#include <sheen/generator/lower/report_sites.hpp>

namespace sheen::generator::lower {

class windows {
 public:
  constexpr windows(ir::builder& out, pointers& places, report_sites& checks, bool is_checked)
      : out_(out), places_(places), checks_(checks), is_checked_(is_checked) {}

  /// Gives its number.
  constexpr int add(const ir::window& made, const layout& element) {
    code_.windows.push(made);
    elements_.push(&element);
    return code_.windows.size() - 1;
  }

  /// The place of an array's first element.
  constexpr value elements(int array, const layout& element) {
    value& known = arrays_[array, code_.current.self];
    if (known) return known;
    const kernel_abi::kernel_parameter& parameter = out_.block.parameters[array];
    object made{storage::buffer, &element, 0, {}, array, out_.block.memory(array)};
    if (is_checked_) made.size = out_.block.times_count(array, element.size);
    made.is_writable = parameter.kind == kernel_abi::parameter_kind::output;
    made.is_planar = parameter.is_planar;
    return known = places_.add_object(made);
  }

  /// The place of an element of a window, given a word for each axis, or else of the stage's own.
  constexpr value element_at(int which, const value* distances) {
    const window_shape& shape = code_.windows[which].shape;
    for (int axis = 0; distances && is_checked_ && axis < shape.rank; ++axis) {
      const int radius = shape.radius[axis];
      checks_.add(out_.compute.below(out_.compute.plus(distances[axis], radius), code_.number((2 * radius) + 1)),
                  check_kind::bounds);
    }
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
  constexpr value anywhere(int which, const value* distances) {
    const ir::window& it = code_.windows[which];
    const auto ask = [&](opcode code, ir::type of) {
      return code_.emit(code, of, distances[0], it.shape.rank > 1 ? distances[1] : value{},
                        it.shape.rank > 2 ? distances[2] : value{}, which);
    };
    code_.cost += border_cost * it.shape.rank;
    ++code_.hazards;
    const value index = ask(opcode::neighbour_index, ir::int32);
    const value place = places_.advance(elements(it.array, *elements_[which]), index, it.element_size);
    if (it.shape.edge != border::zero) return place;
    return places_.choose(ask(opcode::is_inside, ir::boolean), place, places_.add_object({storage::zeros}));
  }

  static constexpr int border_cost = 4;

  ir::builder& out_;
  ir::kernel& code_ = out_.code;
  pointers& places_;
  report_sites& checks_;
  bool is_checked_;
  list<const layout*> elements_;  ///< Of each window.
  table<value> arrays_, neighbours_;
};

}  // namespace sheen::generator::lower
