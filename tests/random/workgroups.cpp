// Workgroup kernels that need a barrier between some of their thread loops, and not between others. None has a race
// within a loop: an array that a loop writes is named in it once, and at an element of the thread's own or atomically.
#include <algorithm>
#include <format>
#include <utility>

#include "operators.hpp"
#include "program.hpp"
#include "subscripts.hpp"

namespace random_programs {
namespace {

class workgroup_writer {
 public:
  explicit workgroup_writer(std::uint64_t seed) : roll_(seed) {
    made_.seed = seed;
    made_.kind = program_kind::workgroup;
    made_.function_count = 1;
    extents_ = roll_.pick<std::vector<int>>({{16}, {24}, {32}, {most_threads}, {4, 8}, {8, 8}, {3, 5}, {2, 3, 4}});
  }

  program write() && {
    std::string declarations;
    std::string first_values;
    std::string last_values;
    for (int count = roll_.between(1, 2); count > 0; --count) {
      using enum scalar;
      const kernel_array& made = arrays_.emplace_back(std::format("s{}", count),
                                                      roll_.pick({u32, u32, i32, u8, i16, u64}), any_subscript(roll_));
      declarations += std::format("shared<{}, {}> {};\n", name_of(made.type), kernel_cells, made.name);
      first_values += std::format("{}[i] = in[i] * {};\n", made.name, (2 * count) + 1);
      last_values += std::format("h[t] = h[t] * 31 + {}[i];\n", made.name);
    }
    arrays_.emplace_back("result", scalar::u32, any_subscript(roll_));
    const std::string each_cell = std::format("for (int i = t.index; i < {}; i += g.size) {{\n", kernel_cells);
    const std::string head = std::format(
        "void run(group<{:n}> g, std::span<const unsigned> in, std::span<unsigned> out, int a, unsigned b, long c, "
        "i16 d) {{\nconst std::span<unsigned> result = out.subspan(g.index * {}, {});\n"
        "per_thread<unsigned> h;\nint trip = 0;\n",
        extents_, results_of_group, results_of_group);
    made_.text = {head + declarations + "for (auto t : g.threads()) {\n" + each_cell + first_values + "}\n}\n$" +
                      "for (auto t : g.threads()) {\n" + each_cell + last_values +
                      std::format("}}\nresult[{} + t.index] = h[t];\n}}\n}}\n", kernel_cells),
                  {phases(roll_.between(7, 10), true)}};
    return std::move(made_);
  }

 private:
  node phases(int count, bool may_repeat) {
    std::vector<node> list;
    while (count > 0) {
      // A barrier that one array needs would hide the lack of one for another, so the loops stay with one for a while.
      if (roll_.one_in(5)) current_ = roll_.below(arrays_.size());
      const int inner = std::min(count, roll_.between(1, 3));
      const int choice = roll_.below(16);
      const bool nests = choice == 0 || (choice == 1 && may_repeat);
      list.push_back(!nests        ? (choice < 4 ? uniform_statement() : thread_loop())
                     : choice == 0 ? uniform_branch(inner, may_repeat)
                                   : uniform_loop(inner));
      count -= nests ? inner : 1;
    }
    return joined(list);
  }

  node uniform_below(int count) { return index_below(roll_, count, text_of(any_formula(roll_), false)); }

  node uniform_branch(int count, bool may_repeat) {
    return statement("if ($) $\n", {uniform_below(3), {"{\n$}", {phases(count, may_repeat)}, node_role::block}});
  }

  node uniform_loop(int count) {
    const node trips = roll_.one_in(2) ? node{"3"} : operand(uniform_below(4), binding::shift);
    return statement("for (trip = 0; trip < $; ++trip) $\n",
                     {trips, {"{\n$}", {phases(count, false)}, node_role::block}});
  }

  /// After some of these, the same text is another subscript.
  node uniform_statement() {
    const kernel_array& array = arrays_[current_];
    const std::string variable = roll_.pick({"a", "b", "d"});
    switch (roll_.below(4)) {
      case 0: return statement(variable + " ^= $;\n", {uniform_below(16)});
      case 1: return statement(variable + " = " + array.name + "[$];\n", {uniform_below(most_threads)});
      case 2: return statement(array.name + "[$] = " + variable + ";\n", {uniform_below(most_threads)});
      default: return guarded_read(variable, nullptr, false);
    }
  }

  node element(kernel_array& array, bool may_be_shared) {
    subscript place = roll_.one_in(4) ? array.theme : twin_of(roll_, array.theme);
    array.theme = roll_.one_in(10) ? any_subscript(roll_) : place;
    if (may_be_shared && roll_.one_in(10)) place.form = spread::scattered;
    return element_of(roll_, array, place, extents_);
  }

  node read(kernel_array& array) { return statement("h[t] = h[t] * 31 + $;\n", {element(array, true)}); }

  node store(kernel_array& array) {
    const bool is_word = array.type == scalar::u32 || array.type == scalar::i32;
    if (is_word && roll_.one_in(8))
      return statement("std::atomic_ref($).fetch_add(h[t] + 1, std::memory_order_relaxed);\n", {element(array, true)});
    const std::string fresh = std::format("h[t] + t.index * {} + 1", roll_.between(1, 99));
    return statement(roll_.one_in(3) ? "$ ^= " + fresh + ";\n" : "$ = " + fresh + ";\n", {element(array, false)});
  }

  node thread_loop() {
    kernel_array& array = arrays_[current_];
    const bool writes = !has_just_written_ || roll_.one_in(3);
    has_just_written_ = writes;
    std::vector<node> list;
    if (roll_.one_in(8))
      list.push_back(statement("if ($) continue;\n", {index_below(roll_, 2, text_of(any_formula(roll_), true))}));
    kernel_array& other = arrays_[roll_.below(arrays_.size())];
    if ((&other != &array || !writes) && roll_.one_in(6)) list.push_back(read(other));
    if (roll_.one_in(8)) list.push_back(guarded_read("h[t]", writes ? &array : nullptr, true));
    list.push_back(writes ? store(array) : read(array));
    return statement("for (auto t : g.threads()) {\n$}\n", {joined(list)});
  }

  /// Its subscript may be any value of its type, so most that are skipped lie far outside.
  node guarded_read(const std::string& target, const kernel_array* written, bool has_thread) {
    const kernel_array& array = arrays_[roll_.below(arrays_.size())];
    std::string source = &array == written || roll_.one_in(2) ? "in" : array.name;
    std::string size = source == "in" ? "int(in.size())" : std::to_string(kernel_cells);
    std::string declaration;
    if (roll_.one_in(4)) {
      declaration = roll_.one_in(2) ? "static constexpr unsigned few[] = {2, 3, 5, 7};\n"
                                    : "const unsigned few[] = {b, 3, b + 1, 7};\n";
      source = "few";
      size = "4";
    }
    formula far = any_formula(roll_);
    if (roll_.one_in(2)) far.operations.clear();
    const std::string inside = roll_.one_in(2) ? "far >= 0 && far < " + size : "u64(far) < " + size;
    const std::string use = roll_.pick({
        std::format("if ({}) {} ^= {}[far];\n", inside, target, source),
        std::format("{} ^= {} ? {}[far] : 5;\n", target, inside, source),
        std::format("{} ^= {} && {}[far] % 2 != 0;\n", target, inside, source),
        std::format("for (auto i = far; i >= 0 && i < 4; ++i) {} ^= {}[i];\n", target, source),
    });
    return statement("{\n" + declaration + "const auto far = $;\n" + use + "}\n",
                     {text_of(far, has_thread && roll_.one_in(3))});
  }

  dice roll_;
  program made_;
  std::vector<int> extents_;
  std::vector<kernel_array> arrays_;
  int current_ = 0;
  bool has_just_written_ = false;
};

}  // namespace

program make_workgroup(std::uint64_t seed) { return workgroup_writer(seed).write(); }

}  // namespace random_programs
