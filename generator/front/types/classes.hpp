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
                                          "std::float16_t",
                                          "float",
                                          "double",
                                          "std::nullptr_t"};
  const type& facts = r.types[id];
  if (facts.kind == type_kind::pointer) return type_text(r, facts.target) + "*";
  if (r.types.is_reference(id))
    return type_text(r, facts.target) + (facts.kind == type_kind::lvalue_reference ? "&" : "&&");
  if (facts.kind == type_kind::array) return type_text(r, r.types.element_of(id)) + "[" + decimal(facts.length) + "]";
  const std::string qualifier = is_const(id) ? "const " : "";
  if (plain(id) <= null_pointer_type) return qualifier + fundamentals[id / 2];
  const entity& about = r.host.entities[facts.entity];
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
    r.types.fields.add(
        {stored, next.offset, next.member ? r.host.entities[next.member].label : r.types[next.type].label});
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

constexpr class_facts& facts_of(reader& r, type_id record) {
  if (class_facts* known = r.known.class_of_type[plain(record)]) return *known;
  class_traits traits{};
  list<part> parts;
  if (!r.host.describe_class(plain(record), traits, parts))
    ill_formed(here(r), quoted(type_text(r, record)) + " is an incomplete type");
  class_facts& facts = new_class_facts(r, record);
  facts.traits = traits;
  facts.is_foreign = r.host.entities[r.types[record].entity].home == origin::standard;
  set_fields(r, record, facts, parts);
  set_role(r, record, traits);
  return facts;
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
  if (!is_record(r, derived) || !is_record(r, base)) return -1;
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
constexpr void require_idle_destructor(reader& r, type_id record, position where);

/// Whether all of a type's scalars are numbers of one type. The members of such a union are just names for them.
constexpr bool is_made_of(reader& r, type_id id, type_id& scalar) {
  const type& facts = r.types[id];
  if (facts.kind == type_kind::array) return is_made_of(r, facts.target, scalar);
  if (facts.kind != type_kind::record)
    return facts.kind <= type_kind::half && plain(id) == (scalar ? scalar : scalar = plain(id));
  for (int i = 0; i < facts_of(r, id).parts.count; ++i)
    if (!is_made_of(r, part_of(r, id, i).type, scalar)) return false;
  return true;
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

constexpr void require_usable_class(reader& r, type_id record, position where) {
  class_facts& facts = facts_of(r, record);
  if (facts.is_checked) return;
  const auto refuse_class = [&](const std::string& cause, const char* help) {
    facts.is_checked = false;
    refuse(where, quoted(type_text(r, plain(record))) + cause, help);
  };
  if (facts.is_foreign && !is_empty_class(r, record))
    refuse_class(facts.traits.is_trivially_destructible ? " is not available on a device"
                                                        : " allocates or owns memory, and a device has no heap",
                 "use a plain struct, a std::array of a fixed size, or a std::span of a sheen::array");
  if (facts.traits.is_polymorphic)
    refuse_class(" has virtual functions, and a device has no virtual calls",
                 "use a template, or a switch on an enumeration");
  if (type_id scalar{}; facts.traits.is_union && !(facts.traits.is_trivially_copyable && is_made_of(r, record, scalar)))
    refuse_class(" is a union of different types of number, which a device cannot hold",
                 "use a struct, or std::bit_cast");
  facts.is_checked = true;
  type& shape = r.types[record];
  shape.holds_pointers = shape.role == record_role::window;
  try {
    if (shape.role == record_role::window) require_usable(r, shape.target, where);
    for (int i = 0; i < facts.parts.count; ++i) {
      if (const char* obstacle = r.known.parts[facts.parts.first + i].obstacle)
        refuse_class(std::string(" has ") + obstacle + ", which a device cannot hold",
                     "use plain data members; bits can be packed with shifts and masks");
      const type_id stored = r.types.fields[shape.fields.first + i].type;
      require_usable(r, stored, where);
      shape.holds_pointers |= r.types[stored].holds_pointers;
    }
    if (shape.holds_pointers) make_room_for_views(r, shape);
    // The destructors of Sheen's classes only free the host's memory.
    const bool is_own = r.host.entities[shape.entity].home == origin::sheen;
    // This refuses one that only looks like Sheen's.
    if (is_own && r.texts.field(index_field::adds_to_sheen)) position_of_entity(r, entity_id(shape.entity));
    if (!facts.traits.is_trivially_destructible && !is_own) require_idle_destructor(r, record, where);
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
    case type_kind::record: return require_usable_class(r, id, where);
    case type_kind::array:
      require_usable(r, facts.target, where);
      facts.size = size_of(r, id);
      facts.alignment = alignment_of(r, id);
      facts.holds_pointers = r.types[facts.target].holds_pointers;
      return;
    case type_kind::pointer:
    case type_kind::lvalue_reference:
    case type_kind::rvalue_reference: return require_usable(r, facts.target, where);
    case type_kind::unsupported:
      refuse(where, "a device has no " + quoted(facts.label),
             "use bool, an integer of up to 64 bits, float or double, without volatile");
    case type_kind::function:
    case type_kind::null_pointer:
    case type_kind::no_value: return;
    default: refuse(where, "Sheen cannot deduce this type", "write the type out");
  }
}

}  // namespace sheen::generator
