// A module's buffers, tables and shared memory are arrays of 32-bit words that hold the host's bytes. This rewrites
// each access as accesses to whole words or vectors of them, so that a module needs no 8-, 16- or 64-bit storage.
//
// Afterwards an access has an index, and a scale that is its own size.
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
    // Such an addition only fills a processor's vector.
    if (it.is_unshared && it.update == atomic_operation::add && at_[it.c].is_constant && at_[it.c].bits == 0)
      return code_.replace(each, it.c);
    if (is_words && it.b && it.scale == ir::size_of(of) && it.bits == 0 && object.kind != ir::space::table &&
        object.unit == 4)
      return;
    code_.cursor = each;
    code_.where = it.where;
    may_be_misaligned_ = it.code == opcode::read && it.is_plain;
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
    if (!at.index || (!is_whole && (size % at.scale != 0 || at.offset % at.scale != 0))) return word_at(at, size);
    if (at.offset < 0 || (at.offset >= at.scale && !at_[at.index].is_natural)) {
      if (is_whole) return word_at(at, size);
      return {at.memory, vectors_in(compute_.plus(at.index, at.offset / at.scale), size / at.scale), size};
    }
    const std::int64_t rest = ((at.offset % size) + size) % size;
    const value index = is_whole ? compute_.times(at.index, at.scale / size)
                                 : vectors_in(compute_.plus(at.index, rest / at.scale), size / at.scale);
    return {at.memory, index, size, at.offset - rest};
  }

  /// A loader may undo a shift that is exact, and so find the address with one instruction less.
  constexpr value vectors_in(value items, int items_in_vector) {
    const int distance = std::countr_zero(static_cast<unsigned>(items_in_vector));
    if (at_[items].is_constant) return code_.number(static_cast<std::int32_t>(at_[items].bits) >> distance);
    const value made = code_.emit(opcode::shift_right, ir::int32, items, code_.number(distance));
    at_[made].is_signed = true;
    at_[made].is_exact = distance <= 2 && !may_be_misaligned_;
    return made;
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
    // Nothing is folded, so that a loader can find the parts of a narrow store here.
    const value field = code_.emit(opcode::shift_left, ir::int32, code_.number(ones), shift);
    const value kept = code_.emit(opcode::complement, ir::int32, field);
    const value added = code_.emit(opcode::shift_left, ir::int32, compute_.mask(bits, ones), shift);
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
    if (ir::is_float(of) && it.update > atomic_operation::compare_exchange) {
      const bool may_be_native = of == ir::float32 && code_.object_of(word.memory).kind == ir::space::array;
      return may_be_native ? add_float(each, word) : add_by_exchange(each, word, bits);
    }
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

  /// A device's own addition may flush subnormals. From 2^-100 on, neither they nor that can change a sum.
  constexpr value add_float(value each, const address& word) {
    const value given = compute_.bit_cast(at_[each].c, ir::int32);
    const value is_large = compute_.below(code_.number((27 << 23) - 1), compute_.mask(given, 0x7FFFFFFF));
    const value native =
        code_.begin_if(compute_.both(compute_.is_not_zero(code_.built_in(ir::built_in::has_float_atomics)), is_large));
    const value sign = code_.number(at_[each].update == atomic_operation::add ? 0 : 0x80000000);
    const value added =
        same_order(each, atomic_operation::add, word, ir::int32, compute_.binary(opcode::bit_xor, given, sign), {});
    at_[added].is_exact = true;
    const value old = compute_.bit_cast(added, ir::float32);
    const value middle = code_.control(opcode::else_, native);
    const value exchanged = add_by_exchange(each, word, ir::int32);
    code_.end(native);
    return code_.merge(middle, old, exchanged);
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
  bool may_be_misaligned_ = false;  ///< Of the access under way.
  value tables_{};
  table<int> table_places_;  ///< Two more than `place_table` gives.
};

}  // namespace sheen::generator::spirv
