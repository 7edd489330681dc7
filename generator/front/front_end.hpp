// From a stage's entity to the tree of all that it calls.
#pragma once

#include <array>
#include <string>

#include <sheen/generator/front/calls/bodies.hpp>
#include <sheen/generator/front/constants/local_constants.hpp>
#include <sheen/generator/front/expressions/sequencing.hpp>

namespace sheen::generator {

class front_end final : function_source {
 public:
  /// It must outlive the lowering if it `may_defer` functions.
  constexpr front_end(program& result, oracle& compiler, source_index& sources, bool may_defer = false)
      : r_(result, compiler, sources), may_defer_(may_defer) {}
  front_end(const front_end&) = delete;
  front_end& operator=(const front_end&) = delete;
  constexpr ~front_end() override = default;

  /// The stages that are read from now on are another kernel's.
  constexpr void begin_kernel() {
    ++kernel_;
    r_.tree.first_subgroup_loop = {};
    r_.tree.has_prints = r_.tree.hides_effects = false;
    r_.tree.recursion_depth = 0;
    r_.tree.rest = nullptr;
    for (int i = 1; i < r_.tree.functions.size(); ++i) {
      function& it = r_.tree.functions.items[i];
      it.is_recursive = it.leads_to_recursion = false;
    }
    roots_.truncate(0);
    cooperates_ = false;
    allowance_ = may_defer_ ? eager_function_limit : pool_capacity;
  }

  /// Whether the tree has been changed to suit a stage, and so serves no other kernel.
  [[nodiscard]] constexpr bool is_specialized() const { return !r_.known.askers.empty(); }

  constexpr function_id read_stage(entity_id stage) {
    stage_ = stage;
    r_.tree.current = {};
    r_.body = {};
    require_complete_index();
    const function_id root = function_for(r_, routine_of_entity(r_, stage, {}), {});
    roots_.push(root);
    ++allowance_;
    reach(root);
    if (needs_whole_program()) reach_all();
    settle(root);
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
      calls = std::string("  inside the ") +
              (r_.texts.origin_at(what.where) == origin::standard ? "standard" : "device") + " library, at " +
              line_text(r_.texts, what.where) + "\n";
    if (functions[inner].is_library) what.cause = without_reserved_names(what.cause);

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
  static constexpr int eager_function_limit = 48;
  static constexpr int frame_limit = 3800;

  /// Reads a function and what it calls, nearest first, as far as the allowance goes.
  constexpr void reach(function_id first) {
    list<function_id> waiting;
    waiting.push(first);
    for (int i = 0; i < waiting.size(); ++i) {
      const function_id next = waiting[i];
      function& it = r_.tree.functions[next];
      function_state& state = r_.known.functions[next];
      if (state.reached_by == kernel_) continue;
      // Whether an earlier kernel has read it must not matter.
      const bool is_dear = it.built_in == intrinsic::none && it.instruction == math_function::none;
      it.is_deferred = is_dear && next != first && allowance_ <= 0;
      if (it.is_deferred) {
        r_.tree.rest = this;
        continue;
      }
      allowance_ -= is_dear && r_.host.entities[state.source->source->entity].home != origin::sheen;
      state.reached_by = kernel_;
      read_reached(next, roots_.contains(next));
      r_.tree.hides_effects |= state.casts_const;
      if (state.recursion_depth > r_.tree.recursion_depth) r_.tree.recursion_depth = state.recursion_depth;
      r_.tree.has_prints |= state.has_prints;
      if (!r_.tree.first_subgroup_loop) r_.tree.first_subgroup_loop = state.subgroup_loop;
      cooperates_ |= it.cooperates;
      for (int k = state.needs; k != 0; k = r_.known.needs[k].next) waiting.push(r_.known.needs[k].function);
    }
  }

  /// These are followed from callees to callers, or from a stage to all that it calls.
  [[nodiscard]] constexpr bool needs_whole_program() const {
    return r_.tree.rest && (cooperates_ || !r_.known.askers.empty());
  }

  constexpr void reach_all() {
    allowance_ = pool_capacity;
    r_.tree.rest = nullptr;
    for (int caller = 1; caller < r_.tree.functions.size(); ++caller) {
      const function_state& state = r_.known.functions[caller];
      for (int i = state.reached_by == kernel_ ? state.needs : 0; i != 0; i = r_.known.needs[i].next)
        reach(r_.known.needs[i].function);
    }
  }

  /// Does what needs more than one function in view.
  constexpr void settle(function_id from) {
    ++searches_;
    find_recursion(from);
    check_sequencing();
    r_.tree.current = from;
    while (!r_.known.unsettled_tables.empty()) settle_table(r_, r_.known.unsettled_tables.pop());
    if (!r_.known.askers.empty()) local_constants(r_).settle_from(from);
    r_.tree.current = {};
    require_additions_idle(r_);
    if (cooperates_) mark_cooperating_callers();
  }

  constexpr void read_deferred(function_id which, int frames) override {
    const scoped_value depth(r_.depth, frames * nesting_limit / frame_limit);
    const program& tree = r_.tree;
    const function_id lowered = tree.current;
    const auto assumptions = [&] {
      return std::array<int, 4>{tree.has_prints, tree.hides_effects, tree.recursion_depth, recursive_functions_};
    };
    const auto before = assumptions();
    reach(which);
    const bool is_whole = needs_whole_program();
    is_whole ? reach_all() : settle(which);
    r_.tree.current = lowered;
    if (!is_whole && assumptions() == before) return;
    for (const function_id root : roots_) settle(root);
    throw needs_new_lowering{};
  }

  /// The standard library's own names start with an underscore, and would mean nothing to a user.
  static constexpr std::string without_reserved_names(std::string text) {
    for (std::size_t open = text.find('\''); open != text.npos; open = text.find('\'', open)) {
      const std::size_t close = text.find('\'', open + 1);
      if (close == text.npos) break;
      const std::string_view inside = std::string_view(text).substr(open + 1, close - open - 1);
      const bool is_reserved = (inside.starts_with('_') || inside.contains("::_")) &&
                               !inside.starts_with("__builtin") && inside != "__int128";
      if (is_reserved) text.replace(open, close + 1 - open, "a part of the standard library");
      if (!is_reserved) open = close + 1;
    }
    return text;
  }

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
  constexpr void read_reached(function_id which, bool is_stage) {
    if (r_.tree.functions[which].obstacle && !is_stage) return;
    try {
      read_body(r_, which);
    } catch (const refusal& what) {
      const function_id failed = std::exchange(r_.tree.current, {});
      require_additions_idle(r_);
      r_.tree.current = failed;
      if (is_stage) throw;
      r_.tree.functions[which].obstacle =
          r_.tree.obstacles.add({failed, what.where, keep(what.cause), keep(what.help)});
    }
  }

  constexpr run keep(const std::string& text) {
    const run made{r_.tree.letters.size(), static_cast<int>(text.size())};
    for (const char next : text) r_.tree.letters.add(next);
    return made;
  }

  /// Returns whether the function leads to some.
  constexpr bool find_recursion(function_id which) {
    function& it = r_.tree.functions[which];
    function_state& state = r_.known.functions[which];
    if (it.is_deferred) return false;
    if (state.visited_by == searches_) {
      if (state.left_by == searches_) return it.leads_to_recursion;
      recursive_functions_ += !it.is_recursive;
      it.is_recursive = it.leads_to_recursion = true;
      return it.leads_to_recursion;
    }
    state.visited_by = searches_;
    for (int i = state.needs; i != 0; i = r_.known.needs[i].next)
      it.leads_to_recursion |= find_recursion(r_.known.needs[i].function);
    state.left_by = searches_;
    return it.leads_to_recursion;
  }

  /// What is not reached yet is kept for a later stage.
  constexpr void check_sequencing() {
    list<unsequenced_operands> later;
    while (!r_.known.unsequenced.empty()) {
      const unsequenced_operands next = r_.known.unsequenced.pop();
      r_.tree.current = next.function;
      if (r_.tree.functions[next.function].is_library || r_.tree.functions[next.function].obstacle) continue;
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
  bool may_defer_;
  int kernel_ = 1, searches_ = 0, recursive_functions_ = 0;

  // Of the current kernel.
  list<function_id> roots_;
  int allowance_ = may_defer_ ? eager_function_limit : pool_capacity;  ///< Functions that may still be read in advance.
  bool cooperates_ = false;
};

}  // namespace sheen::generator
