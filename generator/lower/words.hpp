// Buffers and constant tables are arrays of 32-bit words that hold the host's bytes. This reads and writes scalars in
// them, at any alignment, with no 8-, 16- or 64-bit integers.
#pragma once

#include <bit>

#include <sheen/generator/lower/pointers.hpp>

namespace sheen::generator::lower {

/// The argument block, as far as the lowering needs it.
class block_addresses {
 public:
  constexpr virtual ~block_addresses() = default;
  /// The low or the high word.
  constexpr virtual id report_address(int which) = 0;
  /// As a view of words.
  constexpr virtual id tables() = 0;
};

class words {
 public:
  constexpr words(const program& ir, spirv::builder& code, arithmetic& compute, pointers& places)
      : ir_(ir), code_(code), compute_(compute), places_(places) {}

  /// Views the device address in two words as an array of vectors, each of `width` words.
  constexpr id view(id low, id high, int width, bool is_writable) {
    const id type =
        view_type(view_types_[width][is_writable ? 1 : 0], code_.vector_type(width), 4U * width, is_writable);
    return code_.emit(SpvOpBitcast, type, code_.emit(SpvOpCompositeConstruct, code_.vector_type(2), low, high));
  }

  /// Lets the threads of a group see each other's stores to the result after a barrier.
  constexpr void make_writes_coherent() {
    for (const id block : writable_blocks_) code_.decorate(SpvOpMemberDecorate, block, {0, SpvDecorationCoherent});
  }

  /// An interface block of one member.
  constexpr id block_of(id member) {
    const id block = code_.declare(SpvOpTypeStruct, {}, member);
    code_.decorate(SpvOpDecorate, block, {SpvDecorationBlock});
    code_.decorate(SpvOpMemberDecorate, block, {0, SpvDecorationOffset, 0});
    return block;
  }

  constexpr id load(id base, id index, int width = 1) {
    return code_.emit(SpvOpLoad, code_.vector_type(width), address(base, index, code_.vector_type(width)), {}, {},
                      aligned(width));
  }

  constexpr void store(id base, id index, id stored, int width = 1) {
    code_.emit(SpvOpStore, {}, address(base, index, code_.vector_type(width)), stored, {}, aligned(width));
  }

  constexpr id word_address(id base, id index) { return address(base, index, code_.word); }

  /// From a buffer or a table.
  constexpr id read(const pointer& place, const layout& form) {
    const pointer from = in_planes(place);
    object& whole = places_.objects[from.root];
    if (whole.kind == storage::buffer && form.size == 8 && is_aligned(from, 8))
      return unpack(load_words(from, 8).begin(), 0, form);
    id found[3]{};
    if (from.scale % 4 == 0) {
      const id first = places_.place_of(from, 4);
      const int byte = static_cast<int>(from.offset & 3);
      for (int i = 0; 4 * i < byte + form.size; ++i) found[i] = word_of(whole, compute_.plus(first, i));
      return unpack(found, byte, form);
    }
    const id bytes = places_.place_of(from, 1);
    const id first = compute_.shift_right(bytes, 2);
    const id shift = shift_of(bytes);
    id low = word_of(whole, first);
    if (is_aligned(from, form.size)) {
      found[0] = compute_.binary(op::shift_right, low, shift, compute_.unsigned_word);
      return unpack(found, 0, form);
    }
    for (int i = 0; 4 * i < form.size; ++i) {
      const id high = word_of(whole, compute_.plus(first, i + 1));
      found[i] = straddle(low, high, shift);
      low = high;
    }
    return unpack(found, 0, form);
  }

  /// To a buffer, whose words this invocation must own.
  constexpr void write(const pointer& place, const layout& form, id stored) {
    const pointer to = in_planes(place);
    const id base = places_.objects[to.root].base;
    id packed[2]{};
    pack(packed, 0, form, stored);
    const int piece = piece_size(to, form);
    for (int byte = 0; byte < form.size; byte += piece) {
      const pointer at{to.root, to.index, to.scale, to.offset + byte};
      const id index = places_.place_of(at, 4);
      id merged = packed[byte / 4];
      if (piece < 4) {
        const splice change = splice_in(at, piece, compute_.shift_right(merged, byte % 4 * 8));
        merged = compute_.merge(compute_.binary(op::bit_and, load(base, index), change.kept, compute_.unsigned_word),
                                change.added);
      }
      store(base, index, merged);
    }
  }

  static constexpr bool is_aligned(const pointer& it, int size) {
    return it.scale % size == 0 && it.offset % size == 0;
  }

  /// The most bytes of a scalar that are sure to lie in one word.
  static constexpr int piece_size(const pointer& it, const layout& form) {
    return form.size >= 4 && is_aligned(it, 4) ? 4 : form.size == 2 && is_aligned(it, 2) ? 2 : 1;
  }

  /// What replaces some bytes of a word: a mask of the others, and the new ones in their place.
  struct splice {
    id kept, added;
  };

  constexpr splice splice_in(const pointer& at, int size, id bits) {
    const std::uint32_t ones = (1U << (8 * size)) - 1;
    const id shift = shift_of(places_.place_of(at, 1));
    const id kept = compute_.unary(op::complement, shifted(code_.number(ones), shift), compute_.unsigned_word);
    return {kept, shifted(compute_.mask(bits, ones), shift)};
  }

  // A block is 4, 8 or 16 bytes of a buffer, aligned to that, as a word or a vector.

  constexpr id block_address(const pointer& at, int size) {
    const object& whole = places_.objects[at.root];
    const bool is_writable = whole.number == writable_buffer;
    id base = whole.base;
    if (size > 4) {
      id& known = view_types_[size / 4][is_writable];
      base = code_.emit(SpvOpBitcast, view_type(known, block_type(size), size, is_writable), code_.at[base].a);
    }
    const bool is_whole = at.index && at.scale % size == 0;
    if (size == 4 || !at.index || (!is_whole && (size % at.scale != 0 || at.offset % at.scale != 0)))
      return address(base, places_.place_of(at, size), block_type(size));

    // The blocks of a run share one address, and differ by a constant that a driver folds into each access.
    const std::int64_t rest = ((at.offset % size) + size) % size;
    const id number = is_whole ? compute_.times(at.index, at.scale / size)
                               : compute_.binary(op::shift_right, compute_.plus(at.index, rest / at.scale),
                                                 code_.number(std::countr_zero(static_cast<unsigned>(size / at.scale))),
                                                 compute_.signed_word);
    const id shared = address(base, number, block_type(size));
    if (at.offset == rest) return shared;
    return address(code_.emit(SpvOpBitcast, code_.at[base].type, shared), code_.number((at.offset - rest) / size),
                   block_type(size));
  }

  /// Of 8 bytes as one number, which is what an atomic operation needs.
  constexpr id long_address(const pointer& at) {
    const id view = view_type(long_view_type_, code_.long_word, 8, true);
    const id base = code_.emit(SpvOpBitcast, view, code_.at[places_.objects[at.root].base].a);
    return address(base, places_.place_of(at, 8), code_.long_word);
  }

  /// The words of any multiple of 4 bytes, which are aligned to the largest block that divides them.
  constexpr list<id> load_words(const pointer& from, int size) {
    const int piece = static_cast<int>(common_divisor(size, 16));
    list<id> found;
    for (int byte = 0; byte < size; byte += piece) {
      const id block = load_block({from.root, from.index, from.scale, from.offset + byte}, piece);
      for (const id word : words_of(block, piece)) found.push(word);
    }
    return found;
  }

  constexpr id load_block(const pointer& from, int size) {
    return code_.emit(SpvOpLoad, block_type(size), block_address(from, size), {}, {}, aligned(size / 4));
  }

  constexpr list<id> words_of(id block, int size) {
    list<id> found;
    for (int i = 0; 4 * i < size; ++i) found.push(size == 4 ? block : code_.extract(block, code_.word, i));
    return found;
  }

  /// The converse of `load_words`.
  constexpr void store_words(const pointer& to, const list<id>& bits) {
    const int width = static_cast<int>(common_divisor(bits.size(), 4));
    for (int i = 0; i < bits.size(); i += width) {
      const id block = width == 1 ? bits[i] : code_.construct(code_.vector_type(width), &bits[i], width);
      const pointer at{to.root, to.index, to.scale, to.offset + (4 * i)};
      code_.emit(SpvOpStore, {}, block_address(at, 4 * width), block, {}, aligned(width));
    }
  }

  constexpr int aligned(int width) {
    int& known = alignments_[width];
    return known ? known : known = code_.literals({SpvMemoryAccessAlignedMask, 4U * width});
  }

  /// The number of bits by which a byte offset is past the start of its word.
  constexpr id shift_of(id bytes) { return compute_.shift_left(compute_.mask(bytes, 3), 3); }

  /// The word that starts `shift` bits into `low`. It shifts twice, because a shift by 32 is undefined.
  constexpr id straddle(id low, id high, id shift) {
    const id upper = shifted(compute_.shift_left(high, 1), compute_.subtract(code_.number(31), shift));
    return compute_.merge(compute_.binary(op::shift_right, low, shift, compute_.unsigned_word), upper);
  }

  /// The scalar at a byte offset in some words.
  constexpr id unpack(const id* from, int byte, const layout& form) {
    const id low = bytes_at(from, byte, form.size);
    if (form.size == 8) return join(low, bytes_at(from, byte + 4, 4), form.held_as);
    if (form.size == 4) return compute_.bit_cast(low, form.held_as);
    if (form.held_as == code_.boolean) {
      return compute_.binary(op::not_equal, compute_.mask(low, 0xFF), code_.number(0), compute_.unsigned_word);
    }
    return !form.is_signed && (byte % 4) + form.size == 4 ? compute_.natural(low) : compute_.normalize(low, form);
  }

  /// Adds a scalar to some words, in which none stands for zero.
  constexpr void pack(id* to, int byte, const layout& form, id scalar) {
    if (form.size == 8) {
      put_bytes(to, byte, 4, half_of(scalar, 0));
      put_bytes(to, byte + 4, 4, half_of(scalar, 1));
    } else if (form.held_as == code_.boolean) {
      put_bytes(to, byte, 1, compute_.select(scalar, code_.number(1), code_.number(0)));
    } else if (form.is_signed && form.size < 4) {
      put_bytes(to, byte, form.size, compute_.mask(scalar, (1U << (8 * form.size)) - 1));
    } else {
      put_bytes(to, byte, form.size, compute_.bit_cast(scalar, code_.word));
    }
  }

  [[nodiscard]] constexpr bool may_buffer_tables() const { return ir_.data.size() > ir_.inline_table_words; }

  block_addresses* block = nullptr;
  list<run> buffered_tables;  ///< In `program::data`. They follow each other in their buffer.
  int buffered_words = 0;

 private:
  // Pointers count bytes as the host lays them out, even in a planar buffer, all of whose scalars have one size.
  constexpr pointer in_planes(const pointer& it) {
    const object& whole = places_.objects[it.root];
    if (!whole.plane_length) return it;
    const int size = whole.form->size;
    const int unit = size / whole.form->scalars;
    id element{}, field{};
    if (it.scale % size == 0) {
      element = places_.place_of(it, size);
      field = code_.number(((it.offset % size) + size) % size / unit);
    } else {
      const id scalar = places_.place_of(it, unit);
      element = compute_.binary(op::divide, scalar, code_.number(whole.form->scalars), compute_.unsigned_word);
      field = compute_.subtract(scalar, compute_.times(element, whole.form->scalars));
    }
    return {it.root, compute_.add(element, compute_.multiply(field, whole.plane_length)), unit};
  }

  constexpr id shifted(id bits, id shift) {
    return compute_.binary(op::shift_left, bits, shift, compute_.unsigned_word);
  }

  constexpr id view_type(id& known, id element, std::uint32_t stride, bool is_writable) {
    if (known) return known;
    const id array = code_.declare(SpvOpTypeRuntimeArray, {}, element);
    code_.decorate(SpvOpDecorate, array, {SpvDecorationArrayStride, stride});
    const id block = block_of(array);
    is_writable ? writable_blocks_.push(block)
                : code_.decorate(SpvOpMemberDecorate, block, {0, SpvDecorationNonWritable});
    return known = code_.pointer_type(SpvStorageClassPhysicalStorageBuffer, block);
  }

  constexpr id block_type(int size) { return code_.vector_type(size / 4); }

  constexpr id address(id base, id index, id element) {
    ++code_.hazards;
    const id type = code_.pointer_type(SpvStorageClassPhysicalStorageBuffer, element);
    const id made = code_.emit(SpvOpAccessChain, type, base, code_.number(0), places_.failure.guarded(index));
    code_.at[made].is_watched = true;
    return made;
  }

  constexpr id word_of(object& whole, id index) {
    if (whole.kind == storage::buffer) return load(whole.base, index);
    const int count = (whole.form->size + 3) / 4;
    if (const spirv::instruction& known = code_.at[index]; known.is_constant) {
      return code_.number(known.bits < std::uint64_t(count) ? ir_.data[whole.number + static_cast<int>(known.bits)]
                                                            : 0);
    }
    if (!whole.base && !whole.buffered_at) place_table(whole, count);
    if (whole.buffered_at) return load(block->tables(), compute_.plus(index, whole.buffered_at - 1));
    ++code_.hazards;
    const id type = code_.pointer_type(SpvStorageClassPrivate, code_.word);
    return code_.emit(SpvOpLoad, code_.word,
                      code_.emit(SpvOpAccessChain, type, whole.base, places_.failure.guarded(index)));
  }

  /// Drivers take long to compile the tables in a module, so those beyond an allowance go in a buffer.
  constexpr void place_table(object& whole, int count) {
    if (may_buffer_tables() && inline_words_ + count > ir_.inline_table_words) {
      whole.buffered_at = 1 + buffered_words;
      buffered_tables.push({whole.number, count});
      buffered_words += count;
    } else {
      whole.base = declare_table(whole, count);
      inline_words_ += count;
    }
  }

  // A packed type may be read one word past its end.
  constexpr id declare_table(const object& whole, int count) {
    list<id> items;
    for (int i = 0; i < count; ++i) items.push(code_.number(ir_.data[whole.number + i]));
    if (whole.form->alignment < 4) items.push(code_.number(0));
    const id type = code_.array_type(code_.word, items.size());
    const int operands[] = {SpvStorageClassPrivate, code_.declare(SpvOpConstantComposite, type, {},
                                                                  code_.tail_of(items.begin(), items.size()))};
    const id address_type = code_.pointer_type(SpvStorageClassPrivate, type);
    const id made = code_.declare(SpvOpVariable, address_type, {}, code_.tail_of(operands, 2, 1));
    code_.decorate(SpvOpDecorate, made, {SpvDecorationNonWritable});
    return made;
  }

  /// A word whose lowest `size` bytes are those at an offset.
  constexpr id bytes_at(const id* from, int byte, int size) {
    const int skip = byte % 4;
    if (skip == 0) return from[byte / 4];
    const id low = compute_.shift_right(from[byte / 4], 8 * skip);
    return skip + size <= 4 ? low : compute_.merge(low, compute_.shift_left(from[(byte / 4) + 1], 32 - (8 * skip)));
  }

  constexpr void put_bytes(id* to, int byte, int size, id bits) {
    const int skip = byte % 4;
    put_bits(to[byte / 4], skip == 0 ? bits : compute_.shift_left(bits, 8 * skip));
    if (skip + size > 4) put_bits(to[(byte / 4) + 1], compute_.shift_right(bits, 32 - (8 * skip)));
  }

  constexpr void put_bits(id& word, id bits) { word = word ? compute_.merge(word, bits) : bits; }

  constexpr id join(id low, id high, id type) {
    if (code_.at[low].is_constant && code_.at[high].is_constant) {
      return code_.constant(type, code_.at[low].bits | code_.at[high].bits << 32);
    }
    return code_.emit(SpvOpBitcast, type, code_.emit(SpvOpCompositeConstruct, code_.vector_type(2), low, high));
  }

  constexpr id half_of(id wide, int which) {
    if (code_.at[wide].is_constant) return code_.number(static_cast<std::int64_t>(code_.at[wide].bits >> (32 * which)));
    return code_.extract(code_.emit(SpvOpBitcast, code_.vector_type(2), wide), code_.word, which);
  }

  const program& ir_;
  spirv::builder& code_;
  arithmetic& compute_;
  pointers& places_;
  id view_types_[5][2]{}, long_view_type_{};
  list<id> writable_blocks_;
  int alignments_[5]{};
  int inline_words_ = 0;
};

}  // namespace sheen::generator::lower
