// Tables that lack `const`: static locals, and arrays that no other file can name. One counts as a constant if every
// use of it in the translation unit can be seen, and none may write.
#pragma once

#include <sheen/generator/front/statements/declarations.hpp>

namespace sheen::generator {

/// Looks for what may change one object, through its name or a local pointer or reference to it.
class write_search {
 public:
  /// `place` is the object's variable, or its constant data.
  constexpr write_search(reader& r, expression_id place) : r_(r), object_(r.nodes[place]) {}

  /// The first such use, or nowhere.
  constexpr position in_function(function_id which) {
    function_ = which;
    for (int known = -1; std::exchange(known, handles_.size()) != handles_.size() && !found_;)
      visit(r_.tree.functions[which].body);
    return found_;
  }

  list<position> uses;

 private:
  /// What may happen through a place, or through the pointer that a value is.
  enum class fate : std::uint8_t { read, written, kept };

  constexpr void visit(statement_id first) {
    for (statement_id at = first; at; at = r_.tree.statements[at].next) {
      const statement& it = r_.tree.statements[at];
      const type_id declared = it.kind == statement_kind::declare ? r_.tree.variables[it.variable].type : no_type;
      const bool is_handle = r_.types.is_reference(declared) || r_.types[declared].kind == type_kind::pointer;
      keeper_ = it.variable;
      visit(it.value, is_handle                            ? fate::kept
                      : it.kind == statement_kind::return_ ? fate_through(r_.tree.functions[function_].result)
                      : declared                           ? fate::written
                                                           : fate::read);
      visit(it.step, fate::read);
      visit(it.body);
      visit(it.other);
    }
  }

  [[nodiscard]] constexpr fate fate_through(type_id handle) const {
    const bool is_handle = r_.types.is_reference(handle) || r_.types[handle].kind == type_kind::pointer;
    return is_handle && is_const(r_.types[handle].target) ? fate::read : fate::written;
  }

  constexpr void note(position where, fate how) {
    if (how == fate::written && !found_) found_ = where;
    if (how == fate::kept && !handles_.contains(keeper_)) handles_.push(keeper_);
  }

  constexpr void visit(expression_id which, fate how) {
    if (!which) return;
    const expression& node = r_.nodes[which];
    const bool is_pointer = r_.types[node.type].kind == type_kind::pointer;
    if (node.kind == object_.kind && node.index == object_.index) {
      uses.push(node.where);
      return note(node.where, how);
    }
    switch (node.kind) {
      case op::variable: return handles_.contains(variable_id(node.index)) ? note(node.where, how) : void();
      case op::load: {
        // What a table's own pointers lead to is another object.
        const expression& source = r_.nodes[node.a];
        const bool is_handle =
            is_pointer && source.kind == op::variable && handles_.contains(variable_id(source.index));
        return visit(node.a, is_handle ? how : fate::read);
      }
      case op::convert:
      case op::reinterpret:
        return visit(node.a, is_pointer && !is_const(r_.types[node.type].target) ? how : fate::read);
      case op::member:
      case op::element:
      case op::dereference:
      case op::address:
      case op::decay:
      case op::add:
      case op::subtract: visit(node.a, how); return visit(node.b, fate::read);
      case op::choose: visit(node.c, how); [[fallthrough]];
      case op::sequence: visit(node.a, fate::read); return visit(node.b, how);
      default: break;
    }
    const bool compares = node.kind == op::difference || (node.kind >= op::equal && node.kind <= op::greater_equal);
    for (int i = 0; i < node.arguments.count; ++i) {
      const expression_id argument = operand_at(r_, which, i);
      visit(argument, is_place(r_, argument) && is_const(r_.nodes[argument].type) ? fate::read : fate::written);
    }
    for (const expression_id operand : {node.a, node.b}) visit(operand, compares ? fate::read : fate::written);
  }

  reader& r_;
  const expression& object_;
  function_id function_{};
  list<variable_id> handles_;
  variable_id keeper_{};  ///< The variable that is being declared.
  position found_{};
};

/// Whether a token that spells a name may be a use that the tree lacks, as in a lambda.
constexpr bool is_unseen_use(reader& r, const write_search& search, function_id function, int at) {
  const name before = r.tokens[at - 1].word;
  return r.known.functions[function].has_unread_text && !search.uses.contains(position(at)) && before != "."_n &&
         before != "->"_n && before != "sizeof"_n && r.tokens[at - 2].word != "sizeof"_n;
}

/// The function's body has been read.
constexpr void settle_static(reader& r, variable_id which) {
  variable& it = r.tree.variables[which];
  write_search search(r, place_of(r, which, it.where));
  if (search.in_function(r.body.function) || r.known.functions[r.body.function].casts_const) refuse_static(r, it.where);
  for (int at = it.where + 1; at < r.tokens[r.body.start].partner; ++at)
    if (r.tokens[at].word == r.tokens[it.where].word && is_unseen_use(r, search, r.body.function, at))
      refuse_static(r, it.where);
  expression_id& initial = r.known.static_locals[which]->value;
  if (const expression_id constant = try_evaluate(r, initial, evaluation::early)) {
    initial = constant_place(r, constant);
    it.type = reference_to(r, it.type, true);
  }
}

/// The place of a global array, or none if another file could change it. Its uses are checked by `settle_table`.
constexpr expression_id global_table(reader& r, entity_id what, position where) {
  if (const expression_id known = r.known.global_values[what]) return located(r, known, where);
  const entity& facts = r.host.entities[what];
  const type_id type = r.host.type_of(what);
  const position name_at =
      r.texts.find(topic::table_uses, 0, facts.word).count ? position_of_entity(r, what) : position{};
  if (!name_at || r.types[type].kind != type_kind::array || facts.pattern) return {};
  const outline_entry& entry = entry_at(r, name_at);
  bool is_internal = is_declared(r, name_at, "static"_n);
  for (int outer = entry.parent; outer; outer = r.texts.entry(outer).parent) is_internal |= !r.texts.entry(outer).word;
  if (!is_internal || r.host.entities[facts.parent].kind != entity_kind::name_space ||
      !mentions(r.tokens, name_at, entry.last, "{"_n))
    return {};
  require_usable(r, type, where);
  const without_calls quiet(r, false);
  const int reads = r.known.global_reads.size();
  const expression_id constant = try_evaluate(r, read_constant_initializer(r, what, type, where), evaluation::early);
  if (!constant || r.known.global_reads.size() != reads) return {};
  r.known.unsettled_tables.push(what);
  r.known.global_values[what] = recast(r, located(r, constant_place(r, constant), where), type, value_category::lvalue);
  return r.known.global_values[what];
}

/// The function that is defined around a token. None if its text could mean several things, or is no device code.
constexpr function_id function_around(reader& r, position where) {
  const outline_entry& entry = entry_at(r, where);
  const entity_id space = namespace_of_entry(r, entry.parent);
  if (entry.kind != outline_kind::function || r.tokens[entry.first].word == "template"_n) return {};
  for (int i = 1; i < r.tree.functions.size(); ++i) {
    const routine& known = *r.known.functions[i].source;
    if (r.tree.functions[i].where == entry.name_token && r.known.functions[i].state == progress::read &&
        !known.source->is_template && !known.source->context->in_template)
      return function_id(i);
  }
  if (!space || r.tokens[entry.name_token - 1].word == "::"_n) return {};
  const scoped_value current(r.tree.current);
  try {
    callee& function = *callee_in_text(r, position(entry.name_token), scope_of(r, space), no_type);
    if (function.is_template) return {};
    const without_calls quiet(r, true);
    const function_id made = function_for(r, routine_of(r, function, where), where);
    read_body(r, made);
    return made;
  } catch (const refusal&) {
    return {};
  }
}

constexpr void settle_table(reader& r, entity_id what) {
  const expression_id place = r.known.global_values[what];
  const run uses = r.texts.find(topic::table_uses, 0, r.host.entities[what].word);
  for (int i = 0; i < uses.count; ++i) {
    const position use{r.texts.value(uses, i)};
    entry_at(r, use);
    if (use == position_of_entity(r, what) || is_one_of(r.tokens[use - 1].word, {"."_n, "->"_n})) continue;
    const function_id function = function_around(r, use);
    write_search search(r, place);
    const position written = function ? search.in_function(function) : use;
    if (written || r.known.functions[function].casts_const || is_unseen_use(r, search, function, use))
      refuse(
          r.nodes[place].where,
          entity_text(r, what) + " is not const, and " + line_text(r.texts, written ? written : use) + " may change it",
          "make it const, or pass it as an argument of the step");
  }
}

}  // namespace sheen::generator
