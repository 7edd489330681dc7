#include "parser.hpp"

#include <algorithm>
#include <bit>
#include <deque>
#include <map>
#include <ranges>
#include <span>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include <sheen/generator/ir/spellings.hpp>

namespace sheen::generator::testing {
namespace {

using ir::opcode;
using ir::value;

/// Negative if it is none of them.
int number_in(std::span<const char* const> spellings, std::string_view word) {
  const auto found = std::ranges::find(spellings, word);
  return found == spellings.end() ? -1 : static_cast<int>(found - spellings.begin());
}

class parser {
 public:
  explicit parser(ir::kernel& code) : code_(&code), at_(code.at) {}

  void read_line(std::string line) {
    line = line.substr(0, line.find("//"));
    std::ranges::replace_if(line, [](char each) { return std::string_view("(),]").contains(each); }, ' ');
    if (const std::size_t bracket = line.find('['); bracket != std::string::npos) line.replace(bracket, 1, " [ ");
    std::istringstream stream(line);
    words_.assign_range(std::views::istream<std::string>(stream));
    if (words_.empty()) return;
    if (accept("function")) return begin_function();
    if (accept("}")) return close();
    read_instruction();
  }

 private:
  std::string take() {
    if (words_.empty()) throw std::invalid_argument("a line ends too soon");
    std::string word = std::move(words_.front());
    words_.pop_front();
    return word;
  }

  bool accept(std::string_view word) { return !words_.empty() && words_.front() == word && !take().empty(); }
  ir::type take_type() { return static_cast<ir::type>(number_in(ir::type_spellings, take())); }

  value take_value() {
    const std::string word = take();
    if (word[0] == '@') return code_->functions[std::stoi(word.substr(1))].self;
    if (word[0] == '%') return names_[word] ? names_[word] : names_[word] = code_->declare(opcode::marker, ir::none);
    if (word == "true" || word == "false") return code_->truth(word == "true");
    if (word.ends_with(":f32")) return code_->constant(ir::float32, std::bit_cast<std::uint32_t>(std::stof(word)));
    return word.ends_with(":i64") ? code_->constant(ir::int64, std::stoll(word)) : code_->number(std::stoll(word));
  }

  void begin_function() {
    take();
    names_.clear();
    parameters_.truncate(0);
    results_.truncate(0);
    outer_ = code_->begin_function();
    while (!accept("{")) {
      parameters_.push(take_value());
      at_[parameters_.back()] = at_[code_->declare(opcode::parameter, take_type())];
    }
  }

  void close() {
    if (open_.empty()) return void(code_->end_function(outer_, parameters_, results_));
    const value opener = open_.back();
    divided_ = opener;
    if (accept("else")) return void(code_->control(opcode::else_, opener));
    if (accept("step")) return void(code_->control(opcode::step, opener));
    open_.pop_back();
    at_[opener].region = code_->control(at_[opener].code == opcode::phase ? opcode::end_phase : opcode::end, opener,
                                        accept("while") ? take_value() : value{});
  }

  void read_instruction() {
    const bool is_named = words_.size() > 1 && words_[1] == "=";
    const value made = is_named ? take_value() : code_->declare(opcode::marker, ir::none);
    accept("=");
    if (accept("return")) {
      while (!words_.empty()) results_.push(take_value());
      return;
    }
    ir::instruction& it = at_[made];
    read_opcode(it);
    if (!words_.empty() && number_in(ir::type_spellings, words_.front()) > 0) it.of = take_type();
    it.code == opcode::memory                                 ? read_object(made)
    : it.code >= opcode::break_ || it.code == opcode::recurse ? read_exit(it)
                                                              : read_operands(it);
    if (it.code >= opcode::negate) code_->place_before(code_->cursor, made);
    if (words_.size() == 1) open_.push_back(made);
    note_facts(made);
  }

  void read_opcode(ir::instruction& it) {
    const auto parts = take() | std::views::split('.') | std::ranges::to<std::vector<std::string>>();
    if (const int kind = number_in(ir::phase_spellings, parts[0]); kind >= 0) {
      it.code = opcode::phase;
      it.bits = kind;
    } else if (const int declared = number_in(ir::declaration_spellings, parts[0]); declared >= 0) {
      it.code = static_cast<opcode>(declared);
    } else if (const int listed = number_in(ir::opcode_spellings, parts[0]); listed >= 0) {
      it.code = static_cast<opcode>(static_cast<int>(opcode::negate) + listed);
    } else {
      throw std::invalid_argument("there is no opcode " + parts[0]);
    }
    if (it.code == opcode::math) it.bits = number_in(ir::math_spellings, parts[1]);
    if (it.code == opcode::built_in) it.bits = number_in(ir::built_in_spellings, parts[1]);
    if (it.code == opcode::barrier) it.bits = number_in(ir::level_spellings, parts[1]);
    if (it.code == opcode::atomic) it.update = static_cast<atomic_operation>(number_in(ir::update_spellings, parts[1]));
    it.is_signed = std::ranges::contains(parts, std::string_view("signed"));
    it.is_exact = std::ranges::contains(parts, std::string_view("exact"));
  }

  void read_object(value made) {
    ir::memory_object object{.kind = static_cast<ir::space>(number_in(ir::space_spellings, take())), .self = made};
    if (!words_.empty() && words_.front()[0] == '#') object.number = std::stoi(take().substr(1));
    if (accept("bytes")) object.size = std::stoi(take());
    object.is_writable = accept("writable");
    at_[made].bits = code_->objects.add(object);
  }

  void read_exit(ir::instruction& it) {
    it.region = take_value();
    if (it.code == opcode::recurse) return read_operands(it);
    if (!accept("unless")) return;
    it.code = opcode::break_unless;
    it.a = take_value();
  }

  void read_operands(ir::instruction& it) {
    std::vector<value> given;
    while (!words_.empty() && words_.front() != "{") {
      if (words_.front()[0] == '#') {
        it.bits = std::stoi(take().substr(1));
      } else if (accept("[")) {
        given.push_back(read_subscript(it));
      } else if (!accept("=")) {
        given.push_back(take_value());
      }
    }
    if (it.code == opcode::store && given.size() == 2) given.insert(given.begin() + 1, value{});
    const bool has_list = it.code == opcode::call || it.code == opcode::print || it.code == opcode::construct;
    const int fixed = !has_list ? 3 : it.code == opcode::call ? 1 : 0;
    if (has_list) it.operands = code_->add_operands(given.data() + fixed, static_cast<int>(given.size()) - fixed);
    given.resize(std::min<std::size_t>(given.size(), fixed));
    given.resize(3);
    std::tie(it.a, it.b, it.c) = std::tie(given[0], given[1], given[2]);
  }

  value read_subscript(ir::instruction& it) {
    if (it.code == opcode::load || it.code == opcode::store) return take_value();
    const bool has_index = words_.size() > 1 && words_[1] == "*";
    const value index = has_index ? take_value() : value{};
    if (accept("*")) it.scale = std::stoi(take());
    if (!has_index || accept("+")) it.bits = std::stoll(take());
    return index;
  }

  /// What the kernel's own functions note as they emit.
  void note_facts(value made) {
    ir::instruction& it = at_[made];
    ir::function& current = code_->current;
    if (it.code == opcode::result) it.region = divided_;
    if (it.code == opcode::carried) it.region = open_.back();
    if (it.code == opcode::load) at_[it.a].has_effects = current.has_loads = true;
    if (it.code == opcode::atomic) it.has_effects = it.update != atomic_operation::load;
    if (it.code == opcode::built_in && it.bits == static_cast<int>(ir::built_in::local_index))
      code_->threads = {.extents = {64, 1, 1}, .index = made, .coordinates = {made}, .group_index = code_->number(0)};
    const ir::function* const callee = it.code == opcode::call ? &code_->function_of(it.a) : nullptr;
    if (callee != nullptr) it.has_effects = callee->has_checks || callee->has_prints;
    current.has_checks |= it.code == opcode::check || (callee != nullptr && callee->has_checks);
    current.has_prints |= it.code == opcode::print || (callee != nullptr && callee->has_prints);
    current.has_recursion |= it.code == opcode::recurse;
    current.has_accesses |= it.a && at_[it.a].code == opcode::memory;
  }

  ir::kernel* code_;
  ir::instruction* at_;
  std::deque<std::string> words_;  ///< The rest of the line.
  std::map<std::string, value> names_;
  std::vector<value> open_;
  value divided_{};  ///< The region whose brace was closed last.
  list<value> parameters_, results_;
  ir::kernel::suspended outer_{};
};

}  // namespace

void parse_ir(std::string_view text, ir::kernel& into) {
  parser reader(into);
  for (const auto line : std::views::split(text, '\n')) reader.read_line({line.begin(), line.end()});
}

}  // namespace sheen::generator::testing
