// A `const` global is given the value of its initialiser. That is the host's value only if every global that the
// initialiser reads has been initialised by then.
#pragma once

#include <sheen/generator/front/constants/manifest_constants.hpp>

namespace sheen::generator {

constexpr expression_id read_constant_initializer(reader& r, entity_id what, type_id type, position where);

/// Notes a use of a global, and lasts while its initialiser is read.
class global_being_read {
 public:
  constexpr global_being_read(reader& r, entity_id what, position where)
      : r_(r), what_(what), name_at_(require_position(r, what, "the value of", where)) {
    if (r.known.globals_being_read.contains(what)) refuse_order(what, where);
    is_manifest_ = is_declared(r, name_at_, "constexpr"_n) || is_declared(r, name_at_, "constinit"_n);
    if (!is_manifest_) r.known.global_reads.push({r.body.function, what, where});
    first_read_ = r.known.global_reads.size();
    r.known.globals_being_read.push(what);
  }
  global_being_read(const global_being_read&) = delete;
  global_being_read& operator=(const global_being_read&) = delete;
  constexpr ~global_being_read() { r_.known.globals_being_read.pop(); }

  [[nodiscard]] constexpr evaluation how() const { return is_manifest_ ? evaluation::manifest : evaluation::early; }

  /// Gives an initialiser that asks how it is evaluated the host's answer. True if that leaves a constant.
  [[nodiscard]] constexpr bool settle(expression_id initial) const {
    const bool names_globals = has_own_reads();
    const auto settle_value = [&](expression_id value) {
      if (!question_search(r_).in_expression(value)) return;
      trial outcome = try_as_constant(r_, value, is_manifest_ ? evaluation::manifest : evaluation::tentative, name_at_);
      if (is_manifest_ ? outcome.verdict == constancy::run_time
                       : outcome.verdict == constancy::constant && names_globals)
        outcome.verdict = constancy::unsure;
      apply_trial(r_, value, outcome, name_at_);
    };
    // The host would have evaluated an integer that is a constant.
    if (is_integral(r_, r_.host.type_of(what_))) return false;
    each_extended_temporary(r_, initial, settle_value);
    settle_value(initial);
    return is_evaluated(r_, r_.nodes[initial]);
  }

  /// The initialiser calls the functions in the list `needs`, up to `end`. Those that were folded have left their
  /// reads.
  constexpr void require_order(expression_id initial, int needs, int end) const {
    if (is_manifest_ || is_address_of_global(initial)) return;
    list<function_id> called;
    for (int i = has_calls(initial) ? needs : end; i != end; i = r_.known.needs[i].next)
      add_with_callees(r_.known.needs[i].function, called);
    const list<global_read>& reads = r_.known.global_reads;
    for (int i = 0, count = reads.size(); i < count; ++i) {
      const global_read next = reads[i];
      if (((i >= first_read_ && next.reader == r_.body.function) || called.contains(next.reader)) &&
          !comes_first(next.global) && !is_constant_initialized(next.global))
        refuse_order(next.global, next.where);
    }
  }

 private:
  [[noreturn]] constexpr void refuse_order(entity_id other, position where) const {
    refuse(where,
           "the host may read " + entity_text(r_, other) + " before it is initialised, to initialise " +
               entity_text(r_, r_.known.globals_being_read.back()),
           "make " + entity_text(r_, other) + " constexpr, or define it first and outside templates");
  }

  [[nodiscard]] constexpr bool has_own_reads() const { return own_reads() > 0; }

  [[nodiscard]] constexpr int own_reads() const {
    int count = 0;
    for (int i = first_read_; i < r_.known.global_reads.size(); ++i)
      count += r_.known.global_reads[i].reader == r_.body.function;
    return count;
  }

  /// What reads through it is checked in its turn, since such an initialiser is read again for each use.
  [[nodiscard]] constexpr bool is_address_of_global(expression_id initial) const {
    const expression& node = r_.nodes[initial];
    const expression_id place = node.kind == op::address || node.kind == op::decay ? node.a : initial;
    return r_.nodes[place].kind == op::static_data && own_reads() == 1;
  }

  [[nodiscard]] constexpr bool has_calls(expression_id which) const {
    if (!which) return false;
    const expression& node = r_.nodes[which];
    if (node.kind == op::call || node.kind == op::construct || node.kind == op::call_pointer) return true;
    for (int i = 0; i < node.arguments.count; ++i)
      if (has_calls(operand_at(r_, which, i))) return true;
    return has_calls(node.a) || has_calls(node.b) || has_calls(node.c);
  }

  constexpr void add_with_callees(function_id which, list<function_id>& called) const {
    if (called.contains(which)) return;
    called.push(which);
    read_body(r_, which);
    for (int i = r_.known.functions[which].needs; i != 0; i = r_.known.needs[i].next)
      add_with_callees(r_.known.needs[i].function, called);
  }

  /// The instances of templates are initialised in no order, unless they are explicit specialisations.
  [[nodiscard]] constexpr bool is_ordered(entity_id global) const {
    const position name_at = position_of_entity(r_, global);
    const token* start = r_.tokens + entry_at(r_, name_at).first;
    if (start[0].word == "template"_n && start[2].word == ">"_n) return true;
    for (entity_id at = global; at; at = r_.host.entities[at].parent)
      if (r_.host.entities[at].pattern) return false;
    return true;
  }

  [[nodiscard]] constexpr bool comes_first(entity_id other) const {
    return position_of_entity(r_, other) < name_at_ && is_ordered(other) && is_ordered(what_);
  }

  /// Such a global has its value before any code runs.
  [[nodiscard]] constexpr bool is_constant_initialized(entity_id other) const {
    if (r_.known.globals_being_read.contains(other)) return false;
    const scoped_value needs(r_.body.needs);
    const global_being_read global(r_, other, name_at_);
    const expression_id initial = read_constant_initializer(r_, other, r_.host.type_of(other), name_at_);
    return !global.has_own_reads() &&
           try_as_constant(r_, initial, evaluation::tentative, global.name_at_).verdict == constancy::constant;
  }

  reader& r_;
  entity_id what_;
  position name_at_;
  bool is_manifest_ = false;
  int first_read_ = 0;
};

}  // namespace sheen::generator
