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
  run parts{};             ///< See `layouts::parts_of`.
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
    return known ? *known : *(known = &layouts_[layouts_.add(measure(plain(type)))]);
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

  constexpr const layout& element_of(const layout& array) { return (*this)[types_[array.type].target]; }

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
      case type_kind::enumeration: return measure(plain(it.target));
      case type_kind::boolean: made.held_as = ir::boolean; break;
      case type_kind::half:
      case type_kind::integer:
        made.held_as = it.size >= 4   ? (it.size == 8 ? ir::int64 : ir::int32)
                       : it.is_signed ? (it.size == 2 ? ir::int16 : ir::int8)
                                      : (it.size == 2 ? ir::uint16 : ir::uint8);
        made.is_signed = it.is_signed;
        break;
      case type_kind::floating: made.held_as = it.size == 8 ? ir::float64 : ir::float32; break;
      case type_kind::pointer:
      case type_kind::null_pointer:
      case type_kind::lvalue_reference:
      case type_kind::rvalue_reference:
        made.is_pointer = made.holds_pointers = true;
        made.unit = unit_of(it.target);
        break;
      case type_kind::array: {
        const layout& element = (*this)[it.target];
        made = {which, {}, element.size * it.length, element.alignment, element.scalars * it.length};
        made.holds_pointers = element.holds_pointers;
        made.is_packed = element.is_packed;
        break;
      }
      default:
        made.is_scalar = made.is_pointer = made.holds_pointers = it.role == record_role::window;
        made.scalars = made.is_scalar ? 1 : 0;
        for (int i = 0; i < it.fields.count; ++i) {
          const field& declared = types_.fields[it.fields.first + i];
          const layout& member = (*this)[declared.type];
          made.is_packed =
              made.is_packed || member.is_packed || (declared.offset | made.alignment) % member.alignment != 0;
          made.scalars += member.scalars;
          made.holds_pointers = made.holds_pointers || member.holds_pointers;
        }
    }
    return made;
  }

  // It measures nothing, because a record may point to its own type.
  [[nodiscard]] constexpr int unit_of(type_id target) const {
    const type& it = types_[target];
    if (it.kind == type_kind::array || it.kind == type_kind::enumeration) return unit_of(it.target);
    return it.alignment > largest_unit ? largest_unit : it.alignment > 0 ? it.alignment : 1;
  }

  constexpr void add_parts(const layout& form, int offset) {
    const type& it = types_[form.type];
    if (form.is_scalar) {
      parts_.add({&form, offset});
    } else if (it.kind == type_kind::array) {
      const layout& element = element_of(form);
      for (int i = 0; i < it.length && element.scalars > 0; ++i) add_parts(element, offset + (i * element.size));
    } else {
      for (int i = 0; i < it.fields.count; ++i) {
        const field& member = types_.fields[it.fields.first + i];
        add_parts((*this)[member.type], offset + member.offset);
      }
    }
  }

  const type_table& types_;
  pool<layout> layouts_;
  zeroed<layout*> known_;
  pool<part> parts_;
  layout pointers_[largest_unit + 1];
};

}  // namespace sheen::generator::lower
