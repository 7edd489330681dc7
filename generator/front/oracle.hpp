// What the front end asks of the host compiler. Nothing here is particular to reflection, so that a test can answer.
//
// A standard class that the device library mirrors is one type with its mirror: the members and layout are the
// mirror's, and host templates are given the standard class. Names in `std` find the library's first.
#pragma once

#include <cstdint>
#include <string_view>

#include <sheen/generator/front/tree/types.hpp>
#include <sheen/generator/source/index_format.hpp>
#include <sheen/generator/support/name.hpp>

namespace sheen::generator {

enum entity_id : int {};

inline constexpr entity_id global_namespace{1}, standard_namespace{2}, sheen_namespace{3}, library_namespace{4};
/// Namespace `std` once more, in which names find what the host has.
inline constexpr entity_id unmirrored_namespace{5};

enum class entity_kind : std::uint8_t {
  other,
  name_space,
  type,
  class_template,
  alias_template,
  variable_template,
  concept_name,
  function_template,
  function,
  variable,
  field,
  enumerator,
};

struct entity {
  entity_kind kind;
  origin home;
  name word;
  std::string_view label;
  entity_id parent;

  /// The template of an instance, or the namespace that an alias names.
  entity_id pattern;

  bool is_restricted = false;  ///< A member that is not public.
};

struct location {
  name file_name;  ///< Without its folder.
  int line, column;
  const char* path;
};

struct function_traits {
  type_id signature;  ///< A function type. An explicit object parameter is in it, and an implicit one is not.
  int required;       ///< The parameters that have no default.
  bool has_object;    ///< An implicit one.
  bool has_explicit_object;
  bool is_const;
  bool lvalues_only, rvalues_only;
  bool is_explicit;
  bool is_deleted;
  bool is_defaulted;
  bool is_variadic;
  bool has_c_linkage;
};

struct function_marks {
  math_function instruction, fast_instruction, exact_instruction;
  intrinsic built_in;
  bool fast_math;
  bool checked;
  checking checks;
  int recursion_depth;
};

/// A base class, which has no `member`, or a data member.
struct part {
  entity_id member;
  type_id type;
  int offset;
  bool has_initializer;
  bool is_restricted;  ///< A base that is not public.
  bool is_virtual = false, is_mutable = false;
  int first_bit = 0, width = 0;  ///< As in `field`.
};

/// A data member of a class that is declared in device code.
struct local_member {
  name word;
  type_id type;
  int width;  ///< Of a bit-field, or else -1.
};

struct class_traits {
  int size, alignment;
  bool is_aggregate;
  bool is_empty;
  bool is_union;
  bool is_polymorphic;
  bool is_trivially_copyable;
  bool is_trivially_constructible;
  bool is_trivially_destructible;
  record_role role;
  window_shape window;
};

/// What a host template sees of a closure that exists only on the device.
struct closure_traits {
  int size, alignment;  ///< The size is 0 if it is empty.
  type_id signature;    ///< If the lambda is generic: a pack of those that are known, or none.
  bool is_size_known;
};

/// Thrown by `substitute` and `evaluate` if the answer depends on a closure's size that is not known.
struct closure_measured {};

/// Hashing all the names of a large namespace is dear, so they are sorted by first byte and length instead.
/// Operators, constructors, conversions and destructors have the sketch 0.
constexpr int sketch_of(unsigned char first, std::size_t length) { return first + (static_cast<int>(length) << 8); }

class oracle {
 public:
  constexpr explicit oracle(type_table& table) : types(table) {}
  oracle(const oracle&) = delete;
  oracle& operator=(const oracle&) = delete;
  constexpr virtual ~oracle() = default;

  /// Adds the members of a namespace, class or enumeration that have a name, in order of first declaration. Those of
  /// unscoped enumerations count; those of bases and of other namespaces do not. What has no name has the word 0.
  constexpr virtual void find(entity_id scope, name word, int sketch, list<entity_id>& found) = 0;

  /// Of the name in its definition, or else in a declaration.
  constexpr virtual location locate(entity_id what) = 0;

  /// The type that an entity is, or has. A class or enumeration has `type::entity` set, and an enumeration its size,
  /// sign and target, with `length` the type that it promotes to, or 0 if it is scoped.
  constexpr virtual type_id type_of(entity_id what) = 0;

  constexpr virtual function_traits traits_of_function(entity_id function) = 0;
  constexpr virtual function_marks marks_of(entity_id function) = 0;

  /// False if the class is incomplete.
  constexpr virtual bool describe_class(type_id type, class_traits& traits, list<part>& parts) = 0;

  constexpr virtual void template_arguments_of(entity_id instance, list<type_id>& arguments) = 0;

  /// The instance of a template, or none if the arguments do not suit it. A concept's is none unless satisfied.
  constexpr virtual entity_id substitute(entity_id pattern, const list<type_id>& arguments) = 0;

  /// Appends the bytes of a variable, enumerator or template argument, or of the result of calling a function with
  /// constant arguments. False if that is not a constant expression, or holds a pointer.
  constexpr virtual bool evaluate(entity_id what, const list<type_id>& arguments, pool<std::uint32_t>& words) = 0;

  /// The template argument of a class type that has these bytes, or none.
  constexpr virtual entity_id object_with(type_id type, const list<std::uint32_t>& bytes) = 0;

  /// The function that a constant pointer points to, or none.
  constexpr virtual entity_id function_in(entity_id constant) = 0;

  /// `from` is a reference for an lvalue.
  constexpr virtual bool is_convertible(type_id from, type_id to) = 0;

  /// -1 unless `std::tuple_size` knows the class.
  constexpr virtual int tuple_size_of(type_id type) = 0;

  constexpr virtual type_id tuple_element_of(type_id type, int index) = 0;

  /// The class that a template's name stands for with these initialisers, or none. A reference is an lvalue.
  constexpr virtual type_id deduce_class(type_id template_name, const list<type_id>& arguments, bool is_braced) = 0;

  /// A new class of the user's, with these data members and nothing else. It counts as declared in `space`.
  constexpr virtual type_id declare_class(std::string_view label, entity_id space, bool is_union,
                                          const list<local_member>& members) = 0;

  /// Likewise an enumeration, without enumerators.
  constexpr virtual type_id declare_enumeration(std::string_view label, entity_id space, type_id underlying,
                                                bool is_scoped) = 0;

  /// Lets a record without an entity be a template argument.
  constexpr virtual void introduce_closure(type_id closure, closure_traits traits) = 0;

  /// The first five are the namespaces above.
  pool<entity, entity_id> entity_pool;
  items_of<entity>& entities = entity_pool.items;
  type_table& types;
};

}  // namespace sheen::generator
