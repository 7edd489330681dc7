// A chain of algorithms while it is being written: its type so far, and the data and functions that its links need.
#pragma once

#include <format>
#include <string>
#include <utility>
#include <vector>

#include "expressions.hpp"
#include "operators.hpp"

namespace random_programs {

/// An expression, for Sheen and for the host.
struct both {
  std::string chain, host;
};

class chain_draft {
 protected:
  explicit chain_draft(std::uint64_t seed) : names_(seed) {}

  scalar any_type() {
    using enum scalar;
    return roll_.one_in(2) ? roll_.pick({f32, f32, f32, f64}) : roll_.pick({i8, u8, i16, u16, i32, i32, u32, i64, u64});
  }

  [[nodiscard]] std::string element_type() const {
    std::string list;
    for (const scalar part : parts_) list += (list.empty() ? "" : ", ") + name_of(part);
    return parts_.size() == 1 ? list : "std::tuple<" + list + ">";
  }

  [[nodiscard]] std::string size() const { return current_.host + ".size()"; }

  std::string define(const std::string& initializer) {
    std::string name = std::format("x{}", names_.new_number());
    lines_ += "const auto " + name + " = " + initializer + ";\n";
    return name;
  }

  both array_of(const std::string& element, const std::string& initializer) {
    const std::string name = define(initializer);
    return {std::format("sheen::array<{}>({})", element, name), name};
  }

  both data(scalar type, const std::string& count, bool as_digits = false) {
    const std::string numbers = std::format("trial.numbers<{}>({})", name_of(type), count);
    return array_of(name_of(type),
                    as_digits ? std::format("plain::map({}, digit<{}>)", numbers, name_of(type)) : numbers);
  }

  /// More elements of the current type, perhaps as a `zip`.
  both like_current(const std::string& count, bool may_zip) {
    if (parts_.size() == 1) return data(parts_[0], count, is_digits_);
    both list;
    for (const scalar part : parts_) {
      const both next = data(part, count);
      const std::string comma = list.host.empty() ? "" : ", ";
      list = {list.chain + comma + next.chain, list.host + comma + next.host};
    }
    const std::string host = "plain::zip(" + list.host + ")";
    return may_zip ? both{"sheen::zip(" + list.chain + ")", host} : array_of(element_type(), host);
  }

  both positions(const std::string& count, const std::string& limit) {
    const std::string type = roll_.pick({"int", "int", "unsigned", "long", "u16"});
    return array_of(type, std::format("trial.positions<{}>({}, {})", type, count, limit));
  }

  void zip() {
    first_input_ = current_.host;
    both list = current_;
    for (int count = roll_.pick({1, 1, 2}); count > 0; --count) {
      parts_.push_back(any_type());
      both other = data(parts_.back(), size());
      if (roll_.one_in(4)) other = as_digits(other, parts_.back());
      list = {list.chain + ", " + other.chain, list.host + ", " + other.host};
    }
    current_ = {"sheen::zip(" + list.chain + ")", define("plain::zip(" + list.host + ")")};
    is_zip_ = true;
    is_digits_ = false;
  }

  static both as_digits(const both& input, scalar type) {
    return {std::format("({} | sheen::map<digit<{}>>())", input.chain, name_of(type)),
            std::format("plain::map({}, digit<{}>)", input.host, name_of(type))};
  }

  /// Before a total, which could otherwise overflow or depend on its order.
  void make_digits() {
    if (!std::exchange(is_digits_, true)) current_ = as_digits(current_, parts_[0]);
  }

  void becomes(scalar type) {
    parts_ = {type};
    is_digits_ = false;
  }

  /// In either of the two forms that each algorithm has.
  std::string applied(const std::string& algorithm, const std::string& arguments = "") {
    if (is_zip_ || !roll_.one_in(4)) return std::format("{} | sheen::{}({})", current_.chain, algorithm, arguments);
    return std::format("sheen::{}({}{}{})", algorithm, current_.chain, arguments.empty() ? "" : ", ", arguments);
  }

  // Functions.

  std::string offer(const std::string& name, scalar type) {
    names_.variables.push_back({name, {type}, 0, false});
    return declarator({type}, name);
  }

  std::string element_parameters(bool takes_parts) {
    std::string list;
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      const bool is_named = takes_parts || parts_.size() == 1;
      list += (i > 0 ? ", " : "") +
              offer(is_named ? std::format("e{}", i) : std::format("std::get<{}>(whole)", i), parts_[i]);
    }
    return takes_parts || parts_.size() == 1 ? list : "const " + element_type() + "& whole";
  }

  /// Its result depends on the first of the names that were offered, and most likely on the others.
  std::string function(const std::string& prefix, scalar result, const std::string& parameters, node opening = {}) {
    const variable first = names_.variables.front();
    node returned = value("$", {mention(first)}, first.known);
    for (std::size_t i = 1; i < names_.variables.size(); ++i) {
      const bool compares = result == scalar::boolean && i + 1 == names_.variables.size();
      const node other = value("$", {mention(names_.variables[i])}, names_.variables[i].known);
      returned = binary(roll_, returned, compares ? roll_.pick({"<", ">=", "!="}) : roll_.pick({"+", "-"}), other);
    }
    if (roll_.one_in(2))
      returned = conditional(expressions_.condition(1, effects::none), returned, expressions_.any(2));
    names_.variables.clear();
    function_numbers_.push_back(names_.new_number());
    std::string name = std::format("f{}", function_numbers_.back());
    functions_.push_back(
        declaring(statement(std::format("{}{} {}({}) {{\n$return $;\n}}\n", prefix, name_of(result), name, parameters),
                            {std::move(opening), storable(result, returned)}),
                  function_numbers_.back()));
    return name;
  }

  /// A function of the element and of one argument: a number, an array of rank 0, or a fragment.
  std::pair<std::string, both> function_with_argument(scalar result, bool takes_parts) {
    const bool is_fragment = (parts_.size() == 1 || is_zip_) && roll_.one_in(4);
    const scalar type = is_fragment ? parts_[0] : any_type();
    const std::string given = is_fragment ? roll_.pick({"min", "max"}) : define_number(type);
    const both argument = is_fragment
                              ? both{"sheen::" + given + "()",
                                     std::format("plain::{}({})", given, is_zip_ ? first_input_ : current_.host)}
                          : roll_.one_in(4) ? both{std::format("sheen::array<{}, 0>({})", name_of(type), given), given}
                                            : both{given, given};
    const std::string elements = element_parameters(takes_parts);
    return {function("", result, elements + ", " + offer("given", type)), argument};
  }

  std::string define_number(scalar type) { return define(std::format("trial.number<{}>()", name_of(type))); }

  scope names_;
  dice& roll_ = names_.roll;
  expression_writer expressions_{names_};
  std::vector<node> functions_;
  std::vector<int> function_numbers_;
  std::string lines_;  ///< Of `run`, so far.

  // The chain so far.
  both current_;
  std::vector<scalar> parts_;  ///< Of an element, which is a tuple if it has several.
  bool is_digits_ = false;
  bool is_zip_ = false;
  std::string first_input_;  ///< Of the zip, on the host.
};

}  // namespace random_programs
