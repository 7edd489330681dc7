// What a constructor does before its body.
#pragma once

#include <sheen/generator/front/expressions/expressions.hpp>

namespace sheen::generator {

class member_initializers {
 public:
  // initializers: ":" name ("(" operands ")" | braced-list) ["..."] {"," ...}
  constexpr member_initializers(reader& r, const callee& constructor)
      : r_(r), record_(constructor.owner), where_(constructor.head.name_at) {
    if (!constructor.head.initializers) return;
    move_to(r, constructor.head.initializers);
    do {
      advance(r);
      int group = r.at;
      while (r.tokens[group].word && !opens_bracket(r.tokens[group].word)) group = after_nested(r, group);
      r.tokens[after_group(r.tokens, group)].word == "..."_n ? read_expanding(r, [&](bool) { read_one(); })
                                                             : read_one();
    } while (r.word == ","_n);
    if (here(r) != constructor.head.body) refuse_token(r);
  }

  constexpr void emit_all(expression_id object) {
    const expression_id delegated = written_for({}, record_);
    delegated ? emit_store(object, delegated) : emit_parts(object, object);
  }

 private:
  /// Of a member, or else of a base or of the class itself.
  struct written {
    entity_id member;
    type_id type;
    expression_id value;
  };

  constexpr void read_one() {
    const bool is_simple = peek(r_) == "("_n || peek(r_) == "{"_n;
    const meaning member =
        is_simple ? lookup_member(r_, record_, r_.word, sketch_at(r_, here(r_)), here(r_)) : meaning{};
    const bool is_member = member.kind == meaning_kind::field;
    if (is_member) advance(r_);
    const type_id type = is_member ? r_.host.type_of(member.entity) : plain(type_named(r_, read_name(r_)));
    written_.push({is_member ? member.entity : entity_id{}, type, read_initializer(r_, type)});
  }

  [[nodiscard]] constexpr expression_id written_for(entity_id member, type_id type) const {
    for (const written& next : written_)
      if (next.member == member && (member || next.type == type)) return next.value;
    return {};
  }

  constexpr bool is_written(const part& member) {
    for (int i = 0; is_anonymous(r_, member) && i < part_count(r_, member.type); ++i)
      if (is_written(part_of(r_, member.type, i))) return true;
    return written_for(member.member, member.type) != 0;
  }

  constexpr void emit_store(expression_id place, expression_id value) {
    if (r_.nodes[value].kind != op::undefined)
      emit(r_, statement_kind::evaluate, r_.nodes[value].where, make_store(r_, op::initialize, place, value, where_));
  }

  /// `holder` is the object, or an anonymous member of it. Only one member of a union is initialised.
  constexpr void emit_parts(expression_id object, expression_id holder) {
    const type_id type = r_.nodes[holder].type;
    const bool is_union = facts_of(r_, type).traits.is_union;
    bool has_written = false;
    for (int i = 0; is_union && i < part_count(r_, type); ++i) has_written |= is_written(part_of(r_, type, i));
    for (int i = 0; i < part_count(r_, type); ++i) {
      const part& member = part_of(r_, type, i);
      if (is_union && !(has_written ? is_written(member) : has_default(r_, member))) continue;
      const expression_id place = make_field(r_, holder, i, where_);
      if (is_anonymous(r_, member)) {
        emit_parts(object, place);
        continue;
      }
      expression_id value = written_for(member.member, member.type);
      if (!value)
        value = member.has_initializer ? read_member_default(r_, record_, member, object, where_)
                                       : default_value(r_, member.type, false, where_);
      emit_store(place, stored_form(r_, member.type, value));
    }
  }

  reader& r_;
  type_id record_;
  position where_;
  list<written> written_;
};

}  // namespace sheen::generator
