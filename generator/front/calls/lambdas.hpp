// Lambdas inside device code. Reflection shows neither their types nor their captures, so both are made here.
#pragma once

#include <sheen/generator/front/expressions/expressions.hpp>

namespace sheen::generator {

class closure_builder {
 public:
  constexpr explicit closure_builder(reader& r) : r_(r), where_(here(r)) {}

  // captures: "[" ["&" | "="] {["&" | "*"] name ["..." | initializer]} "]"
  constexpr void read_captures() {
    const scoped_value angles(r_.in_angles, false);
    for (advance(r_); r_.word != "]"_n; accept(r_, ","_n)) {
      if ((r_.word == "&"_n || r_.word == "="_n) && (peek(r_) == ","_n || peek(r_) == "]"_n)) {
        default_ = r_.word;
        advance(r_);
      } else {
        read_capture();
      }
    }
  }

  /// Captures each local that the text names. One that an inner declaration hides is captured in vain, and harmlessly.
  constexpr void capture_mentioned(position parameters, int end) {
    explicit_count_ = captures_.size();
    for (int at = r_.at; at < end; ++at) {
      const token& next = r_.tokens[at];
      const name before = r_.tokens[at - 1].word;
      if (next.kind != token_kind::identifier || before == "."_n || before == "->"_n || before == "::"_n) continue;
      const scope* local = find_local(r_.names, next.word);
      if (!local || (local->kind != scope_kind::value && local->kind != scope_kind::value_pack)) continue;
      if (is_parameter(parameters, next.word)) continue;
      const variable_id root = local->kind == scope_kind::value ? root_variable(r_, local->value) : variable_id{};
      has_implicit_captures_ |= default_ != 0;
      if (local->kind == scope_kind::value && (!root || r_.tree.variables[root].owner != r_.body.function)) continue;
      // A constant needs no capture in C++, but one that is computed on the device does here.
      if (default_ || r_.known.initializers[root]) capture_local(*local, default_ == "&"_n);
    }
    const scope* self = default_ ? find_local(r_.names, "this"_n) : nullptr;
    if (self && r_.tree.variables[root_variable(r_, self->value)].owner == r_.body.function) capture_local(*self, true);
  }

  constexpr expression_id finish(callee& function) {
    const type_id closure = function.owner = r_.types.add(type_kind::record);
    r_.types[closure].label = "lambda";
    class_facts& facts = new_class_facts(r_, closure);
    facts.traits.size = size_ ? (size_ + alignment_ - 1) / alignment_ * alignment_ : 1;
    facts.traits.alignment = alignment_;
    facts.traits.is_trivially_destructible = true;
    facts.traits.is_trivially_constructible = parts_.empty();
    facts.has_implicit_captures = has_implicit_captures_ || captures_.size() > explicit_count_;
    facts.call_operator = &function;
    function.captures = add_all(r_.known.captures, captures_);
    set_fields(r_, closure, facts, parts_);
    require_usable(r_, closure, where_);
    return make_aggregate(r_, closure, values_, where_);
  }

 private:
  [[nodiscard]] constexpr bool is_parameter(position parameters, name word) const {
    const token_array& tokens = r_.tokens;
    for (int at = parameters + 1; parameters && at < tokens[parameters].partner; at = after_nested(r_, at))
      if (tokens[at].word == word)
        return (tokens[at + 1].word == ","_n || tokens[at + 1].word == ")"_n) &&
               !mentions(tokens, parameters, at, "="_n);
    return false;
  }

  constexpr void read_capture() {
    const bool is_reference = accept(r_, "&"_n);
    const bool copies_object = accept(r_, "*"_n);
    const name word = r_.word;
    if (!at_identifier(r_) && word != "this"_n) refuse_token(r_);
    const position where = here(r_);
    advance(r_);
    if (r_.word == "="_n || r_.word == "("_n || r_.word == "{"_n) {
      initializer given;
      read_initializer(r_, given);
      given.style = initialization::direct;
      const type_id type =
          deduce_from(r_, is_reference ? reference_to(r_, placeholder_type(r_), true) : placeholder_type(r_), given);
      captures_.push({word, type, parts_.size(), -1});
      return add_field(type, initialize_with(r_, type, given));
    }
    accept(r_, "..."_n);
    const scope* local = find_local(r_.names, word);
    if (!local) refuse_unknown_name(r_, where);
    capture_local(*local, is_reference || (word == "this"_n && !copies_object));
  }

  constexpr void capture_local(const scope& local, bool is_reference) {
    for (const capture& known : captures_)
      if (known.word == local.word) return;
    const bool is_pack = local.kind == scope_kind::value_pack;
    captures_.push({local.word, local.type, parts_.size(), is_pack ? local.values.count : -1});
    r_.body.uses_of_this += local.word == "this"_n;
    for (int i = 0; i < (is_pack ? local.values.count : 1); ++i) {
      const expression_id place =
          located(r_, is_pack ? r_.tree.arguments[local.values.first + i] : local.value, where_);
      const type_id held = r_.nodes[place].type;
      const type_id type =
          is_reference || r_.types[held].kind == type_kind::function ? reference_to(r_, held, true) : held;
      add_field(type, initialize(r_, type, place, initialization::direct));
    }
  }

  constexpr void add_field(type_id type, expression_id initial) {
    const int alignment = alignment_of(r_, type);
    size_ = (size_ + alignment - 1) / alignment * alignment;
    parts_.push({{}, type, size_, false, false});
    values_.push(stored_form(r_, type, initial));
    size_ += size_of(r_, type);
    if (alignment > alignment_) alignment_ = alignment;
  }

  reader& r_;
  position where_;
  name default_ = 0;
  int explicit_count_ = 0;
  bool has_implicit_captures_ = false;  ///< The host may have some that the device does not need.
  list<capture> captures_;
  list<part> parts_;
  operands values_;
  int size_ = 0, alignment_ = 1;
};

// lambda: captures [template-header] [parameters] specifiers ["->" type] body
constexpr expression_id read_lambda(reader& r) {
  r.known.functions[r.body.function].has_unread_text = true;
  ++r.known.lambdas;
  callee& function = new_callee(r);
  function.word = "()"_n;
  function.is_lambda = true;
  function.context = r.names;
  function.pack_index = r.pack_index;
  function.head = read_head(r, here(r), function.traits);
  const int end = after_group(r.tokens, function.head.body);
  closure_builder closure(r);
  closure.read_captures();
  closure.capture_mentioned(function.head.parameters, end);
  {
    const excursion trip(r);
    read_own_parameters(r, function, 0);
  }
  function.is_template = function.template_parameters.count > 0;
  move_to(r, end);
  return closure.finish(function);
}

/// The lambda's text is read again, as a function that has no object.
constexpr expression_id closure_as_pointer(reader& r, expression_id closure, type_id pointer) {
  const position where = r.nodes[closure].where;
  const meaning call = lookup_member(r, r.nodes[closure].type, "()"_n, 0, where);
  if (call.overloads.count != 1)
    refuse(where, "Sheen cannot tell which conversion applies here", "call the conversion function by name");
  callee& original = *r.known.overloads[call.overloads.first].function;
  complete_callee(r, original, where);
  if (!original.head.name_at) attach_text(r, original, require_position(r, original.entity, "the body of", where));
  callee& plain_function = r.known.callees[r.known.callees.add(original)];
  plain_function.entity = {};
  plain_function.traits.has_object = false;
  plain_function.captures = {};
  plain_function.only = nullptr;
  search s{original.word, 0, where};
  add_function(s, &plain_function, false);
  const expression_id set = make(r, overload_set, no_type, where);
  r.nodes[set].index = r.known.meanings.add(finish(r, s));
  return make_sequence(r, r.nodes[closure].has_effects ? closure : expression_id{},
                       pointer ? initialize(r, pointer, set, initialization::copy) : value_of(r, set));
}

/// Brings a closure's fields into scope under the names that they were captured by.
constexpr void bind_captures(reader& r, const callee& function, expression_id closure) {
  for (int i = 0; i < function.captures.count; ++i) {
    const capture& next = r.known.captures[function.captures.first + i];
    if (next.count < 0) {
      bind_value(r, next.word, make_member(r, closure, next.first_field, here(r)), next.declared);
      continue;
    }
    operands places;
    for (int k = 0; k < next.count; ++k) places.push(make_member(r, closure, next.first_field + k, here(r)));
    bind_value_pack(r, next.word, places, next.declared);
  }
}

constexpr void introduce_closures(reader& r, type_id id) {
  const type& facts = r.types[id];
  if (facts.kind != type_kind::record) {
    if (facts.kind >= type_kind::pointer && facts.target) introduce_closures(r, facts.target);
    for (int i = 0; i < facts.arguments.count; ++i) introduce_closures(r, argument_at(r, id, i));
    return;
  }
  if (facts.entity || std::exchange(facts_of(r, id).is_introduced, true)) return;
  callee& function = *facts_of(r, id).call_operator;
  type_id signature = facts_of(r, id).known_calls;
  if (signature) introduce_closures(r, signature);
  if (has_plain_signature(r, function)) {
    routine& only = routine_of(r, function, here(r));
    result_of(r, only, function.head.name_at);
    introduce_closures(r, signature = only.signature);
  }
  const host_layout layout = layout_on_host(r, id);
  r.host.introduce_closure(
      plain(id), layout.size ? closure_traits{facts.fields.count ? layout.size : 0, layout.alignment, signature, true}
                             : closure_traits{facts.size, facts.alignment, signature, false});
}

}  // namespace sheen::generator
