// The typed, structured form of device code. Names, overloads, templates and implicit conversions are all resolved.
//
// An expression is a place (an object) or a value. Its type is never a reference. Operands are evaluated in the order
// a, b, c unless said otherwise. A node may have several parents, and is then evaluated for each.
#pragma once

#include <cstdint>

#include <sheen/abi/kernel_description.hpp>
#include <sheen/generator/front/tree/types.hpp>
#include <sheen/generator/source/token.hpp>
#include <sheen/generator/support/name.hpp>

namespace sheen::generator {

enum expression_id : int {};
enum statement_id : int {};
enum variable_id : int {};
enum function_id : int {};

enum class op : std::uint8_t {
  none,

  // Places.
  variable,     ///< Variable `index`, or what it refers to.
  temporary,    ///< Declares variable `index` with the initialiser a, and is then that variable.
  static_data,  ///< A read-only object, whose bytes are `program::data` from word `index` on.
  member,       ///< Field `index` of the place a.
  enclosing,    ///< The record of which the place a is field `index`: a cast from base to derived.
  element,      ///< Element b, of any integer type, of the array place a.
  at_member,    ///< The member of the place a that the value b points to.
  dereference,  ///< What the pointer a points to.
  assign,       ///< Evaluates the value b, then the place a, and copies. Any type, arrays too.
  initialize,   ///< The same, where a has held nothing yet and b may construct in place. a comes first.
  update,       ///< Evaluates b, then the place a, and stores `arithmetic` of a and b, computed in type `working`.

  // Values.
  constant,          ///< `bits`: an integer extended to 64 bits by its own sign, or the bits of a float.
  zero,              ///< Every scalar is zero, and every pointer null.
  undefined,         ///< An object that is not initialised.
  load,              ///< Of the place a. Any type, arrays too.
  post_update,       ///< Does as `update`, and gives the old value.
  address,           ///< Of the place a.
  decay,             ///< The address of the first element of the array place a.
  function_address,  ///< Of function `index`.
  aggregate,         ///< `arguments` are the fields or elements, in order. An array's remaining ones are each a.
  construct,         ///< Calls function `index` with a new object, which starts as a, and then `arguments`.
  difference,        ///< Of two pointers, as a `long`.
  member_offset,     ///< A pointer to the data member at byte `bits`.
  opaque,            ///< A pointer that may be passed on, but leads to nothing that a device has.
  reinterpret,       ///< The pointer a, as one to another type.
  address_bits,      ///< Those of the pointer a that the mask `bits` has, as a number.
  convert,  ///< Among bool, integers, enumerations and floats; a pointer to bool, or to one that differs in const.

  // Both operands have the result's type, which is at least 32 bits wide, except that a shift's count is any integer,
  // and that `add` and `subtract` also take a pointer and then any integer.
  negate = static_cast<int>(operation::negate),
  complement,
  logical_not,
  add,
  subtract,
  multiply,
  divide,
  remainder,
  shift_left,
  shift_right,
  bit_and,
  bit_or,
  bit_xor,

  // Both operands have one type: an integer of at least 32 bits, a float, or a pointer.
  equal,
  not_equal,
  less,
  less_equal,
  greater,
  greater_equal,
  logical_and,
  logical_or,

  // Places or values, as `category` says. A value may be void.
  choose,        ///< a ? b : c
  sequence,      ///< Discards a, and is b.
  call,          ///< Of function `index`. An argument is a place where the parameter is a reference.
  call_pointer,  ///< Of the function that the value a points to.

  // Void.
  check,    ///< That the bool a holds. `index` is a `check_kind`, and `bits` the position for `predicate_text`.
  destroy,  ///< Runs the destructor of the place a.
  print,    ///< Of `arguments`: scalars and the places of strings. a is the place of the format.
};

static_assert(static_cast<int>(op::greater_equal) == static_cast<int>(operation::greater_equal));

enum class value_category : std::uint8_t { value, lvalue, xvalue };

struct expression {
  op kind;
  value_category category;
  bool has_effects;  ///< It may store to an object that it did not make.
  type_id type;
  position where;
  expression_id a, b, c;
  int index;
  std::uint64_t bits;
  run arguments;  ///< In `program::arguments`.
  int in_order;   ///< So many of a call's arguments are evaluated first, from the left; the others from the right.
  op arithmetic;
  type_id working;  ///< b has this type too, unless it is a shift's count or a pointer's step.
};

enum class statement_kind : std::uint8_t {
  evaluate,  ///< `value`
  declare,   ///< `variable`, initialised with `value`, which is a place if the variable is a reference.
  block,     ///< `body`. The objects of a list are destroyed at its end.
  labelled,  ///< `body`, which ends at `label`. Its objects are those of the list around it.
  goto_,     ///< To the end of the statement around it that has this `label`.
  branch,    ///< If `value`, `body`, else `other`.
  loop,      ///< While `value` (none: always), `body` and then `step`. `continue` goes to `step`.
  do_loop,   ///< `body`, and again while `value`.
  switch_,   ///< A switch on `value`, an integer of at least 32 bits. Its labels are directly in the list `body`.
  label,     ///< The constant `value`, or none for the default.
  break_,
  continue_,
  return_,  ///< With `value` if any: a place if the function returns a reference. `variable` becomes the result.

  // `body`, for all of these at once. Nothing leaves it but `continue`.
  group_threads,
  subgroups,
  subgroup_threads,
};

/// Statements form lists through `next`. `body` and `other` are the heads of lists, which may be empty.
struct statement {
  statement_kind kind;
  position where;
  expression_id value, step;
  variable_id variable;
  statement_id body, other, next;
  position label{};
};

/// When an object that has a destructor is destroyed.
enum class lifetime : std::uint8_t {
  usual,
  extended,  ///< A temporary that lasts as a variable does.
  result,    ///< A variable that is built in the place of the result, and that a `return` may leave there.
  moved,     ///< Never: its bytes become another object.
};

struct variable {
  type_id type;
  position where;    ///< Of its name, or zero if it has none.
  bool is_modified;  ///< It may change after its initialisation, directly or through a pointer or reference.
  function_id owner;
  lifetime lasts = lifetime::usual;
};

struct function {
  position where;  ///< Of its name, or of the "[" of a lambda.
  type_id result;
  run parameters;     ///< Variables. A member function's first is a reference to its object.
  statement_id body;  ///< Its end is not reached unless the result is void.
  int size;           ///< Roughly, the number of its own expressions.

  bool has_object;
  bool fast_math;
  bool is_library;

  /// In place of a body: a function of the parameters that devices have, or something that the generator emits itself.
  math_function instruction;
  intrinsic built_in;

  /// The call that first needed it, for refusals. Both are zero for a stage.
  function_id caller;
  position called_at;

  bool cooperates = false;  ///< It, or what it calls, does something that only a workgroup kernel can.
  /// Its preconditions and postconditions. In the latter, the reference `returned` is bound to its result.
  expression_id before{}, after{};
  variable_id returned{};
  bool is_always_inlined = false, is_cold = false;
  bool is_recursive = false;  ///< Each circle of calls has such a function.
  bool leads_to_recursion = false;
  bool is_deferred = false;  ///< Its body is still to be read.
  checking checks = checking::inherited;
  math_function stands_for = math_function::none;  ///< See `exact_instruction`.
  int obstacle = 0;                                ///< In `program::obstacles`, in place of a body.
};

/// Why a function cannot run on a device. That matters only if a call of it is left once constants have been folded.
struct obstacle {
  function_id inside;
  position where;
  run cause, help;  ///< In `program::letters`.
};

/// Which checks are part of a program.
struct check_options {
  bool contracts = true;
  bool assertions = true;   ///< The macro `assert`, if the host evaluates it.
  bool is_checked = false;  ///< The contracts of Sheen's own code too, and `checking` is always on.
};

/// Thrown when a program that is not being read in the checked mode turns out to ask for it.
struct needs_checked_mode {};

inline constexpr int default_recursion_depth = 64;

/// Reads the functions of a large program as lowering comes to them, since constants often leave most of it unused.
class function_source {
 public:
  constexpr virtual ~function_source() = default;
  /// `frames` counts the calls under way, of which the compiler's evaluator allows only so many.
  constexpr virtual void read_deferred(function_id which, int frames) = 0;
};

/// Thrown from there when a function changes what is known of the whole kernel.
struct needs_new_lowering {};

struct program {
  type_table types;
  pool<expression, expression_id> expressions;
  pool<statement, statement_id> statements;
  pool<variable, variable_id> variables;
  pool<function, function_id> functions;
  pool<expression_id> arguments;
  pool<std::uint32_t> data;  ///< Little-endian, with zeros for padding.

  pool<obstacle> obstacles;
  pool<char> letters;
  check_options options;
  bool has_destructors = false;

  // Of the functions that the current kernel reaches.
  position first_subgroup_loop{};
  bool has_prints = false;
  bool hides_effects = false;  ///< It casts `const` away, so any call may have effects.
  int recursion_depth = 0;
  function_source* rest = nullptr;  ///< If some are deferred.

  /// The function being read or lowered. An exception leaves it alone, so that a refusal can list the calls.
  function_id current{};
};

}  // namespace sheen::generator
