// Declarations in a block.
#pragma once

#include <sheen/generator/front/statements/local_types.hpp>
#include <sheen/generator/front/templates/requirements.hpp>

namespace sheen::generator {

/// Calls `object.word<...>()` if the class has such a member, and otherwise what the object's type brings into view.
constexpr expression_id call_member_or_free(reader& r, std::string_view label, expression_id object,
                                            type_id template_arguments, position where) {
  search s{name_of(label), sketch_of(label[0], label.size()), where};
  meaning member = lookup_member(r, r.nodes[object].type, s.word, s.sketch, where);
  member.template_arguments = template_arguments;
  if (member.kind == meaning_kind::functions) return call_named(r, member, object, {});
  const operands only = operands_of(object);
  const type_id unseen = search_arguments(r, s, only);
  contest among(r, where);
  among.enter(s.functions.begin(), s.functions.size(), only, {{}, false, template_arguments});
  require_friends_seen(r, unseen, among, where);
  return call_routine(r, *among.winner(label).target, {}, only, 0, where);
}

/// The class that holds all of an object's data members: its own, or one of its bases.
constexpr expression_id holder_of_members(reader& r, expression_id object, position where) {
  const type_id type = r.nodes[object].type;
  for (int i = 0, count = part_count(r, type); i < count && !part_of(r, type, count - 1).member; ++i)
    if (!is_empty_class(r, part_of(r, type, i).type))
      return holder_of_members(r, make_field(r, object, i, where), where);
  return object;
}

constexpr void bind_part(reader& r, position name_at, expression_id whole, bool is_lvalue, int index, int count) {
  const name word = r.tokens[name_at].word;
  if (is_library_class(r, r.nodes[whole].type, "array"_n)) whole = make_field(r, whole, 0, name_at);
  const type_id type = r.nodes[whole].type;
  if (is_record(r, type) && !is_library_class(r, type, "pair"_n) && r.host.tuple_size_of(plain(type)) >= 0) {
    const expression_id source = recast(r, whole, type, is_lvalue ? value_category::lvalue : value_category::xvalue);
    const expression_id got = call_member_or_free(
        r, "get", source, pack_of(r, r.types.derived(type_kind::constant, unsigned_long_type, index)), name_at);
    const type_id declared = r.host.tuple_element_of(type, index);
    const type_id reference = reference_to(r, declared, r.nodes[got].category == value_category::lvalue);
    return bind_value(
        r, word, emit_variable(r, reference, name_at, initialize(r, reference, got, initialization::copy)), declared);
  }
  if (is_record(r, type)) whole = holder_of_members(r, whole, name_at);
  const type_id holder = r.nodes[whole].type;
  index += part_count(r, holder) - count;
  if (index < 0) ill_formed(name_at, "Sheen finds no member for this name");
  const expression_id part = part_at(r, whole, index, name_at);
  const bool is_reference = is_record(r, holder) && r.types.is_reference(part_of(r, holder, index).type);
  bind_value(r, word, part, is_reference ? part_of(r, holder, index).type : r.nodes[part].type);
}

// bindings: "[" name {"," name} "]" initializer
constexpr expression_id read_bindings(reader& r, type_id type, initializer& given) {
  const int open = r.at;
  const int close = r.tokens[open].partner;
  for (advance(r); r.at < close; accept(r, ","_n)) at_identifier(r) ? advance(r) : refuse_token(r);
  advance(r);
  if (given.values.empty()) read_initializer(r, given);
  const type_id source = given.values.size() == 1 ? r.nodes[given.values[0]].type : no_type;
  const bool copies_array = r.types[source].kind == type_kind::array && !r.types.is_reference(type);
  type = copies_array ? with_const(source, is_const(type)) : deduce_from(r, type, given);
  require_usable(r, type, given.where);
  const expression_id whole = emit_variable(r, type, {}, initialize_with(r, type, given));
  const int count = (close - open) / 2;
  for (int i = 0; i < count; ++i)
    bind_part(r, position(open + 1 + (2 * i)), whole, r.types[type].kind == type_kind::lvalue_reference, i, count);
  return whole;
}

/// A `const` variable whose value is known is replaced by that value.
constexpr expression_id fold_variable(reader& r, const specifiers& declared, type_id type, expression_id initial) {
  if (!is_const(type) || r.types[type].holds_pointers || r.types[type].has_mutable) return {};
  const expression& node = r.nodes[initial];
  bool is_table = node.kind == op::aggregate;
  for (const expression* inner = &node; is_table && inner->kind != op::constant;) {
    is_table = inner->kind == op::aggregate && inner->arguments.count > 0;
    if (is_table) inner = &r.nodes[r.tree.arguments[inner->arguments.first]];
  }
  const bool is_worth_trying =
      node.kind == op::constant || declared.is_constexpr || declared.is_static || (is_table && size_of(r, type) > 16);
  if (!is_worth_trying) return {};
  const expression_id constant =
      try_evaluate(r, initial, declared.is_constexpr ? evaluation::manifest : evaluation::early);
  return constant ? constant_place(r, constant) : constant;
}

/// Whether an expression reads a variable from before `first_own` that is not a constant.
constexpr bool reads_variables(reader& r, expression_id which, int first_own) {
  if (!which) return false;
  const expression& node = r.nodes[which];
  if (node.kind == op::variable) {
    const expression_id initial = r.known.initializers[node.index];
    return node.index <= first_own && (!initial || reads_variables(r, initial, node.index));
  }
  for (int i = 0; i < node.arguments.count; ++i)
    if (reads_variables(r, operand_at(r, which, i), first_own)) return true;
  return reads_variables(r, node.a, first_own) || reads_variables(r, node.b, first_own) ||
         reads_variables(r, node.c, first_own);
}

[[noreturn]] constexpr void refuse_static(reader& r, position name_at) {
  refuse(name_at,
         text_at(r, name_at) + " is a static variable, and a device keeps nothing from one element to the next",
         "make it constexpr, or a plain local variable");
}

/// Declares one variable. `given` is its initialiser if that is not in the text, as in a range-for.
constexpr expression_id read_variable(reader& r, const specifiers& declared, initializer& given) {
  const int start = r.at;
  type_id type = at_identifier(r) ? declared.type : read_pointer_operators(r, declared.type);
  if (r.word == "["_n && peek(r) != "["_n) return read_bindings(r, type, given);
  move_to(r, start);
  const declarator named = read_declarator(r, declared.type, true);
  if (!named.word) refuse_token(r);
  type = with_const(named.type, declared.is_constexpr && !r.types.is_reference(named.type));
  const variable_id which = new_variable(r, type, named.name_at);
  const bool is_deduced = is_pattern(r, type) || r.types[type].kind == type_kind::template_name;
  if (!is_deduced) require_usable(r, type, named.name_at);
  if (!is_deduced) bind_value(r, named.word, place_of(r, which, named.name_at), type);
  const int needs = r.body.needs;
  if (declared.is_decltype_auto && given.values.empty()) {
    expect(r, "="_n);
    given.values.push(read_declared_expression(r, end_of_element(r), type));
  } else {
    if (given.values.empty()) read_initializer(r, given);
    if (is_deduced)
      type = declared.is_decltype_auto ? type_and_category(r, given.values[0]) : deduce_from(r, type, given);
  }
  if (is_deduced) require_usable(r, type, named.name_at);
  const expression_id initial = initialize_with(r, type, given);
  const bool is_unbounded = r.types[type].kind == type_kind::array && r.types[type].length == 0;
  if (is_unbounded) type = with_const(r.nodes[initial].type, is_const(type));
  r.tree.variables[which].type = type;
  if (const expression_id constant = fold_variable(r, declared, type, initial)) {
    r.body.needs = needs;
    bind_value(r, named.word, is_record(r, type) ? located(r, constant, named.name_at) : constant, type);
    return constant;
  }
  const bool lacks_const = declared.is_static && !is_const(r.types.referred(type));
  if (declared.is_static && (reads_variables(r, initial, which) || r.types[type].has_mutable ||
                             r.types[type].has_destructor || (lacks_const && r.types.is_reference(type))))
    refuse_static(r, named.name_at);
  if (declared.is_constexpr || (declared.is_static && !lacks_const) ||
      (is_const(type) && is_integral(r, type) && !r.nodes[initial].has_effects))
    r.known.initializers[which] = initial;
  // A static object starts as zero.
  const bool starts_as_zero = declared.is_static && r.nodes[initial].kind == op::undefined;
  statement& made =
      emit_declaration(r, which, named.name_at, starts_as_zero ? default_value(r, type, true, named.name_at) : initial);
  if (lacks_const) {
    r.known.static_locals[which] = &made;
    r.known.unsettled_statics.push(which);
  }
  if (is_deduced || is_unbounded) bind_value(r, named.word, place_of(r, which, named.name_at), type);
  return r.names->word == named.word ? r.names->value : place_of(r, which, named.name_at);
}

// using: "using" ("namespace" name | "enum" name | name "=" type | name {"," name}) ";"
constexpr void read_using(reader& r) {
  advance(r);
  if (accept(r, "namespace"_n)) {
    const int last = end_of_element(r) - 1;
    if (names_standard_literals(r, r.at, last)) return move_to(r, last + 1);
    const meaning target = read_name(r);
    if (target.kind != meaning_kind::name_space) refuse_unknown_name(r, target.where);
    push_scope(r, 0, scope_kind::directive).entity = target.entity;
  } else if (accept(r, "enum"_n)) {
    const type_id type = type_named(r, read_name(r));
    push_scope(r, 0, scope_kind::enumerators).type = type;
  } else if (peek(r) == "="_n || peek(r) == "["_n) {
    const name word = r.word;
    advance(r);
    skip_attributes(r);
    expect(r, "="_n);
    const type_id type = read_type(r);
    bind_alias(r, word, read_declarator_suffixes(r, type, true));
  } else {
    do {
      const meaning named = read_name(r);
      if (named.kind == meaning_kind::nothing) refuse_unknown_name(r, named.where);
      bind_meaning(r, named.word, named, r.body.block);
    } while (accept(r, ","_n));
  }
}

/// The members of a union that has no name and declares nothing become names in the block.
constexpr void bind_members(reader& r, expression_id object, position where) {
  const type_id type = r.nodes[object].type;
  for (int i = 0; i < part_count(r, type); ++i) {
    const part& member = part_of(r, type, i);
    const expression_id place = make_field(r, object, i, where);
    is_anonymous(r, member) ? bind_members(r, place, where)
                            : bind_value(r, r.host.entities[member.member].word, place, member.type);
  }
}

// declaration: using | "namespace" name "=" name ";" | specifiers [declarator [initializer] {"," ...}] ";"
constexpr void read_declaration(reader& r, type_id known) {
  if (!known && r.word == "using"_n) {
    read_using(r);
  } else if (!known && accept(r, "namespace"_n)) {
    const name word = r.word;
    advance(r);
    expect(r, "="_n);
    bind_meaning(r, word, read_name(r), r.body.block);
  } else {
    const position where = here(r);
    const specifiers declared = read_specifiers(r, known);
    if (r.word == ";"_n && r.tokens[where].word == "union"_n && r.tokens[where + 1].word == "{"_n)
      bind_members(r, emit_variable(r, declared.type, {}, default_value(r, declared.type, false, where)), where);
    if (accept(r, ";"_n)) return;
    do {
      if (declared.is_typedef) {
        const declarator named = read_declarator(r, declared.type, true);
        bind_alias(r, named.word, read_declarator_suffixes(r, named.type, true));
        continue;
      }
      initializer given;
      read_variable(r, declared, given);
    } while (accept(r, ","_n));
  }
  expect(r, ";"_n);
}

/// Whether a declaration starts at the cursor. If its type is a name, this reads it and sets `known`.
constexpr bool starts_declaration(reader& r, type_id& known) {
  const token& first = r.tokens[r.at];
  const token& second = r.tokens[r.at + 1];
  if (first.kind == token_kind::keyword) {
    for (const name word :
         {"constexpr"_n, "static"_n, "using"_n, "typedef"_n, "namespace"_n, "thread_local"_n, "extern"_n, "constinit"_n,
          "register"_n, "enum"_n, "struct"_n, "class"_n, "union"_n, "__typeof__"_n, "volatile"_n})
      if (first.word == word) return true;
  } else if (second.kind == token_kind::punctuator && first.word != "::"_n) {
    const name next = second.word;
    if (next != "::"_n && next != "<"_n && next != "*"_n && next != "&"_n && next != "&&"_n && next != "("_n)
      return false;
  }
  const cursor start = r;
  if (!starts_type(r, known)) return false;
  const int after_type = known || r.at != start.at ? r.at : r.at + 1;
  const token* rest = r.tokens + after_type;
  bool is_declaration = rest->word != "{"_n && rest->word != "("_n;
  if (rest->word == "("_n && first.word != "decltype"_n) {
    const name after = r.tokens[after_group(r.tokens, after_type)].word;
    is_declaration = (rest[1].word == "*"_n || rest[1].word == "&"_n || starts_member_pointer(r, after_type + 1)) &&
                     (after == "("_n || after == "["_n);
    const bool may_declare = after == ";"_n || after == "="_n || after == "["_n || after == ","_n || after == "{"_n;
    if (rest->partner == after_type + 2 && rest[1].kind == token_kind::identifier && may_declare &&
        first.word != "void"_n)
      refuse(position(after_type), "this declares a variable whose name is in parentheses", "remove the parentheses");
  }
  if (first.word == "decltype"_n && !known) return true;
  if (!is_declaration) static_cast<cursor&>(r) = start;
  return is_declaration;
}

}  // namespace sheen::generator
