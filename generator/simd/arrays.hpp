// Spells out where a kernel's memory lies, as `vector_abi::call` gives it. Borders are the run time's matter: it pads
// what a window reads, so that a neighbour is a plain load.
#pragma once

#include <cstddef>
#include <cstdint>

#include <sheen/abi/vector_program.hpp>
#include <sheen/generator/ir/builder.hpp>
#include <sheen/generator/simd/graph.hpp>

namespace sheen::generator::simd {

struct place {
  int start = 0, index = 0, scale = 0;
  std::int64_t offset = 0;
  bool is_padded = false, is_writable = false;
};

class arrays {
 public:
  constexpr arrays(const ir::builder& from, graph& code, list<run>& tables, vector_abi::requirements& needs)
      : from_(from.code), parameters_(from.block.parameters), code_(code), tables_(tables), needs_(needs) {}

  /// Of an access in the IR, whose index is the node `index`.
  constexpr place locate(const ir::instruction& access, int index) {
    const ir::memory_object& object = from_.object_of(access.a);
    place found{0, index, access.scale, static_cast<std::int64_t>(access.bits), false, object.is_writable};
    if (object.kind == ir::space::neighbour) return neighbour(object, found, ir::size_of(access.of));
    if (object.kind == ir::space::array) {
      found.start = view(object.number, offsetof(array_view, data), ir::int64);
      found.is_padded = index && from_.at[access.b].code == opcode::neighbour_index;
      needs_.reads_outputs = needs_.reads_outputs || (object.is_writable && access.of != ir::none);
      if (parameters_[object.number].is_planar) return in_planes(object.number, found, ir::size_of(access.of));
    } else {
      found.start = code_.given(ir::int64, object.kind == ir::space::shared   ? offsetof(call, shared)
                                           : object.kind == ir::space::table  ? offsetof(call, tables)
                                           : object.kind == ir::space::report ? offsetof(call, report)
                                                                              : offsetof(call, block));
      found.offset += offset_of(object);
    }
    return found;
  }

  constexpr int read(const place& from, ir::type of) {
    if (of == ir::boolean) return code_.with(opcode::not_equal, code_.convert(read(from, ir::uint8), ir::int32), 0);
    const int size = ir::size_of(of), skipped = static_cast<int>(from.offset & 3);
    if (size >= 4 || !from.index || from.scale % 4 != 0 || skipped + size > 4 || from.is_writable)
      return access(opcode::read, of, from, 0);
    // Whole words are the cheaper to bring into lanes.
    place word = from;
    word.offset -= skipped;
    const int top = code_.with(opcode::shift_left, read(word, ir::int32), 8 * (4 - skipped - size));
    return code_.convert(code_.with(opcode::shift_right, top, 8 * (4 - size), of == ir::int8 || of == ir::int16), of);
  }

  constexpr void write(const place& to, int stored) { access(opcode::write, ir::none, to, in_memory(stored)); }

  /// Numbers of one type, which lie side by side.
  constexpr void write(const place& to, const list<int>& stored) {
    if (stored.size() == 1) return write(to, stored[0]);
    const int whole = code_.declare(opcode::construct, ir::results);
    at_[whole].parts = code_.add_parts(stored);
    access(opcode::write, ir::none, to, whole);
  }

  constexpr int access(opcode code, ir::type of, place it, int operand) {
    // Reads at neighbouring indices can then share their loads.
    if (const node& sum = at_[it.index]; sum.code == opcode::add && at_[sum.b].code == opcode::constant) {
      const auto added = static_cast<std::int32_t>(at_[sum.b].bits);
      if (added >= -nearby && added <= nearby) {
        it.offset += std::int64_t{added} * it.scale;
        it.index = sum.a;
      }
    }
    const int made = code_.emit(code, of, it.start, it.index, operand, static_cast<std::uint64_t>(it.offset), it.scale);
    at_[made].is_padded = it.is_padded;
    at_[made].is_writable = it.is_writable;
    return made;
  }

  /// Not even an inactive lane gets a distance beyond the radius.
  constexpr int neighbour_index(const ir::window& it, const int* distances) {
    int sum = x;
    for (int axis = 0; axis < it.shape.rank; ++axis) {
      const int radius = it.shape.radius[axis];
      int counted = code_.plus(distances[axis], radius);
      counted = radius > 0 ? code_.math(math_function::unsigned_min, counted, code_.number(2 * radius)) : 0;
      if (axis == it.shape.rank - 1) {
        sum = code_.add(sum, counted);
      } else if (axis > 0) {
        sum = code_.add(sum, code_.multiply(counted, row_stride(it.array)));
      } else if (counted) {
        sum = code_.add(sum,
                        read({view(it.array, offsetof(array_view, slabs), ir::int64), counted, 4, 0, true}, ir::int32));
      }
    }
    return code_.add(sum, code_.multiply(row, row_stride(it.array)));
  }

  /// Counted from the first output's `data`.
  constexpr int output_index() { return code_.add(x, code_.multiply(row, row_stride(0))); }

  constexpr void write_output(int array, const ir::part* parts, const int* scalars, int count) {
    const int size = static_cast<int>(parameters_[array].size);
    const int unit = count > 0 ? ir::size_of(parts[0].of) : 1;
    bool is_regular = unit * count == size, fits_words = size % 4 == 0;
    for (int i = 0; i < count; ++i) {
      const int own = ir::size_of(parts[i].of);
      is_regular = is_regular && own == unit && parts[i].offset == i * unit;
      fits_words = fits_words && parts[i].offset % (own < 4 ? own : 4) == 0;
    }
    list<int> fields;
    if (parameters_[array].is_planar) {
      for (int i = 0; i < count; ++i)
        write({row_start(array, -1, 0, unit, parts[i].offset), x, unit, 0, true, true}, scalars[i]);
    } else if (is_regular && (unit >= 4 || !fits_words)) {
      const ir::type common = unit == 8 ? ir::int64 : unit == 4 ? ir::float32 : unit == 2 ? ir::uint16 : ir::uint8;
      for (int i = 0; i < count; ++i) {
        fields.push(count == 1 ? scalars[i]
                    : unit < 4 ? code_.convert(in_memory(scalars[i]), common)
                               : code_.bit_cast(scalars[i], common));
      }
    } else if (fits_words && count > 0) {
      for (int i = 0; i < size; i += 4) fields.push(code_.number(0));
      for (int i = 0; i < count; ++i) pack(fields, parts[i].offset, in_memory(scalars[i]));
    } else {
      for (int i = 0; i < count; ++i)
        write({row_start(array, -1, 0, size, -1), x, size, parts[i].offset, true, true}, scalars[i]);
    }
    if (!fields.empty()) write({row_start(array, -1, 0, size, -1), x, size, 0, true, true}, fields);
  }

  // Of a stage: where its element is among those of the call, and where the code for a row and for a vector starts.
  int x = 0, row = 0;
  int row_marker = 0;
  int subgroups = 1;

 private:
  using array_view = vector_abi::array_view;
  using call = vector_abi::call;

  static constexpr int nearby = 64, cache_line = 64;

  constexpr int view(int array, std::size_t member, ir::type of) {
    return code_.argument(of, code_.given(ir::int64, offsetof(call, arrays)), (array * sizeof(array_view)) + member);
  }

  constexpr int row_stride(int array) { return view(array, offsetof(array_view, row_stride), ir::int32); }
  constexpr int plane_length(int array) { return view(array, offsetof(array_view, plane_length), ir::int32); }

  constexpr int offset_of(const ir::memory_object& object) {
    if (object.kind != ir::space::shared && object.kind != ir::space::table) return 0;
    const bool is_table = object.kind == ir::space::table;
    int& known = is_table ? offsets_[object.number, object.size] : offsets_[object.self, 0];
    if (known) return known - 1;
    int& used = is_table ? table_size_ : needs_.shared_size;
    known = used + 1;
    const int size = object.size * (object.is_per_subgroup ? subgroups : 1);
    used += is_table ? (size + 3) / 4 * 4 : (size + cache_line - 1) / cache_line * cache_line;
    if (is_table) tables_.push({object.number, (size + 3) / 4});
    return known - 1;
  }

  /// Without a `slab` or a `field`, that is -1.
  constexpr int row_start(int array, int slab, int rows_down, int unit, int field) {
    int& known = rows_[(std::uint64_t(slab + 1) << 32) | unsigned(rows_down),
                       (std::uint64_t(field + 1) << 32) | unsigned(array)];
    if (known) return known;
    const scoped_value before(code_.cursor, row_marker);
    if (field >= 0)
      return known =
                 code_.address(row_start(array, slab, rows_down, unit, -1), field > 0 ? plane_length(array) : 0, field);
    int index = code_.multiply(code_.plus(row, rows_down), row_stride(array));
    if (slab >= 0)
      index =
          code_.add(index, code_.argument(ir::int32, view(array, offsetof(array_view, slabs), ir::int64), 4 * slab));
    return known = code_.address(view(array, offsetof(array_view, data), ir::int64), index, unit);
  }

  constexpr place neighbour(const ir::memory_object& object, const place& within, int size) {
    const ir::window& it = from_.windows[object.number];
    const int rank = it.shape.rank;
    const int* radius = it.shape.radius;
    const int slab = rank > 1 && radius[0] > 0 ? object.distance[0] + radius[0] : -1;
    const int rows_down = rank > 2 ? object.distance[1] + radius[1] : 0;
    const std::int64_t across = rank > 0 ? object.distance[rank - 1] + radius[rank - 1] : 0;
    const bool is_fixed = !within.index && within.offset >= 0 && within.offset < it.element_size;
    if (!parameters_[it.array].is_planar) {
      const int scale = static_cast<int>(ir::common_divisor(it.element_size, within.scale));
      return {row_start(it.array, slab, rows_down, it.element_size, -1),
              code_.add(code_.times(x, it.element_size / scale), code_.times(within.index, within.scale / scale)),
              scale, (across * it.element_size) + within.offset, is_fixed};
    }
    if (is_fixed)
      return {row_start(it.array, slab, rows_down, size, static_cast<int>(within.offset)), x, size, across * size,
              true};
    const int field = code_.plus(code_.times(within.index, within.scale / size), within.offset / size);
    return {row_start(it.array, slab, rows_down, size, -1), code_.add(x, code_.multiply(field, plane_length(it.array))),
            size, across * size};
  }

  /// The IR counts bytes as the host lays them out.
  constexpr place in_planes(int array, const place& it, int unit) {
    const int size = static_cast<int>(parameters_[array].size);
    if (it.scale == size && it.offset >= 0 && it.offset < size)
      return {code_.address(it.start, plane_length(array), static_cast<int>(it.offset)), it.index, unit, 0,
              it.is_padded};
    const int scalar = code_.plus(code_.times(it.index, it.scale / unit), it.offset / unit);
    const int field = code_.with(opcode::remainder, scalar, size / unit);
    return {it.start,
            code_.add(code_.with(opcode::divide, scalar, size / unit), code_.multiply(field, plane_length(array))),
            unit};
  }

  constexpr int in_memory(int scalar) {
    if (at_[scalar].of != ir::boolean) return scalar;
    return code_.select(scalar, code_.constant(ir::uint8, 1), code_.constant(ir::uint8, 0));
  }

  constexpr void pack(list<int>& words, int offset, int scalar) {
    const int size = ir::size_of(at_[scalar].of);
    int& word = words[offset / 4];
    if (size == 8) {
      const int bits = code_.bit_cast(scalar, ir::int64);
      word = code_.convert(bits, ir::int32);
      words[(offset / 4) + 1] = code_.convert(code_.with(opcode::shift_right, bits, 32), ir::int32);
    } else if (size == 4) {
      word = code_.bit_cast(scalar, ir::int32);
    } else {
      const int low = code_.with(opcode::bit_and, code_.convert(scalar, ir::int32), (1 << (8 * size)) - 1);
      word = code_.emit(opcode::bit_or, ir::int32, word, code_.with(opcode::shift_left, low, 8 * (offset % 4)));
    }
  }

  const ir::kernel& from_;
  const list<kernel_abi::kernel_parameter>& parameters_;
  graph& code_;
  items_of<node>& at_ = code_.at;
  list<run>& tables_;  ///< In the IR's `data`.
  vector_abi::requirements& needs_;
  int table_size_ = 0;
  table<int> offsets_, rows_;
};

}  // namespace sheen::generator::simd
