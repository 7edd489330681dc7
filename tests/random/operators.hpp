// Joins expressions by C++'s operators, narrowing the operands first where the result could be undefined.
#pragma once

#include <string>

#include "dice.hpp"
#include "node.hpp"

namespace random_programs {

node literal(dice& roll, scalar type);

/// An expression that may be converted to `type` and stored.
node storable(scalar type, node from);
node cast(dice& roll, scalar type, node from);
node as_integer(dice& roll, node from);

/// `symbol` is one of + - * / % << >> & | ^, a comparison, && or ||. Only + - * / and comparisons take floats.
node binary(dice& roll, node left, const std::string& symbol, node right);
node unary(dice& roll, char symbol, node from);
node conditional(node test, node first, node second);

/// Assigns, or applies a compound assignment that suits the two types.
node assignment(dice& roll, node target, node from);

/// An integer from 0 to `count` - 1.
node index_below(dice& roll, int count, node from);

}  // namespace random_programs
