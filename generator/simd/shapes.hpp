// Finds how each value changes from lane to lane, which regions the lanes leave at different times, and in a workgroup
// kernel what needs a loop over the threads. It assumes the best, and walks again until nothing contradicts that.
#pragma once

#include <cstdint>

#include <sheen/generator/simd/graph.hpp>

namespace sheen::generator::simd {

class shapes {
 public:
  /// `most_lanes` is a power of two.
  constexpr shapes(graph& code, int most_lanes, bool is_workgroup_kernel)
      : code_(code), most_lanes_(most_lanes), is_workgroup_kernel_(is_workgroup_kernel) {}

  constexpr void find() {
    for (const graph_function& each : code_.functions) {
      const std::int64_t earlier[] = {arithmetic, by_lanes, in_own_loops};
      do {
        arithmetic = earlier[0];
        by_lanes = earlier[1];
        in_own_loops = earlier[2];
        is_settled_ = true;
        walk(each);
      } while (!is_settled_);
    }
  }

  /// Starts again, for code with one lane.
  constexpr void find_for_one_lane() {
    for (int i = 0; i < code_.size; ++i) {
      at_[i].stride = 0;
      at_[i].is_divergent = at_[i].loses_lanes = false;
    }
    most_lanes_ = 1;
    find();
  }

  // Estimates of the instructions that run: those that are vectors, and those that go through the lanes one by one.
  std::int64_t arithmetic = 0, by_lanes = 0;
  std::int64_t in_own_loops = 0;  ///< The part of those that lies in loops which lanes leave at their own times.
  bool has_uniform_work = false;  ///< Some branch, call or read is the same for all lanes.

 private:
  static constexpr int longest_stride = 1 << 16, usual_trips = 8, deepest_counted = 5, lane_by_lane_cost = 8,
                       accumulation_cost = 2, widest_fields = 16;

  constexpr void walk(const graph_function& whole) {
    for (int each = at_[whole.first].next; each != whole.last; each = at_[each].next) {
      node& it = at_[each];
      if (it.code >= opcode::phase) {
        follow(each);
      } else if (it.code >= opcode::load) {
        find_other(it);
      } else if (it.code >= opcode::negate || it.code == opcode::memory) {
        if ((at_[it.a].stride | at_[it.b].stride | at_[it.c].stride) != 0) {
          it.stride = it.of == ir::int32 ? stride_of(it) : irregular;
          arithmetic += weight_;
        }
        if (is_workgroup_kernel_) find_for_threads(it);
      } else if (it.code == opcode::constant) {
        if (is_workgroup_kernel_) it.is_aligned = it.bits % most_lanes_ == 0;
      } else if (it.code == opcode::parameter) {
        it.stride = any_stride();
      } else if (it.code == opcode::built_in && source(it.bits) >= source::lane) {
        it.stride = most_lanes_ > 1 ? 1 : 0;
        it.is_own = it.is_aligned = source(it.bits) == source::thread;
      }
    }
  }

  [[nodiscard]] constexpr int any_stride() const { return most_lanes_ > 1 ? irregular : 0; }

  /// Whether the lanes of a quotient are equal, since no multiple of the divisor lies between them.
  [[nodiscard]] constexpr bool divides_evenly(const node& it, std::uint64_t divisor) const {
    return at_[it.a].stride == 1 && at_[it.a].is_aligned && (!it.is_signed || it.code == opcode::shift_right) &&
           divisor != 0 && divisor % most_lanes_ == 0;
  }

  [[nodiscard]] constexpr int stride_of(const node& it) const {
    const node &a = at_[it.a], &b = at_[it.b];
    if (a.stride == irregular || b.stride == irregular) return irregular;
    const bool is_known = b.code == opcode::constant;
    std::int64_t found = irregular;
    switch (it.code) {
      case opcode::add: found = std::int64_t{a.stride} + b.stride; break;
      case opcode::subtract: found = std::int64_t{a.stride} - b.stride; break;
      case opcode::negate: found = -a.stride; break;
      case opcode::multiply:
        if (is_known || a.code == opcode::constant)
          found = std::int64_t{a.stride + b.stride} * static_cast<std::int32_t>(is_known ? b.bits : a.bits);
        break;
      case opcode::shift_left:
        if (is_known && b.bits < 16) found = std::int64_t{a.stride} << b.bits;
        break;
      case opcode::select: return a.stride == 0 && b.stride == at_[it.c].stride ? b.stride : irregular;
      case opcode::divide: return is_known && divides_evenly(it, b.bits) ? 0 : irregular;
      case opcode::remainder: return is_known && divides_evenly(it, b.bits) ? 1 : irregular;
      case opcode::shift_right:
        return is_known && divides_evenly(it, std::uint64_t{1} << (b.bits & 31)) ? 0 : irregular;
      case opcode::bit_and: return is_known && divides_evenly(it, b.bits + 1) ? 1 : irregular;
      default: break;
    }
    return found >= -longest_stride && found <= longest_stride ? static_cast<int>(found) : irregular;
  }

  constexpr void find_for_threads(node& it) const {
    const node &a = at_[it.a], &b = at_[it.b];
    it.is_own = a.is_own || b.is_own || at_[it.c].is_own;
    if (it.of != ir::int32) return;
    if (it.code == opcode::add || it.code == opcode::subtract)
      it.is_aligned = a.is_aligned && b.is_aligned;
    else if (it.code == opcode::multiply)
      it.is_aligned = a.is_aligned || b.is_aligned;
    else
      it.is_aligned = (it.code == opcode::remainder || it.code == opcode::bit_and) && it.stride == 1;
  }

  constexpr void find_other(node& it) {
    int strides = at_[it.a].stride | at_[it.b].stride | at_[it.c].stride;
    bool is_own = at_[it.a].is_own || at_[it.b].is_own || at_[it.c].is_own;
    for (int i = it.code == opcode::write ? at_[it.c].parts : it.parts; code_.parts[i]; ++i) {
      strides |= at_[code_.parts[i]].stride;
      is_own = is_own || at_[code_.parts[i]].is_own;
    }
    it.is_own = is_own || (phase_ && (it.code != opcode::read || it.is_writable));
    switch (it.code) {
      case opcode::yield: return merge(at_[it.a], at_[it.b]);
      case opcode::result:
        if (at_[it.region].is_divergent) it.stride = irregular;
        [[fallthrough]];
      case opcode::carried: it.is_own = it.is_given_own || at_[it.region].is_own; return;
      case opcode::store:
      case opcode::load: return use_variable(it, strides);
      case opcode::ballot: return;
      case opcode::shuffle: it.stride = at_[it.a].stride != 0 && at_[it.b].stride != 0 ? irregular : 0; return;
      case opcode::atomic: it.stride = any_stride(); break;
      default:
        it.stride = strides != 0 ? irregular : 0;
        if (strides == 0 && (it.code == opcode::call || it.code == opcode::read)) has_uniform_work = true;
    }
    const int stride = at_[it.b].stride;
    const std::int64_t step = std::int64_t{stride} * it.scale;
    if (it.code != opcode::read && it.code != opcode::write && it.code != opcode::atomic) return;
    if (it.code == opcode::atomic || stride == irregular ||
        (it.code == opcode::write && (step < -widest_fields || step > widest_fields))) {
      by_lanes += weight_ * (it.code == opcode::atomic && it.is_accumulation ? accumulation_cost : lane_by_lane_cost);
      for (int i = open_.size() - 1; i >= 0; --i) {
        if (at_[open_[i]].code != opcode::loop) continue;
        in_own_loops += at_[open_[i]].is_divergent ? weight_ * lane_by_lane_cost : 0;
        break;
      }
    } else if (stride != 0) {
      arithmetic += weight_;
    }
  }

  constexpr void merge(node& target, const node& given) {
    const int stride = !target.is_set || target.stride == given.stride ? given.stride : irregular;
    const bool is_aligned = given.is_aligned && (!target.is_set || target.is_aligned);
    if (target.code == opcode::carried && target.is_set &&
        (stride != target.stride || is_aligned != target.is_aligned || (given.is_own && !target.is_own && !phase_)))
      is_settled_ = false;
    target.stride = stride;
    target.is_aligned = is_aligned;
    target.is_given_own = target.is_given_own || given.is_own;
    target.is_set = true;
  }

  constexpr void use_variable(node& it, int strides) {
    node& whole = at_[it.a];
    has_variables_ = true;
    whole.region = phase_ && (whole.region == 0 || whole.region == phase_) ? phase_ : -1;
    if (it.code == opcode::load) {
      it.stride = strides != 0 ? irregular : 0;
      if (at_[it.b].stride != 0) by_lanes += weight_ * lane_by_lane_cost;
      return;
    }
    if (at_[it.b].stride != 0) by_lanes += weight_ * lane_by_lane_cost;
    const int stride = strides != 0 || divergent_regions() ? irregular : 0;
    if (stride != whole.stride || it.is_own != whole.is_own) is_settled_ = false;
    whole.stride = stride;
    whole.is_own = it.is_own;
  }

  [[nodiscard]] constexpr bool divergent_regions() const {
    for (const int each : open_) {
      if (at_[each].is_divergent) return true;
    }
    return false;
  }

  constexpr void follow(int each) {
    node& it = at_[each];
    if (it.code == opcode::phase || (it.code == opcode::if_ && !phase_ && at_[it.a].is_own)) {
      if (phase_depth_++ == 0) phase_ = each;
    }
    if (it.code == opcode::end_phase || (it.code == opcode::end && it.region == phase_)) {
      if (--phase_depth_ == 0) phase_ = 0;
    }
    if (it.code < opcode::if_ || it.code == opcode::else_) return;
    if (it.code < opcode::else_) {
      open_.push(each);
      it.is_own = phase_ != 0;
      if (it.code == opcode::if_) it.is_divergent = at_[it.a].stride != 0 && !it.is_padded;
      if (it.code == opcode::if_ && at_[it.a].stride == 0) has_uniform_work = true;
      if (it.code == opcode::loop && ++loops_ <= deepest_counted) weight_ *= usual_trips;
    } else if (it.code == opcode::end) {
      if (at_[open_.pop()].code == opcode::loop && loops_-- <= deepest_counted) weight_ /= usual_trips;
    } else {
      leave(it);
    }
  }

  /// A jump would leave behind the lanes that wait at the end of a region on its way.
  constexpr void leave(node& exit) {
    exit.is_divergent = at_[exit.a].stride != 0;
    for (int i = open_.size() - 1; open_[i] != exit.region; --i) {
      at_[open_[i]].is_passed = true;
      exit.is_divergent = exit.is_divergent || at_[open_[i]].is_divergent;
    }
    if (!exit.is_divergent) return;
    for (int i = open_.size() - 1; open_[i] != exit.region; --i) at_[open_[i]].loses_lanes = true;
    node& target = at_[exit.region];
    if (!target.is_divergent && (target.is_passed || has_variables_)) is_settled_ = false;
    target.is_divergent = true;
  }

  graph& code_;
  items_of<node>& at_ = code_.at;
  int most_lanes_;
  bool is_workgroup_kernel_;
  bool is_settled_ = true, has_variables_ = false;
  list<int> open_;
  int phase_ = 0, phase_depth_ = 0;  ///< The outermost. A branch on a thread's own value is one too.
  int loops_ = 0;
  std::int64_t weight_ = 1;
};

}  // namespace sheen::generator::simd
