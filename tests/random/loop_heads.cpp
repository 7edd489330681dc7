// Functions made of loops whose counter, start, limit and step each have a type of their own. Every operand has only a
// few values, so the writer runs each head on all of them, and keeps those that are always defined.
#include <algorithm>
#include <format>
#include <optional>
#include <utility>

#include "expressions.hpp"
#include "number.hpp"
#include "operators.hpp"
#include "program.hpp"

namespace random_programs {
namespace {

/// Lavapipe ends an invocation's loops after 65,535 trips in all.
constexpr int most_trips = 24;

struct term {
  node text;
  std::vector<number> values;
  node declaration = {};  ///< Of the name that `text` is, if it is one.

  [[nodiscard]] bool is_defined() const { return std::ranges::all_of(values, &number::is_defined); }
};

struct loop_head {
  scalar counter = scalar::i32;
  term start = {}, limit = {}, step = {};
  std::string comparison = {}, change = {};
  bool tests_first = true;
  bool also_steps_in_body = false;

  // What running it shows.
  bool needs_break = false;
  std::vector<number> visited = {};

  [[nodiscard]] number after(number at, const number& stride) const {
    for (int i = 0; i <= int{also_steps_in_body}; ++i) at = convert(compute(at, change, stride), counter);
    return at;
  }

  /// Gives the trips, or nothing if the loop is undefined.
  std::optional<int> run(const number& first, const number& last, const number& stride) {
    number at = convert(first, counter);
    for (int trips = 0; at.is_defined(); ++trips, at = after(at, stride)) {
      if ((tests_first || trips > 0) && !compare(at, comparison, last)) return trips;
      needs_break |= trips == most_trips;
      if (trips == most_trips) return trips;
      if (!std::ranges::contains(visited, at)) visited.push_back(at);
    }
    return std::nullopt;
  }

  /// Whether it is defined for all values, and goes round for some.
  bool is_worth_writing() {
    int longest = 0;
    for (const number& first : start.values) {
      for (const number& last : limit.values) {
        for (const number& stride : step.values) {
          const std::optional<int> trips = run(first, last, stride);
          if (!trips) return false;
          longest = std::max(longest, *trips);
        }
      }
    }
    return longest > (counter == scalar::boolean ? 0 : 1);
  }
};

class loop_writer {
 public:
  explicit loop_writer(std::uint64_t seed) : names_(seed) { made_.seed = seed; }

  program write() && {
    std::vector<node> parameters;
    for (const char* name : {"a", "b", "c"}) {
      made_.inputs.push_back(expressions_.any_type());
      names_.variables.push_back({name, {made_.inputs.back()}, 0, false});
      parameters.push_back({declarator({made_.inputs.back()}, name)});
    }
    std::vector<node> loops;
    for (int count = 4; count > 0; --count) loops.push_back(loop(nullptr));
    made_.text = declaring({"u64 run($) {\nu64 h = 0;\nunsigned table[4] = {1, 2, 3, 4};\n$"
                            "return h ^ table[0] ^ table[1] * 3 ^ table[2] * 5 ^ table[3] * 7;\n}\n",
                            {joined(parameters, ", "), joined(loops)}},
                           0);
    made_.function_count = 1;
    return std::move(made_);
  }

 private:
  scalar any_type() {
    using enum scalar;
    return roll_.one_in(3) ? roll_.pick({boolean, i8, u8, i16, u16, f32, f64})
                           : roll_.pick({i32, i32, u32, i64, u64, f32});
  }

  /// Mostly small, and otherwise near where some type wraps or stops counting by ones.
  bound any_origin() {
    if (!roll_.one_in(4)) return roll_.pick({0, 0, 0, 0, 1, 2, 7, 40, -3});
    const bound edge = std::exp2(roll_.pick<bound>({7, 8, 15, 16, 24, 31, 31, 32, 32, 53, 63}));
    return (roll_.one_in(4) ? -edge : edge) + roll_.between(-12, 4);
  }

  bound any_stride(scalar type, const std::string& change) {
    if (is_float(type) && roll_.one_in(3)) return roll_.pick({0.1, 0.5, 1.5, 2.75});
    if (change != "+" && change != "-") return roll_.between(1, 3);
    if (roll_.one_in(8)) return std::exp2(roll_.pick<bound>({6, 14, 29, 30, 31, 32, 61}));
    return roll_.pick({1, 1, 2, 2, 3, 10, -1, -2});
  }

  /// The nearest that the type has, where an integer wraps.
  static number of_type(scalar type, bound value) {
    const number exact{scalar::f64, value};
    return convert(is_float(type) ? exact : convert(exact, value < 0 ? scalar::i64 : scalar::u64), type);
  }

  term varying(const number& base) {
    const node choice = index_below(roll_, 4, expressions_.any(roll_.below(2)));
    const std::string type = name_of(base.type);
    const bool converts_first = roll_.one_in(3);
    const number addend =
        converts_first || is_float(base.type) ? base : convert(base, roll_.pick({scalar::i32, base.type}));
    term made{converts_first ? node{"($ + " + type + "($))", {spelling(addend), choice}}
                             : node{type + "($ + $)", {spelling(addend), operand(choice, binding::product)}},
              {}};
    for (const bound each : {0, 1, 2, 3}) {
      const number chosen = convert({scalar::i32, each}, choice.known.type);
      made.values.push_back(converts_first ? compute(addend, "+", convert(chosen, base.type))
                                           : convert(compute(addend, "+", chosen), base.type));
    }
    return made;
  }

  term near(const number& base) {
    if (!base.is_defined()) return {{}, {base}};
    const bool is_constant = !roll_.one_in(3);
    term made = is_constant ? term{spelling(base), {base}} : varying(base);
    if (!roll_.one_in(is_constant ? 4 : 2)) return made;
    const std::string name = std::format("n{}", names_.new_number());
    const std::string qualifier = roll_.pick({"", "const ", is_constant ? "constexpr " : ""});
    made.declaration = {qualifier + declarator({made.values[0].type}, name) + " = $;\n", {made.text}};
    made.text = {name};
    return made;
  }

  std::optional<loop_head> try_head(loop_head head, scalar limit_type, scalar step_type, const term* outer) {
    head.change = roll_.one_in(5) ? roll_.pick({"*", "/", "<<", ">>"}) : roll_.pick({"+", "+", "+", "-"});
    head.step = near(of_type(step_type, any_stride(step_type, head.change)));
    const scalar start_type = roll_.one_in(2) ? scalar::i32 : any_type();
    head.start = outer && roll_.one_in(3) ? *outer : near(of_type(start_type, any_origin()));
    const number first = convert(head.start.values[0], head.counter);
    number last = first;
    for (int trips = roll_.between(1, 9); trips > 0; --trips) last = head.after(last, head.step.values[0]);
    const bound beyond = roll_.pick({0.0, 0.0, 0.5, 1.0, -1.0});
    head.limit = outer && roll_.one_in(3) ? *outer : near(of_type(limit_type, last.value + beyond));
    const bool rises = last.value >= first.value;
    head.comparison = rises ? roll_.pick({"<", "<", "<", "<=", "!="}) : roll_.pick({">", ">", ">=", "!="});
    if (!head.start.is_defined() || !head.limit.is_defined() || !head.step.is_defined()) return std::nullopt;
    // A `break` keeps a loop from being unrolled, so most do without.
    if (!head.is_worth_writing() || (head.needs_break && !roll_.one_in(4))) return std::nullopt;
    return head;
  }

  /// The types stay for many tries, or the mixes that are hard to get right would be rare.
  loop_head any_head(const term* outer) {
    for (;;) {
      const loop_head form{.counter = roll_.one_in(4) ? roll_.pick({scalar::i64, scalar::u64}) : any_type(),
                           .tests_first = !roll_.one_in(8),
                           .also_steps_in_body = roll_.one_in(10)};
      const scalar limit_type = any_type();
      const scalar step_type = any_type();
      for (int tries = 30; tries > 0; --tries)
        if (auto head = try_head(form, limit_type, step_type, outer)) return std::move(*head);
    }
  }

  node test_of(const loop_head& head, const std::string& name) {
    if (!roll_.one_in(8)) return {name + " " + head.comparison + " $", {head.limit.text}};
    std::string mirrored = head.comparison;
    if (mirrored != "!=") mirrored[0] = mirrored[0] == '<' ? '>' : '<';
    return {"$ " + mirrored + " " + name, {head.limit.text}};
  }

  node step_of(const loop_head& head, const std::string& name) {
    const bool counts = (head.change == "+" || head.change == "-") && head.counter != scalar::boolean &&
                        head.step.values == std::vector{number{scalar::i32, 1}};
    const std::string twice = head.change + head.change;
    if (counts) return {roll_.one_in(2) ? twice + name : name + twice};
    return {roll_.one_in(8) ? name + " = " + name + " " + head.change + " $" : name + " " + head.change + "= $",
            {head.step.text}};
  }

  static node observation(const std::string& name, scalar type) {
    return statement("h = h * 31 + " + (is_float(type) ? "bits(" + name + ")" : name) + ";\n");
  }

  node body_of(const loop_head& head, const std::string& name, bool may_continue, bool may_nest) {
    const node counter{.pattern = name, .known = any_value(head.counter)};
    std::vector<node> list;
    if (head.needs_break) list.push_back({std::format("if (trips_of_{}++ == {}) break;\n", name, most_trips)});
    if (may_continue && !head.also_steps_in_body && roll_.one_in(6))
      list.push_back(statement("if ($) continue;\n", {index_below(roll_, 3, counter)}));
    list.push_back(observation(name, head.counter));
    if (roll_.one_in(2)) list.push_back(statement("table[$] += h;\n", {index_below(roll_, 4, counter)}));
    if (may_nest && roll_.one_in(5)) {
      const term outer{{name}, head.visited};
      list.push_back(loop(&outer));
    }
    if (head.also_steps_in_body) list.push_back({"$;\n", {step_of(head, name)}});
    return joined(list);
  }

  node loop(const term* outer) {
    const loop_head head = any_head(outer);
    const std::string name = std::format("k{}", names_.new_number());
    const bool is_for = head.tests_first && !roll_.one_in(8);
    const node start{declarator({head.counter}, name) + " = $", {head.start.text}};
    const node test = test_of(head, name);
    const node step = step_of(head, name);
    const node body = body_of(head, name, is_for, outer == nullptr);
    const node last = observation(name, head.counter);
    const node made = !head.tests_first ? node{"$;\ndo {\n$$;\n} while ($);\n$", {start, body, step, test, last}}
                      : !is_for         ? node{"$;\nwhile ($) {\n$$;\n}\n$", {start, test, body, step, last}}
                      : roll_.one_in(4) ? node{"$;\nfor (; $; $) {\n$}\n$", {start, test, step, body, last}}
                                        : node{"for ($; $; $) {\n$}\n", {start, test, step, body}};
    return statement((head.needs_break ? "int trips_of_" + name + " = 0;\n" : "") + "$$$$",
                     {head.start.declaration, head.limit.declaration, head.step.declaration, made});
  }

  scope names_;
  dice& roll_ = names_.roll;
  expression_writer expressions_{names_};
  program made_;
};

}  // namespace

program make_loops(std::uint64_t seed) { return loop_writer(seed).write(); }

}  // namespace random_programs
