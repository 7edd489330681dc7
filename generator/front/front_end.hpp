// From a stage's entity to the tree of all that it calls.
#pragma once

#include <string>

#include <sheen/generator/front/calls/bodies.hpp>
#include <sheen/generator/front/constants/local_constants.hpp>
#include <sheen/generator/front/expressions/sequencing.hpp>

namespace sheen::generator {

class front_end {
 public:
  constexpr front_end(program& result, oracle& compiler, source_index& sources) : r_(result, compiler, sources) {}

  /// The stages that are read from now on are another kernel's.
  constexpr void begin_kernel() {
    ++kernel_;
    r_.tree.first_subgroup_loop = {};
    r_.tree.has_checks = r_.tree.has_prints = false;
  }

  /// Whether the tree has been changed to suit a stage, and so serves no other kernel.
  [[nodiscard]] constexpr bool is_specialized() const { return !r_.known.askers.empty(); }

  constexpr function_id read_stage(entity_id stage) {
    stage_ = stage;
    r_.tree.current = {};
    r_.body = {};
    require_complete_index();
    const function_id root = function_for(r_, routine_of_entity(r_, stage, {}), {});
    list<function_id> waiting;
    waiting.push(root);
    bool cooperates = false;
    while (!waiting.empty()) {
      const function_id next = waiting.pop();
      function_state& state = r_.known.functions[next];
      if (std::exchange(state.reached_by, kernel_) == kernel_) continue;
      read_reached(next);
      r_.tree.has_checks |= state.has_checks;
      r_.tree.has_prints |= state.has_prints;
      if (!r_.tree.first_subgroup_loop) r_.tree.first_subgroup_loop = state.subgroup_loop;
      cooperates |= r_.tree.functions[next].cooperates;
      for (int i = state.needs; i != 0; i = r_.known.needs[i].next) waiting.push(r_.known.needs[i].function);
    }
    check_sequencing();
    if (!r_.known.askers.empty()) local_constants(r_).settle_from(root);
    r_.tree.current = {};
    require_additions_idle(r_);
    if (cooperates) mark_cooperating_callers();
    return root;
  }

  constexpr type_id usable(type_id type) {
    require_usable(r_, type, {});
    return type;
  }

  /// The whole message. What goes wrong inside the device library is shown at the user's call.
  constexpr std::string explain(refusal what) {
    const auto& functions = r_.tree.functions;
    function_id inner = r_.tree.current;
    std::string calls;
    if (functions[inner].is_library && what.where)
      calls = "  inside the device library, at " + line_text(r_.texts, what.where) + "\n";

    for (; functions[inner].is_library && functions[inner].caller; inner = functions[inner].caller)
      what.where = functions[inner].called_at;
    const bool is_in_stage = !functions[inner].caller;
    for (int shown = 0; functions[inner].caller && shown < call_limit; inner = functions[inner].caller) {
      const function_id caller = functions[inner].caller;
      if (functions[caller].is_library) continue;
      calls +=
          "  called from " + function_text(caller) + " at " + line_text(r_.texts, functions[inner].called_at) + "\n";
      ++shown;
    }
    if (inner && is_in_stage) calls += "  in " + function_text(inner) + "\n";
    const location stage = stage_ ? r_.host.locate(stage_) : location{0, 0, 0, ""};
    return describe(r_.texts, what, calls,
                    std::string(file_name_of(stage.path)) + ":" + decimal(stage.line) + ":" + decimal(stage.column));
  }

 private:
  static constexpr int call_limit = 32;

  constexpr void require_complete_index() const {
    const auto result = static_cast<scan_result>(r_.texts.field(index_field::result));
    if (result == scan_result::preprocessor_failed)
      refuse({}, "this file could not be preprocessed, so its stages cannot be read",
             "compile it with -E to see why; a precompiled header needs its text beside it");
    if (result == scan_result::too_large)
      refuse({}, "this file and its headers are too large for Sheen to read",
             "the limit is " + decimal(token_limit) + " tokens: move the stages to a file that includes less");
  }

  /// What a program has added to the standard library is the likelier cause of a refusal.
  constexpr void read_reached(function_id which) {
    try {
      read_body(r_, which);
    } catch (const refusal&) {
      const function_id failed = std::exchange(r_.tree.current, {});
      require_additions_idle(r_);
      r_.tree.current = failed;
      throw;
    }
  }

  /// What is not reached yet is kept for a later stage.
  constexpr void check_sequencing() {
    list<unsequenced_operands> later;
    while (!r_.known.unsequenced.empty()) {
      const unsequenced_operands next = r_.known.unsequenced.pop();
      r_.tree.current = next.function;
      if (r_.tree.functions[next.function].is_library) continue;
      r_.known.functions[next.function].reached_by == kernel_ ? sequencing_check(r_).check(next.operation)
                                                              : later.push(next);
    }
    while (!later.empty()) r_.known.unsequenced.push(later.pop());
  }

  constexpr void mark_cooperating_callers() {
    for (bool has_grown = true; std::exchange(has_grown, false);) {
      for (int caller = r_.tree.functions.size() - 1; caller > 0; --caller) {
        bool& cooperates = r_.tree.functions[caller].cooperates;
        for (int i = r_.known.functions[caller].needs; i != 0 && !cooperates; i = r_.known.needs[i].next)
          has_grown |= cooperates = r_.tree.functions[r_.known.needs[i].function].cooperates;
      }
    }
  }

  constexpr std::string function_text(function_id which) {
    const function& facts = r_.tree.functions[which];
    const name word = facts.where ? r_.texts.token_at(facts.where).word : 0;
    if (word == "["_n || !word) return facts.caller ? "a lambda" : "a lambda stage";
    std::string text = to_string(r_.texts.spell(facts.where));
    if (word == "operator"_n) {
      const name symbol = r_.known.functions[which].source->source->word;
      text += symbol == "()"_n ? "()"
              : symbol == "[]"_n
                  ? "[]"
                  : (symbol == conversion_name ? " " : "") + to_string(r_.texts.spell(position(facts.where + 1)));
    }
    return (facts.caller ? "" : facts.cooperates ? "kernel " : "stage ") + quoted(text);
  }

  reader r_;
  entity_id stage_{};
  int kernel_ = 1;
};

}  // namespace sheen::generator
