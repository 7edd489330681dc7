// Argument-dependent lookup, and the friends that only it can find.
#pragma once

#include <sheen/generator/front/lookup/lookup.hpp>

namespace sheen::generator {

struct associates {
  list<type_id> classes;
  list<entity_id> namespaces;
  list<type_id> instances;  ///< Those whose template arguments have been added.
};

constexpr void associate_namespace(reader& r, entity_id space, associates& found) {
  while (space && r.host.entities[space].kind != entity_kind::name_space) space = r.host.entities[space].parent;
  if (!space || found.namespaces.contains(space)) return;
  found.namespaces.push(space);
  if (r.host.entities[space].home != origin::sheen && r.texts.find(topic::is_inline, space_key(r, space)).count)
    associate_namespace(r, r.host.entities[space].parent, found);
}

constexpr void associate_class(reader& r, type_id id, associates& found, bool with_bases = true) {
  id = plain(id);
  if (!found.classes.contains(id)) {
    found.classes.push(id);
    associate_namespace(r, entity_id(r.types[id].entity), found);
  }
  if (!is_record(r, id) || !with_bases) return;
  const run parts = facts_of(r, id).parts;
  for (int i = 0; i < parts.count && is_base(r, id, r.known.parts[parts.first + i]); ++i)
    associate_class(r, r.known.parts[parts.first + i].type, found);
}

constexpr void associate(reader& r, type_id id, associates& found) {
  const type& facts = r.types[id];
  if (facts.kind == type_kind::pointer || facts.kind == type_kind::array || r.types.is_reference(id))
    return associate(r, facts.target, found);
  if (facts.kind == type_kind::template_name) return associate_namespace(r, entity_id(facts.bits), found);
  if (facts.kind == type_kind::function) {
    for (int i = 0; i < facts.arguments.count; ++i) associate(r, argument_at(r, id, i), found);
    return associate(r, facts.target, found);
  }
  if (facts.kind != type_kind::record && facts.kind != type_kind::enumeration) return;
  if (!facts.entity) {
    const scope* around = facts_of(r, id).call_operator->context;
    while (around && around->kind != scope_kind::name_space) around = around->outer;
    return around ? associate_namespace(r, around->entity, found) : void();
  }
  associate_class(r, id, found);
  const entity& about = r.host.entities[facts.entity];
  if (r.host.entities[about.parent].kind == entity_kind::type)
    associate_class(r, r.host.type_of(about.parent), found, false);
  if (!about.pattern || found.instances.contains(plain(id))) return;
  found.instances.push(plain(id));
  list<type_id> arguments;
  r.host.template_arguments_of(entity_id(facts.entity), arguments);
  for (const type_id argument : arguments) associate(r, argument, found);
}

constexpr void search_friends(reader& r, search& s, type_id record) {
  if (facts_of(r, record).is_foreign) return;
  const int body = entry_of_class(r, record);
  if (!body) return;
  const run named = r.texts.find(topic::friends, body, s.word);
  const run ordering = s.word == "=="_n ? r.texts.find(topic::friends, body, "<=>"_n) : run{};
  for (int i = 0; i < named.count + ordering.count; ++i) {
    const bool may_imply_equality = i >= named.count;
    const outline_entry& entry =
        r.texts.entry(may_imply_equality ? r.texts.value(ordering, i - named.count) : r.texts.value(named, i));
    callee* function = callee_in_text(r, position(entry.name_token), scope_of_class(r, record), record);
    // A friend that is only declared here is defined in the namespace, and found there.
    if (!entry.body && !function->traits.is_defaulted && !function->traits.is_deleted) continue;
    if (!may_imply_equality) {
      add_function(s, function, false);
    } else if (function->traits.is_defaulted) {
      callee*& equality = r.known.callee_at_position[function->head.name_at, ~std::uint64_t(record)];
      if (!equality) equality = &r.known.callees[r.known.callees.add(*function)];
      if (equality->word != s.word) equality->only = nullptr;
      equality->word = s.word;
      add_function(s, equality, false);
    }
  }
}

/// Whether a class declares a function of a namespace as its friend, which lets arguments find it from then on.
constexpr bool befriends(reader& r, type_id record, callee& function, position where) {
  const class_facts& facts = facts_of(r, record);
  if (!facts.entry || !function.entity) return false;
  const run friends = r.texts.find(topic::friends, facts.entry, function.word);
  for (int i = 0; i < friends.count; ++i) {
    const position name_at{r.texts.entry(r.texts.value(friends, i)).name_token};
    callee& declared = *callee_in_text(r, name_at, facts.names, record);
    if (declared.is_template != function.is_template) continue;
    complete_callee(r, declared, where);
    complete_callee(r, function, where);
    if (have_same_parameters(r, declared.traits.signature, function.traits.signature)) return true;
  }
  return false;
}

constexpr void search_standard_operators(reader& r, search& s, const list<type_id>& classes) {
  for (const type_id type : classes) {
    const entity& facts = r.host.entities[r.types[type].entity];
    const run found = facts.home == origin::standard ? r.texts.find(topic::std_operators, facts.word, s.word) : run{};
    for (int i = 0; i < found.count; ++i) {
      const position name_at{r.texts.entry(r.texts.value(found, i)).name_token};
      add_function(s, callee_in_text(r, name_at, scope_of(r, standard_namespace), no_type), false);
    }
  }
}

/// Adds to a search what the types of a call's arguments bring. Gives a class among them whose text was not found.
constexpr type_id search_arguments(reader& r, search& s, const operands& arguments) {
  associates found;
  for (const expression_id argument : arguments) {
    associate(r, r.nodes[argument].type, found);
    const run functions =
        r.nodes[argument].kind == overload_set ? r.known.meanings[r.nodes[argument].index].overloads : run{};
    for (int i = functions.first; i < functions.first + functions.count; ++i) {
      callee& function = *r.known.overloads[i].function;
      if (function.is_template) continue;
      complete_callee(r, function, s.where);
      associate(r, function.traits.signature, found);
    }
  }
  type_id unseen{};
  for (const type_id record : found.classes) {
    if (!is_record(r, record)) continue;
    search_friends(r, s, record);
    const entity_id what{r.types[record].entity};
    if (r.host.entities[what].home != origin::user) continue;
    const position declared = position_of_entity(r, what);
    if (!declared && !r.host.entities[what].label.empty()) unseen = record;
    // A call on a class that a template's text cannot know is looked up where the template is used.
    s.ignores_order |=
        r.names->in_template && (!declared || declared > s.where || r.texts.origin_at(s.where) != origin::user);
  }
  for (const entity_id space : found.namespaces) {
    // Sheen's own functions there are all for the host.
    if (space == sheen_namespace) {
      check_additions(r, space, s.word, s.where);
      continue;
    }
    if (space == standard_namespace && !s.sketch) {
      search_standard_operators(r, s, found.classes);
      continue;
    }
    search own{s.word, s.sketch, s.where, s.ignores_order};
    search_members(r, own, space);
    add_functions(r, s, own.functions.begin(), own.functions.size());
    if (!r.names->in_template || s.ignores_order || r.host.entities[space].home != origin::user) continue;
    search later{s.word, s.sketch, s.where, true};
    search_members(r, later, space);
    if (later.functions.size() == own.functions.size()) continue;
    for (overload& function : later.functions) function.is_unsure = true;
    add_functions(r, s, later.functions.begin(), later.functions.size());
  }
  for (overload& next : s.functions)
    for (int i = 0; next.is_unsure && i < found.classes.size(); ++i)
      next.is_unsure = !(is_record(r, found.classes[i]) && befriends(r, found.classes[i], *next.function, s.where));
  return unseen;
}

}  // namespace sheen::generator
