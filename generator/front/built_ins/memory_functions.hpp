// `memcpy` and `memset` with a constant size, which is how older code writes `std::bit_cast` and `a = {}`.
#pragma once

#include <sheen/generator/front/conversions/casts.hpp>

namespace sheen::generator {

inline constexpr int copied_element_limit = 256;

constexpr bool is_memory_function(reader& r, const meaning& named, const operands& arguments) {
  if ((named.word != "memcpy"_n && named.word != "memset"_n) || named.overloads.count != 1 || arguments.size() != 3)
    return false;
  const entity_id function = r.known.overloads[named.overloads.first].function->entity;
  return r.host.entities[function].kind == entity_kind::function && r.host.traits_of_function(function).has_c_linkage;
}

/// The bytes that a pointer and a size cover: one whole object, or else `count` elements from `first` on.
struct byte_range {
  expression_id whole, first;
  type_id element;
  int count;
};

constexpr byte_range byte_range_of(reader& r, expression_id argument, expression_id size, position where) {
  const expression& node = r.nodes[argument];
  const expression& bytes = r.nodes[value_of(r, size)];
  const expression_id object = node.kind == op::address                      ? node.a
                               : r.types[node.type].kind == type_kind::array ? argument
                                                                             : expression_id{};
  const expression_id pointer = value_of(r, argument);
  const type_id element = plain(r.types[r.nodes[pointer].type].target);
  const std::uint64_t step = size_of(r, element);
  const bool is_whole = object && bytes.bits == static_cast<std::uint64_t>(size_of(r, r.nodes[object].type));
  if (bytes.kind != op::constant || !is_pointer(r, pointer) || r.types[element].holds_pointers ||
      (!is_whole && (!bytes.bits || bytes.bits % step != 0 || bytes.bits / step > copied_element_limit)))
    refuse(where,
           "on a device, memcpy and memset need a constant size: a whole object, or up to " +
               decimal(copied_element_limit) + " whole elements",
           "use std::bit_cast, std::copy_n or std::fill_n");
  return {is_whole ? object : expression_id{}, is_whole ? expression_id{} : materialize(r, pointer), element,
          static_cast<int>(bytes.bits / step)};
}

constexpr expression_id element_in(reader& r, const byte_range& range, int index, position where) {
  return built_in_subscript(r, again(r, range.first), make_constant(r, int_type, index, where), where);
}

/// A place that holds the bytes.
constexpr expression_id gathered(reader& r, const byte_range& range, position where) {
  if (range.whole) return range.whole;
  operands elements;
  for (int i = 0; i < range.count; ++i) elements.push(make_load(r, element_in(r, range, i, where)));
  const type_id type = r.types.array_of(range.element, range.count);
  require_usable(r, type, where);
  return materialize(r, make_sequence(r, range.first, make_aggregate(r, type, elements, where)));
}

/// The same bytes as a place of another type.
constexpr expression_id reinterpreted(reader& r, expression_id source, type_id type, position where) {
  if (plain(r.nodes[source].type) == type) return source;
  if (r.types[type].kind != type_kind::array)
    return materialize(r, call_library(r, "bit_cast", operands_of(source), where, pack_of(r, type)));
  list<type_id> shape;
  shape.push(r.types[type].target);
  shape.push(r.types.derived(type_kind::constant, unsigned_long_type, r.types[type].length));
  return make_field(r, reinterpreted(r, source, apply_template(r, library_name(r, "array", where), shape).type, where),
                    0, where);
}

constexpr expression_id call_memory_function(reader& r, name word, const operands& arguments, position where) {
  const byte_range target = byte_range_of(r, arguments[0], arguments[2], where);
  const type_id type = target.whole ? r.nodes[target.whole].type : r.types.array_of(target.element, target.count);
  require_usable(r, type, where);
  if (word == "memset"_n && !is_null_constant(r, arguments[1]))
    refuse(where, "on a device, memset only writes zeros", "use std::fill, or a loop");
  const expression_id value =
      word == "memset"_n
          ? make(r, op::zero, type, where)
          : make_load(r, reinterpreted(r, gathered(r, byte_range_of(r, arguments[1], arguments[2], where), where), type,
                                       where));
  if (target.whole) return make_sequence(r, make_store(r, op::assign, target.whole, value, where), make_void(r, where));
  const expression_id source = materialize(r, value);
  expression_id steps = make_sequence(r, source, target.first);
  for (int i = 0; i < target.count; ++i)
    steps = make_sequence(r, steps,
                          make_store(r, op::assign, element_in(r, target, i, where),
                                     make_load(r, part_at(r, again(r, source), i, where)), where));
  return make_sequence(r, steps, make_void(r, where));
}

}  // namespace sheen::generator
