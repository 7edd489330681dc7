// Chains of algorithms, with `zip` and `over`. Link N is written twice: as the chain `cN`, and as the vector `hN` that
// plain host code gives.
#include <format>
#include <utility>

#include "chain_draft.hpp"
#include "program.hpp"

namespace random_programs {
namespace {

class algorithm_writer : chain_draft {
 public:
  explicit algorithm_writer(std::uint64_t seed) : chain_draft(seed) {
    made_.seed = seed;
    made_.kind = program_kind::algorithms;
  }

  program write() && {
    parts_ = {any_type()};
    is_digits_ = roll_.one_in(2);
    current_ = data(parts_[0], "trial.length", is_digits_);
    const int count = roll_.between(1, 3);
    node body;
    for (int link = 1; link <= count; ++link) {
      if (parts_.size() == 1 && roll_.one_in(3)) zip();
      check_ = "compare";
      const both next = link == count && roll_.one_in(2) ? ending() : middle();
      current_ = {std::format("c{}", link), std::format("h{}", link)};
      lines_ += std::format("const auto {} = {};\nconst auto {} = {};\n", current_.host, next.host, current_.chain,
                            next.chain);
      is_zip_ = false;
      // The shorter chain is a child that is not shown, so that shrinking can fall back on it.
      body.role = node_role::block;
      body = statement(lines_ + std::format("return trial.{}({}, {});\n", check_, current_.chain, current_.host),
                       link > 1 ? std::vector{body} : std::vector<node>{});
      body.uses = function_numbers_;
    }
    made_.text = declaring({"$std::string run(chain_trial& trial) {\n$}\n", {joined(functions_), body}}, 0);
    made_.function_count = static_cast<int>(functions_.size());
    return std::move(made_);
  }

 private:
  // Links that give an array of rank 1.

  both middle() {
    const bool is_scalar = parts_.size() == 1;
    switch (roll_.below(is_scalar ? 14 : 9)) {
      case 0: return is_scalar || is_zip_ || roll_.one_in(2) ? map() : elements();
      case 1: return map_over();
      case 2: return filter();
      case 3: return gather();
      case 4: return scatter();
      case 5: return concatenate();
      case 6: return is_zip_ ? map() : slice();
      case 7:
      case 8: return sort();
      case 9: return look_up();
      case 10: return scan();
      case 11: return operators();
      default: return matrix();
    }
  }

  both map() {
    const scalar result = any_type();
    const auto [name, argument] = function_with_argument(result, is_zip_ || roll_.one_in(2));
    becomes(result);
    return {std::format("{} | sheen::map<{}>({})", current_.chain, name, argument.chain),
            std::format("plain::map({}, {}, {})", current_.host, name, argument.host)};
  }

  both elements() {
    const int which = roll_.below(parts_.size());
    becomes(parts_[which]);
    return {applied(std::format("elements<{}>", which)),
            std::format("plain::map({}, [](auto whole) {{ return std::get<{}>(whole); }})", current_.host, which)};
  }

  /// The extents for `over`, as a number or as a function of the input's.
  both resized(const std::string& formula) {
    const std::string function = "[](int n) { return " + formula + "; }";
    const std::string count = define(function + "(" + size() + ")");
    return {roll_.one_in(2) ? function : count, count};
  }

  both map_over() {
    const scalar result = any_type();
    const both count = resized(roll_.pick({"n", "n - n / 3", "n / 2", "n < 33 ? n : 33"}));
    const std::string parameters = "sheen::index<1> at, " + element_parameters(true);
    offer("at.x", scalar::i32);
    const std::string name = function("[[=sheen::stage]] ", result, parameters);
    becomes(result);
    return {std::format("{} | sheen::step<{}>().over({})", current_.chain, name, count.chain),
            std::format("plain::map_over({}, {}, {})", count.host, current_.host, name)};
  }

  /// A stage that reads a span under a guard, at a position that is often far outside.
  std::string reading_stage(int rank, const std::string& position, scalar result) {
    offer("found", parts_[0]);
    return function(
        "[[=sheen::stage]] ", result,
        std::format("sheen::index<{}> at, std::span<const {}> in, unsigned given", rank, element_type()),
        {std::format("const {} place = {};\n{} found = 1;\nif (place >= 0 && place < int(in.size())) found = "
                     "in[place];\n",
                     roll_.pick({"int", "unsigned", "long"}), position, element_type())});
  }

  both look_up() {
    const scalar result = any_type();
    const both count = resized(roll_.pick({"n + 5", "2 * n", "n / 3"}));
    const std::string given = define_number(scalar::u32);
    const std::string name =
        reading_stage(1, roll_.pick({"given", "at.x + given", "at.x * given", "at.x / 2 - 1"}), result);
    becomes(result);
    return {std::format("{} | sheen::step<{}>({}).over({})", current_.chain, name, given, count.chain),
            std::format("plain::generate({}, [&](int at) {{ return {}({{at}}, {}, {}); }})", count.host, name,
                        current_.host, given)};
  }

  /// Lays the elements out as a matrix, and reduces that along an axis.
  both matrix() {
    const int columns = roll_.pick({1, 3, 40});
    const std::string rows = define(std::format("int({}) / {} + 1", size(), columns));
    const std::string name = reading_stage(2, "at.y * given + at.x", parts_[0]);
    const std::string host =
        std::format("plain::generate({0} * {1}, [&](int at) {{ return {2}({{at / {1}, at % {1}}}, {3}, {1}); }})", rows,
                    columns, name, current_.host);
    current_ = {std::format("({} | sheen::step<{}>({}).over({}, {}))", current_.chain, name, columns, rows, columns),
                host};
    const std::string total = roll_.pick({"min", "max", "sum"});
    if (total == "sum") current_ = as_digits(current_, parts_[0]);
    const int axis = roll_.below(2);
    const bool transposes = roll_.one_in(3);
    if (transposes) current_.chain = "(" + applied("transpose") + ")";
    becomes(total == "sum" ? promoted(parts_[0]) : parts_[0]);
    return {applied(total, std::format("sheen::axis{{{}}}", transposes ? 1 - axis : axis)),
            std::format("plain::along({}, {}, {}, {}, [](auto line) {{ return plain::{}(line); }})", axis, rows,
                        columns, current_.host, total)};
  }

  both filter() {
    const auto [name, argument] = function_with_argument(scalar::boolean, is_zip_);
    return {std::format("{} | sheen::filter<{}>({})", current_.chain, name, argument.chain),
            std::format("plain::filter({}, {}, {})", current_.host, name, argument.host)};
  }

  both gather() {
    const both places = positions(size() + roll_.pick({"", " / 2", " + 3"}), size());
    return {applied("gather", places.chain), std::format("plain::gather({}, {})", current_.host, places.host)};
  }

  both scatter() {
    const std::string count = size() + roll_.pick({"", " / 2 + 1", " + 3"});
    const both places = positions(size(), count);
    const both base = roll_.one_in(2) ? like_current(count, false)
                                      : both{count, std::format("std::vector<{}>({})", element_type(), count)};
    return {applied("scatter", places.chain + ", " + base.chain),
            std::format("plain::scatter({}, {}, {})", current_.host, places.host, base.host)};
  }

  both concatenate() {
    const both other = like_current(roll_.pick({"0", "5", "trial.length"}), roll_.one_in(2));
    return {applied("concatenate", other.chain), std::format("plain::concatenate({}, {})", current_.host, other.host)};
  }

  both slice() {
    const std::string limits = std::format("{0} / 3, {0} - {0} / {1}", size(), roll_.pick({2, 5, 1000}));
    return {applied("slice", limits), std::format("plain::slice({}, {})", current_.host, limits)};
  }

  both sort() {
    const std::string order = roll_.pick({"std::less<>()", "std::greater<>()", "plain_less()", "nan_last()"});
    const auto host = [&](const std::string& key_of) {
      return std::format("plain::sort_by({}, {}, {})", current_.host, key_of, order.contains("greater"));
    };
    if (roll_.one_in(2)) {
      const std::string name = function("", any_type(), element_parameters(false));
      return {applied("sort_by<" + name + ">", order), host(name)};
    }
    if (parts_.size() == 1) return {applied("sort", order), host("std::identity()")};
    return {std::format("{} | sheen::sort_by_key({})", current_.chain, order),
            host("[](auto whole) { return std::get<0>(whole); }")};
  }

  both scan() {
    const bool adds = roll_.one_in(2);
    if (adds) make_digits();
    becomes(adds ? promoted(parts_[0]) : parts_[0]);
    const std::string name = roll_.pick({"inclusive_scan", "exclusive_scan"});
    const std::string arguments =
        (name == "exclusive_scan" ? element_type() + "(3), " : "") + (adds ? "std::plus<>()" : "last_nonzero()");
    return {applied(name, arguments), std::format("plain::{}({}, {})", name, current_.host, arguments)};
  }

  both operators() {
    make_digits();
    const scalar type = any_type();
    const both other = data(type, size(), true);
    const std::string formula = roll_.pick({"{0} * 2 - {1}", "{0} * {1} + {0}", "({0} < {1}) + -{0} * {1}"});
    const auto with = [&](const std::string& a, const std::string& b) {
      return std::vformat(formula, std::make_format_args(a, b));
    };
    becomes(common(parts_[0], type));
    return {with(current_.chain, other.chain),
            std::format("plain::map(plain::zip({}, {}), [](auto a, auto b) {{ return {}; }})", current_.host,
                        other.host, with("a", "b"))};
  }

  // Links that end a chain.

  both ending() {
    if (parts_.size() > 1) return roll_.one_in(2) ? test() : sort_tuples();
    const auto scalar_result = [&](const std::string& name, const std::string& arguments = "") {
      return both{applied(name, arguments), std::format("std::array{{plain::{}({}{}{})}}", name, current_.host,
                                                        arguments.empty() ? "" : ", ", arguments)};
    };
    switch (roll_.below(10)) {
      case 0: return test();
      case 1: return dot();
      case 2: return tally();
      case 3: make_digits(); return scalar_result("sum");
      case 4: return roll_.one_in(2) ? scalar_result("is_sorted") : scalar_result("reduce", "last_nonzero()");
      case 5:
      case 6: return histogram();
      default: return scalar_result(roll_.pick({"min", "max"}));
    }
  }

  both test() {
    const auto [name, argument] = function_with_argument(scalar::boolean, is_zip_);
    const std::string count = std::format("int(plain::filter({}, {}, {}).size())", current_.host, name, argument.host);
    const both kind = roll_.pick<both>({{"count_if", ""}, {"any_of", " > 0"}, {"all_of", " == int(" + size() + ")"}});
    return {std::format("{} | sheen::{}<{}>({})", current_.chain, kind.chain, name, argument.chain),
            "std::array{" + count + kind.host + "}"};
  }

  both sort_tuples() {
    check_ = "compare_sorted";
    return {applied("sort", roll_.pick({"", "plain_less()"})), current_.host};
  }

  both dot() {
    make_digits();
    const both other = data(any_type(), size(), true);
    return {applied("dot", other.chain),
            std::format("std::array{{plain::sum(plain::map(plain::zip({}, {}), std::multiplies<>()))}}", current_.host,
                        other.host)};
  }

  both histogram() {
    const std::string limits = roll_.pick({"-3, 4", "0.f, 1.f", "-4.0, 4.0", "0, 65535", "-2147483647, 2147483647",
                                           "2147480000, 2147483647", "0.f, 1e37f", "-3e38f, 3e38f"});
    const std::string arguments = std::format("{}, {}", roll_.pick({1, 4, 7, 60}), limits);
    return {applied("histogram", arguments), std::format("plain::histogram({}, {})", current_.host, arguments)};
  }

  /// A kernel whose result is smaller than its input. Without `groups`, it must cover the input or be an error.
  both tally() {
    const bool has_groups = roll_.one_in(2);
    if (!has_groups) check_ = "compare_unless_refused";
    return {std::format("{} | sheen::step<tally<{}>>().over(4){}", current_.chain, element_type(),
                        has_groups ? ".groups([](int n) { return n / 32 + 1; })" : ""),
            std::format("plain::histogram(plain::map({}, sign_class<{}>), 4, 0, 4)", current_.host, element_type())};
  }

  program made_;
  std::string check_;  ///< The member of `chain_trial` that compares the result.
};

}  // namespace

program make_algorithm_chain(std::uint64_t seed) { return algorithm_writer(seed).write(); }

}  // namespace random_programs
