// Writes functions and their statements. Every loop is bounded, and every variable is initialised.
#pragma once

#include <string>
#include <vector>

#include "expressions.hpp"

namespace random_programs {

class function_writer {
 public:
  /// A function that is `observed` mixes its variables into `h`, which goes into its result.
  function_writer(scope& names, shape result, bool observed)
      : names_(names), roll_(names.roll), expressions_(names), result_(result), observed_(observed) {}

  /// Declares the parameters in the current scope.
  node parameter_list(const std::vector<parameter>& parameters);

  /// With about `size` statements after `opening`.
  node body(int size, node opening = {});

 private:
  node statements(int size);
  node block(int size);
  node any_statement(int size);
  node simple_statement();
  node give();
  node jump();
  node exit_on_some_trips(const variable& counter);
  node observation(const node& whole, const shape& form);

  node declaration();
  node value_declaration(const shape& form);
  node reference_declaration();
  node pointer_declaration();
  node binding_declaration();
  node lambda_declaration();

  node branch(int size);
  node loop(int size);
  node counting_loop(int size);
  node array_loop(const variable& array, int size);
  node selection(int size);

  // In low_level.cpp.
  node low_level_statement();
  node byte_access();
  node punning();
  node bit_fields();
  node wide_arithmetic();
  node recursion();
  node skipped_block(int size);
  node guarded_block(int size);
  node word(scalar type);

  scope& names_;
  dice& roll_;
  expression_writer expressions_;
  shape result_;
  bool observed_;
  int break_target_ = 0;
  int continue_target_ = 0;
};

/// A scalar, or sometimes a record or an array.
shape any_shape(scope& names, bool may_be_array);

/// Chooses parameters and a result. `changes_outside` says whether any parameter is a mutable reference.
callable any_signature(scope& names, int most_parameters, bool may_change);

}  // namespace random_programs
