// Writes expressions over what is in scope. Side effects stand only where C++ fixes the order of evaluation.
#pragma once

#include <optional>

#include "node.hpp"
#include "scope.hpp"

namespace random_programs {

enum class effects : bool { none, allowed };

class expression_writer {
 public:
  explicit expression_writer(scope& names) : names_(names), roll_(names.roll) {}

  scalar any_type();
  node any(int depth, effects changes = effects::none);
  node condition(int depth, effects changes);

  /// What can initialise an object of this shape after "=".
  node initializer(const shape& form, int depth, effects changes);

  /// A variable or a part of one, of this shape, or else of any scalar type.
  std::optional<node> place(std::optional<shape> form, bool writable, int depth);

  /// An assignment, an increment or a call that changes something, if there is anything to change.
  std::optional<node> change(int depth);

  /// A call whose result is this record, or else a scalar.
  std::optional<node> call(const record* result, int depth, effects changes, const callable* chosen = nullptr);

 private:
  node leaf();
  node operation(int depth, effects changes);
  node guarded_division(int depth);
  node library_call(int depth);
  node maths_call(int depth);
  node record_value(const record& parts, int depth, effects changes);
  node part_of(node whole, const shape& form, const std::optional<shape>& wanted, int depth);
  std::optional<node> argument(const parameter& wanted, int depth);
  node overloaded_argument(const callable& set, int depth);

  scope& names_;
  dice& roll_;
  std::string last_used_;
};

node mention(const variable& named);

/// Notes that `user` spells the name of the record in `form`, if there is one.
node using_record(node user, const shape& form);

}  // namespace random_programs
