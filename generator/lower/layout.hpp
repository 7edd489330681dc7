// Lowering sees every object as scalars at the host's byte offsets.
#pragma once

#include <sheen/generator/front/tree/program.hpp>
#include <sheen/generator/ir/builder.hpp>

namespace sheen::generator::lower {

using ir::level;
using ir::opcode;

/// The result of an instruction or, if negative, a pointer. The place of an object is the pointer to it.
using ir::value;

/// Objects with more scalars than this are filled and copied by loops, and never passed to a function.
inline constexpr int small_object_limit = 64;

/// Nothing is gained by knowing that an offset is a multiple of more bytes than the widest scalar has.
inline constexpr int largest_unit = 8;

struct layout {
  type_id type{};      ///< Without `const`; for an enumeration, its underlying type.
  ir::type held_as{};  ///< Of a scalar that is no pointer.
  int size = 0;
  int alignment = 1;
  int scalars = 0;
  bool is_scalar = false;
  bool is_signed = false;
  bool is_pointer = false;  ///< Or a reference, or a window.
  bool holds_pointers = false;
  bool is_packed = false;  ///< A scalar in it may be less aligned than its type.
  int unit = 1;            ///< A pointer of this type points at a multiple of so many bytes, unless to a packed object.
  bool is_extended = false;  ///< It is or holds a `long double`, which is held as its handle.
  const layout* element{};   ///< Of an array. That of a union of mixed types is the unsigned integer that fills it.
  const layout* uniform{};   ///< The type of all its scalars, if they are aligned numbers of one type.
  run parts{};               ///< See `layouts::parts_of`.
};

/// A scalar in an object.
struct part {
  const layout* form = nullptr;
  int offset = 0;
};

class layouts {
 public:
  constexpr explicit layouts(const type_table& types) : types_(types) {}

  constexpr layout& operator[](type_id type) {
    layout*& known = known_[type >> 1];
    if (known) return *known;
    known = &layouts_[layouts_.add(measure(plain(type)))];
    if (known->held_as != ir::none && !known->is_extended) known->uniform = known;
    return *known;
  }

  /// The first of a type's scalars, which are in the order of their declarations.
  constexpr const part* parts_of(const layout& whole) {
    layout& kept = (*this)[whole.type];
    if (!kept.parts.first) {
      kept.parts = {parts_.size(), whole.scalars};
      add_parts(whole, 0);
    }
    return &parts_[0] + kept.parts.first;
  }

  /// The unsigned integer of 1, 2, 4 or 8 bytes.
  constexpr const layout& bits(int size) {
    return (*this)[size == 4   ? unsigned_type
                   : size == 1 ? unsigned_char_type
                   : size == 2 ? unsigned_short_type
                               : unsigned_long_type];
  }

  /// Calls `visit` with the layout and offset of each field of a record. Bit-fields count as the bytes that hold them.
  template <class Visit> constexpr void each_field(type_id record, Visit visit) {
    const run fields = types_[record].fields;
    for (int i = 0, next_byte = 0; i < fields.count; ++i) {
      const field& it = types_.fields[fields.first + i];
      if (!it.width) visit((*this)[it.type], it.offset);
      if (next_byte < it.offset) next_byte = it.offset;
      for (; it.width && 8 * (next_byte - it.offset) < it.first_bit + it.width; ++next_byte) visit(bits(1), next_byte);
    }
  }

  /// The field or element that a byte of an object lies in. None for padding.
  constexpr part child_at(const layout& whole, int byte) {
    part found;
    if (byte < 0 || byte >= whole.size || whole.scalars == 0) return found;
    if (whole.element) return {whole.element, byte - (byte % whole.element->size)};
    // A later field may lie in the padding of an earlier one.
    each_field(whole.type, [&](const layout& member, int offset) {
      if (member.scalars > 0 && byte >= offset && byte < offset + member.size && offset >= found.offset)
        found = {&member, offset};
    });
    return found;
  }

  /// Likewise the innermost part, or else the outermost one of which `is_wanted` holds.
  template <class Test> constexpr part part_at(const layout& whole, int byte, Test is_wanted) {
    part found{byte >= 0 && byte < whole.size ? &whole : nullptr};
    while (found.form && !is_wanted(found) && !found.form->is_scalar) {
      const part child = child_at(*found.form, byte - found.offset);
      found = {child.form, found.offset + child.offset};
    }
    return found;
  }

  /// A pointer whose `unit` is 1, 2, 4 or 8.
  constexpr const layout& pointer_in(int unit) {
    layout& made = pointers_[unit] = (*this)[null_pointer_type];
    made.unit = unit;
    return made;
  }

 private:
  constexpr layout measure(type_id which) {
    const type& it = types_[which];
    layout made{which, {}, it.size, it.alignment > 0 ? it.alignment : 1, 1, true};
    switch (it.kind) {
      case type_kind::volatile_scalar:
      case type_kind::enumeration: return measure(plain(it.target));
      case type_kind::boolean: made.held_as = ir::boolean; break;
      case type_kind::half:
      case type_kind::integer:
        made.held_as = it.size >= 4   ? (it.size == 8 ? ir::int64 : ir::int32)
                       : it.is_signed ? (it.size == 2 ? ir::int16 : ir::int8)
                                      : (it.size == 2 ? ir::uint16 : ir::uint8);
        made.is_signed = it.is_signed;
        break;
      case type_kind::floating:
        made.is_extended = it.size > 8;
        made.held_as = made.is_extended ? ir::int32 : it.size == 8 ? ir::float64 : ir::float32;
        break;
      case type_kind::member_pointer: made.is_pointer = made.holds_pointers = true; break;
      case type_kind::pointer:
      case type_kind::null_pointer:
      case type_kind::lvalue_reference:
      case type_kind::rvalue_reference:
        made.is_pointer = made.holds_pointers = true;
        made.unit = unit_of(it.target);
        break;
      case type_kind::array: return repeat(which, (*this)[it.target], it.length);
      default:
        if (it.is_overlaid) {
          const layout& word = bits(made.alignment < 4 ? made.alignment : 4);
          made = repeat(which, word, it.size / word.size);
          made.alignment = it.alignment;
          break;
        }
        made.is_scalar = made.is_pointer = made.holds_pointers = it.role == record_role::window;
        made.scalars = made.is_scalar ? 1 : 0;
        each_field(which, [&](const layout& member, int offset) { add_field(made, member, offset); });
    }
    return made;
  }

  static constexpr layout repeat(type_id which, const layout& element, int length) {
    layout made{which, {}, element.size * length, element.alignment, element.scalars * length};
    made.holds_pointers = element.holds_pointers;
    made.is_packed = element.is_packed;
    made.is_extended = element.is_extended;
    made.element = &element;
    made.uniform = element.uniform;
    return made;
  }

  static constexpr void add_field(layout& whole, const layout& member, int offset) {
    if (member.scalars == 0) return;
    whole.is_packed = whole.is_packed || member.is_packed || (offset | whole.alignment) % member.alignment != 0;
    const bool is_alike =
        whole.scalars == 0 || (whole.uniform && member.uniform && whole.uniform->held_as == member.uniform->held_as);
    whole.uniform = is_alike && !whole.is_packed ? member.uniform : nullptr;
    whole.scalars += member.scalars;
    whole.holds_pointers = whole.holds_pointers || member.holds_pointers;
    whole.is_extended = whole.is_extended || member.is_extended;
  }

  // It measures nothing, because a record may point to its own type.
  [[nodiscard]] constexpr int unit_of(type_id target) const {
    const type& it = types_[target];
    if (it.kind == type_kind::array || it.kind == type_kind::enumeration) return unit_of(it.target);
    return it.alignment > largest_unit ? largest_unit : it.alignment > 0 ? it.alignment : 1;
  }

  constexpr void add_parts(const layout& form, int offset) {
    if (form.is_scalar) {
      parts_.add({&form, offset});
    } else if (form.element) {
      for (int byte = 0; byte < form.size && form.scalars > 0; byte += form.element->size)
        add_parts(*form.element, offset + byte);
    } else {
      each_field(form.type, [&](const layout& member, int within) { add_parts(member, offset + within); });
    }
  }

  const type_table& types_;
  pool<layout> layouts_;
  zeroed<layout*> known_;
  pool<part> parts_;
  layout pointers_[largest_unit + 1];
};

}  // namespace sheen::generator::lower
