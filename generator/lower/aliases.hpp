// Reads and writes an object through another type than its own: after a cast of a pointer, through a union of mixed
// types, or as a bit-field.
//
// Buffers hold bytes, and take any access. Other objects are scalars, from which an access has to be put together. So a
// cast leads to an alias of the object, and only accesses through an alias pay for that.
#pragma once

#include <sheen/generator/lower/memory.hpp>

namespace sheen::generator::lower {

/// An object of mixed types is copied to an array of words for each access at a computed offset.
inline constexpr int mixed_scalar_limit = 256;

constexpr bool memory::holds_bytes(const object& whole) const {
  return whole.kind == storage::table || whole.kind == storage::zeros ||
         (whole.kind == storage::buffer && !whole.is_planar) ||
         (whole.kind == storage::shared && code.object_of(whole.base).unit == 4);
}

constexpr value memory::with_alias(const pointer& it, const alias& wanted) {
  const std::uint64_t shape =
      wanted.width ? (wanted.width << 3) | wanted.first_bit
      : wanted.hint
          ? alias_keys_(alias_keys_(wanted.hint->type, wanted.start), (2 * wanted.stride) + wanted.is_bounded) << 10
          : 0;
  int& root = alias_roots_[it.root, shape];
  if (!root) {
    object made{storage::alias, nullptr, places.objects[it.root].birth, {}, aliases_.add(wanted)};
    made.original = it.root;
    root = places[places.add_object(made)].root;
  }
  return places.with_object(it, root);
}

constexpr value memory::bit_field(value first_byte, const field& declared) {
  return places.map(first_byte, [&](value leaf) {
    return with_alias(places[leaf], {.first_bit = declared.first_bit, .width = declared.width});
  });
}

constexpr value memory::reinterpret(value given, const layout& from, const layout& to) {
  return places.map(given, [&](value leaf) {
    const pointer& it = places[leaf];
    const int root = places.underlying(it.root);
    const object& whole = places.objects[root];
    if (!whole.form) return leaf;
    const auto is_aligned = [&](int size) { return it.scale % size == 0 && it.offset % size == 0; };
    const layout* scalar = whole.form->uniform;
    bool is_own = holds_bytes(whole)
                      ? is_aligned(to.alignment < largest_unit ? to.alignment : largest_unit)
                      : scalar && to.uniform && scalar->held_as == to.uniform->held_as && is_aligned(scalar->size);
    if (const frame around = is_own || to.is_scalar || to.scalars == 0 ? frame{} : frame_of(it, to.size); around.form) {
      const auto is_wanted = [&](const part& each) {
        return each.form->type == to.type && each.offset == around.offset;
      };
      const part found = forms.part_at(*around.form, around.offset, is_wanted);
      is_own = found.form && is_wanted(found);
    }
    if (is_own) return root == it.root ? leaf : places.with_object(it, root);
    return root == it.root ? with_alias(it, describe_source(it, from)) : leaf;
  });
}

// A pointer into an array cannot leave it, which says what a computed offset will find.
constexpr memory::alias memory::describe_source(const pointer& it, const layout& source) {
  const layout& whole = *places.objects[it.root].form;
  if (source.scalars == 0 || whole.uniform || whole.is_packed) return {};
  if (it.index) {
    if (it.scale < source.size) return {.hint = source.element ? source.uniform : nullptr, .is_bounded = true};
    return {&source, static_cast<int>(it.offset % it.scale), it.scale, source.element || it.scale == source.size};
  }
  const auto repeats_source = [&](const part& each) {
    return each.form->element && each.form->element->type == source.type;
  };
  const part array = forms.part_at(whole, static_cast<int>(it.offset), repeats_source);
  if (array.form && repeats_source(array))
    return {&source, static_cast<int>(it.offset % source.size), source.size, true};
  return {.hint = source.element ? source.uniform : nullptr, .is_bounded = true};
}

constexpr memory::frame memory::frame_of(const pointer& it, int size) {
  const object& whole = places.objects[places.underlying(it.root)];
  const alias& cast = aliases_[places.objects[it.root].original ? places.objects[it.root].number : 0];
  const bool is_array = whole.kind == storage::buffer || whole.kind == storage::shared;
  const auto periodic = [&](const layout& form, int start, int period) {
    return frame{&form, static_cast<int>((((it.offset - start) % period) + period) % period), period};
  };
  if (!it.index && !is_array) return {whole.form, static_cast<int>(it.offset), 0};
  for (const layout* each = is_array ? whole.form : whole.form->element; each; each = each->element) {
    if (each->size > 0 && it.scale % each->size == 0) return periodic(*each, 0, each->size);
  }
  if (cast.stride && it.scale % cast.stride == 0) {
    const frame found = periodic(*cast.hint, cast.start, cast.stride);
    if (found.offset + size <= cast.hint->size || cast.stride == cast.hint->size) return found;
  }
  const layout* scalar = uniform_scalar(it);
  return scalar && it.scale % scalar->size == 0 ? periodic(*scalar, 0, scalar->size) : frame{};
}

constexpr const layout* memory::uniform_scalar(const pointer& it) {
  const layout* own = places.objects[places.underlying(it.root)].form->uniform;
  const alias& cast = aliases_[places.objects[it.root].original ? places.objects[it.root].number : 0];
  return own ? own : cast.hint && cast.is_bounded ? cast.hint->uniform : nullptr;
}

constexpr value memory::access_alias(const pointer& it, const layout& form, value stored) {
  const object& cast = places.objects[it.root];
  if (cast.kind == storage::host)
    refuse(blamed, "a device does not have the text that this reads",
           "use it only in an error message, or write it as a literal");
  const value place = places.with_object(it, cast.original);
  if (aliases_[cast.number].width) return access_bits(place, aliases_[cast.number], form, stored);
  if (holds_bytes(places.objects[cast.original])) return access(place, form, stored);
  if (const frame around = frame_of(it, form.size); around.form) return access_parts(place, around, form, stored);
  if (form.is_pointer || form.is_extended) refuse_bytes(form);
  const layout* scalar = uniform_scalar(it);
  const layout& whole = *places.objects[cast.original].form;
  if (stored <= 0 || !code.at[stored].is_constant || code.at[stored].bits != 0)
    use_padding(scalar && !whole.uniform ? *aliases_[cast.number].hint : whole,
                stored ? padding_written : padding_read);
  return scalar ? access_shifted(places[place], *scalar, form, stored) : access_copy(places[place], form, stored);
}

constexpr void memory::refuse_bytes(const layout& form) const {
  if (form.is_extended) refuse_extended();
  refuse(blamed, "this takes a pointer for bytes or bytes for a pointer, and a pointer has no bytes on a device",
         "copy the object with its own type, or keep an index in place of the pointer");
}

// Without a `byte`, it is all the padding in the object.
constexpr void memory::use_padding(const layout& form, padding_use how, int byte) {
  if (form.is_scalar || byte >= form.size) return;
  if (const part child = forms.child_at(form, byte); child.form)
    return use_padding(*child.form, how, byte - child.offset);
  if (form.element) return use_padding(*form.element, how);
  int filled = 0;
  forms.each_field(form.type, [&](const layout& member, int /*offset*/) {
    if (member.scalars == 0) return;
    filled += member.size;
    if (byte < 0) use_padding(member, how);
  });
  if (byte >= 0 || filled < form.size) padding_uses_[form.type] |= how;
  if (padding_uses_[form.type] == (padding_read | padding_written))
    refuse(blamed,
           "the padding of " + quoted(tree.types[form.type].label) +
               " is written and read as bytes, and a device does not keep it",
           "fill its gaps with named members");
}

constexpr bool memory::may_have_other_type(value place) const {
  const object& whole = places.objects[places[place].root];
  return places[place].condition || whole.original || holds_bytes(whole);
}

constexpr value memory::access_parts(value place, const frame& around, const layout& form, value stored) {
  // The access lies from byte 8 on, so that each scalar that it touches has room.
  constexpr int start = 8;
  value words[7]{}, given[7]{};
  const auto scalar_at = [&](int byte) {
    const int within = around.period ? (around.offset + byte) % around.period : around.offset + byte;
    const part found = forms.part_at(*around.form, within, [](const part&) { return false; });
    return part{found.form, byte - (within - found.offset)};
  };
  const part first = scalar_at(0);
  if (first.form && first.offset == 0 && first.form->held_as == form.held_as && first.form->size == form.size)
    return access(place, *first.form, stored);
  const bool clears = stored > 0 && code.at[stored].is_constant && code.at[stored].bits == 0;
  if (form.is_pointer || form.is_extended) refuse_bytes(form);
  for (value& word : given) word = code.number(0);
  if (stored) out.packed.pack(given, start, stored);

  for (int byte = 0; byte < form.size;) {
    const part each = scalar_at(byte);
    if (!each.form && !clears) {
      const int within = around.period ? (around.offset + byte) % around.period : around.offset + byte;
      if (within >= 0) use_padding(*around.form, stored ? padding_written : padding_read, within);
    }
    byte = each.form ? each.offset + each.form->size : byte + 1;
    if (!each.form) continue;
    const value own = places.offset_by(place, each.offset);
    if (each.form->is_pointer || each.form->is_extended) {
      clears ? store(own, *each.form, zero(*each.form)) : refuse_bytes(*each.form);
      continue;
    }
    const bool is_covered = each.offset >= 0 && byte <= form.size;
    if (!stored || !is_covered) out.packed.pack(words, start + each.offset, load(own, *each.form));
    if (!stored) continue;
    value merged[7]{};
    for (int i = 0; i < 7; ++i) {
      const int covered = 4 * i < start || 4 * i >= start + form.size ? 0 : form.size;
      const std::uint32_t kept = covered >= 4 ? 0 : ~std::uint32_t{0} << (8 * covered);
      merged[i] =
          words[i] && kept ? compute.merge(covered ? compute.mask(words[i], kept) : words[i], given[i]) : given[i];
    }
    store(own, *each.form, out.packed.unpack(merged, start + each.offset, each.form->held_as));
  }
  for (value& word : words) word = word ? word : code.number(0);
  return stored ? value{} : out.packed.unpack(words, start, form.held_as);
}

// Only the running kernel knows where in a scalar the access starts, so it goes in pieces that cannot straddle two.
constexpr value memory::access_shifted(const pointer& it, const layout& scalar, const layout& form, value stored) {
  const int size = static_cast<int>(
      ir::common_divisor(ir::common_divisor(it.scale, it.offset), ir::common_divisor(scalar.size, form.size)));
  const ir::type wide = scalar.size == 8 ? ir::int64 : ir::int32;
  const value ones = compute.constant((std::uint64_t{1} << (8 * size)) - 1, wide);
  value words[2]{};
  if (stored) out.packed.pack(words, 0, stored);
  for (int byte = 0; byte < form.size; byte += size) {
    const value at = compute.plus(places.place_of(it, 1), byte);
    const value own = places.make({it.root, compute.divide(at, code.number(scalar.size)), scalar.size});
    const value shift = compute.shift_left(compute.mask(at, scalar.size - 1), 3);
    const value held = load(own, scalar);
    const value bits = scalar.size < 4 ? compute.convert(held, false, wide, false) : compute.bit_cast(held, wide);
    if (!stored) {
      const value piece = compute.binary(opcode::bit_and, compute.binary(opcode::shift_right, bits, shift), ones);
      out.packed.pack(words, byte, compute.truncate(compute.width.low_word(piece), forms.bits(size).held_as));
      continue;
    }
    const value piece = compute.convert(out.packed.unpack(words, byte, forms.bits(size).held_as), false, wide, false);
    const value hole = compute.unary(opcode::complement, compute.binary(opcode::shift_left, ones, shift));
    const value made =
        compute.merge(compute.binary(opcode::bit_and, bits, hole), compute.binary(opcode::shift_left, piece, shift));
    store(own, scalar,
          scalar.size < 4 ? compute.truncate(made, scalar.held_as) : compute.bit_cast(made, scalar.held_as));
  }
  return stored ? value{} : out.packed.unpack(words, 0, form.held_as);
}

constexpr value memory::access_copy(const pointer& it, const layout& form, value stored) {
  const object& whole = places.objects[it.root];
  if (whole.form->holds_pointers || whole.form->is_extended) refuse_bytes(*whole.form);
  if (whole.form->scalars > mixed_scalar_limit || (whole.kind != storage::local && whole.kind != storage::neighbour)) {
    refuse(blamed,
           "this reaches bytes at a computed offset, in an object that has more than " + decimal(mixed_scalar_limit) +
               " numbers of mixed types",
           "cast a pointer to one of its arrays instead");
  }
  const layout& word = forms.bits(4);
  const value original = places.make({it.root});
  const value spare = local.make(forms[tree.types.array_of(word.type, (whole.form->size + 3) / 4)]);
  const value bytes = reinterpret(spare, word, forms.bits(1));
  const part* parts = forms.parts_of(*whole.form);
  for (int byte = 0; byte < whole.form->size; byte += 4) store(places.offset_by(spare, byte), word, code.number(0));
  for (int i = 0; i < whole.form->scalars; ++i)
    store(places.offset_by(bytes, parts[i].offset), *parts[i].form,
          load(places.offset_by(original, parts[i].offset), *parts[i].form));
  const value result = access(places.with_object(it, places[bytes].root), form, stored);
  for (int i = 0; stored && i < whole.form->scalars; ++i)
    store(places.offset_by(original, parts[i].offset), *parts[i].form,
          load(places.offset_by(bytes, parts[i].offset), *parts[i].form));
  return result;
}

constexpr value memory::access_bits(value first_byte, const alias& bits, const layout& form, value stored) {
  const layout& byte_form = forms.bits(1);
  const ir::type wide = bits.width > 32 ? ir::int64 : ir::int32;
  const auto shifted = [&](value given, int left) {
    return compute.binary(left < 0 ? opcode::shift_right : opcode::shift_left, given,
                          code.number(left < 0 ? -left : left));
  };
  value whole = stored ? compute.convert(stored, form.is_signed, wide, false) : compute.constant(0, wide);
  for (int byte = 0, low = -bits.first_bit; low < bits.width; ++byte, low += 8) {
    const value place = places.offset_by(first_byte, byte);
    const std::uint32_t own =
        (0xFF << (low < 0 ? -low : 0)) & (0xFF >> (low + 8 > bits.width ? low + 8 - bits.width : 0));
    const value before = stored && own == 0xFF ? code.number(0) : compute.width.low_word(load(place, byte_form));
    if (stored) {
      const value added = compute.mask(compute.width.low_word(shifted(whole, -low)), own);
      store(place, byte_form, compute.truncate(compute.merge(compute.mask(before, ~own), added), ir::uint8));
    } else {
      whole = compute.merge(whole, shifted(compute.convert(compute.mask(before, own), false, wide, false), low));
    }
  }
  if (stored) return {};
  const int spare = (8 * ir::size_of(wide)) - bits.width;
  if (form.is_signed) whole = compute.binary(opcode::shift_right, shifted(whole, spare), code.number(spare), true);
  return compute.convert(whole, form.is_signed, form.held_as, form.is_signed);
}

}  // namespace sheen::generator::lower
