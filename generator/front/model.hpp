// What the front end knows of names, functions and classes.
//
// A template is never held as a tree. Its text is read again for each use, with its parameters bound in the scope: to
// patterns, for deduction, or to arguments. So every expression that is read has a known type.
#pragma once

#include <sheen/generator/front/oracle.hpp>
#include <sheen/generator/front/tree/program.hpp>

namespace sheen::generator {

// Operands that have no type until their use is known. None is left in a finished function.
inline constexpr op braced_list{200};   ///< `arguments`
inline constexpr op designated{201};    ///< `.bits = a`, in a braced list.
inline constexpr op overload_set{202};  ///< Meaning number `index`, on the object a if any.
inline constexpr op bound_member{203};  ///< The member function that b points to, on the object a.

enum class scope_kind : std::uint8_t {
  value,       ///< `value`, declared with `type`.
  argument,    ///< A type alias, or a template parameter: `type` is any template argument.
  value_pack,  ///< `values`, in `program::arguments`, with the pack `type` of their declared types.
  entity,      ///< Meaning number `values.first`, from a using-declaration or namespace alias in the block `last`.

  // These have no word, and supply many names.
  directive,  ///< `using namespace entity`
  enumerators,
  members,  ///< Of the class `type`.
  name_space,
  enclosing_function,  ///< The unread text of a function from `first` up to a lambda at `last`.
};

/// One link of a chain that leads from the innermost name to the global namespace. Links never change, so a lambda
/// or a template can keep the chain that it was written in.
struct scope {
  name word = 0;
  scope_kind kind{};
  bool has_packs = false;    ///< Here or further out.
  bool in_template = false;  ///< Likewise.
  const scope* outer = nullptr;
  int depth = 0;
  const struct scope_index* index = nullptr;
  type_id type{};
  expression_id value{};
  entity_id entity{};
  run values{};
  position first{}, last{};
};

/// Shortcuts from a scope that lies deep in its chain.
struct scope_index {
  table<const scope*>* latest;  ///< The last indexed scope that was made for each word, in any chain.
  const scope* namesake;        ///< The one before that.
  const scope* jump;
  const scope* wordless;
  const scope* unindexed;
};

enum class meaning_kind : std::uint8_t {
  nothing,
  value,
  type,
  name_space,
  template_name,  ///< Of a class, alias or variable, or a concept.
  functions,
  field,      ///< `entity`, of the class `type`.
  dependent,  ///< A member of a pattern, or a value that a pattern stands for.
};

struct meaning {
  meaning_kind kind;
  type_id type;  ///< For a value, the type that it was declared with.
  expression_id value;
  entity_id entity;
  run overloads;
  type_id template_arguments;  ///< A pack, if any were written after the name of functions or of a concept.
  name word;
  position where;
  bool searches_arguments;  ///< A call goes on to argument-dependent lookup.
};

struct template_parameter {
  name word;
  bool is_pack;
  position value_type;  ///< Of a parameter that is a constant.
  position constraint;
  position fallback;
};

/// The parts of a function's declaration.
struct function_head {
  static constexpr int header_limit = 4;

  position headers[header_limit];  ///< The "<" of each template header.
  int header_count;
  position specifiers, name_at, parameters;
  position explicit_condition, trailing_result, trailing_requires;
  position contracts;
  position initializers;  ///< The colon.
  position body;
};

/// A variable or a pack, as fields of a closure.
struct capture {
  name word;
  type_id declared;
  int first_field;
  int count;  ///< Of a pack, or else -1.
};

struct routine;

/// A function or function template, as it is declared.
struct callee {
  entity_id entity;  ///< None for a friend that is defined in its class, and for a lambda.
  name word;
  type_id owner;  ///< The class or closure of a member or a friend.
  bool is_template;
  bool is_friend;
  bool is_lambda;
  bool is_c_function;
  function_traits traits;  ///< A template's signature holds patterns.

  function_head head;
  const scope* context;
  int pack_index;
  run template_parameters;
  run captures;
  routine* only;  ///< Unless it is a template.
  int merge = 0;  ///< The last merge of overload sets that met it, and its place in the result.
  int merged_at = 0;
};

/// A function with known types.
struct routine {
  callee* source;
  entity_id entity;
  type_id template_arguments;
  type_id signature;  ///< Its result is a pattern until the body has been read, if it is deduced.
  bool is_explicit;
  bool is_confirmed;
  function_id functions[2];  ///< Without and with fast maths.
};

struct overload {
  callee* function;
  bool is_unsure;  ///< It may not be declared yet, where it is used.
};

enum class progress : std::uint8_t { unread, reading, read };

/// Beside each function of the program.
struct function_state {
  routine* source;
  progress state;
  bool fast_math;  ///< Also for what it calls.
  int needs;       ///< A list of `need`s.
  int stores;      ///< A list of `store`s.
  position stage;  ///< The name of the stage that first needed it.
  int reached_by;  ///< The last kernel that can call it on the device.
  bool has_prints;
  position subgroup_loop;  ///< Its first.
  bool casts_const = false;
  bool has_unread_text = false;  ///< A lambda, a class or an error path stands in it.
  int recursion_depth = 0;
  int visited_by = 0, left_by = 0;  ///< The last searches for recursion that came to it, and that finished with it.
};

struct store {
  expression_id place;
  int next;
};

/// An operator or a call whose operands may interfere.
struct unsequenced_operands {
  function_id function;
  expression_id operation;
};

struct need {
  function_id function;
  position where;
  int next;
};

/// A use of a global whose initialiser Sheen has read, and that is not `constexpr`.
struct global_read {
  function_id reader;
  entity_id global;
  position where;
};

/// A `return` of an object, or a statement that was passed over and may hold some.
struct return_site {
  const scope* names;
  const scope* local;    ///< What it names, if that could be built in the place of the result.
  statement* returning;  ///< None if it was passed over.
  position first, end;
  bool is_discarded;  ///< By `if constexpr`.
  int earlier;
  bool destroys = false;  ///< A destructor may run after it.
};

/// A `goto` whose label has not been read yet.
struct pending_jump {
  statement* jump;
  name label;
};

struct class_facts {
  class_traits traits;
  run parts;          ///< One for each of the type's fields.
  bool is_foreign;    ///< It is the standard library's, with no mirror and no text.
  bool is_local;      ///< It is declared in device code, and the host has a stand-in with its data members alone.
  bool has_own_code;  ///< Such a class has functions or default initialisers.
  const scope* names_around;
  bool is_checked;
  bool is_introduced;  ///< Of a closure: the host has a stand-in for it.
  bool has_implicit_captures;
  bool has_copy_facts, copies_plainly, assigns_plainly;
  const scope* names;
  type_id template_arguments;  ///< The values of its own header's parameters.
  position declared_at;
  int entry;              ///< In the outline of that unit.
  callee* call_operator;  ///< Of a closure.
  type_id known_calls;    ///< Of a generic one in a view: a pack of the signatures that the view may ask for.
};

enum class rank : std::uint8_t { exact, promotion, conversion, user, ellipsis, none };

/// An implicit conversion sequence.
struct conversion {
  rank worst = rank::none;
  rank after_user = rank::exact;
  type_id target{};
  bool binds_rvalue = false;
  bool is_object = false;  ///< Of a member function that has no ref-qualifier.
  bool to_list = false;
  int steps = 0;  ///< From a derived class to its base, or for a lesser promotion or a pointer to bool.
  routine* user = nullptr;
};

enum class initialization : std::uint8_t { copy, direct };

}  // namespace sheen::generator
