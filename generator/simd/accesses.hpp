// Chooses the instructions for an access to memory, by how its address changes from lane to lane: one scalar, a whole
// vector, vectors that are shuffled, or a gather or a scatter.
#pragma once

#include <cstdint>

#include <sheen/generator/simd/masks.hpp>

namespace sheen::generator::simd {

enum class slow_part : std::uint8_t { gather, scatter, atomic, division };

struct remark {
  slow_part what;
  position where;
};

class accesses {
 public:
  constexpr accesses(graph& code, assembler& out, values& given, masks& control, vector_abi::requirements& needs)
      : code_(code), out_(out), values_(given), masks_(control), needs_(needs) {}

  constexpr int read(const node& it) {
    const form of = form_of(it);
    const int size = form_sizes[of], mask = begin(it);
    const std::int64_t step = step_of(it), offset = static_cast<std::int64_t>(it.bits);
    // Scalar loads alone keep too few lines on their way.
    if (needs_.most_lanes == 1 && it.scale >= cache_line && offset % cache_line == 0 && it.b)
      put(op::prefetch, u32, it, offset + prefetch_distance, 0);
    if (scatters && of >= varying && step == size && !mask && !it.is_writable)
      put(op::prefetch, form_of(it.of, false), it, offset + prefetch_distance, 0);
    if (of < varying || step == size)
      return put(of < varying || !mask ? op::load : op::load_masked, of, it, offset, of < varying ? 0 : mask);
    if (step == -size) {
      const int reversed = mask ? out_.compute(op::reverse, mask) : 0;
      return out_.compute(op::reverse,
                          from_last_lane(put(mask ? op::load_masked : op::load, of, it, offset, reversed)));
    }
    if (step <= 0 || it.scale < 0 || mask || it.is_writable) return gather(it, of, mask);
    const int field = static_cast<int>(((offset % it.scale) + it.scale) % it.scale);
    if (step % size == 0 && field % size == 0 && step <= 4 * size && (it.is_padded || step <= quad))
      return read_several(op::load_fields, of, it, offset - field, static_cast<int>(step) / size) + (field / size);
    if (size != 4 || field % 4 != 0) return gather(it, of, 0);
    return typed(read_several(op::load_quad, varying_f32, it, offset - (field % quad), 4) + (field % quad / 4), of);
  }

  constexpr void write(const node& it) {
    if (!it.c) return void(out_.put(op::prefetch, u32, u32, values_.scalar(it.a)));
    const int mask = begin(it);
    const auto offset = static_cast<std::int64_t>(it.bits);
    if (at_[it.c].code != opcode::construct) return write(it, it.c, offset, mask);
    const int* parts = &code_.parts[at_[it.c].parts];
    const int size = ir::size_of(at_[*parts].of);
    int count = 0;
    while (parts[count]) ++count;
    const std::int64_t step = step_of(it);
    if (step == count * size && count <= 4 && !mask) {
      const int first = in_lanes(parts, count);
      out_.at[out_.with_variant(put(op::store_fields, out_.at[first].of, it, offset, 0), count)].c = first;
    } else if (at_[it.b].stride != 0 && size == 4 && count >= 4) {
      // The last four overlap those before them.
      for (int done = 0; done < count; done += 4) {
        const int start = done + 4 > count ? count - 4 : done, first = in_lanes(parts + start, 4);
        out_.at[put(op::store_quad, out_.at[first].of, it, offset + (4 * start), mask)].c = first;
      }
    } else {
      if (needs_.most_lanes == 1 && it.b && offset % cache_line == cache_line - quad)
        put(op::prefetch, u32, it, offset + prefetch_distance, 0);
      for (int i = 0; i < count; ++i) write(it, parts[i], offset + (i * size), mask);
    }
  }

  constexpr int atomic(const node& it) {
    const form of = form_of(it);
    if (of >= varying && is_plain_addition(it)) {
      terms_.push(values_.as(it.c, of));
      if (is_continued(it)) return 0;
      if (terms_.size() > 1) return add_fields(it);
      terms_.truncate(0);
    }
    const int mask = begin(it);
    list<int> operands;
    for (const int each : {it.c, code_.parts[it.parts]}) {
      if (each) operands.push(values_.as(each, of));
    }
    const int first = operands.empty() ? 0 : out_.side_by_side(operands);
    const int made = out_.with_variant(put(op::atomic, of, it, static_cast<std::int64_t>(it.bits), mask), it.update);
    out_.at[made].c = first;
    if (of >= varying) remarks.push({slow_part::atomic, it.where});
    return made;
  }

  /// A `load` or a `store`. The lanes of each of a variable's elements lie side by side.
  constexpr int use_variable(const node& it) {
    node& whole = at_[it.a];
    const form of = form_of(whole);
    const int size = form_sizes[of];
    const bool is_per_thread = whole.is_own && whole.region < 0;
    const int bytes = size * static_cast<int>(whole.bits);
    if (!whole.area) whole.area = (is_per_thread ? values_.thread_area(bytes) : values_.lane_area(bytes)) + 1;
    const int memory = is_per_thread ? values_.thread_memory : values_.lane_memory;
    const int area = whole.area - 1 + (size * static_cast<int>(it.bits));
    const int stored = it.c ? values_.as(it.c, of) : 0;
    out_.hazards += it.b != 0;
    if (at_[it.b].stride != 0)
      return use_by_lanes(it, out_.with_variant(out_.put(op::address, u64, u32, memory, 0, 0, area), 1), stored);
    const int index = it.b ? values_.scalar(it.b) : 0;
    const int old = indexed(values_.load(of, memory, area), index, size);
    if (!stored) return old;
    const bool spares = of >= varying && masks_.mask != masks_.whole;
    return indexed(values_.store(memory, area, spares ? masks_.blend(masks_.mask, stored, old) : stored), index, size);
  }

  list<remark> remarks;
  bool scatters = false;  ///< Updates all over an array keep the processor from fetching its inputs ahead.
  int narrow_count = 0;
  int condition = 0, spare_area = 0;  ///< Of a store with one lane: unless this holds, it goes there.

 private:
  static constexpr int quad = 16, cache_line = 64, prefetch_distance = 2048;
  static constexpr form any_word = form(7);

  /// An addition that no other core can meet, and whose old value is of no use.
  constexpr bool is_plain_addition(const node& it) {
    constexpr int adds = static_cast<int>(atomic_operation::add) + vector_abi::is_unshared;
    if (it.code != opcode::atomic || it.update != adds) return false;
    for (; counted_ < code_.size; ++counted_) {
      const node& each = at_[counted_];
      if (each.code == opcode::result || each.code == opcode::carried) continue;  // Only yields give them values.
      is_used_[each.a] = is_used_[each.b] = is_used_[each.c] = true;
      if (each.code == opcode::break_ || each.code == opcode::break_unless) is_used_[each.region] = true;
      for (int i = each.parts; code_.parts[i]; ++i) is_used_[code_.parts[i]] = true;
    }
    return !is_used_[static_cast<int>(&it - &at_[0])];
  }

  /// Arithmetic, or either end of a block that nothing leaves early, as is left of an inlined call.
  constexpr bool is_passed_straight(int each) {
    const opcode code = at_[each].code;
    const int opener = code == opcode::end ? at_[each].region : each;
    return code < opcode::load || code == opcode::marker || (at_[opener].code == opcode::block && !is_used_[opener]);
  }

  /// Whether the next access is such an addition to the next number, and can join the `terms_` so far.
  constexpr bool is_continued(const node& it) {
    int each = it.next;
    while (is_passed_straight(each)) each = at_[each].next;
    const node& next = at_[each];
    const int size = ir::size_of(it.of);
    return (terms_.size() + 1) * size <= quad && is_plain_addition(next) && next.of == it.of && next.a == it.a &&
           next.b == it.b && next.scale == it.scale && next.bits == it.bits + size;
  }

  constexpr int add_fields(const node& last) {
    const int mask = begin(last), count = terms_.size(), first = out_.side_by_side(terms_);
    const std::int64_t offset = static_cast<std::int64_t>(last.bits) - ((count - 1) * ir::size_of(last.of));
    out_.at[out_.with_variant(put(op::add_fields, form_of(last), last, offset, mask), count)].c = first;
    remarks.push({slow_part::scatter, last.where});
    terms_.truncate(0);
    return 0;
  }

  /// Gives the mask that it needs.
  constexpr int begin(const node& it) {
    if (it.is_padded) return 0;
    ++out_.hazards;
    const int unit = it.scale % 4 == 0 ? 4 : 2 - (it.scale & 1);
    if (it.b && unit < needs_.smallest_scale) needs_.smallest_scale = unit;
    return masks_.mask;
  }

  /// In bytes. Zero if it follows no rule.
  [[nodiscard]] constexpr std::int64_t step_of(const node& it) const {
    return at_[it.b].stride == irregular ? 0 : std::int64_t{at_[it.b].stride} * it.scale;
  }

  constexpr int indexed(int made, int index, int scale) const {
    out_.at[made].b = index;
    out_.at[made].scale = scale;
    return made;
  }

  constexpr int put(op code, form of, const node& it, std::int64_t offset, int mask) {
    const bool by_lanes = code == op::gather || code == op::scatter || code == op::add_fields ||
                          (code == op::atomic && of >= varying) || at_[it.b].stride == irregular;
    const int start = values_.scalar(it.a), given = by_lanes || !at_[it.b].twin ? it.b : at_[it.b].twin;
    const int index = given      ? values_.as(given, form_of(at_[given].of, by_lanes))
                      : by_lanes ? out_.constant(varying_u32, 0)
                                 : 0;
    const int made = indexed(out_.put(code, of, out_.at[index].of, start, 0, 0, offset), index, it.scale);
    out_.at[made].mask = mask;
    if (code == op::load_quad || code == op::store_quad) out_.at[made].stride = static_cast<int>(step_of(it));
    if (of == varying_u8) ++narrow_count;
    return made;
  }

  /// Moves an access whose lanes go downwards to its lowest address.
  constexpr int from_last_lane(int made) {
    instruction& it = out_.at[made];
    const scoped_value before(out_.cursor, made);
    const int size = form_sizes[it.of];
    it.a = indexed(out_.put(op::address, u64, u32, it.a, 0, 0, size), values_.lane_count, -size);
    return made;
  }

  constexpr int typed(int made, form of) {
    return out_.at[made].of == of ? made : out_.put(op::copy, of, out_.at[made].of, made);
  }

  constexpr int read_several(op code, form of, const node& it, std::int64_t offset, int count) {
    int& known = shared_[key_of(it, of), offset];
    if (known) return known;
    known = out_.with_variant(put(code, of, it, offset, 0), count);
    out_.add_results(known, count);
    return known;
  }

  constexpr int key_of(const node& it, form of) {
    return keys_(keys_((std::uint64_t(it.a) << 32) | unsigned(it.b), (std::uint64_t(it.scale) << 8) | of),
                 masks_.scope());
  }

  /// An inactive lane reads what an active one does, or else the first element.
  constexpr int readable(int index, int mask, bool has_first) {
    if (!mask) return index;
    if (has_first) return out_.compute(op::bit_and, index, mask);
    const int lane = out_.compute(op::lowest_bit, out_.put(op::lane_bits, u32, varying_u32, mask));
    const int taken = out_.put(op::shuffle, u32, varying_u32, index, lane);
    return masks_.blend(mask, index, out_.put(op::broadcast, varying_u32, u32, taken));
  }

  /// A word that lies just after one that was gathered turns that gather into a load of four.
  constexpr int gather(const node& it, form of, int mask) {
    const auto offset = static_cast<std::int64_t>(it.bits);
    const bool may_share = form_sizes[of] == 4 && !it.is_writable;
    const int key = may_share ? key_of(it, any_word) : 0;
    for (int before = 1; may_share && before < 4; ++before) {
      if (const int first = shared_[key, offset - (4 * before)]) {
        instruction& earlier = out_.at[first];
        earlier.variant = before == 1 && (earlier.code == op::gather || earlier.variant == 2) ? 2 : 4;
        earlier.code = op::load_quad;
        return typed(first + before, of);
      }
    }
    const int made = put(op::gather, of, it, offset, 0);
    if (may_share) out_.add_results(shared_[key, offset] = made, 4);
    const scoped_value before(out_.cursor, made);
    out_.at[made].b = readable(out_.at[made].b, mask, offset >= 0 && offset < it.scale);
    remarks.push({slow_part::gather, it.where});
    return made;
  }

  constexpr int in_lanes(const int* parts, int count) {
    list<int> given;
    for (int i = 0; i < count; ++i) given.push(values_.lanes(parts[i]));
    return out_.side_by_side(given);
  }

  constexpr void write(const node& it, int given, std::int64_t offset, int mask) {
    const form of = form_of(at_[given].of, (at_[it.b].stride | at_[given].stride) != 0);
    const std::int64_t step = step_of(it), size = form_sizes[of];
    int stored = values_.as(given, of);
    const op plain = mask ? op::store_masked : op::store;
    int made = 0;
    if (condition) {
      const int spare = out_.put(op::address, u64, u32, values_.lane_memory, 0, 0, spare_area);
      const int holds = out_.put(op::signed_convert, u64, u32, condition), own = put(op::address, u64, it, offset, 0);
      made = out_.put(op::store, of, u32, out_.put(op::select, u64, u64, holds, own, spare));
    } else if (of < varying || step == size) {
      made = put(of < varying ? op::store : plain, of, it, offset, of < varying ? 0 : mask);
    } else if (step == -size) {
      stored = out_.compute(op::reverse, stored);
      made = from_last_lane(put(plain, of, it, offset, mask ? out_.compute(op::reverse, mask) : 0));
    } else {
      made = put(op::scatter, of, it, offset, mask);
      remarks.push({slow_part::scatter, it.where});
    }
    out_.at[made].c = stored;
  }

  constexpr int use_by_lanes(const node& it, int start, int stored) {
    const node& whole = at_[it.a];
    const form of = form_of(whole.of, true);
    int index =
        out_.compute(op::multiply, values_.lanes(it.b), out_.put(op::broadcast, varying_u32, u32, values_.lane_count));
    if (whole.stride != 0) index = out_.compute(op::add, index, values_.lane_numbers);
    if (!stored) index = readable(index, masks_.mask, true);
    const int made =
        indexed(out_.put(stored ? op::scatter : op::gather, of, varying_u32, start, 0, stored), index, form_sizes[of]);
    if (stored) out_.at[made].mask = masks_.mask;
    remarks.push({stored ? slow_part::scatter : slow_part::gather, it.where});
    return made;
  }

  graph& code_;
  items_of<node>& at_ = code_.at;
  assembler& out_;
  values& values_;
  masks& masks_;
  vector_abi::requirements& needs_;
  numbering keys_;
  table<int> shared_;
  list<int> terms_;  ///< Of the additions that wait for the next.
  zeroed<bool> is_used_;
  int counted_ = 1;  ///< The nodes whose operands and targets are in `is_used_`.
};

}  // namespace sheen::generator::simd
