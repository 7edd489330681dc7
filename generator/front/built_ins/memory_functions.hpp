// `memcpy`, `memmove` and `memset`. Their pointers keep their types, which says how the bytes are stored.
#pragma once

#include <sheen/generator/front/conversions/casts.hpp>

namespace sheen::generator {

constexpr bool is_memory_function(reader& r, const meaning& named, const operands& arguments) {
  if ((named.word != "memcpy"_n && named.word != "memmove"_n && named.word != "memset"_n) ||
      named.overloads.count != 1 || arguments.size() != 3)
    return false;
  const entity_id function = r.known.overloads[named.overloads.first].function->entity;
  return r.host.entities[function].kind == entity_kind::function && r.host.traits_of_function(function).has_c_linkage;
}

/// A pointer as it was before any cast.
constexpr expression_id typed_pointer(reader& r, expression_id argument, position where) {
  expression_id pointer = initialize(r, r.types.pointer_to(with_const(void_type)), argument, initialization::copy);
  while (r.nodes[pointer].kind == op::reinterpret) pointer = r.nodes[pointer].a;
  const type_id target = r.types[r.nodes[pointer].type].target;
  require_usable(r, target, where);
  // The host has to name the type.
  return holds_closure(r, target) ? reinterpret_pointer(r, pointer, r.types.pointer_to(void_type), where)
                                  : make(r, op::convert, r.types.pointer_to(plain(target)), where, pointer);
}

constexpr expression_id call_memory_function(reader& r, name word, const operands& arguments, position where) {
  operands passed = operands_of(typed_pointer(r, arguments[0], where));
  passed.push(word == "memset"_n ? arguments[1] : typed_pointer(r, arguments[1], where));
  passed.push(arguments[2]);
  const expression_id made = call_library(r, word == "memset"_n ? "fill_bytes" : "move_bytes", passed, where);
  return reinterpret_pointer(r, made, r.types.pointer_to(void_type), where);
}

}  // namespace sheen::generator
