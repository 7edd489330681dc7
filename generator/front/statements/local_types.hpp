// Classes and enumerations that device code declares. Reflection does not show them, so the host is given a stand-in
// with the same data members, and their functions and enumerators are read from the text.
#pragma once

#include <sheen/generator/front/lookup/enclosing_function.hpp>

namespace sheen::generator {

constexpr void bind_alias(reader& r, name word, type_id type) { push_scope(r, word, scope_kind::argument).type = type; }

constexpr entity_id innermost_namespace(const scope* names) {
  while (names && names->kind != scope_kind::name_space) names = names->outer;
  return names ? names->entity : global_namespace;
}

constexpr std::string_view lasting_label(reader& r, position name_at) {
  const char* first = &r.tree.letters[0] + r.tree.letters.size();
  const spelling text = name_at ? r.texts.spell(name_at) : spelling{};
  for (int i = 0; i < text.size; ++i) r.tree.letters.add(static_cast<char>(text.bytes[i]));
  return {first, static_cast<std::size_t>(text.size)};
}

struct enumerator {
  position name_at;
  std::int64_t value;
};

// enumerators: "{" name ["=" conditional] {"," ...} "}"
/// Binds each to a constant of type `underlying`, as it is until the closing brace.
constexpr void read_enumerators(reader& r, type_id underlying, list<enumerator>& found) {
  expect(r, "{"_n);
  for (std::int64_t next = 0; !accept(r, "}"_n); accept(r, ","_n)) {
    const position where = here(r);
    const name word = r.word;
    at_identifier(r) ? advance(r) : refuse_token(r);
    skip_attributes(r);
    const without_calls quiet(r, false);
    if (accept(r, "="_n))
      next = r.nodes[evaluate_constant(r, initialize(r, long_type, read_conditional(r), initialization::direct), true)]
                 .bits;
    if (wrapped(next, r.types[underlying]) != static_cast<std::uint64_t>(next))
      refuse(where, "an enumerator inside a function has to fit in an int", "give the enumeration an underlying type");
    found.push({where, next});
    bind_value(r, word, make_constant(r, underlying, next, where), underlying);
    next = static_cast<std::int64_t>(static_cast<std::uint64_t>(next) + 1);
  }
}

// enumeration: "enum" ["class" | "struct"] [name] [":" type] enumerators
constexpr type_id read_local_enumeration(reader& r) {
  type_id& made = r.known.local_types[r.at, r.known.functions[r.body.function].source - &r.known.routines[0]];
  advance(r);
  const bool is_scoped = accept(r, "class"_n) || accept(r, "struct"_n);
  const position name_at = at_identifier(r) ? here(r) : position{};
  if (name_at) advance(r);
  const type_id fixed = accept(r, ":"_n) ? plain(read_type(r)) : is_scoped ? int_type : no_type;
  list<enumerator> found;
  const scope* outer = r.names;
  read_enumerators(r, fixed ? fixed : int_type, found);
  // These promote to `int` wherever they are used, so they are taken for such constants.
  if (!name_at && !fixed && r.word == ";"_n) return int_type;
  r.names = outer;
  bool has_negative = false;
  for (const enumerator& next : found) has_negative |= next.value < 0;
  if (!made)
    made = r.host.declare_enumeration(lasting_label(r, name_at), innermost_namespace(outer),
                                      fixed          ? fixed
                                      : has_negative ? int_type
                                                     : unsigned_type,
                                      is_scoped);
  if (!fixed) r.types[made].length = int_type;
  if (name_at) bind_alias(r, r.tokens[name_at].word, made);
  for (const enumerator& next : found) {
    const name word = r.tokens[next.name_at].word;
    const expression_id value = r.known.local_enumerators[word, made] =
        make_constant(r, made, next.value, next.name_at);
    if (!is_scoped) bind_value(r, word, value, made);
  }
  return made;
}

class local_class_reader {
 public:
  constexpr explicit local_class_reader(reader& r) : r_(r), key_(here(r)), outer_(r.names) {}

  // class: ("struct" | "class" | "union") [name] ["final"] "{" {member} "}"
  constexpr type_id read() {
    int open = key_;
    while (r_.tokens[open].word && r_.tokens[open].word != "{"_n) open = after_group(r_.tokens, open);
    const int number = r_.texts.entry_number_at(open);
    const outline_entry& entry = r_.texts.entry(number);
    if (entry.body != open || open > key_ + 3 || r_.texts.find(topic::packed, open).count > 0)
      refuse(key_, "Sheen cannot lay out a class in a function if it has a base, an attribute or '#pragma pack'",
             "move it to namespace scope");
    r_.known.functions[r_.body.function].has_unread_text = true;
    is_public_ = r_.word != "class"_n;
    // A member cannot name the class before it is known.
    if (entry.word) bind_alias(r_, entry.word, non_deduced_type);
    for (move_to(r_, open + 1); r_.word != "}"_n;) read_member(entry);
    advance(r_);
    type_id& made = r_.known.local_types[key_, r_.known.functions[r_.body.function].source - &r_.known.routines[0]];
    if (!made) made = finish(number, position(entry.name_token));
    r_.names = outer_;
    if (entry.word) bind_alias(r_, entry.word, made);
    return made;
  }

 private:
  constexpr void read_member(const outline_entry& whole) {
    if (accept(r_, ";"_n)) return;
    if (is_one_of(r_.word, {"public"_n, "private"_n, "protected"_n})) {
      is_public_ = r_.word == "public"_n;
      return move_to(r_, r_.at + 2);
    }
    const outline_entry& entry = entry_at(r_, here(r_));
    const int end = entry.body ? entry.body : entry.last;
    for (const name word :
         {"friend"_n, "virtual"_n, "mutable"_n, "alignas"_n, "__attribute__"_n, "no_unique_address"_n})
      if (mentions(r_.tokens, r_.at, end, word) && (entry.kind != outline_kind::function || word != "__attribute__"_n))
        refuse(here(r_), "Sheen cannot follow this member of a class in a function",
               "move the class to namespace scope");
    if (entry.kind == outline_kind::function || r_.word == "static_assert"_n) {
      has_functions_ |= entry.kind == outline_kind::function;
      has_constructor_ |= entry.word == whole.word && entry.word;
      has_destructor_ |= entry.word == destructor_name;
      may_copy_ |= (entry.word == whole.word || entry.word == "="_n) &&
                   mentions(r_.tokens, entry.name_token + 1, end, whole.word);
      return move_to(r_, entry.last + 1);
    }
    if (r_.word == "using"_n || r_.word == "typedef"_n) return read_declaration(r_);
    const bool is_unnamed_class = entry.kind == outline_kind::class_body && !entry.word;
    const specifiers declared = read_specifiers(r_);
    if (r_.word == ";"_n && is_unnamed_class) add({declared.type, {}, 0}, -1);
    if (r_.word != ";"_n) do
        read_data_member(declared.type);
      while (accept(r_, ","_n));
    expect(r_, ";"_n);
  }

  constexpr void read_data_member(type_id specified) {
    const declarator named = read_declarator(r_, specified, true);
    add(named, accept(r_, ":"_n) ? read_constant_index(r_) : -1);
    if (r_.word != "="_n && r_.word != "{"_n) return;
    initialized_.push(named.name_at);
    move_to(r_, end_of_element(r_));
  }

  constexpr void add(const declarator& named, int width) {
    if (is_pattern(r_, named.type) || (is_record(r_, named.type) && !r_.types[named.type].entity))
      refuse(here(r_), "Sheen cannot lay out this member of a class in a function",
             "move the class to namespace scope");
    members_.push({named.word, named.type, width});
    if (named.word || width < 0) names_.push(named.name_at);
    has_private_data_ |= !is_public_;
  }

  constexpr type_id finish(int entry, position name_at) {
    const type_id made = r_.host.declare_class(lasting_label(r_, name_at), innermost_namespace(outer_),
                                               r_.tokens[key_].word == "union"_n, members_);
    class_facts& facts = facts_of(r_, made);
    facts.is_local = true;
    facts.has_own_code = has_functions_ || !initialized_.empty();
    facts.entry = entry;
    facts.declared_at = r_.known.positions[r_.types[made].entity] = name_at ? name_at : key_;
    facts.names_around = outer_;
    push_scope(r_, 0, scope_kind::members).type = made;
    facts.names = r_.names;
    class_traits& traits = facts.traits;
    traits.is_aggregate = !has_constructor_ && !has_private_data_;
    traits.is_trivially_constructible &= !has_constructor_ && initialized_.empty();
    traits.is_trivially_destructible &= !has_destructor_;
    traits.is_trivially_copyable &= !has_destructor_ && !may_copy_;
    for (int i = 0; i < facts.parts.count; ++i) {
      part& member = r_.known.parts[facts.parts.first + i];
      r_.known.positions[member.member] = names_[i];
      member.has_initializer = initialized_.contains(names_[i]);
      type_id inner = member.type;
      while (r_.types[inner].kind == type_kind::array) inner = r_.types[inner].target;
      if (!is_record(r_, inner) || !facts_of(r_, inner).is_local) continue;
      const class_facts& held = facts_of(r_, inner);
      facts.has_own_code |= held.has_own_code;
      traits.is_trivially_constructible &= held.traits.is_trivially_constructible;
      traits.is_trivially_destructible &= held.traits.is_trivially_destructible;
      traits.is_trivially_copyable &= held.traits.is_trivially_copyable;
    }
    return made;
  }

  reader& r_;
  position key_;
  const scope* outer_;
  list<local_member> members_;
  list<position> names_, initialized_;
  bool is_public_ = true, has_private_data_ = false;
  bool has_functions_ = false, has_constructor_ = false, has_destructor_ = false, may_copy_ = false;
};

constexpr type_id read_local_type(reader& r) {
  return r.word == "enum"_n ? read_local_enumeration(r) : local_class_reader(r).read();
}

}  // namespace sheen::generator
