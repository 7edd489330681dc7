// Literals, as expressions.
#pragma once

#include <sheen/generator/front/constants/constants.hpp>

namespace sheen::generator {

constexpr type_id type_of_literal(literal_type type) {
  constexpr type_id types[] = {no_type,     char_type,          char8_type,     char16_type,
                               char32_type, wide_char_type,     int_type,       unsigned_type,
                               long_type,   unsigned_long_type, long_long_type, unsigned_long_long_type,
                               half_type,   float_type,         double_type};
  return types[static_cast<int>(type)];
}

constexpr expression_id make_literal(reader& r, literal value, position where) {
  if (value.type >= literal_type::extended)
    return make_constant(r, value.type == literal_type::extended ? long_double_type : float128_type,
                         r.types.extended.add(value.extended), where);
  const type_id type = type_of_literal(value.type);
  if (type != half_type)
    return make_constant(r, type, type < half_type ? wrapped(value.bits, r.types[type]) : value.bits, where);
  return unrounded_half(r, make_constant(r, float_type, value.bits, where));
}

/// The argument for a literal operator, as a constant for the host.
constexpr type_id literal_argument(reader& r, spelling number, type_id parameter) {
  const literal value = read_number(number);
  if (value.type >= literal_type::signed_int && value.type < literal_type::half)
    return parameter == unsigned_long_long_type ? r.types.derived(type_kind::constant, parameter, value.bits) : no_type;
  if (value.type != literal_type::double_precision || parameter != long_double_type) return no_type;
  list<unsigned char> suffixed;
  for (int i = 0; i <= number.size; ++i) suffixed.push(i < number.size ? number.bytes[i] : 'L');
  const literal exact = read_number({suffixed.begin(), suffixed.size()});
  if (exact.type != literal_type::extended) return no_type;
  return r.types.derived(type_kind::constant, parameter, r.types.extended.add(exact.extended));
}

/// The host compiler calls the operator, so it has to be `constexpr`.
constexpr expression_id user_defined_literal(reader& r, position where) {
  const spelling text = r.texts.spell(where);
  int digits = 0;
  while (digits < text.size && text.bytes[digits] != '_') ++digits;
  const std::string suffix = to_string({text.bytes + digits, text.size - digits});
  const bool is_number = r.texts.token_at(where).kind == token_kind::number;
  const run functions = is_number && !suffix.empty()
                            ? lookup(r, name_of(suffix), where, sketch_of('_', suffix.size()), false).overloads
                            : run{};
  for (int i = functions.first; i < functions.first + functions.count; ++i) {
    if (r.known.overloads[i].function->is_template) continue;
    const routine& target = routine_of(r, *r.known.overloads[i].function, where);
    const type_id result = r.types[target.signature].target;
    list<type_id> argument;
    argument.push(literal_argument(r, {text.bytes, digits}, argument_at(r, target.signature, 0)));
    if (!argument[0]) continue;
    require_usable(r, result, where);
    const int first = r.tree.data.size();
    if (r.host.evaluate(target.entity, argument, r.tree.data))
      return make_load(r, host_object(r, result, first, where));
  }
  refuse(where, "a device has no literal of the form " + text_at(r, where),
         "use an integer, a float, a double, or a constexpr literal operator of your own that takes a number");
}

constexpr expression_id read_literal(reader& r) {
  const position where = here(r);
  const bool is_number = r.tokens[r.at].kind == token_kind::number;
  const literal value = is_number ? read_number(r.texts.spell(where)) : read_character(r.texts.spell(where));
  advance(r);
  if (value.type == literal_type::unsupported) return user_defined_literal(r, where);
  const expression_id made = make_literal(r, value, where);
  if (is_number && value.type < literal_type::half) r.nodes[made].index = 1;
  return made;
}

/// Adjacent string literals, as one array.
constexpr expression_id read_string(reader& r) {
  const position where = here(r);
  const int first = r.tree.data.size();
  int length = 0;
  const auto append = [&](std::uint32_t byte) {
    if (length % 4 == 0) r.tree.data.add(0);
    r.tree.data[first + (length / 4)] |= byte << (length % 4 * 8);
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
