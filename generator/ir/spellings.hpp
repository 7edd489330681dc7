// The words of the IR's text, in the order of their enumerations.
#pragma once

#include <iterator>
#include <string>

#include <sheen/generator/ir/kernel.hpp>

namespace sheen::generator::ir {

// clang-format off
inline constexpr const char* type_spellings[] = {
    "none", "bool", "i8", "u8", "i16", "u16", "i32", "f32", "i32x2", "i32x4", "results", "i64", "f64"};

inline constexpr const char* declaration_spellings[] = {
    "marker", "function", "constant", "parameter", "argument", "built_in", "memory", "variable", "element", "global"};

/// From `opcode::negate` on.
inline constexpr const char* opcode_spellings[] = {
    "negate", "complement", "not", "add", "subtract", "multiply", "divide", "remainder", "shift_left", "shift_right",
    "and", "or", "xor", "equal", "not_equal", "less", "less_equal", "greater", "greater_equal", "select", "guard",
    "copy", "convert", "bit_cast", "math", "extract", "construct", "neighbour_index", "is_inside",
    "load", "read", "result", "carried", "ballot", "shuffle", "call", "atomic", "store", "yield", "write", "check",
    "print", "work_on", "recurse", "barrier", "phase", "end_phase",
    "if", "block", "loop", "else", "step", "end", "break", "break_unless", "continue", "return"};

inline constexpr const char* math_spellings[] = {
    "none", "acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "ceil", "cos", "cosh", "divide",
    "exp", "exp2", "fabs",
    "floor", "fma", "fmax", "fmin", "ldexp", "lerp", "log", "log2", "pow", "rint", "sin", "sinh", "sqrt", "tan", "tanh",
    "trunc", "highest_bit", "lowest_bit", "bit_count", "multiply_high", "bit_field", "abs", "signed_min",
    "signed_max", "unsigned_min"};

inline constexpr const char* built_in_spellings[] = {
    "element_index", "coordinate", "invocation", "group_position", "local_index", "lane", "subgroup", "subgroup_size",
    "group_size", "subgroup_count", "segment_length", "strip_length", "has_alarm", "has_whole_segments", "has_float_atomics"};

inline constexpr const char* update_spellings[] = {
    "load", "store", "exchange", "compare_exchange", "add", "subtract", "and", "or", "xor", "min", "max"};
// clang-format on

inline constexpr const char* space_spellings[] = {"array",  "neighbour", "arguments", "table",
                                                  "tables", "shared",    "report",    "alarm"};
inline constexpr const char* global_spellings[] = {"failure", "place", "phase", "thread", "element"};
inline constexpr const char* level_spellings[] = {"group", "subgroup", "thread"};
inline constexpr const char* phase_spellings[] = {"threads", "subgroups", "leader"};

static_assert(std::size(opcode_spellings) == static_cast<int>(opcode::return_) - static_cast<int>(opcode::negate) + 1 &&
              std::size(math_spellings) == static_cast<int>(math_function::unsigned_min) + 1);

constexpr std::string spelling(type of) { return type_spellings[static_cast<int>(of)]; }

constexpr std::string spelling(opcode code) {
  const int number = static_cast<int>(code);
  return code < opcode::negate ? declaration_spellings[number]
                               : opcode_spellings[number - static_cast<int>(opcode::negate)];
}

}  // namespace sheen::generator::ir
