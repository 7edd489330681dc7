// The layout of classes, and whether a device can hold an object of a type.
#pragma once

#include <sheen/generator/front/rules.hpp>

namespace sheen::generator {

constexpr std::string type_text(reader& r, type_id id) {
  constexpr const char* fundamentals[] = {"?",
                                          "void",
                                          "bool",
                                          "char",
                                          "signed char",
                                          "unsigned char",
                                          "char8_t",
                                          "char16_t",
                                          "char32_t",
                                          "wchar_t",
                                          "short",
                                          "unsigned short",
                                          "int",
                                          "unsigned",
                                          "long",
                                          "unsigned long",
                                          "long long",
                                          "unsigned long long",
                                          "__int128",
                                          "unsigned __int128",
                                          "std::float16_t",
                                          "float",
                                          "double",
                                          "long double",
                                          "__float128",
                                          "std::nullptr_t"};
  const type& facts = r.types[id];
  if (facts.kind == type_kind::pointer) return type_text(r, facts.target) + "*";
  if (r.types.is_reference(id))
    return type_text(r, facts.target) + (facts.kind == type_kind::lvalue_reference ? "&" : "&&");
  if (facts.kind == type_kind::array) return type_text(r, r.types.element_of(id)) + "[" + decimal(facts.length) + "]";
  if (facts.kind == type_kind::volatile_scalar) return "volatile " + type_text(r, r.types.stable(id));
  if (facts.kind == type_kind::vector) return "vector of " + decimal(facts.length) + " " + type_text(r, facts.target);
  if (facts.kind == type_kind::member_pointer) return "pointer to a member of " + type_text(r, argument_at(r, id, 0));
  const std::string qualifier = is_const(id) ? "const " : "";
  if (plain(id) <= null_pointer_type) return qualifier + fundamentals[id / 2];
  const entity& about = r.host.entities[facts.entity];
  if (about.parent == library_namespace && about.word == "device_array"_n) return qualifier + "sheen::array";
  const bool is_standard = about.home == origin::standard || about.parent == library_namespace;
  const bool needs_prefix = is_standard && facts.kind != type_kind::unsupported;
  return qualifier + (needs_prefix ? "std::" : "") + std::string(facts.label.empty() ? "(unnamed)" : facts.label);
}

constexpr class_facts& new_class_facts(reader& r, type_id record) {
  class_facts& made = r.known.classes[r.known.classes.add({})];
  r.known.class_of_type[plain(record)] = &made;
  return made;
}

constexpr int size_of(reader& r, type_id id) {
  const type& facts = r.types[id];
  if (facts.kind == type_kind::array) return facts.length * size_of(r, facts.target);
  if (facts.kind == type_kind::record) facts_of(r, id);
  return facts.size;
}

constexpr int alignment_of(reader& r, type_id id) {
  if (r.types[id].kind == type_kind::array) return alignment_of(r, r.types[id].target);
  size_of(r, id);
  return r.types[id].alignment;
}

constexpr void set_fields(reader& r, type_id record, class_facts& facts, const list<part>& parts) {
  type& shape = r.types[record];
  shape.size = facts.traits.size;
  shape.alignment = facts.traits.alignment;
  facts.parts = add_all(r.known.parts, parts);
  shape.fields = {r.types.fields.size(), parts.size()};
  for (const part& next : parts) {
    const type_id stored = r.types.is_reference(next.type) ? r.types.pointer_to(r.types[next.type].target) : next.type;
    r.types.fields.add({stored, next.offset,
                        next.member ? r.host.entities[next.member].label : r.types[next.type].label, next.first_bit,
                        next.width});
    r.known.has_bit_fields |= next.width != 0;
  }
}

constexpr void set_role(reader& r, type_id record, const class_traits& traits) {
  type& shape = r.types[record];
  shape.role = traits.role;
  shape.window = traits.window;
  if (traits.role == record_role::plain || traits.role >= record_role::group_threads) return;
  list<type_id> arguments;
  r.host.template_arguments_of(entity_id(shape.entity), arguments);
  if (traits.role == record_role::index) {
    shape.length = shape.fields.count;
    return;
  }
  shape.target = arguments[0];
  shape.length = traits.role == record_role::window ? traits.window.rank
                 : traits.role == record_role::span ? 1
                                                    : r.types[r.types.fields[shape.fields.first + 1].type].length;
}

/// Null if the class is incomplete.
constexpr class_facts* find_facts(reader& r, type_id record) {
  if (class_facts* known = r.known.class_of_type[plain(record)]) return known;
  class_traits traits{};
  list<part> parts;
  if (!r.host.describe_class(plain(record), traits, parts)) return nullptr;
  class_facts& facts = new_class_facts(r, record);
  facts.traits = traits;
  const entity_id what{r.types[record].entity};
  facts.is_foreign = r.host.entities[what].home == origin::standard &&
                     r.texts.find(topic::unread_file, 0, r.host.locate(what).file_name).count > 0;
  set_fields(r, record, facts, parts);
  set_role(r, record, traits);
  return &facts;
}

constexpr class_facts& facts_of(reader& r, type_id record) {
  if (class_facts* known = r.known.class_of_type[plain(record)]) return *known;
  class_facts* found = find_facts(r, record);
  if (!found) ill_formed(here(r), quoted(type_text(r, record)) + " is an incomplete type");
  return *found;
}

/// Whether the text of a class says all about it. That of a mirror is simpler than C++ allows.
constexpr bool is_read_in_full(reader& r, type_id record) {
  return r.host.entities[r.types[record].entity].home != origin::sheen && !facts_of(r, record).is_foreign;
}

constexpr const part& part_of(reader& r, type_id record, int index) {
  return r.known.parts[facts_of(r, record).parts.first + index];
}
constexpr bool is_base(const reader& r, type_id record, const part& which) {
  return !which.member && r.types[record].entity;
}

/// A union or struct whose members count as those of the class around it.
constexpr bool is_anonymous(const reader& r, const part& which) {
  return which.member && !r.host.entities[which.member].word;
}

/// The number of steps from a class to one of its bases, or -1. `route` gets the field taken at each, last step first.
constexpr int find_base(reader& r, type_id derived, type_id base, list<int>* route = nullptr) {
  if (plain(derived) == plain(base)) return 0;
  if (!is_record(r, derived) || !is_record(r, base) || !find_facts(r, derived)) return -1;
  const run parts = facts_of(r, derived).parts;
  for (int i = 0; i < parts.count && is_base(r, derived, r.known.parts[parts.first + i]); ++i) {
    const int steps = find_base(r, r.known.parts[parts.first + i].type, base, route);
    if (steps < 0) continue;
    if (route) route->push(i);
    return steps + 1;
  }
  return -1;
}

constexpr int count_bases(reader& r, type_id derived, type_id base) {
  int count = plain(derived) == plain(base);
  const run parts = facts_of(r, derived).parts;
  for (int i = 0; i < parts.count && is_base(r, derived, r.known.parts[parts.first + i]); ++i)
    count += count_bases(r, r.known.parts[parts.first + i].type, base);
  return count;
}

constexpr bool is_empty_class(reader& r, type_id record) {
  const run parts = facts_of(r, record).parts;
  for (int i = 0; i < parts.count; ++i) {
    const part& next = r.known.parts[parts.first + i];
    if (!is_base(r, record, next) || !is_empty_class(r, next.type)) return false;
  }
  return true;
}

/// Access matters only where it can make a substitution fail. Friends are not followed, so outside the class it is
/// unsure.
constexpr void require_inside(reader& r, type_id record, position where) {
  for (const scope* names = r.names; names; names = names->outer)
    if (names->kind == scope_kind::members && find_base(r, names->type, record) >= 0) return;
  refuse(where, "Sheen cannot tell whether this may use what is not public in " + quoted(type_text(r, plain(record))),
         "make the test a named concept or trait");
}

constexpr void require_accessible(reader& r, entity_id member, position where) {
  if (r.host.entities[member].is_restricted) require_inside(r, r.host.type_of(r.host.entities[member].parent), where);
}

constexpr void require_usable(reader& r, type_id id, position where);
constexpr bool has_own_destructor(reader& r, type_id record, position where);

/// Whether all of a type's scalars are numbers of one type. The members of such a union are just names for them.
constexpr bool is_made_of(reader& r, type_id id, type_id& scalar) {
  const type& facts = r.types[id];
  if (facts.kind == type_kind::array) return is_made_of(r, facts.target, scalar);
  if (facts.kind != type_kind::record)
    return facts.kind <= type_kind::half && facts.size <= 8 && plain(id) == (scalar ? scalar : scalar = plain(id));
  for (int i = 0; i < facts_of(r, id).parts.count; ++i)
    if (part_of(r, id, i).width || r.types[id].is_overlaid || !is_made_of(r, part_of(r, id, i).type, scalar))
      return false;
  return true;
}

constexpr bool holds_data(reader& r, type_id id) {
  if (!is_record(r, id)) return true;
  for (int i = 0; i < facts_of(r, id).parts.count; ++i)
    if (holds_data(r, part_of(r, id, i).type)) return true;
  return false;
}

constexpr bool needs_overlay(reader& r, type_id of_union) {
  int members = 0;
  for (int i = 0; i < facts_of(r, of_union).parts.count; ++i) members += holds_data(r, part_of(r, of_union, i).type);
  type_id scalar{};
  return members > 1 && !is_made_of(r, of_union, scalar);
}

/// The mirror of a view can be larger than the host's class, since it stores static extents too. The host never sees
/// the bytes of an object that holds pointers, so its fields may move. `class_traits::size` stays the host's.
constexpr void make_room_for_views(reader& r, type& shape) {
  const auto round_up = [](int size, int alignment) { return (size + alignment - 1) / alignment * alignment; };
  int end = 0;
  for (int i = 0; i < shape.fields.count; ++i) {
    field& next = r.types.fields[shape.fields.first + i];
    const type& held = r.types[next.type];
    if (held.kind == type_kind::record && !held.holds_pointers && is_empty_class(r, next.type)) continue;
    if (next.offset < end) next.offset = round_up(end, held.alignment);
    end = next.offset + held.size;
  }
  if (end > shape.size) shape.size = round_up(end, shape.alignment);
}

[[noreturn]] constexpr void refuse_class(reader& r, type_id record, position where, const char* cause,
                                         const char* help) {
  refuse(where, quoted(type_text(r, plain(record))) + cause, help);
}

constexpr void require_usable_parts(reader& r, type_id record, position where) {
  const class_facts& facts = facts_of(r, record);
  type& shape = r.types[record];
  bool has_bit_fields = false, has_views = false;
  const bool is_mirror = r.host.entities[shape.entity].home == origin::sheen;
  for (int i = 0; i < facts.parts.count; ++i) {
    const part& next = r.known.parts[facts.parts.first + i];
    if (next.is_virtual)
      refuse_class(r, record, where, " has a virtual base, which a device cannot hold", "use a plain base or a member");
    const type_id stored = r.types.fields[shape.fields.first + i].type;
    require_usable(r, stored, where);
    const type& held = r.types[stored];
    const bool shares_padding = held.is_overlaid && i + 1 < facts.parts.count && !shape.is_union &&
                                r.known.parts[facts.parts.first + i + 1].offset < next.offset + held.size &&
                                holds_data(r, r.known.parts[facts.parts.first + i + 1].type);
    if (shares_padding || (next.width && held.size > 8))
      refuse_class(r, record, where, " is packed more tightly than a device can follow",
                   "do without [[no_unique_address]] on a union, and without bit-fields of 128-bit types");
    has_bit_fields |= next.width != 0;
    has_views |= held.holds_pointers && (is_mirror || held.kind != type_kind::pointer);
    shape.holds_pointers |= held.holds_pointers;
    shape.has_mutable |= next.is_mutable || held.has_mutable;
    shape.has_destructor |= held.has_destructor && !shape.is_union;
  }
  shape.is_overlaid = shape.is_union && needs_overlay(r, record);
  if (shape.is_overlaid && shape.holds_pointers && r.host.entities[shape.entity].home == origin::standard)
    refuse(where,
           "a variant or an expected cannot hold a pointer or a view beside another type, since a pointer has no bytes "
           "on a device",
           "hold an index or an enumerator in its place");
  if (shape.is_overlaid && shape.holds_pointers)
    refuse_class(r, record, where,
                 " is a union of a pointer and something else, and a pointer has no bytes on a device",
                 "keep an index in the union, or make it a struct");
  if (has_views && has_bit_fields)
    refuse_class(r, record, where, " has bit-fields beside a view", "move the bit-fields to a struct of their own");
  if (has_views && !shape.is_union) make_room_for_views(r, shape);
  for (int i = 0; has_views && shape.is_union && i < facts.parts.count; ++i)
    if (const int size = size_of(r, part_of(r, record, i).type); size > shape.size) shape.size = size;
}

constexpr void require_usable_class(reader& r, type_id record, position where) {
  class_facts& facts = facts_of(r, record);
  if (facts.is_checked) return;
  if (facts.is_foreign && !is_empty_class(r, record))
    refuse_class(r, record, where,
                 facts.traits.is_trivially_destructible ? " is not available on a device"
                                                        : " allocates or owns memory, and a device has no heap",
                 "use a plain struct, a std::array or std::inplace_vector, or a std::span of a sheen::array");
  if (facts.traits.is_polymorphic)
    refuse_class(r, record, where, " has virtual functions, and a device has no virtual calls",
                 "use a template, a std::variant, or a switch on an enumeration");
  facts.is_checked = true;
  type& shape = r.types[record];
  shape.holds_pointers = shape.role == record_role::window;
  shape.is_union = facts.traits.is_union;
  try {
    if (shape.role == record_role::window) require_usable(r, shape.target, where);
    require_usable_parts(r, record, where);
    // The destructors of Sheen's classes only free the host's memory.
    const entity& about = r.host.entities[shape.entity];
    // This refuses one that only looks like Sheen's.
    if (about.home == origin::sheen && r.texts.field(index_field::adds_to_sheen))
      position_of_entity(r, entity_id(shape.entity));
    if (!facts.traits.is_trivially_destructible && about.home != origin::sheen && !facts.is_foreign)
      shape.has_destructor |= has_own_destructor(r, record, where);
    r.tree.has_destructors |= shape.has_destructor;
  } catch (const refusal&) {
    facts.is_checked = false;
    throw;
  }
}

/// Refuses a type that a device cannot hold, and completes the facts that later phases rely on.
constexpr void require_usable(reader& r, type_id id, position where) {
  type& facts = r.types[id];
  if (facts.kind <= type_kind::half) return;
  switch (facts.kind) {
    case type_kind::record:
      require_usable_class(r, id, where);
      return facts.has_destructor ? need_destructor(r, id, where) : void();
    case type_kind::array:
      require_usable(r, facts.target, where);
      facts.size = size_of(r, id);
      facts.alignment = alignment_of(r, id);
      facts.holds_pointers = r.types[facts.target].holds_pointers;
      facts.has_mutable = r.types[facts.target].has_mutable;
      facts.has_destructor = r.types[facts.target].has_destructor;
      return;
    case type_kind::pointer:
      // It may be passed around while its class is incomplete, or one that a device cannot hold.
      try {
        return require_usable(r, facts.target, where);
      } catch (const refusal&) {
        return;
      }
    case type_kind::volatile_scalar:
    case type_kind::lvalue_reference:
    case type_kind::rvalue_reference: return require_usable(r, facts.target, where);
    case type_kind::unsupported:
      refuse(where, "a device has no " + quoted(facts.label),
             "use bool, an integer, float, double, or a class of those that is not volatile");
    case type_kind::vector:
    case type_kind::member_pointer:
    case type_kind::function:
    case type_kind::null_pointer:
    case type_kind::no_value: return;
    default: refuse(where, "Sheen cannot deduce this type", "write the type out");
  }
}

}  // namespace sheen::generator
