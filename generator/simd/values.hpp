// Gives a node's value in whatever form an instruction needs. One that is uniform or has a stride is held as a scalar,
// an integer may be held narrower than its type, and a thread's own passes from one loop over the threads to the next
// in memory.
#pragma once

#include <cstddef>
#include <cstdint>

#include <sheen/generator/simd/assembler.hpp>
#include <sheen/generator/simd/graph.hpp>

namespace sheen::generator::simd {

using enum vector_abi::form;
using vector_abi::form_sizes;

/// For each type of the IR.
inline constexpr form forms[] = {u32, u32, u8, u8, u16, u16, u32, f32, u32, u32, u32, u64, f64};

constexpr form form_of(ir::type of, bool varies) { return form(forms[static_cast<int>(of)] | (varies ? varying : 0)); }

/// As it is held, unless it is narrowed.
constexpr form form_of(const node& it) { return form_of(it.of, it.stride == irregular); }

struct range {
  std::int64_t low, high;

  [[nodiscard]] constexpr bool is_within(range other) const { return low >= other.low && high <= other.high; }
};

inline constexpr range word_range{INT_MIN, INT_MAX};
inline constexpr range type_ranges[] = {word_range, {-1, 0}, {-128, 127}, {0, 255}, {-32768, 32767}, {0, 65535}};

/// Of an integer of up to 32 bits, or a condition.
constexpr range range_of(const node& it) {
  if (it.has_range) return {it.low, it.high};
  if (it.of < ir::int32) return type_ranges[static_cast<int>(it.of)];
  if (it.code == opcode::constant) return {static_cast<std::int32_t>(it.bits), static_cast<std::int32_t>(it.bits)};
  return {it.is_natural ? 0 : INT_MIN, INT_MAX};
}

class values {
 public:
  constexpr values(graph& code, assembler& out, vector_abi::requirements& needs)
      : at_(code.at), out_(out), needs_(needs) {}
  constexpr virtual ~values() = default;

  /// If that is uniform, the node's first lane.
  constexpr int as(int each, form wanted) {
    const int made = held(each);
    return out_.at[made].of == wanted ? made : derive(at_[each], made, wanted);
  }

  constexpr int held(int each) {
    if (at_[each].is_own && at_[each].thread_loop != thread_loop) fetch(each);
    return at_[each].made;
  }

  constexpr int scalar(int each) { return as(each, form_of(at_[each].of, false)); }
  constexpr int lanes(int each) { return as(each, form_of(at_[each].of, true)); }

  /// A mask of 32-bit lanes, for values of any size.
  constexpr int mask_for(int mask, form of) {
    return resize(mask, vector_abi::in_lanes(vector_abi::integer_form(form_sizes[of])), true);
  }

  constexpr void begin_function() {
    call_ = out_.put(op::call_address, u64);
    lane_count = out_.put(op::lane_count, u32);
    lane_memory = from_call(offsetof(vector_abi::call, lane_memory));
    lane_numbers = out_.put(op::ramp, varying_u32, u32, 0, 0, 0, 1);
  }

  // Memory that has an item for each lane, or for each thread. A place in it is counted for one lane.

  constexpr int lane_area(int size) { return (needs_.lane_size += (size + 7) / 8 * 8) - ((size + 7) / 8 * 8); }
  constexpr int thread_area(int size) { return (needs_.thread_size += (size + 3) / 4 * 4) - ((size + 3) / 4 * 4); }

  constexpr int load(form of, int memory, int area) {
    return out_.with_variant(out_.put(op::load, of, u32, memory, 0, 0, area), 1);
  }

  constexpr int store(int memory, int area, int stored) {
    return out_.with_variant(out_.put(op::store, out_.at[stored].of, u32, memory, 0, stored, area), 1);
  }

  constexpr int area_of(node& it) {
    if (!it.area) it.area = thread_area(form_sizes[form_of(it)]) + 1;
    return it.area - 1;
  }

  /// Gives the mask of the lanes that have a thread. Until something is kept from it, the leader's loop has one trip.
  constexpr int begin_thread_loop(int threads, bool is_leaders) {
    const int memory = from_call(offsetof(vector_abi::call, thread_memory));
    thread_loop_state made{.counter = out_.keep(out_.constant(u32, 0)),
                           .limit = out_.constant(u32, is_leaders ? 1 : threads)};
    made.opener = out_.control(op::loop, vector_abi::always, 0);
    first_thread = out_.copy(made.counter);
    made.memory = thread_memory = out_.put(op::address, u64, u32, memory, first_thread);
    made.start = out_.marker();
    thread_loop = loops_.add(made);
    threads_ = threads;
    if (threads % needs_.most_lanes == 0 || needs_.fewest_lanes > 1) return 0;
    return out_.compute(op::signed_less, out_.put(op::ramp, varying_u32, u32, first_thread, 0, 0, 1),
                        out_.constant(varying_u32, threads));
  }

  constexpr void end_thread_loop() {
    thread_loop_state& it = loops_[thread_loop];
    const int next = it.end = out_.compute(op::add, first_thread, lane_count);
    out_.assign(it.counter, next);
    out_.control(op::exit, vector_abi::if_none, out_.compute(op::less, next, it.limit), it.opener);
    out_.control(op::end, vector_abi::always, 0, it.opener);
    thread_loop = 0;
  }

  /// Once every area is known.
  constexpr void finish() const {
    for (int i = 1; i < loops_.size(); ++i) out_.at[loops_[i].memory].scale = needs_.thread_size;
  }

  int lane_count = 0, lane_numbers = 0, lane_memory = 0;
  int thread_loop = 0, first_thread = 0, thread_memory = 0;

 protected:
  /// Emits a pure node.
  constexpr virtual int compute(node& it) = 0;

  items_of<node>& at_;
  assembler& out_;

 private:
  struct thread_loop_state {
    int counter = 0, limit = 0, opener = 0, memory = 0, start = 0, end = 0;
  };

  constexpr int from_call(int offset) { return out_.put(op::load, u64, u32, call_, 0, 0, offset); }

  /// It stands just after its source, and so serves every use.
  constexpr int derived(op code, form of, int source, std::int64_t bits = 0) {
    int& known = derived_[source, (bits << 16) + (static_cast<int>(code) << 8) + of];
    if (known) return known;
    const scoped_value before(out_.cursor, out_.after(source));
    const scoped_value free(out_.cost);
    return known = out_.put(code, of, out_.at[source].of, source, 0, 0, bits);
  }

  constexpr int resize(int source, form wanted, bool has_sign) {
    const form from = out_.at[source].of;
    if (from == wanted) return source;
    return derived(has_sign && form_sizes[wanted] > form_sizes[from] ? op::signed_convert : op::convert, wanted,
                   source);
  }

  constexpr int derive(const node& it, int made, form wanted) {
    const bool has_sign = range_of(it).low < 0;
    if (wanted < varying || out_.at[made].of >= varying) return resize(made, wanted, has_sign);
    if (it.stride == 0) return derived(op::broadcast, wanted, resize(made, vector_abi::alone(wanted), has_sign));
    return resize(derived(op::ramp, varying_u32, made, it.stride), wanted, has_sign);
  }

  // All that a loop fetches is read at its start, before it can overwrite what a loop around it carries.
  constexpr void fetch(int each) {
    node& it = at_[each];
    const scoped_value outer(out_.cursor);
    if (!it.is_recomputed && !it.area) {
      const thread_loop_state& source = loops_[it.thread_loop];
      const int whole = out_.at[it.made].of == form_of(it) ? it.made : derive(it, it.made, form_of(it));
      out_.cursor = it.is_in_place ? out_.after(whole) : source.end;
      store(source.memory, area_of(it), whole);
      out_.at[source.limit].bits = threads_;
    }
    out_.cursor = loops_[thread_loop].start;
    it.made = it.is_recomputed ? compute(it) : load(form_of(it), thread_memory, it.area - 1);
    it.thread_loop = thread_loop;
  }

  vector_abi::requirements& needs_;
  table<int> derived_;
  pool<thread_loop_state> loops_;
  int call_ = 0, threads_ = 0;
};

}  // namespace sheen::generator::simd
