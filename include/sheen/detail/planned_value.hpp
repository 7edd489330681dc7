// What the planner knows of a step's result: the stages that are still to compute it, or how its array is laid out.
#pragma once

#include <cstddef>
#include <meta>
#include <vector>

#include <sheen/detail/kernel_entries.hpp>
#include <sheen/detail/steps.hpp>
#include <sheen/generator/kernel_plan.hpp>

namespace sheen::detail {

struct planned_value {
  item_facts type;                        ///< With no element for `indices`.
  std::meta::info pending = {};           ///< The `stage_source` that computes it, unless it is in an array.
  const kernel_entry** kernel = nullptr;  ///< Where the plan says that it is stored.
  bool is_flat = true;                    ///< It is computed without windows, from arrays of its own extents.
  plan_context context = {};
  std::meta::info producer = ^^void;    ///< As for `kernel_of`.
  generator::window_shape window = {};  ///< Of rank zero, unless it is computed from one window on one array alone.

  [[nodiscard]] consteval bool is_pending() const { return pending != std::meta::info{}; }

  /// What a stage that reads it has in its plan.
  [[nodiscard]] consteval std::meta::info source() const {
    if (is_pending()) return pending;
    return std::meta::substitute(^^generator::buffer_source, {
                                                                 type.element, std::meta::reflect_constant(type.rank),
                                                                 std::meta::reflect_constant(context.plane_unit != 0)});
  }

  /// A stage of this one input, which takes no arguments and keeps the extents.
  [[nodiscard]] consteval planned_value through(std::meta::info object, std::meta::info element) const {
    const std::meta::info plan = std::meta::substitute(
        ^^generator::stage_source, {
                                       std::meta::reflect_constant(call_operator_of(object)),
                                       std::meta::reflect_constant(generator::stage_options{}), object, source()});
    return {{element, type.rank, type.tag}, plan};
  }

  /// Ends fusion: returns the kernel that puts it in an array, or null if it is in one. With a unit, that array is laid
  /// out field by field.
  consteval const kernel_entry* compute(fusion_end end, std::size_t plane_unit = 0) {
    if (!is_pending()) return nullptr;
    context.end = end;
    if (plane_unit != 0) {
      std::vector<std::meta::info> arguments = std::meta::template_arguments_of(pending);
      auto options = std::meta::extract<generator::stage_options>(arguments[1]);
      options.planar_result = context.has_planes = true;
      arguments[1] = std::meta::reflect_constant(options);
      pending = std::meta::substitute(^^generator::stage_source, arguments);
      context.plane_unit = plane_unit;
    }
    const std::meta::info made = std::meta::substitute(
        ^^kernel_of,
        {
            pending, std::meta::reflect_constant(type.rank), std::meta::reflect_constant(context), producer});
    *this = {.type = type, .context = {plane_unit, plane_unit != 0}};
    return &std::meta::extract<const kernel_entry&>(made);
  }

  consteval void store(fusion_end end, std::size_t plane_unit = 0) {
    if (const kernel_entry** slot = kernel; is_pending()) *slot = compute(end, plane_unit);
  }
};

}  // namespace sheen::detail
