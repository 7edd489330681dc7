// Makes expressions and statements of the tree. Constants are folded on the way.
#pragma once

#include <sheen/generator/front/tree/folding.hpp>
#include <sheen/generator/front/types/classes.hpp>

namespace sheen::generator {

constexpr expression_id make(reader& r, op kind, type_id type, position where, expression_id a = {},
                             expression_id b = {}, value_category category = value_category::value) {
  return r.tree.expressions.add({kind,
                                 category,
                                 r.nodes[a].has_effects || r.nodes[b].has_effects,
                                 type,
                                 where,
                                 a,
                                 b,
                                 {},
                                 0,
                                 0,
                                 {},
                                 0,
                                 op::none,
                                 {}});
}

constexpr expression_id make_place(reader& r, op kind, type_id type, position where, expression_id a,
                                   expression_id b = {}) {
  return make(r, kind, type, where, a, b, value_category::lvalue);
}

constexpr expression_id make_constant(reader& r, type_id type, std::uint64_t bits, position where) {
  return r.tree.expressions.add(
      {op::constant, value_category::value, false, type, where, {}, {}, {}, 0, bits, {}, 0, op::none, {}});
}

/// False on the device. `index` marks it for the interpreter, and the conversion keeps it from being folded.
constexpr expression_id make_is_constant_evaluated(reader& r, position where) {
  // The standard library gives one result either way.
  if (r.texts.origin_at(where) == origin::standard) return make_constant(r, bool_type, 0, where);
  const expression_id made = make(r, op::convert, bool_type, where, make_constant(r, int_type, 0, where));
  r.nodes[made].index = 1;
  r.known.askers.push(r.body.function);
  return made;
}

constexpr bool asks_evaluation(const expression& node) { return node.kind == op::convert && node.index; }

/// Only a literal 0 converts to a pointer, and `index` marks it.
constexpr expression_id not_literal(reader& r, expression_id value) {
  const expression& node = r.nodes[value];
  return node.kind == op::constant && node.index ? make_constant(r, node.type, node.bits, node.where) : value;
}

/// The same expression under another type or category.
constexpr expression_id recast(reader& r, expression_id from, type_id type, value_category category) {
  if (r.nodes[from].type == type && r.nodes[from].category == category) return from;
  const expression_id made = r.tree.expressions.add(r.nodes[from]);
  r.nodes[made].type = type;
  r.nodes[made].category = category;
  return made;
}

constexpr void set_operands(reader& r, expression_id to, const operands& items) {
  expression& node = r.nodes[to];
  node.arguments = add_all(r.tree.arguments, items);
  for (int i = 0; i < node.arguments.count; ++i) node.has_effects |= r.nodes[items[i]].has_effects;
}

constexpr expression_id operand_at(const reader& r, expression_id of, int i) {
  return r.tree.arguments[r.nodes[of].arguments.first + i];
}
constexpr bool is_place(const reader& r, expression_id which) {
  return r.nodes[which].category != value_category::value;
}
constexpr bool is_scalar(const reader& r, type_id type) {
  const type_kind kind = r.types[type].kind;
  return (kind <= type_kind::null_pointer && kind != type_kind::wide_integer && type != no_type) ||
         kind == type_kind::volatile_scalar;
}

/// Of the bit-field that an expression names or has read, or else 0.
constexpr int bit_width_of(const reader& r, expression_id which) {
  const expression& node = r.nodes[which];
  switch (node.kind) {
    case op::member: return r.types.fields[r.types[r.nodes[node.a].type].fields.first + node.index].width;
    case op::load:
    case op::assign:
    case op::update:
    case op::post_update: return bit_width_of(r, node.a);
    case op::sequence: return bit_width_of(r, node.b);
    case op::choose: return bit_width_of(r, node.b) ? bit_width_of(r, node.b) : bit_width_of(r, node.c);
    default: return 0;
  }
}

constexpr variable_id new_variable(reader& r, type_id type, position named_at) {
  return r.tree.variables.add({type, named_at, false, r.body.function});
}

constexpr expression_id place_of(reader& r, variable_id which, position where) {
  const expression_id made = make_place(r, op::variable, r.types.referred(r.tree.variables[which].type), where, {});
  r.nodes[made].index = which;
  return made;
}

/// Notes that a place may be stored to. What is reached through a pointer was noted when the pointer was made.
constexpr void mark_modified(reader& r, expression_id place) {
  for (;;) {
    const expression& node = r.nodes[place];
    switch (node.kind) {
      case op::variable:
      case op::temporary: {
        variable& target = r.tree.variables[node.index];
        target.is_modified |= !r.types.is_reference(target.type);
        return;
      }
      case op::member:
      case op::element:
      case op::at_member:
      case op::enclosing: place = node.a; break;
      case op::choose: mark_modified(r, node.c); [[fallthrough]];
      case op::sequence: place = node.b; break;
      default: return;
    }
  }
}

/// Holds a value, or a place if `type` is a reference, in a new variable.
constexpr expression_id make_temporary(reader& r, type_id type, expression_id initial) {
  const expression_id made =
      make(r, op::temporary, r.types.referred(type), r.nodes[initial].where, initial, {}, value_category::xvalue);
  r.nodes[made].index = new_variable(r, type, {});
  return made;
}

constexpr expression_id materialize(reader& r, expression_id from) {
  return is_place(r, from) ? from : make_temporary(r, r.nodes[from].type, from);
}

/// A temporary in which a value is put together, and that is then loaded as that value.
constexpr expression_id make_scratch(reader& r, type_id type, op start, position where) {
  const expression_id made = make_temporary(r, type, make(r, start, type, where));
  r.tree.variables[r.nodes[made].index].lasts = lifetime::moved;
  return made;
}

/// The variable of a temporary, for uses after its declaration.
constexpr expression_id again(reader& r, expression_id temporary) {
  return place_of(r, variable_id(r.nodes[temporary].index), r.nodes[temporary].where);
}

constexpr expression_id make_sequence(reader& r, expression_id first, expression_id second) {
  if (!first) return second;
  if (r.nodes[first].kind == op::constant) return not_literal(r, second);
  return make(r, op::sequence, r.nodes[second].type, r.nodes[second].where, first, second, r.nodes[second].category);
}

constexpr expression_id make_void(reader& r, position where) { return make(r, op::undefined, void_type, where); }

constexpr expression_id make_static(reader& r, type_id type, int first_word, position where) {
  const expression_id made = make_place(r, op::static_data, with_const(type), where, {});
  r.nodes[made].index = first_word;
  return made;
}

constexpr std::uint64_t read_data(const reader& r, int byte, const type& of) {
  const std::uint32_t* words = &r.tree.data[byte / 4];
  if (of.size > 8) return r.types.extended.from_words(words);
  std::uint64_t bits = 0;
  for (int i = 0, start = byte % 4; i < of.size; ++i)
    bits |= std::uint64_t{(words[(start + i) / 4] >> ((start + i) % 4 * 8)) & 255} << (8 * i);
  return of.kind == type_kind::floating ? bits : wrapped(bits, of);
}

/// A constant scalar that has an address. Its value is kept in the node too, marked by `in_order`.
constexpr expression_id make_static_scalar(reader& r, type_id type, std::uint64_t bits, position where) {
  const int size = r.types[type].size;
  const expression_id made = make_static(r, type, r.tree.data.size(), where);
  if (size > 8) {
    for (const std::uint32_t word : words_of_long_double(r.types.extended[bits]).items) r.tree.data.add(word);
  } else {
    r.tree.data.add(static_cast<std::uint32_t>(size < 4 ? bits & ((1U << (8 * size)) - 1) : bits));
    if (size == 8) r.tree.data.add(static_cast<std::uint32_t>(bits >> 32));
  }
  r.nodes[made].bits = bits;
  r.nodes[made].in_order = 1;
  return made;
}

/// The byte of `program::data` at which a place lies, or -1.
constexpr int static_offset(reader& r, expression_id place) {
  const expression& node = r.nodes[place];
  if (node.kind == op::static_data) return 4 * node.index;
  if (node.kind != op::member && (node.kind != op::element || r.nodes[node.b].kind != op::constant)) return -1;
  const int start = static_offset(r, node.a);
  if (start < 0) return -1;
  const type& whole = r.types[r.nodes[node.a].type];
  if (node.kind == op::member) {
    const field& member = r.types.fields[whole.fields.first + node.index];
    return member.width ? -1 : start + member.offset;
  }
  const std::uint64_t index = r.nodes[node.b].bits;
  return index < std::uint64_t(whole.length) ? start + (static_cast<int>(index) * size_of(r, node.type)) : -1;
}

constexpr expression_id make_choice(reader& r, expression_id test, expression_id first, expression_id second,
                                    position where) {
  if (r.nodes[test].kind == op::constant) return not_literal(r, r.nodes[test].bits ? first : second);
  const expression_id made = make(r, op::choose, r.nodes[first].type, where, test, first, r.nodes[first].category);
  r.nodes[made].c = second;
  r.nodes[made].has_effects |= r.nodes[second].has_effects;
  return made;
}

constexpr expression_id make_load(reader& r, expression_id place) {
  const expression& node = r.nodes[place];
  if (r.types[node.type].kind == type_kind::volatile_scalar)
    return make(r, op::load, r.types[node.type].target, node.where, place);
  if (node.kind == op::variable) return make(r, op::load, plain(node.type), node.where, place);
  if (node.kind == op::choose) return make_choice(r, node.a, make_load(r, node.b), make_load(r, node.c), node.where);
  if (node.kind == op::static_data && node.in_order) return make_constant(r, plain(node.type), node.bits, node.where);
  if (is_const(node.type) && r.types[node.type].kind <= type_kind::floating) {
    if (const int byte = static_offset(r, place); byte >= 0)
      return make_constant(r, plain(node.type), read_data(r, byte, r.types[node.type]), node.where);
  }
  return make(r, op::load, plain(node.type), node.where, place);
}

constexpr expression_id make_address(reader& r, op kind, expression_id place, type_id target, position where) {
  if (!is_const(target)) {
    mark_modified(r, place);
    expression_id root = place;
    while (r.nodes[root].kind == op::member || r.nodes[root].kind == op::element) root = r.nodes[root].a;
    if (r.nodes[root].kind == op::variable) r.known.has_pointers_to[r.nodes[root].index] = true;
  }
  return make(r, kind, r.types.pointer_to(target), where, place);
}

constexpr expression_id make_dereference(reader& r, expression_id pointer, position where) {
  if (r.nodes[pointer].kind == op::address)
    return recast(r, r.nodes[pointer].a, r.types[r.nodes[pointer].type].target, value_category::lvalue);
  return make_place(r, op::dereference, r.types[r.nodes[pointer].type].target, where, pointer);
}

/// The field as it is stored, which for a reference is a pointer.
constexpr expression_id make_field(reader& r, expression_id object, int index, position where) {
  object = materialize(r, object);
  const expression& whole = r.nodes[object];
  require_usable(r, whole.type, where);
  const type_id stored = r.types.fields[r.types[whole.type].fields.first + index].type;
  const bool is_mutable = r.types[whole.type].has_mutable && part_of(r, whole.type, index).is_mutable;
  const expression_id made =
      make(r, op::member, with_const(stored, is_const(whole.type) && !is_mutable), where, object, {}, whole.category);
  r.nodes[made].index = index;
  return made;
}

constexpr expression_id make_member(reader& r, expression_id object, int index, position where) {
  const expression_id stored = make_field(r, object, index, where);
  if (r.types[r.nodes[stored].type].kind != type_kind::pointer) return stored;
  return r.types.is_reference(part_of(r, r.nodes[object].type, index).type)
             ? make_dereference(r, make_load(r, stored), where)
             : stored;
}

constexpr expression_id make_element(reader& r, expression_id array, expression_id index, position where) {
  array = materialize(r, array);
  return make(r, op::element, r.types.element_of(r.nodes[array].type), where, array, index, r.nodes[array].category);
}

constexpr expression_id to_base(reader& r, expression_id object, type_id base) {
  if (plain(r.nodes[object].type) == plain(base)) return object;
  if (count_bases(r, r.nodes[object].type, base) > 1 && !is_empty_class(r, base))
    refuse(r.nodes[object].where,
           quoted(type_text(r, plain(r.nodes[object].type))) + " has more than one " +
               quoted(type_text(r, plain(base))) + ", and Sheen cannot tell which this is",
           "cast the object to the base in between");
  list<int> route;
  find_base(r, r.nodes[object].type, base, &route);
  for (; !route.empty(); object = make_field(r, object, route.pop(), r.nodes[object].where)) {
    const type_id derived = r.nodes[object].type;
    if (r.body.unevaluated && part_of(r, derived, route.back()).is_restricted)
      require_inside(r, derived, r.nodes[object].where);
  }
  return object;
}

constexpr expression_id make_store(reader& r, op kind, expression_id place, expression_id value, position where) {
  mark_modified(r, place);
  const expression_id made = make_place(r, kind, r.types.stable(r.nodes[place].type), where, place, value);
  r.nodes[made].has_effects = true;
  if (kind != op::initialize) r.body.stores = r.known.stores.add({place, r.body.stores});
  return made;
}

/// `type` is the result's.
constexpr expression_id make_operation(reader& r, op kind, type_id type, position where, expression_id a,
                                       expression_id b = {}) {
  const expression& left = r.nodes[a];
  if (left.kind == op::constant && (!b || r.nodes[b].kind == op::constant)) {
    if (const folded result = fold(r.types, kind, left.bits, r.nodes[b].bits, r.types[left.type]); result.known)
      return make_constant(r, type, result.bits, where);
  }
  return make(r, kind, type, where, a, b);
}

constexpr statement& emit(reader& r, statement_kind kind, position where, expression_id value = {}) {
  statement& made = r.tree.statements[*r.body.tail = r.tree.statements.add({kind, where, value, {}, {}, {}, {}, {}})];
  r.body.tail = &made.next;
  return made;
}

/// Lets the temporaries that an initialiser binds references to last as long as its variable.
constexpr void extend_temporaries(reader& r, expression_id which) {
  const expression& node = r.nodes[which];
  switch (node.kind) {
    case op::temporary:
      if (r.tree.variables[node.index].lasts == lifetime::usual)
        r.tree.variables[node.index].lasts = lifetime::extended;
      r.body.destructibles += r.types[node.type].has_destructor;
      r.body.has_destructibles |= r.types[node.type].has_destructor;
      [[fallthrough]];
    case op::member:
    case op::element:
    case op::address:
    case op::decay: return extend_temporaries(r, node.a);
    case op::aggregate:
      for (int i = 0; i < node.arguments.count && r.types[node.type].holds_pointers; ++i)
        extend_temporaries(r, operand_at(r, which, i));
      return;
    case op::choose: extend_temporaries(r, node.c); [[fallthrough]];
    case op::sequence: return extend_temporaries(r, node.b);
    default: return;
  }
}

constexpr statement& emit_declaration(reader& r, variable_id which, position where, expression_id initial) {
  statement& made = emit(r, statement_kind::declare, where, initial);
  made.variable = which;
  if (!r.tree.has_destructors) return made;
  const type_id type = r.tree.variables[which].type;
  r.body.destructibles += r.types[type].has_destructor;
  r.body.has_destructibles |= r.types[type].has_destructor;
  if (r.types[type].kind != type_kind::pointer) extend_temporaries(r, initial);
  return made;
}

/// Gives the variable's place.
constexpr expression_id emit_variable(reader& r, type_id type, position named_at, expression_id initial) {
  const variable_id made = new_variable(r, type, named_at);
  emit_declaration(r, made, r.nodes[initial].where, initial);
  return place_of(r, made, named_at ? named_at : r.nodes[initial].where);
}

}  // namespace sheen::generator
