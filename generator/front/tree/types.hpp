// The types of a program. Sizes and offsets are the host's.
#pragma once

#include <cstdint>
#include <string_view>

#include <sheen/generator/marks.hpp>
#include <sheen/generator/support/list.hpp>
#include <sheen/generator/support/long_doubles.hpp>

namespace sheen::generator {

/// Equal types have equal handles. The lowest bit says `const`, which for an array belongs to its elements.
enum type_id : int {};

constexpr bool is_const(type_id type) { return type & 1; }
constexpr type_id with_const(type_id type, bool wanted = true) { return type_id(type | int{wanted}); }
constexpr type_id plain(type_id type) { return type_id(type & ~1); }

enum class type_kind : std::uint8_t {
  none,
  boolean,
  integer,
  enumeration,   ///< Has the size and sign of `target`, its underlying type.
  floating,      ///< The bits of a `long double` are a handle in `type_table::extended`.
  wide_integer,  ///< Of 128 bits. Its halves are its fields, and its arithmetic is in library functions.
  half,          ///< `std::float16_t`. The tree only copies it, and casts its bits: arithmetic is in library functions.
  pointer,
  member_pointer,  ///< To a `target` of the class `arguments[0]`, which is `const` if the member function is.
  null_pointer,
  record,
  vector,  ///< One of GCC's. Its fields are `length` lanes of type `target`.
  array,
  volatile_scalar,  ///< It is a `target` to a device, where nothing else can see it.
  lvalue_reference,
  rvalue_reference,
  function,  ///< `target` is the result, and `arguments` are the parameters.
  no_value,  ///< `void`
  unsupported,

  // Template arguments and patterns, which only the front end sees.
  constant,        ///< `bits` of type `target`.
  template_name,   ///< `entity`
  pack,            ///< `arguments`
  parameter,       ///< Template parameter number `length`.
  expansion,       ///< `target...`
  specialization,  ///< The template `target` with `arguments`, some of which are patterns.
  sized_array,     ///< Of `target`, with the pattern `arguments[0]` as its bound.
  non_deduced,
};

/// A base class or a data member. A reference is stored as a pointer. An empty class may overlap other fields.
struct field {
  type_id type;
  int offset;
  std::string_view label;
  int first_bit = 0, width = 0;  ///< Of a bit-field, which starts in the byte at `offset`.
};

struct type {
  type_kind kind;
  bool is_signed;
  type_id target;  ///< What is pointed or referred to, or the element.
  int length;
  int size;
  int alignment;

  /// These are set for each record that the tree mentions.
  run fields;
  std::string_view label;
  record_role role;
  bool holds_pointers;  ///< Or windows, at any depth. Also set for arrays and pointers.
  bool is_overlaid;     ///< A union whose members differ in type, and so view the same bytes in several ways.
  bool is_union;
  bool has_mutable;     ///< At any depth.
  bool has_destructor;  ///< It, or one of its parts, has one that does something.
  int destructor;       ///< Its own, as a `function_id`.
  window_shape window;

  int entity;  ///< The oracle's handle.
  run arguments;
  std::uint64_t bits;
  std::uint32_t mentions;  ///< A bit for each template parameter in a pattern, and the top one if it is non-deduced.
};

inline constexpr type_id no_type{0}, void_type{2}, bool_type{4}, char_type{6}, signed_char_type{8},
    unsigned_char_type{10}, char8_type{12}, char16_type{14}, char32_type{16}, wide_char_type{18}, short_type{20},
    unsigned_short_type{22}, int_type{24}, unsigned_type{26}, long_type{28}, unsigned_long_type{30}, long_long_type{32},
    unsigned_long_long_type{34}, int128_type{36}, unsigned_int128_type{38}, half_type{40}, float_type{42},
    double_type{44}, long_double_type{46}, float128_type{48}, null_pointer_type{50}, non_deduced_type{52};

class type_table {
 public:
  constexpr type_table() {
    add_scalar(type_kind::no_value, 1, false);
    add_scalar(type_kind::boolean, 1, false);
    add_integers<char, signed char, unsigned char, char8_t, char16_t, char32_t, wchar_t, short, unsigned short, int,
                 unsigned, long, unsigned long, long long, unsigned long long>();
    for (const bool is_signed : {true, false}) {
      add_scalar(type_kind::wide_integer, 16, is_signed);
      types_[size() - 1].fields = {fields.add({unsigned_long_type, 0, "low"}), 2};
      fields.add({unsigned_long_type, 8, "high"});
    }
    add_scalar(type_kind::half, 2, false);
    add_scalar(type_kind::floating, 4, true);
    add_scalar(type_kind::floating, 8, true);
    add_scalar(type_kind::floating, sizeof(long double), true);
    add_scalar(type_kind::floating, 16, true);
    add_scalar(type_kind::null_pointer, 8, false);
    add_scalar(type_kind::non_deduced, 0, false);
    (*this)[non_deduced_type].mentions = 1U << 31;
  }

  constexpr type& operator[](type_id id) const { return types_.items[id >> 1]; }
  [[nodiscard]] constexpr int size() const { return types_.size(); }

  /// A type that equals no other.
  constexpr type_id add(type_kind kind) {
    type made{};
    made.kind = kind;
    return type_id(types_.add(made) * 2);
  }

  /// The one type of this kind that has this target and this number.
  constexpr type_id derived(type_kind kind, type_id target, std::uint64_t number = 0) {
    type_id& known = derived_[(std::uint64_t(target) << 8) | std::uint8_t(kind), number];
    if (known) return known;
    type& made = (*this)[known = add(kind)];
    made.target = target;
    made.bits = number;
    made.length = static_cast<int>(number);
    made.size = made.alignment = sizeof(void*);
    made.holds_pointers = kind == type_kind::pointer || kind == type_kind::member_pointer;
    made.mentions = kind == type_kind::parameter ? 1U << number : (*this)[target].mentions;
    return known;
  }

  /// The one type of this kind that has this target and these arguments.
  constexpr type_id compound(type_kind kind, type_id target, const list<type_id>& items) {
    const type_id made = derived(kind, target, 1 + argument_lists_(items));
    type& facts = (*this)[made];
    if (facts.arguments.first) return made;
    facts.arguments = add_all(arguments, items);
    for (int i = 0; i < items.size(); ++i) facts.mentions |= (*this)[items[i]].mentions;
    return made;
  }

  constexpr type_id pointer_to(type_id target) { return derived(type_kind::pointer, target); }

  constexpr type_id member_pointer_to(type_id member, type_id owner) {
    list<type_id> only;
    only.push(owner);
    const type_id made = compound(type_kind::member_pointer, member, only);
    if ((*this)[member].kind == type_kind::function) (*this)[made].size = 2 * sizeof(void*);
    return made;
  }

  constexpr type_id vector_of(type_id lane, int length) {
    const type_id made = derived(type_kind::vector, lane, length);
    type& facts = (*this)[made];
    if (facts.fields.count) return made;
    facts.size = facts.alignment = length * (*this)[lane].size;
    facts.fields = {fields.size(), length};
    for (int i = 0; i < length; ++i) fields.add({lane, i * (*this)[lane].size, ""});
    return made;
  }

  /// That of a class is only for the host's templates.
  constexpr type_id volatile_of(type_id scalar) {
    if (const type_kind kind = (*this)[scalar].kind;
        kind == type_kind::record || kind == type_kind::vector || kind == type_kind::wide_integer) {
      const type_id made = derived(type_kind::unsupported, plain(scalar));
      (*this)[made].label = "volatile object of a class";
      return with_const(made, is_const(scalar));
    }
    const type_id made = derived(type_kind::volatile_scalar, plain(scalar));
    (*this)[made].size = (*this)[scalar].size;
    (*this)[made].alignment = (*this)[scalar].alignment;
    (*this)[made].holds_pointers = (*this)[scalar].holds_pointers;
    return with_const(made, is_const(scalar));
  }

  /// Without its `volatile`.
  [[nodiscard]] constexpr type_id stable(type_id id) const {
    const type& facts = types_.items[id >> 1];
    return facts.kind == type_kind::volatile_scalar ? with_const(facts.target, is_const(id)) : id;
  }

  constexpr type_id array_of(type_id element, int length) {
    return with_const(derived(type_kind::array, plain(element), length), is_const(element));
  }

  [[nodiscard]] constexpr type_id element_of(type_id array) const {
    return with_const((*this)[array].target, is_const(array));
  }

  [[nodiscard]] constexpr bool is_reference(type_id id) const {
    const type_kind kind = types_.items[id >> 1].kind;
    return kind == type_kind::lvalue_reference || kind == type_kind::rvalue_reference;
  }

  /// Without its reference.
  [[nodiscard]] constexpr type_id referred(type_id id) const {
    return is_reference(id) ? types_.items[id >> 1].target : id;
  }

  pool<field> fields;
  pool<type_id> arguments;
  long_doubles extended;

 private:
  constexpr void add_scalar(type_kind kind, int size, bool is_signed) {
    type& made = (*this)[add(kind)];
    made.size = made.alignment = size;
    made.is_signed = is_signed;
  }

  template <class... T> constexpr void add_integers() {
    (add_scalar(type_kind::integer, sizeof(T), T(-1) < T(0)), ...);
  }

  pool<type> types_;
  table<type_id> derived_;
  numbering argument_lists_;
};

}  // namespace sheen::generator
