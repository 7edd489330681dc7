// A module's buffers, tables and shared memory are arrays of 32-bit words that hold the host's bytes. This rewrites
// each access as accesses to whole words or vectors of them, so that a module needs no 8-, 16- or 64-bit storage.
//
// Afterwards an access has an index, and a scale that is its own size. Only one to a vector has an offset.
#pragma once

#include <bit>
#include <cstdint>

#include <sheen/generator/ir/builder.hpp>

namespace sheen::generator::spirv {

using ir::opcode;
using ir::value;

/// Thrown if the argument block has no room for the address of one.
struct needs_table_buffer {};

class word_accesses {
 public:
  /// Drivers take long to compile the tables in a module, so those beyond an allowance of words go in a buffer.
  constexpr word_accesses(ir::builder& out, bool is_workgroup_kernel, int table_allowance)
      : out_(out), is_workgroup_kernel_(is_workgroup_kernel), table_allowance_(table_allowance) {}

  constexpr void run() {
    for (ir::function& whole : code_.functions) {
      if (!whole.has_accesses) continue;
      const ir::editing edited(code_, whole);
      for (value each = whole.self; each != whole.last; each = at_[each].next) {
        if (at_[each].code == opcode::read || at_[each].code == opcode::write || at_[each].code == opcode::atomic)
          rewrite(each);
      }
    }
  }

  list<generator::run> buffered_tables;  ///< In `kernel::data`. They follow each other in their buffer.
  int buffered_words = 0;

 private:
  using address = ir::kernel::address;

  constexpr void rewrite(value each) {
    const ir::instruction& it = at_[each];
    const ir::type of = it.c ? at_[it.c].of : it.of;
    const bool is_words = of == ir::int32 || of == ir::int32x2 || of == ir::int32x4;
    const ir::memory_object& object = code_.object_of(it.a);
    if (is_words && it.b && it.scale == ir::size_of(of) && it.bits == 0 && object.kind != ir::space::table &&
        object.unit == 4)
      return;
    code_.cursor = each;
    code_.where = it.where;
    const address place = code_.address_of(each);
    if (it.code == opcode::read) return code_.replace(each, read(place, of));
    if (it.code == opcode::write) write(place, it.c);
    const value old = it.code == opcode::atomic ? atomic(each, place, of) : value{};
    old ? code_.replace(each, old) : code_.remove(each);
  }

  static constexpr bool is_aligned(const address& it, int size) {
    return it.scale % size == 0 && it.offset % size == 0;
  }
  static constexpr address moved(const address& it, int bytes) {
    return {it.memory, it.index, it.scale, it.offset + bytes};
  }

  /// The most bytes of a scalar that are sure to lie in one word.
  static constexpr int piece_size(const address& it, int size) {
    return size >= 4 && is_aligned(it, 4) ? 4 : size == 2 && is_aligned(it, 2) ? 2 : 1;
  }

  constexpr value offset_in(int unit, const address& it) {
    return compute_.offset_in(unit, it.index, it.scale, it.offset);
  }

  /// Of the word of `unit` bytes that holds a place.
  constexpr address word_at(const address& it, int unit = 4) { return {it.memory, offset_in(unit, it), unit}; }

  /// The vectors of a run share one index, and differ by a constant that a driver folds into each access. It may
  /// compute either offset in 32 bits, so neither may be negative.
  constexpr address vector_at(const address& at, int size) {
    const bool is_whole = at.scale % size == 0;
    const bool goes_forwards = at.offset >= 0 && (at.offset < at.scale || at_[at.index].is_natural);
    if (!at.index || !goes_forwards || (!is_whole && (size % at.scale != 0 || at.offset % at.scale != 0)))
      return word_at(at, size);
    const std::int64_t rest = ((at.offset % size) + size) % size;
    const value index =
        is_whole ? compute_.times(at.index, at.scale / size)
                 : compute_.binary(opcode::shift_right, compute_.plus(at.index, rest / at.scale),
                                   code_.number(std::countr_zero(static_cast<unsigned>(size / at.scale))), true);
    return {at.memory, index, size, at.offset - rest};
  }

  /// Other threads may own the rest of a word, so a part of one is reached atomically.
  [[nodiscard]] constexpr bool is_contended(const address& it) const {
    return is_workgroup_kernel_ && code_.object_of(it.memory).is_writable;
  }

  constexpr value read(const address& from, ir::type of) {
    const ir::memory_object& object = code_.object_of(from.memory);
    const int size = ir::size_of(of);
    if (of == ir::int32x2 || of == ir::int32x4) return code_.read(of, vector_at(from, size));
    if (object.unit == 8) return compute_.bit_cast(code_.read(ir::int64, word_at(from, 8)), of);
    if (is_contended(from)) return read_pieces(from, of);
    if (size == 8 && object.kind != ir::space::table && is_aligned(from, 8))
      return code_.emit(opcode::bit_cast, of, code_.read(ir::int32x2, vector_at(from, 8)));
    value found[3]{};
    if (from.scale % 4 == 0) {
      const value first = offset_in(4, from);
      const int byte = static_cast<int>(from.offset & 3);
      for (int i = 0; 4 * i < byte + size; ++i) found[i] = read_word(from.memory, compute_.plus(first, i));
      return packed_.unpack(found, byte, of);
    }
    const value bytes = offset_in(1, from);
    const value first = compute_.shift_right(bytes, 2);
    const value shift = packed_.shift_of(bytes);
    value low = read_word(from.memory, first);
    if (is_aligned(from, size)) found[0] = compute_.binary(opcode::shift_right, low, shift);
    for (int i = 0; 4 * i < size && !is_aligned(from, size); ++i) {
      code_.object_of(from.memory).is_padded = true;
      const value high = read_word(from.memory, compute_.plus(first, i + 1));
      found[i] = packed_.straddle(low, high, shift);
      low = high;
    }
    return packed_.unpack(found, 0, of);
  }

  constexpr value read_word(value memory, value index) {
    const ir::memory_object& object = code_.object_of(memory);
    const int first = object.kind == ir::space::table ? place_table(memory) : -1;
    return code_.read(ir::int32, {first < 0 ? memory : tables_, compute_.plus(index, first < 0 ? 0 : first), 4});
  }

  /// Gives its first word in the buffer of tables, or -1 if it stays in the module.
  constexpr int place_table(value table) {
    int& known = table_places_[table];
    if (known != 0) return known - 2;
    const ir::memory_object& object = code_.object_of(table);
    const int count = (object.size + 3) / 4;
    if (count <= table_allowance_) {
      table_allowance_ -= count;
      return (known = 1) - 2;
    }
    if (out_.block.tables_offset == 0) throw needs_table_buffer{};
    if (!tables_) tables_ = code_.memory({.kind = ir::space::tables});
    buffered_tables.push({object.number, count});
    buffered_words += count;
    return (known = buffered_words - count + 2) - 2;
  }

  constexpr value plain_atomic(atomic_operation how, const address& word, value operand) {
    const value made = code_.atomic(how, ir::int32, word, operand);
    at_[made].is_plain = true;
    return made;
  }

  constexpr value read_pieces(const address& from, ir::type of) {
    value found[2]{};
    const int piece = piece_size(from, ir::size_of(of));
    for (int byte = 0; byte < ir::size_of(of); byte += piece) {
      const address at = moved(from, byte);
      value bits{};
      if (piece == 4) {
        bits = code_.read(ir::int32, word_at(at));
      } else {
        const value shift = packed_.shift_of(offset_in(1, at));
        const value word = plain_atomic(atomic_operation::load, word_at(at), {});
        bits = compute_.math(math_function::bit_field, ir::int32, word, shift, code_.number(8 * piece));
      }
      bits = compute_.shift_left(bits, byte % 4 * 8);
      found[byte / 4] = found[byte / 4] ? compute_.merge(found[byte / 4], bits) : bits;
    }
    return packed_.unpack(found, 0, of);
  }

  constexpr void write(const address& to, value stored) {
    const ir::type of = at_[stored].of;
    const int size = ir::size_of(of);
    if (of == ir::int32x2 || of == ir::int32x4) return code_.write(vector_at(to, size), stored);
    if (code_.object_of(to.memory).unit == 8) return code_.write(word_at(to, 8), compute_.bit_cast(stored, ir::int64));
    value bits[2]{};
    packed_.pack(bits, 0, stored);
    const int piece = piece_size(to, size);
    for (int byte = 0; byte < size; byte += piece) {
      const address at = moved(to, byte);
      piece == 4 ? code_.write(word_at(at), bits[byte / 4])
                 : write_part(at, piece, compute_.shift_right(bits[byte / 4], byte % 4 * 8));
    }
  }

  constexpr void write_part(const address& to, int size, value bits) {
    const std::uint32_t ones = (1U << (8 * size)) - 1;
    const value shift = packed_.shift_of(offset_in(1, to));
    const value kept =
        compute_.unary(opcode::complement, compute_.binary(opcode::shift_left, code_.number(ones), shift));
    const value added = compute_.binary(opcode::shift_left, compute_.mask(bits, ones), shift);
    const address word = word_at(to);
    if (!is_contended(to))
      return code_.write(word,
                         compute_.merge(compute_.binary(opcode::bit_and, code_.read(ir::int32, word), kept), added));
    plain_atomic(atomic_operation::bit_and, word, kept);
    plain_atomic(atomic_operation::bit_or, word, added);
  }

  /// Gives the old value, if the operation does.
  constexpr value atomic(value each, const address& place, ir::type of) {
    const ir::instruction& it = at_[each];
    const ir::type bits = of >= ir::int64 ? ir::int64 : ir::int32;
    const address word = word_at(place, ir::size_of(of));
    if (ir::is_float(of) && it.update > atomic_operation::compare_exchange) return add_by_exchange(each, word, bits);
    const value operand = it.c ? compute_.bit_cast(it.c, bits) : value{};
    const value expected = it.operands ? compute_.bit_cast(code_.operands[it.operands], bits) : value{};
    const value old = same_order(each, it.update, word, bits, operand, expected);
    return it.of == ir::none ? value{} : compute_.bit_cast(old, of);
  }

  constexpr value same_order(value original, atomic_operation how, const address& word, ir::type of, value operand,
                             value expected) {
    const value made = code_.atomic(how, of, word, operand);
    at_[made].is_signed = at_[original].is_signed;
    at_[made].acquires = at_[original].acquires;
    at_[made].releases = at_[original].releases;
    at_[made].has_effects = at_[original].has_effects;
    if (expected) at_[made].operands = code_.add_operands(&expected, 1);
    return made;
  }

  // Adding floats atomically is an optional feature, and this loop is not.
  constexpr value add_by_exchange(value each, const address& word, ir::type bits) {
    const ir::instruction& it = at_[each];
    const value first = code_.atomic(atomic_operation::load, bits, word);
    const value loop = code_.emit(opcode::loop, ir::none);
    const value before = code_.carry(loop, bits, first);
    const value after = code_.emit(it.update == atomic_operation::add ? opcode::add : opcode::subtract, it.of,
                                   compute_.bit_cast(before, it.of), it.c);
    at_[after].is_exact = true;
    const value found =
        same_order(each, atomic_operation::compare_exchange, word, bits, compute_.bit_cast(after, bits), before);
    code_.control(opcode::step, loop);
    const value end = code_.end(loop, code_.emit(opcode::not_equal, ir::boolean, found, before));
    const value old = code_.declare_of(loop, opcode::result, bits);
    code_.yield_before(end, before, found);
    code_.yield_before(end, old, found);
    code_.place_before(code_.cursor, old);
    return compute_.bit_cast(old, it.of);
  }

  ir::builder& out_;
  ir::kernel& code_ = out_.code;
  ir::arithmetic& compute_ = out_.compute;
  ir::packing& packed_ = out_.packed;
  items_of<ir::instruction>& at_ = code_.at;
  bool is_workgroup_kernel_;
  int table_allowance_;
  value tables_{};
  table<int> table_places_;  ///< Two more than `place_table` gives.
};

}  // namespace sheen::generator::spirv
