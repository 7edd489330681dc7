// `memcpy`, `memmove` and `memset`. Bytes move in the largest pieces that the types and the count allow.
#pragma once

#include <sheen/generator/lower/lowering.hpp>

namespace sheen::generator::lower {

/// Up to so many bytes move without a loop.
inline constexpr int unrolled_byte_limit = 256;

/// A place, or else a word that has the filling in each byte.
struct lowering::byte_source {
  value place{}, filling{};
};

constexpr value lowering::move_bytes(const function& callee, const argument* arguments) {
  const bool fills = callee.built_in == intrinsic::fill_bytes;
  const layout& to_form = forms_[tree_.types[parameter(callee, 0).type].target];
  const layout& from_form = fills ? to_form : forms_[tree_.types[parameter(callee, 1).type].target];
  const value size = compute_.width.low_word(arguments[2].given);
  const std::int64_t factor = known_factor(arguments[2].given);
  if (factor == 0) return arguments[0].given;

  const layout* piece = piece_of(arguments[0].given, to_form, factor, at_[size].is_constant);
  if (const layout* other = fills ? nullptr : piece_of(arguments[1].given, from_form, factor, at_[size].is_constant);
      other && (!piece || other->size > piece->size))
    piece = other;
  if (!piece)
    piece = &forms_.bits(places_.common_unit(arguments[0].given, fills ? places_.null : arguments[1].given,
                                             static_cast<int>(ir::common_divisor(factor, 4))));
  while (piece->element && piece->size > unrolled_byte_limit) piece = piece->element;

  const auto differs = [&](int operand, const layout& form) {
    return form.type != piece->type || memory_.may_have_other_type(arguments[operand].given);
  };
  if (fills ? arguments[1].given != code_.number(0) : differs(1, from_form))
    memory_.use_padding(*piece, memory::padding_written);
  if (!fills && differs(0, to_form)) memory_.use_padding(*piece, memory::padding_read);

  // A copy may reach beyond the object that a pointer's type describes.
  const auto view = [&](value place, const layout& form) {
    if (!at_[size].is_constant || factor > form.size) places_.depend_on_surroundings(place, 0);
    return piece->type == form.type && factor == form.size && at_[size].is_constant
               ? place
               : memory_.reinterpret(place, form, forms_[void_type]);
  };
  const value to = view(arguments[0].given, to_form);
  const byte_source from = fills ? byte_source{{}, compute_.times(compute_.mask(arguments[1].given, 0xFF), 0x01010101)}
                                 : byte_source{view(arguments[1].given, from_form)};
  if (at_[size].is_constant && factor <= unrolled_byte_limit) {
    move_piece(to, from, *piece, static_cast<int>(factor / piece->size));
    return arguments[0].given;
  }

  const value count = compute_.divide(size, code_.number(piece->size));
  const bool may_overlap = !fills && places_.may_overlap(to, 1 << 30, from.place, 1 << 30);
  const value goes_down = may_overlap ? places_.compare(opcode::greater, to, from.place) : code_.truth(false);
  const auto move_one = [&](value done) {
    const value index = compute_.select(goes_down, compute_.subtract(compute_.plus(count, -1), done), done);
    move_piece(places_.advance(to, index, piece->size),
               {fills ? value{} : places_.advance(from.place, index, piece->size), from.filling}, *piece, 1);
  };
  flow_.count(0, count, move_one);
  return arguments[0].given;
}

/// The type of a pointer, if bytes can move as objects of it without any being lost in padding.
constexpr const layout* lowering::piece_of(value place, const layout& form, std::int64_t factor, bool is_exact) {
  if (form.scalars == 0 || factor % form.size != 0) return nullptr;
  const bool is_dense =
      form.uniform && form.uniform->held_as != ir::boolean && form.scalars * form.uniform->size == form.size;
  const bool is_one =
      is_exact && factor == form.size && !places_[place].condition && !places_.objects[places_[place].root].original;
  return is_dense || is_one || form.holds_pointers ? &form : nullptr;
}

// All is read before anything is written, since the two may overlap.
constexpr void lowering::move_piece(value to, const byte_source& from, const layout& piece, int count) {
  if (piece.scalars > unrolled_byte_limit && (from.place || from.filling == code_.number(0)))
    return memory_.copy(to, from.place, piece);
  const part* parts = forms_.parts_of(piece);
  const auto offset_of = [&](int i) { return (i / piece.scalars * piece.size) + parts[i % piece.scalars].offset; };
  const value words[] = {from.filling, from.filling};
  list<value> moved;
  for (int i = 0; i < count * piece.scalars; ++i) {
    const layout& form = *parts[i % piece.scalars].form;
    if (!from.place && !form.uniform && from.filling != code_.number(0)) memory_.refuse_bytes(form);
    moved.push(from.place     ? memory_.load(places_.offset_by(from.place, offset_of(i)), form)
               : form.uniform ? packed_.unpack(words, 0, form.held_as)
                              : memory_.zero(form));
  }
  for (int i = 0; i < moved.size(); ++i)
    memory_.store(places_.offset_by(to, offset_of(i)), *parts[i % piece.scalars].form, moved[i]);
}

/// What a count is sure to be a multiple of: itself, if it is a constant.
constexpr std::int64_t lowering::known_factor(value number) const {
  const ir::instruction& it = at_[number];
  if (it.is_constant) return static_cast<std::uint32_t>(it.bits);
  const auto bounded = [](std::int64_t factor) { return factor > 0 && factor < (1 << 24) ? factor : 1; };
  switch (it.code) {
    case opcode::convert: return it.of == ir::int64 && at_[it.a].of == ir::int32 ? known_factor(it.a) : 1;
    case opcode::multiply: return bounded(bounded(known_factor(it.a)) * bounded(known_factor(it.b)));
    case opcode::shift_left: return at_[it.b].is_constant && at_[it.b].bits < 24 ? 1 << at_[it.b].bits : 1;
    default: return 1;
  }
}

}  // namespace sheen::generator::lower
