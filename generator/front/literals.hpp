// Literals, as expressions.
#pragma once

#include <sheen/generator/front/scalars.hpp>
#include <sheen/generator/text/standard_macros.hpp>

namespace sheen::generator {

constexpr type_id type_of_literal(literal_type type) {
  constexpr type_id types[] = {no_type,     char_type,          char8_type,     char16_type,
                               char32_type, wide_char_type,     int_type,       unsigned_type,
                               long_type,   unsigned_long_type, long_long_type, unsigned_long_long_type,
                               half_type,   float_type,         double_type};
  return types[static_cast<int>(type)];
}

constexpr expression_id make_literal(reader& r, literal value, position where) {
  const type_id type = type_of_literal(value.type);
  if (type != half_type)
    return make_constant(r, type, type < half_type ? wrapped(value.bits, r.types[type]) : value.bits, where);
  return unrounded_half(r, make_constant(r, float_type, value.bits, where));
}

constexpr expression_id read_literal(reader& r) {
  const position where = here(r);
  const bool is_number = r.tokens[r.at].kind == token_kind::number;
  const literal value = is_number ? read_number(r.texts.spell(where)) : read_character(r.texts.spell(where));
  if (value.type == literal_type::unsupported)
    refuse(where, "a device has no literal of the form " + text_at(r, where),
           "use a literal of an integer type, float or double; a user-defined one can initialise a constexpr variable "
           "outside the function");
  advance(r);
  const expression_id made = make_literal(r, value, where);
  if (is_number && value.type < literal_type::half) r.nodes[made].index = 1;
  return made;
}

/// Adjacent string literals, as one array.
constexpr expression_id read_string(reader& r) {
  const position where = here(r);
  const int first = r.ir.data.size();
  int length = 0;
  const auto append = [&](std::uint32_t byte) {
    if (length % 4 == 0) r.ir.data.add(0);
    r.ir.data[first + (length / 4)] |= byte << (length % 4 * 8);
    ++length;
  };
  for (; r.tokens[r.at].kind == token_kind::string; advance(r)) {
    const spelling text = r.texts.spell(here(r));
    bool is_plain = text.bytes[0] == '"' && text.bytes[text.size - 1] == '"';
    for (int at = 1; is_plain && at < text.size - 1;) {
      const std::int64_t unit = read_code_unit(text, at);
      is_plain = unit >= 0 && unit < 256;
      append(static_cast<std::uint32_t>(unit & 255));
    }
    if (!is_plain)
      refuse(here(r), "a device has only plain strings of char", "remove the prefix, suffix or Unicode escape");
  }
  append(0);
  const type_id type = r.types.array_of(char_type, length);
  require_usable(r, type, where);
  return make_static(r, type, first, where);
}

}  // namespace sheen::generator
