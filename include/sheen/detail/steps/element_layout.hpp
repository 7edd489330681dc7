// Lists the numbers in an element, so that the run time can compare them and skip the padding.
#pragma once

#include <cstddef>
#include <cstdint>
#include <meta>
#include <string_view>

#include <sheen/detail/runtime/element_type.hpp>
#include <sheen/detail/runtime/untyped_array.hpp>
#include <sheen/generator/reflect/captures.hpp>

namespace sheen::detail {

/// The type of the two parts of GCC's own complex numbers, which `std::complex` holds. Null for any other type.
consteval std::meta::info complex_part(std::meta::info type) {
  __extension__ using of_float = __complex__ float;
  __extension__ using of_double = __complex__ double;
  if (std::meta::is_same_type(type, ^^of_float)) return ^^float;
  if (std::meta::is_same_type(type, ^^of_double)) return ^^double;
#ifdef __STDCPP_FLOAT16_T__
  __extension__ using of_half = __complex__ _Float16;
  if (std::meta::is_same_type(type, ^^of_half)) return ^^_Float16;
#endif
  return {};
}

/// Appends the entries of a type to `fields`, unless that is null, and returns how many they are.
consteval std::uint32_t list_fields(element_field* fields, std::meta::info type, element_field entry) {
  std::uint32_t count = 1;
  const auto rest = [&] consteval { return fields == nullptr ? nullptr : fields + count; };
  if (std::meta::is_enum_type(type)) type = std::meta::underlying_type(type);
  if (entry.bits == 0) entry.bits = 8 * std::meta::size_of(type);

  if (std::meta::is_array_type(type)) {
    entry.kind = field_kind::array;
    count += list_fields(rest(), std::meta::remove_extent(type), {});
  } else if (std::meta::is_class_type(type)) {
    for (const std::meta::info part : generator::subobjects_in(type)) {
      element_field member{.first_bit = static_cast<std::uint64_t>(std::meta::offset_of(part).total_bits())};
      if (std::meta::is_bit_field(part)) member.bits = std::meta::bit_size_of(part);
      // The standard library's own names, such as that of the array in a std::array, would only confuse.
      if (fields != nullptr && !std::meta::is_base(part) && std::meta::has_identifier(part) &&
          std::meta::identifier_of(part).data()[0] != '_') {
        member.name = std::meta::identifier_of(part).data();
      }
      count += list_fields(rest(), std::meta::type_of(part), member);
    }
  } else if (const std::meta::info part = complex_part(std::meta::remove_cv(type)); part != std::meta::info{}) {
    entry.is_complex = true;
    count += list_fields(rest(), part, {.name = "real()"});
    count += list_fields(rest(), part, {.name = "imag()", .first_bit = entry.bits / 2});
  } else if (std::meta::is_floating_point_type(type)) {
    entry.kind = field_kind::floating;
  } else if (std::meta::is_integral_type(type)) {
    entry.kind = std::meta::is_signed_type(type) ? field_kind::signed_integer : field_kind::unsigned_integer;
  }
  entry.entries = count;
  if (fields != nullptr) *fields = entry;
  return count;
}

template <class T> struct element_layout {
  consteval element_layout() {
    list_fields(fields, ^^T,
                {
                });
  }
  element_field fields[list_fields(nullptr, ^^T,
                                   {
                                   })];
};

/// Hidden, since two plugins may give one name to different types.
template <class T> [[gnu::visibility("hidden")]] inline constexpr element_layout<T> layout_of;

/// Null unless it is plain data.
template <class T> const element_field* fields_of() {
  if constexpr (plain_data<T>)
    return layout_of<T>.fields;
  else
    return nullptr;
}

}  // namespace sheen::detail
