// Everything that the run time is given of a plan of stages.
#pragma once

#include <cstddef>
#include <meta>
#include <type_traits>
#include <vector>

#include <sheen/detail/element_layout.hpp>
#include <sheen/detail/host_loop.hpp>
#include <sheen/detail/kernel_planner.hpp>
#include <sheen/detail/lane_loop.hpp>

namespace sheen::detail {

/// The size that all the scalars of a type have, if they fill it. Zero if they do not.
consteval std::size_t common_scalar_size(std::meta::info type) {
  if (std::meta::is_array_type(type)) return common_scalar_size(std::meta::remove_all_extents(type));
  if (std::meta::is_arithmetic_type(type) || std::meta::is_enum_type(type)) return std::meta::size_of(type);
  if (!std::meta::is_class_type(type)) return 0;
  std::size_t common = 0, filled = 0;
  for (const std::meta::info part : std::meta::subobjects_of(type, std::meta::access_context::unchecked())) {
    const std::meta::info held = std::meta::type_of(part);
    if (std::meta::is_empty_type(held)) continue;
    const std::size_t size = std::meta::is_bit_field(part) ? 0 : common_scalar_size(held);
    if (size == 0 || (common != 0 && size != common)) return 0;
    common = size;
    filled += std::meta::size_of(held);
  }
  return filled == std::meta::size_of(type) ? common : 0;
}

/// The size of a type's scalars, if an array of it can be laid out field by field.
consteval std::size_t plane_unit_of(std::meta::info type) {
  const std::size_t unit = common_scalar_size(type);
  const std::size_t size = std::meta::size_of(type);
  return (unit == 4 || unit == 8) && size > unit && size <= generator::lanes::output_limit * unit ? unit : 0;
}

/// A plan of one array, with another source in that array's place.
consteval std::meta::info with_source(std::meta::info plan, std::meta::info source) {
  if (is_instance(plan, ^^generator::buffer_source)) return source;
  std::vector<std::meta::info> arguments = std::meta::template_arguments_of(plan);
  arguments[generator::first_source] = with_source(arguments[generator::first_source], source);
  return std::meta::substitute(^^generator::stage_source, arguments);
}

/// The instructions that computing a producer for each neighbour in so many rows adds to an element. Neighbours along a
/// row are shared by the elements of a vector.
constexpr int recomputing_cost(int producer_cost, int rows, const generator::window_shape& window,
                               std::size_t element_size) {
  const long long together = element_size < 16 ? 16 / static_cast<long long>(element_size) : 1;
  const long long times = rows * (together + (2LL * generator::kernel::row_radius_of(window)));
  const long long added = (times - together) * producer_cost / together;
  return added < 1 << 20 ? static_cast<int>(added) : 1 << 20;
}

/// For each byte of the array that is saved. No device gains beyond it, so no time is spent generating such a kernel.
inline constexpr int recomputing_cost_limit = 64;

/// Like `describe`, an ordinary function.
template <class Plan, int Rank, class Producer, generator::window_shape Window, fusion_end End>
const recomputation* recomputation_of() {
  using generator::kernel::outcome_of;
  using generator::kernel::subject;
  constexpr std::size_t saved = sizeof(typename host_code<Producer>::result);
  constexpr int cost = outcome_of<subject<^^Producer>::kernel, Rank>.image.pure_cost;
  constexpr int rows = generator::kernel::rows_of(Window);
  constexpr int added = recomputing_cost(cost, rows, Window, saved);
  if constexpr (cost > 0 && added <= recomputing_cost_limit * static_cast<int>(saved)) {
    using whole = [:with_source(^^Plan, ^^Producer):];
    using element = host_code<Plan>::result;
    if constexpr (outcome_of<subject<^^whole>::kernel, Rank>.is_built) {
      static constexpr recomputation made{
          {.describe = &describe<whole, Rank>,
           .host_loop = nullptr,
           .element_size = sizeof(element),
           .element = layout_of<element>.fields,
           .end = End},
          added,
          recomputing_cost(cost, Rank > 1 ? rows / (2 * Window.radius[Rank > 1 ? Rank - 2 : 0] + 1) : rows, Window,
                           saved)};
      return &made;
    }
  }
  return nullptr;
}

/// What a plan has to do with the arrays around it.
struct plan_context {
  std::size_t plane_unit = 0;           ///< Of its output.
  bool has_planes = false;              ///< There, or in an input.
  generator::window_shape window = {};  ///< Through which it reads its producer.
  fusion_end end = fusion_end::unknown;
};

/// `Producer` is the plan that writes its one input, if that might be computed again, and otherwise `void`.
template <class Plan, int Rank, plan_context Context, class Producer> consteval kernel_entry entry_for() {
  using element = host_code<Plan>::result;
  kernel_entry made{&describe<Plan, Rank>, &host_loop<Plan, Rank>, sizeof(element), layout_of<element>.fields};
  made.plane_unit = Context.plane_unit;
  made.end = Context.end;
  if constexpr (Context.has_planes) made.lanes = &lanes_of<Plan, Rank>;
  if constexpr (!std::is_void_v<Producer> && !Context.has_planes)
    made.recomputing = &recomputation_of<Plan, Rank, Producer, Context.window, Context.end>;
  return made;
}

template <class Plan, int Rank, plan_context Context, class Producer> inline constexpr kernel_entry kernel_of =
    entry_for<Plan, Rank, Context, Producer>();

}  // namespace sheen::detail
