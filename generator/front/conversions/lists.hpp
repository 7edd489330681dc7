// Braced lists, aggregates and default member initialisers.
#pragma once

#include <sheen/generator/front/conversions/initialization.hpp>

namespace sheen::generator {

constexpr bool is_aggregate(reader& r, type_id type) {
  return r.types[type].kind == type_kind::array || r.types[type].kind == type_kind::vector ||
         (is_record(r, type) && facts_of(r, type).traits.is_aggregate &&
          !is_library_class(r, type, "initializer_list"_n));
}

/// Reads "= value", "{...}" or "(...)" for an object of a known type.
constexpr expression_id read_initializer(reader& r, type_id type) {
  const position where = here(r);
  const scoped_value angles(r.in_angles, false);
  if (accept(r, "="_n)) return initialize(r, type, read_initializer_clause(r), initialization::copy);
  if (r.word == "{"_n) return initialize(r, type, read_initializer_clause(r), initialization::direct);
  expect(r, "("_n);
  operands arguments;
  read_operands(r, ")"_n, arguments);
  return construct(r, type, arguments, where);
}

/// From just after the name to the initialiser.
constexpr void skip_rest_of_declarator(reader& r) {
  while (r.word == "["_n || r.word == ")"_n || (r.word == "("_n && r.tokens[r.at - 1].word == ")"_n) ||
         r.word == "__attribute__"_n || (r.word == "("_n && r.tokens[r.at - 1].word == "__attribute__"_n))
    skip_group(r);
  // The width of a bit-field.
  if (r.word == ":"_n)
    while (r.word && r.word != "="_n && r.word != "{"_n) skip_group(r);
}

/// The default initialiser of a data member, read with `object` as `this`.
constexpr expression_id read_member_default(reader& r, type_id record, const part& member, expression_id object,
                                            position where) {
  const position name_at = require_position(r, member.member, "the default initialiser of", where);
  const excursion trip(r, position(name_at + 1), scope_of_class(r, record));
  const nesting level(r);
  if (object) bind_value(r, "this"_n, object, plain(record));
  skip_rest_of_declarator(r);
  const expression_id initial = read_initializer(r, member.type);
  if (r.word != ";"_n && r.word != ","_n) refuse_token(r);
  return initial;
}

/// Collects the values of a record's fields. If a default initialiser reads another member, they are stored in turn.
class record_builder {
 public:
  constexpr record_builder(reader& r, type_id record, position where) : r_(r), record_(plain(record)), where_(where) {
    require_usable(r, record, where);
  }

  constexpr void add(const part& member, expression_id initial) { values_.push(stored_form(r_, member.type, initial)); }

  constexpr void add_default(const part& member) {
    if (!declaration_) declaration_ = make_scratch(r_, record_, op::undefined, where_);
    const int uses = r_.body.uses_of_this;
    add(member, read_member_default(r_, record_, member, again(r_, declaration_), where_));
    needs_object_ |= r_.body.uses_of_this != uses;
  }

  constexpr expression_id finish() {
    if (!needs_object_) return make_aggregate(r_, record_, values_, where_);
    if (r_.types[record_].holds_pointers)
      refuse(where_, "Sheen cannot build " + quoted(type_text(r_, record_)) + ", which may point into itself",
             "give it a constructor");
    expression_id steps = declaration_;
    for (int i = 0; i < values_.size(); ++i)
      steps = make_sequence(
          r_, steps,
          make_store(r_, op::initialize, make_field(r_, again(r_, declaration_), i, where_), values_[i], where_));
    return make_sequence(r_, steps, make_load(r_, again(r_, declaration_)));
  }

 private:
  reader& r_;
  type_id record_;
  position where_;
  operands values_;
  expression_id declaration_{};
  bool needs_object_ = false;
};

constexpr expression_id make_union(reader& r, type_id type, int member, expression_id value, position where) {
  const expression_id object = make_scratch(r, plain(type), op::zero, where);
  const expression_id store =
      make_store(r, op::initialize, make_field(r, again(r, object), member, where), value, where);
  return make_sequence(r, make_sequence(r, object, store), make_load(r, again(r, object)));
}

/// Whether a member, or one inside it if it is anonymous, has a default initialiser.
constexpr bool has_default(reader& r, const part& member) {
  for (int i = 0; is_anonymous(r, member) && i < part_count(r, member.type); ++i)
    if (has_default(r, part_of(r, member.type, i))) return true;
  return member.has_initializer;
}

constexpr expression_id default_union(reader& r, type_id type, position where) {
  require_usable(r, type, where);
  for (int i = 0; i < part_count(r, type); ++i) {
    const part& member = part_of(r, type, i);
    if (!has_default(r, member)) continue;
    const expression_id value = member.has_initializer ? read_member_default(r, type, member, {}, where)
                                                       : default_members(r, member.type, true, no_type, {}, where);
    return make_union(r, type, i, value, where);
  }
  return make(r, op::zero, plain(type), where);
}

/// What a defaulted or inherited constructor does. The latter gives the value of one base.
constexpr expression_id default_members(reader& r, type_id record, bool is_zeroed, type_id given_base,
                                        expression_id base_value, position where) {
  if (facts_of(r, record).traits.is_union) return default_union(r, record, where);
  record_builder fields(r, record, where);
  for (int i = 0, count = part_count(r, record); i < count; ++i) {
    const part& member = part_of(r, record, i);
    if (given_base && !member.member && find_base(r, member.type, given_base) >= 0) {
      fields.add(member, member.type == given_base
                             ? base_value
                             : default_members(r, member.type, false, given_base, base_value, where));
    } else if (member.has_initializer) {
      fields.add_default(member);
    } else if (is_anonymous(r, member)) {
      fields.add(member, default_members(r, member.type, is_zeroed, no_type, {}, where));
    } else {
      fields.add(member, default_part(r, member.type, is_zeroed, is_zeroed, where));
    }
  }
  return fields.finish();
}

/// The values of a braced list that have not been used yet.
struct clauses {
  const expression_id* next;
  const expression_id* end;
  position where;
  bool elides_braces;
};

/// Narrowing in braces makes a substitution fail, but does not count against an overload.
constexpr void check_narrowing(reader& r, expression_id from, type_id to, initialization style) {
  const type& source = r.types[r.nodes[from].type];
  const type& target = r.types[to];
  if (r.body.ranks_list || !r.nodes[from].type || plain(r.nodes[from].type) == plain(to) ||
      source.kind > type_kind::pointer || target.kind > type_kind::half)
    return;
  const bool is_scoped = source.kind == type_kind::enumeration && !source.length;
  const bool from_float = source.kind == type_kind::floating || source.kind == type_kind::half;
  const bool to_float = target.kind == type_kind::floating || target.kind == type_kind::half;
  bool is_invalid = is_scoped || source.kind == type_kind::pointer || (from_float && !to_float) ||
                    (target.kind == type_kind::enumeration && style == initialization::copy);
  const expression& value = r.nodes[is_invalid ? expression_id{} : value_of(r, from)];
  if (value.kind == op::constant && target.kind != type_kind::wide_integer) {
    const std::uint64_t bits = fold_conversion(r.types, value.bits, source, target).bits;
    is_invalid = !from_float && (fold_conversion(r.types, bits, target, source).bits != value.bits ||
                                 (!to_float && source.is_signed != target.is_signed && bits >> 63));
  } else if (!is_invalid && source.kind != type_kind::boolean) {
    const bool is_wider = source.is_signed == target.is_signed ? target.size >= source.size
                                                               : target.is_signed && target.size > source.size;
    is_invalid = from_float != to_float || !is_wider || target.kind == type_kind::boolean;
  }
  if (is_invalid) ill_formed(r.nodes[from].where, "braces do not allow this conversion");
}

constexpr expression_id fill_aggregate(reader& r, type_id type, clauses& values);

constexpr expression_id take_clause(reader& r, type_id type, clauses& values) {
  const expression& node = r.nodes[*values.next];
  if (node.kind == designated) return initialize(r, type, r.nodes[*values.next++].a, initialization::copy);
  if (values.elides_braces && node.kind != braced_list && r.types[type].kind >= type_kind::record &&
      is_aggregate(r, type)) {
    const bool is_string = node.kind == op::static_data && r.types[node.type].kind == type_kind::array &&
                           r.types[r.types[type].target].kind == type_kind::integer;
    if (!is_string && (r.types[type].kind == type_kind::array ||
                       find_conversion(r, *values.next, plain(type), true).worst == rank::none))
      return fill_aggregate(r, type, values);
  }
  if (values.elides_braces && r.body.unevaluated) check_narrowing(r, *values.next, type, initialization::copy);
  return initialize(r, type, *values.next++, initialization::copy);
}

constexpr expression_id empty_braces(reader& r, type_id type, position where) {
  return initialize(r, type, make(r, braced_list, no_type, where), initialization::copy);
}

constexpr expression_id fill_array(reader& r, type_id type, clauses& values) {
  const type_id element = r.types[type].target;
  const int length = r.types[type].length;
  operands elements;
  while (values.next != values.end && (length == 0 || elements.size() < length))
    elements.push(take_clause(r, element, values));
  if (length == 0) type = r.types.array_of(element, elements.size());
  require_usable(r, type, values.where);
  const expression_id filler = elements.size() < length ? empty_braces(r, element, values.where) : expression_id{};
  const bool is_zero = elements.empty() && (r.nodes[filler].kind == op::constant || r.nodes[filler].kind == op::zero);
  return is_zero ? make(r, op::zero, plain(type), values.where)
                 : make_aggregate(r, type, elements, values.where, filler);
}

/// Whether a clause is for this member: it has no designator, or names the member or one inside it.
constexpr bool takes_clause(reader& r, const part& member, const clauses& values) {
  if (values.next == values.end) return false;
  for (int i = 0; is_anonymous(r, member) && i < part_count(r, member.type); ++i)
    if (takes_clause(r, part_of(r, member.type, i), values)) return true;
  const expression& next = r.nodes[*values.next];
  return next.kind != designated || (member.member && next.bits == r.host.entities[member.member].word);
}

constexpr expression_id take_member(reader& r, const part& member, clauses& values) {
  return is_anonymous(r, member) && r.nodes[*values.next].kind == designated ? fill_aggregate(r, member.type, values)
                                                                             : take_clause(r, member.type, values);
}

constexpr expression_id fill_union(reader& r, type_id type, clauses& values) {
  require_usable(r, type, values.where);
  for (int i = 0; i < part_count(r, type); ++i)
    if (takes_clause(r, part_of(r, type, i), values))
      return make_union(r, type, i, take_member(r, part_of(r, type, i), values), values.where);
  return default_union(r, type, values.where);
}

constexpr expression_id fill_vector(reader& r, type_id type, clauses& values) {
  const type_id lane = r.types[type].target;
  operands lanes;
  while (lanes.size() < r.types[type].length)
    lanes.push(values.next != values.end ? take_clause(r, lane, values) : make_constant(r, lane, 0, values.where));
  return make_aggregate(r, type, lanes, values.where);
}

constexpr expression_id fill_aggregate(reader& r, type_id type, clauses& values) {
  const nesting level(r);
  if (r.types[type].kind == type_kind::vector) return fill_vector(r, type, values);
  if (r.types[type].kind == type_kind::array) return fill_array(r, type, values);
  if (facts_of(r, type).traits.is_union) return fill_union(r, type, values);
  record_builder fields(r, type, values.where);
  const run parts = facts_of(r, type).parts;
  for (int i = 0; i < parts.count; ++i) {
    const part& member = r.known.parts[parts.first + i];
    if (takes_clause(r, member, values)) {
      fields.add(member, take_member(r, member, values));
    } else if (member.has_initializer) {
      fields.add_default(member);
    } else {
      fields.add(member, empty_braces(r, member.type, values.where));
    }
  }
  return fields.finish();
}

constexpr expression_id fill_whole(reader& r, type_id type, clauses values) {
  const expression_id made = fill_aggregate(r, type, values);
  if (values.next != values.end) ill_formed(r.nodes[*values.next].where, "Sheen finds no member for this initialiser");
  return made;
}

/// From values in parentheses.
constexpr expression_id initialize_aggregate(reader& r, type_id type, const operands& values, position where) {
  return fill_whole(r, type, {values.begin(), values.end(), where, false});
}

constexpr void operands_in(const reader& r, expression_id braces, operands& to) {
  for (int i = 0; i < r.nodes[braces].arguments.count; ++i) to.push(operand_at(r, braces, i));
}

constexpr type_id list_element_type(reader& r, type_id list_type) {
  return r.types[part_of(r, list_type, 0).type].target;
}

constexpr expression_id make_initializer_list(reader& r, type_id type, expression_id braces) {
  const expression& node = r.nodes[braces];
  const type_id element = list_element_type(r, type);
  require_usable(r, type, node.where);
  if (node.arguments.count == 0) return make(r, op::zero, plain(type), node.where);
  operands elements;
  for (int i = 0; i < node.arguments.count; ++i)
    elements.push(initialize(r, element, operand_at(r, braces, i), initialization::copy));
  const type_id backing = r.types.array_of(element, elements.size());
  require_usable(r, backing, node.where);
  const expression_id first = value_of(r, make_temporary(r, backing, make_aggregate(r, backing, elements, node.where)));
  return make_aggregate(r, type, operands_of(first, make_constant(r, int_type, elements.size(), node.where)),
                        node.where);
}

/// Enters the constructors that a braced list can call, and sets `arguments` to what they would get.
constexpr void enter_list_constructors(reader& r, contest& among, type_id record, expression_id braces,
                                       operands& arguments) {
  list<overload> constructors;
  own_functions(r, record, constructor_name, constructors);
  arguments.push(braces);
  for (const overload& next : constructors) {
    if (!is_read_in_full(r, record)) break;
    complete_callee(r, *next.function, r.nodes[braces].where);
    const type_id signature = next.function->traits.signature;
    if (argument_count(r, signature) > 0 &&
        is_library_class(r, bare_pattern(r, argument_at(r, signature, 0)), "initializer_list"_n))
      among.enter(next, arguments, {});
  }
  if (!among.empty()) return;
  arguments.pop();
  operands_in(r, braces, arguments);
  call_shape shape;
  if (arguments.size() == 1 && r.nodes[arguments[0]].kind == braced_list) shape.no_copy_of = plain(record);
  enter_constructors(r, among, record, arguments, shape);
}

/// The only value of a list, if it is of the type or of a class derived from it.
constexpr expression_id lone_related(reader& r, expression_id braces, type_id type) {
  const expression_id only = r.nodes[braces].arguments.count == 1 ? operand_at(r, braces, 0) : expression_id{};
  return r.nodes[only].type && find_base(r, r.nodes[only].type, type) >= 0 ? only : expression_id{};
}

constexpr expression_id initialize_from_list(reader& r, type_id type, expression_id braces, initialization style) {
  const expression& node = r.nodes[braces];
  const int count = node.arguments.count;
  const expression_id* first = &r.tree.arguments[node.arguments.first];
  const expression_id related = lone_related(r, braces, r.types.referred(type));
  if (r.types.is_reference(type))
    return bind_reference(
        r, type, related ? related : initialize_from_list(r, plain(r.types[type].target), braces, style), style);
  if (is_aggregate(r, type)) {
    const bool is_string = count == 1 && r.types[type].kind == type_kind::array &&
                           r.nodes[*first].kind == op::static_data &&
                           r.types[r.nodes[*first].type].kind == type_kind::array &&
                           r.types[r.types[type].target].kind == type_kind::integer;
    return related || is_string ? initialize(r, type, *first, style)
                                : fill_whole(r, type, {first, first + count, node.where, true});
  }
  if (count > 0 && r.nodes[*first].kind == designated) ill_formed(node.where, "only an aggregate takes designators");
  if (is_library_class(r, type, "initializer_list"_n)) return make_initializer_list(r, type, braces);
  if (!is_record(r, type)) {
    if (count > 1) ill_formed(node.where, "a scalar takes one initialiser");
    if (count && r.body.unevaluated) check_narrowing(r, *first, type, style);
    return count ? initialize(r, type, *first, style) : default_value(r, type, true, node.where);
  }
  require_usable(r, type, node.where);
  contest among(r, node.where);
  operands arguments;
  if (count == 0) enter_constructors(r, among, type, arguments, {});
  if (count == 0 && (!among.empty() || !r.types[type].entity)) return default_value(r, type, true, node.where);
  enter_list_constructors(r, among, type, braces, arguments);
  if (related && arguments[0] == related) return construct(r, type, arguments, node.where);
  routine& constructor = *among.winner("constructor").target;
  if (r.body.unevaluated && constructor.is_explicit && style == initialization::copy && !r.body.ranks_list)
    ill_formed(node.where, "this constructor is explicit");
  for (int i = 0; r.body.unevaluated && i < arguments.size() && i < argument_count(r, constructor.signature); ++i)
    check_narrowing(r, arguments[i], r.types.referred(argument_at(r, constructor.signature, i)), initialization::copy);
  return construct_with(r, type, constructor, arguments, arguments.size(), node.where);
}

constexpr conversion worst_conversion(reader& r, expression_id braces, type_id element, type_id to) {
  conversion worst{rank::exact, {}, to};
  for (int i = 0; i < r.nodes[braces].arguments.count; ++i) {
    const expression_id next = operand_at(r, braces, i);
    const rank found =
        r.nodes[next].kind == designated ? rank::none : find_conversion(r, next, plain(element), true).worst;
    if (found > worst.worst) worst.worst = found;
  }
  return worst;
}

constexpr conversion find_list_conversion(reader& r, expression_id braces, type_id to, bool allows_user) {
  const expression& node = r.nodes[braces];
  const int count = node.arguments.count;
  const type_id target = r.types.referred(to);
  const bool is_list = is_library_class(r, target, "initializer_list"_n);
  if (const expression_id related = lone_related(r, braces, target); related && !is_list)
    return find_conversion(r, related, to, allows_user);
  if (target != to) return reference_conversion(r, braces, to, allows_user);
  const type& facts = r.types[to];
  if (is_list) {
    conversion found = worst_conversion(r, braces, list_element_type(r, to), to);
    found.to_list = true;
    return found;
  }
  if (facts.kind == type_kind::array || facts.kind == type_kind::vector)
    return count > facts.length ? conversion{} : worst_conversion(r, braces, facts.target, to);
  if (facts.kind != type_kind::record) {
    const op only = count == 1 ? r.nodes[operand_at(r, braces, 0)].kind : op::none;
    if (count > 1 || only == braced_list || only == designated) return {};
    return count ? find_conversion(r, operand_at(r, braces, 0), to, allows_user) : conversion{rank::exact, {}, to};
  }
  if (!allows_user) return {};
  if (facts_of(r, to).is_foreign) return {rank::user, {}, to};
  try {
    const without_calls quiet(r, true);
    r.body.ranks_list = true;
    initialize_from_list(r, to, braces, initialization::copy);
  } catch (const refusal& failure) {
    if (!failure.ill_formed) throw;
    return {};
  }
  return {rank::user, {}, to};
}

}  // namespace sheen::generator
