// What the program being written has declared so far.
#pragma once

#include <algorithm>
#include <deque>
#include <string>
#include <vector>

#include "dice.hpp"
#include "scalar.hpp"

namespace random_programs {

struct record;

/// A scalar or a record, or an array of them.
struct shape {
  scalar type = scalar::i32;
  const record* parts = nullptr;
  int length = 0;
  bool is_std_array = false;

  [[nodiscard]] bool is_scalar() const { return !parts && length == 0; }
  [[nodiscard]] shape element() const { return {type, parts}; }
  bool operator==(const shape&) const = default;
};

struct variable {
  std::string name;
  shape form;
  int number = 0;
  bool writable = true;
  facts known = any_value(form.type);
  bool is_pointer = false;  ///< To `form.length` elements.
  bool is_field = false;
  bool usable = true;  ///< Otherwise it only hides another.
  bool changed = false;
};

enum class passing : std::uint8_t { value, constant_reference, reference };

struct parameter {
  shape form;
  passing mode = passing::value;
  bool has_default = false;
};

struct callable {
  std::string name;
  int number = 0;
  shape result;
  std::vector<parameter> parameters;
  bool is_template = false;  ///< With the parameters `int N, class T`.
  bool is_lambda = false;
  bool changes_outside = false;    ///< Through a reference parameter, its object or its captures.
  const record* object = nullptr;  ///< For a member function.
  std::vector<scalar> overloads;   ///< If any, the types that its one parameter has in each.
  bool usable = true;
};

struct record {
  std::string name;
  int number = 0;
  const record* base = nullptr;
  std::vector<variable> fields;  ///< Those of the base come first.
  bool is_flat = false;          ///< An aggregate of scalars.
  bool has_constructor = false;
  std::vector<parameter> constructor;
};

inline std::string name_of(const shape& form) {
  const std::string element = form.parts ? form.parts->name : name_of(form.type);
  return form.is_std_array ? "std::array<" + element + ", " + std::to_string(form.length) + ">" : element;
}

/// "int a[3]"
inline std::string declarator(const shape& form, const std::string& name) {
  return name_of(form) + " " + name +
         (form.length > 0 && !form.is_std_array ? "[" + std::to_string(form.length) + "]" : "");
}

class scope {
 public:
  explicit scope(std::uint64_t seed) : roll(seed) {}

  dice roll;
  std::deque<variable> variables;
  std::vector<callable> callables;
  std::deque<record> records;
  bool in_template = false;
  int function_count = 0;

  int new_number() { return ++last_number_; }

  /// There are few names, so that many hide others.
  std::string new_name() {
    const char letter = static_cast<char>('a' + roll.below(7));
    const auto here = variables.begin() + static_cast<std::ptrdiff_t>(block_start_);
    const bool taken =
        std::any_of(here, variables.end(), [&](const variable& each) { return each.name == std::string{letter}; });
    return letter + (taken ? std::to_string(new_number()) : "");
  }

  /// It is in scope in its own initialiser, but unusable until `usable` is set.
  variable& declare(shape form) {
    return variables.emplace_back(variable{.name = new_name(), .form = form, .number = new_number(), .usable = false});
  }

  template <class Wanted> std::vector<variable*> visible(Wanted wanted) {
    std::vector<variable*> found;
    for (auto each = variables.begin(); each != variables.end(); ++each) {
      const bool hidden =
          std::any_of(each + 1, variables.end(), [&](const variable& later) { return later.name == each->name; });
      if (!hidden && each->usable && wanted(*each)) found.push_back(&*each);
    }
    return found;
  }

  [[nodiscard]] std::size_t block_start() const { return block_start_; }

  /// What is declared during its life is forgotten at its end.
  class block {
   public:
    explicit block(scope& names)
        : names_(names),
          outer_start_(names.block_start_),
          callable_count_(names.callables.size()),
          was_template_(names.in_template) {
      names.block_start_ = names.variables.size();
    }
    block(const block&) = delete;
    block& operator=(const block&) = delete;
    ~block() {
      names_.variables.resize(names_.block_start_);
      names_.callables.resize(callable_count_);
      names_.block_start_ = outer_start_;
      names_.in_template = was_template_;
    }

   private:
    scope& names_;
    std::size_t outer_start_, callable_count_;
    bool was_template_;
  };

 private:
  std::size_t block_start_ = 0;
  int last_number_ = 0;
};

}  // namespace random_programs
