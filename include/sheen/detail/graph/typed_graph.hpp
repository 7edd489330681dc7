// A chain's graph, with the types and functions that only reflection knows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <meta>
#include <string_view>

#include <sheen/detail/steps/steps.hpp>
#include <sheen/generator/schedule/graph.hpp>

namespace sheen::detail {

inline constexpr int most_planes = 64;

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
  return (unit == 4 || unit == 8) && size > unit && size <= most_planes * unit ? unit : 0;
}

/// A node, and what it gives.
struct graph_value {
  int node = 0;
  item_facts type = {};  ///< With no element for `indices`.
};

using graph_values = generator::list<graph_value>;

struct typed_node {
  operation planned = {};
  item_facts type = {};
  std::meta::info function = {};  ///< Or the class of an algorithm.
  std::uint64_t resident_arguments = 0;
  int output = 0;             ///< Which of several it is.
  bool may_stretch = false;   ///< As in `checked_algorithm`.
  bool is_shareable = false;  ///< A stage that its function and its edges say all about.
  int loop = 0;               ///< The start of the innermost around it.
};

struct typed_graph {
  consteval typed_graph() { types.push({}); }

  /// Its edges are those that are joined next.
  consteval graph_value add(typed_node made) {
    kernel_abi::node& it = made.planned.node;
    it.rank = made.type.rank;
    it.extents = made.planned.extents.from;
    if (made.type.element != std::meta::info{}) {
      it.element_size = std::meta::size_of(made.type.element);
      it.scalar_size = plane_unit_of(made.type.element);
    }
    it.code = 1;
    while (it.code < types.size() && !do_the_same(types[it.code], made)) ++it.code;
    made.loop = loop;
    types.push(made);
    return {shape.add(it), made.type};
  }

  consteval void join(const graph_value& input, reading read = {read_kind::gather}) { shape.join({input.node, read}); }

  /// An earlier stage in this loop that does the same to the same nodes, or zero. Neither may have values of its own.
  [[nodiscard]] consteval int same_stage(const typed_node& made, const generator::list<int>& sources) const {
    for (int at = sources[0] + 1; at < types.size(); ++at) {
      if (types[at].function != made.function || types[at].loop != loop || !types[at].is_shareable ||
          !do_the_same(types[at], made) || std::string_view(types[at].planned.name) != made.planned.name ||
          shape[at].edge_count() != sources.size())
        continue;
      int edge = 0;
      while (edge < sources.size() && shape.edge_of(at, edge).node == sources[edge]) ++edge;
      if (edge == sources.size()) return at;
    }
    return 0;
  }

  int loop = 0;  ///< The start of the innermost that is open.
  generator::schedule::graph shape;
  generator::list<typed_node> types;  ///< Of each node.

 private:
  static consteval bool do_the_same(const typed_node& a, const typed_node& b) {
    return a.function == b.function && a.type.element == b.type.element && a.type.rank == b.type.rank &&
           a.planned.node.kind == b.planned.node.kind && a.output == b.output &&
           a.resident_arguments == b.resident_arguments && a.planned.extents.from == b.planned.extents.from &&
           a.planned.groups.from == b.planned.groups.from && a.planned.node.input_count == b.planned.node.input_count;
  }
};

}  // namespace sheen::detail
