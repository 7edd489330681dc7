// The second emitter: from the IR to a vector program. inliner.hpp makes a graph, shapes.hpp analyses it, and this
// walks it.
#pragma once

#include <string>
#include <string_view>

#include <sheen/generator/simd/accesses.hpp>
#include <sheen/generator/simd/hoisting.hpp>
#include <sheen/generator/simd/inliner.hpp>
#include <sheen/generator/simd/operations.hpp>
#include <sheen/generator/simd/shapes.hpp>
#include <sheen/generator/support/name.hpp>

namespace sheen::generator::simd {

class emitter {
 public:
  constexpr emitter(const ir::builder& from, ir::source_map& sources, listing& made)
      : from_(from.code),
        sources_(sources),
        made_(made),
        memory_(from, code_, tables_, needs_),
        copier_(from, code_, memory_) {}

  constexpr void write_stages(const ir::element_function& element, int rank) {
    copier_.copy_stages(element, rank);
    if (analyse(from_.function_of(element.code))) hoisting(code_, memory_.row, memory_.row_marker).run();
    write();
  }

  constexpr void write_workgroup() {
    const ir::workgroup& threads = from_.threads;
    threads_ = threads.size();
    copier_.copy_workgroup();
    // A vector that stays within a row of threads has plain loads.
    const int whole_rows = threads.extents[0] & -threads.extents[0];
    if (threads.lane)
      needs_.fewest_lanes = needs_.most_lanes = threads_ <= 8 ? 8 : threads_ <= 16 ? 16 : subgroup_size;
    else if (whole_rows >= (threads.extents[0] == threads_ && whole_rows < threads_ ? 16 : 4) &&
             whole_rows < needs_.most_lanes)
      needs_.most_lanes = whole_rows;
    analyse(from_.functions.back());
    write();
  }

 private:
  // In vector instructions. Two registers for each value hide the latency of one, but double the code.
  static constexpr int doubled_limit = 800, quadrupled_limit = 120;

  // Several accesses lane by lane hide latency too, so longer code with them only spills more if it is doubled.
  static constexpr int several_slow_parts = 4, doubled_limit_with_them = 200;

  /// Gives whether there is work that all lanes share.
  constexpr bool analyse(const ir::function& whole) {
    shapes found(code_, needs_.most_lanes, threads_ > 0);
    found.find();
    if (needs_.fewest_lanes > 1) return found.has_uniform_work;
    if (whole.has_prints)
      add_remark("since it prints, and its messages keep their order");
    else if (threads_ > 0 && threads_ < 4)
      add_remark("since its groups are so small");
    else if ((threads_ > 0 ? found.by_lanes : found.in_own_loops) > found.arithmetic)
      add_remark("since it would mostly gather and scatter");
    else
      return found.has_uniform_work;
    needs_.most_lanes = 1;
    found.find_for_one_lane();
    return false;
  }

  constexpr void write() {
    values_.lane_area(vector_abi::noted_size);
    accesses_.spare_area = values_.lane_area(8);
    for (int each = 1; each < code_.size; ++each)
      accesses_.scatters = accesses_.scatters || (at_[each].code == opcode::atomic && at_[at_[each].b].stride != 0);
    for (graph_function& each : code_.functions) {
      int count = 0;
      while (code_.parts[at_[each.last].parts + count]) ++count;
      each.area = values_.lane_area(8 * (1 + (count > each.parameters ? count : each.parameters)));
    }
    list<int> starts;
    for (const graph_function& each : code_.functions) {
      starts.push(out_.control(op::block, vector_abi::always, 0));
      write_function(each, starts.size() > 1);
      out_.control(op::end, vector_abi::always, 0, starts.back());
    }
    for (const int each : calls_) out_.at[each].to = starts[out_.at[each].to];
    values_.finish();
    const bool is_narrow = accesses_.narrow_count > 0 && values_.narrow_count > 0;
    const int limit = accesses_.remarks.size() >= several_slow_parts ? doubled_limit_with_them : doubled_limit;
    needs_.registers = out_.cost > limit || 4 * values_.wide_count > out_.cost         ? 1
                       : is_narrow && out_.cost <= quadrupled_limit && !has_own_loops_ ? 4
                                                                                       : 2;
    made_.needs = needs_;
    out_.finish(made_);
    for (const run each : tables_) {
      for (int i = 0; i < each.count; ++i) made_.tables.add(from_.data[each.first + i]);
    }
    describe_slow_parts();
  }

  constexpr void write_function(const graph_function& whole, bool is_called) {
    values_.begin_function();
    area_ = whole.area;
    masks_.begin_with(is_called && needs_.most_lanes > 1 ? values_.load(varying_u32, values_.lane_memory, area_) : 0);
    for (int each = at_[whole.first].next; each != whole.last; each = at_[each].next) {
      node& it = at_[each];
      if (it.code == opcode::marker || (threads_ > 0 && !is_called && !arrange_threads(each))) continue;
      it.made = it.code < opcode::load && it.code != opcode::parameter ? values_.compute(it) : write_other(each);
      if (it.is_own) {
        it.thread_loop = values_.thread_loop;
        it.is_in_place = out_.after(it.made) == 0;
      }
      if (it.of == ir::int64 && (it.code == opcode::divide || it.code == opcode::remainder) && it.stride != 0)
        accesses_.remarks.push({slow_part::division, it.where});
    }
    end_thread_loop();
    pass_values(at_[whole.last].parts, area_);
  }

  constexpr int write_other(int each) {
    node& it = at_[each];
    switch (it.code) {
      case opcode::parameter:
        return values_.load(form_of(it), values_.lane_memory, area_ + (8 * (1 + static_cast<int>(it.bits))));
      case opcode::read: return accesses_.read(it);
      case opcode::write: accesses_.write(it); break;
      case opcode::atomic: return accesses_.atomic(it);
      case opcode::load:
      case opcode::store: return accesses_.use_variable(it);
      case opcode::result:
      case opcode::carried: return out_.copy(masks_.variable_of(it));
      case opcode::yield: masks_.yield(it); break;
      case opcode::call: return call(it);
      case opcode::check: check(it); break;
      case opcode::work_on:
        values_.store(values_.lane_memory, static_cast<int>(it.bits), values_.as(it.a, passed(ir::int32)));
        break;
      case opcode::ballot:
        return out_.put(op::lane_bits, u32, varying_u32, masks_.both(masks_.mask, values_.lanes(it.a)));
      case opcode::shuffle: return shuffle(it);
      case opcode::else_: masks_.begin_else(); break;
      case opcode::end: accesses_.condition ? void(accesses_.condition = 0) : masks_.close(); break;
      case opcode::break_:
      case opcode::break_unless:
        has_own_loops_ = has_own_loops_ || it.is_divergent;
        masks_.leave(it);
        break;
      default: guards_one_store(it) ? void(accesses_.condition = values_.scalar(it.a)) : masks_.open(each);
    }
    return it.made;
  }

  /// With one lane, such a branch becomes a choice of address, which cannot be mispredicted.
  [[nodiscard]] constexpr bool guards_one_store(const node& it) const {
    if (it.code != opcode::if_ || needs_.most_lanes > 1 || phases_ == 0 || &it == &at_[phase_]) return false;
    int each = it.next;
    for (int left = 4; left > 0 && at_[each].code < opcode::load; --left) each = at_[each].next;
    if (at_[each].code != opcode::write || at_[at_[each].c].code == opcode::construct) return false;
    do each = at_[each].next;
    while (at_[each].code == opcode::marker);
    return each == it.region && at_[at_[each].next].code != opcode::result;
  }

  [[nodiscard]] constexpr form passed(ir::type of) const { return form_of(of, needs_.most_lanes > 1); }

  constexpr void pass_values(int parts, int area) {
    for (int i = 0; code_.parts[parts + i]; ++i) {
      const int each = code_.parts[parts + i];
      values_.store(values_.lane_memory, area + (8 * (1 + i)), values_.as(each, passed(at_[each].of)));
    }
  }

  /// Its results are consecutive. With uniform arguments all lanes make it, so that the first has them.
  constexpr int call(const node& it) {
    const int number = code_.function_numbers[it.bits];
    const graph_function& callee = code_.functions[number];
    pass_values(it.parts, callee.area);
    if (needs_.most_lanes > 1)
      values_.store(values_.lane_memory, callee.area,
                    it.stride != 0 ? masks_.active() : out_.constant(varying_u32, -1));
    calls_.push(out_.control(op::call, vector_abi::always, 0, number));
    out_.at[calls_.back()].bits = it.is_cold ? 1 : 0;
    ++out_.hazards;
    const int first = out_.size;
    const int* results = &code_.parts[at_[callee.last].parts];
    for (int i = 0; results[i]; ++i)
      values_.load(form_of(at_[results[i]].of, it.stride != 0), values_.lane_memory, callee.area + (8 * (1 + i)));
    return first;
  }

  constexpr void check(const node& it) {
    const bool is_uniform = at_[it.a].stride == 0;
    const int opener = is_uniform ? out_.control(op::block, vector_abi::if_none, values_.held(it.a)) : 0;
    const int all = masks_.mask ? masks_.mask : out_.constant(passed(ir::int32), -1);
    const int failing = is_uniform ? all : out_.compute(op::and_not, all, values_.lanes(it.a));
    out_.at[out_.control(op::fail, vector_abi::if_any, failing)].bits = static_cast<std::int64_t>(it.bits);
    if (!is_uniform) return;
    out_.at[opener].bits = 1;
    out_.control(op::end, vector_abi::always, 0, opener);
  }

  constexpr int shuffle(const node& it) {
    if (at_[it.a].stride == 0) return values_.scalar(it.a);
    const int given = values_.lanes(it.a);
    return out_.put(op::shuffle, form_of(it), varying_u32, given, values_.as(it.b, form_of(it)));
  }

  // A workgroup kernel's own code runs once. A phase is a loop over vectors of threads, and so is any run of code
  // outside the phases that has each thread's own values.

  /// False if that is all there is to the node.
  constexpr bool arrange_threads(int each) {
    node& it = at_[each];
    const bool is_phase = it.code == opcode::phase || (it.code == opcode::if_ && phases_ == 0 && it.is_own);
    if (is_phase && phases_++ == 0) begin_phase(each);
    if (it.code == opcode::end_phase || (it.code == opcode::end && it.region == phase_)) {
      if (it.code == opcode::end) masks_.close();
      if (--phases_ == 0 && is_leaders_) end_thread_loop();
      return false;
    }
    if (phases_ > 0) return it.code != opcode::phase;
    if (it.code == opcode::result || it.code == opcode::carried) {
      if (!it.is_own || at_[it.region].is_own) return true;
      values_.area_of(it);
      return false;
    }
    if (it.code == opcode::yield ? at_[it.a].is_own : it.is_own) return arrange_own(it);
    if (it.code > opcode::read ? it.code != opcode::yield : it.is_writable || it.code == opcode::load)
      end_thread_loop();
    return true;
  }

  constexpr bool arrange_own(node& it) {
    const auto is_at_hand = [&](int operand) { return !at_[operand].is_own || at_[operand].is_recomputed; };
    it.is_recomputed =
        it.code < opcode::extract && it.stride != irregular && is_at_hand(it.a) && is_at_hand(it.b) && is_at_hand(it.c);
    if (it.is_recomputed) return values_.thread_loop != 0;  // Its operands may be in this loop.
    if (it.is_writable) end_thread_loop();
    begin_thread_loop();
    if (it.code != opcode::yield) return true;
    node& target = at_[it.a];
    values_.store(values_.thread_memory, values_.area_of(target), values_.as(it.b, form_of(target)));
    return false;
  }

  constexpr void begin_phase(int each) {
    const bool is_leaders = at_[each].code == opcode::phase && ir::phase(at_[each].bits) == ir::phase::leader;
    if (has_phase_ || is_leaders) end_thread_loop();
    is_leaders_ = is_leaders;
    begin_thread_loop();
    has_phase_ = true;
    phase_ = each;
  }

  constexpr void begin_thread_loop() {
    if (!values_.thread_loop) masks_.begin_with(values_.begin_thread_loop(threads_, is_leaders_));
  }

  constexpr void end_thread_loop() {
    if (!values_.thread_loop) return;
    values_.end_thread_loop();
    masks_.begin_with(0);
    has_phase_ = is_leaders_ = false;
  }

  constexpr void add_remark(std::string_view line) {
    for (const char each : line) made_.remarks.add(each);
    made_.remarks.add('\n');
  }

  constexpr void describe_slow_parts() {
    constexpr const char* names[] = {"gathers", "scatters", "updates atomically, a lane at a time,",
                                     "divides 64-bit integers, a lane at a time,"};
    constexpr int room = 2048;
    table<bool> is_told;
    for (const remark& each : accesses_.remarks) {
      if (!each.where || std::exchange(is_told[each.where, static_cast<int>(each.what)], true)) continue;
      const ir::source_map::place at = sources_.locate(each.where);
      if (std::exchange(is_told[at.line, (4 * (at.file + 1)) + static_cast<int>(each.what)], true)) continue;
      if (made_.remarks.size > room) return add_remark("and more");
      add_remark(std::string(names[static_cast<int>(each.what)]) + " at " + sources_.file_name(at.file) + ":" +
                 decimal(at.line));
    }
  }

  const ir::kernel& from_;
  ir::source_map& sources_;
  listing& made_;
  vector_abi::requirements needs_;
  list<run> tables_;
  graph code_;
  items_of<node>& at_ = code_.at;
  arrays memory_;
  inliner copier_;
  assembler out_;
  operations values_{code_, out_, needs_};
  masks masks_{code_, out_, values_};
  accesses accesses_{code_, out_, values_, masks_, needs_};
  list<int> calls_;
  int area_ = 0;  ///< Of the function under way: its mask, and then its parameters or its results.
  int threads_ = 0, phases_ = 0, phase_ = 0;
  bool has_phase_ = false, is_leaders_ = false;  ///< Of the loop over the threads.
  bool has_own_loops_ = false;
};

}  // namespace sheen::generator::simd
