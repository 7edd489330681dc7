// Decides which phases start with a barrier: those that could otherwise collide with one that ran since the last.
//
// Inner loops are settled first. What is left to do for an outer one then goes before the inner loop, not into it.
#pragma once

#include <sheen/generator/lower/footprints.hpp>

namespace sheen::generator::lower {

class barriers {
 public:
  /// `knows_uses` says that the instructions whose results are needed have been marked.
  constexpr barriers(spirv::builder& code, const pointers& places, const team& workers, bool knows_uses)
      : code_(code),
        at_(code.at),
        places_(places),
        team_(workers),
        footprints_(code, workers),
        knows_uses_(knows_uses) {}

  /// `last` ends the entry point. Returns whether threads pass values to each other through the result.
  constexpr bool place(id last) {
    read_graph(last);
    for (int at = nodes_.size() - 1; at > 0; --at) {
      if (nodes_[at].ends) settle(nodes_[at].ends);
    }
    settle(whole_kernel);
    const bool covers_result = shares_result();
    for (int at = 1; at < nodes_.size(); ++at) {
      if (nodes_[at].has_barrier) emit(team_.phases[nodes_[at].begins], covers_result);
    }
    return covers_result;
  }

 private:
  static constexpr int whole_kernel = 1;

  /// A label, a branch, or an end of a phase. They are numbered from the end of the code.
  struct node {
    id label{};
    int begins = 0;
    int ends = 0;  ///< Only for a phase that holds others.
    bool has_barrier = false;
    int visits[2]{};
  };

  struct edge {
    int from = 0, next = 0;
  };

  struct search {
    int subject;  ///< A phase.
    int scope;    ///< The phase around it that the search stays in.
    bool follows_loops;
    bool only_result = false;  ///< It looks at nothing else, and past every barrier.
  };

  static constexpr bool holds_phases(const phase& it) { return it.kind <= phase_kind::subgroups; }

  constexpr void read_graph(id last) {
    for (id each = last; each; each = at_[each].previous) {
      const spirv::instruction& it = at_[each];
      if (it.opcode == SpvOpLabel) {
        nodes_.add({each});
      } else if (it.opcode == SpvOpBranch || it.opcode == SpvOpBranchConditional || it.opcode == SpvOpSwitch) {
        add_edges(it, nodes_.add({}));
      } else if (it.opcode == SpvOpNop && it.bits) {
        const int number = static_cast<int>(it.bits);
        const phase& marked = team_.phases[number];
        if (!holds_phases(marked)) each = marked.begin;
        each == marked.begin ? void(first_nodes_[number] = nodes_.add({{}, number, 0, marked.is_barrier}))
                             : void(nodes_.add({{}, 0, number}));
      }
    }
  }

  constexpr void add_edges(const spirv::instruction& branch, int from) {
    const auto add = [&](std::uint32_t label) {
      int& first = edges_to_[label];
      first = edges_.add({from, first});
    };
    add(branch.opcode == SpvOpBranch ? branch.a : branch.b);
    if (branch.c) add(branch.c);
    const run cases = code_.tails[branch.rest].words;
    const int stride = at_[branch.a].type == code_.long_word ? 3 : 2;
    for (int i = stride - 1; i < cases.count; i += stride) add(code_.words[cases.first + i]);
  }

  /// Forward paths come first, since their barriers often serve the paths round a loop as well.
  constexpr void settle(int scope) {
    for (const bool follows_loops : {false, true}) {
      for (int at = scope == whole_kernel ? nodes_.size() - 1 : first_nodes_[scope] - 1;
           at > 0 && nodes_[at].ends != scope; --at) {
        const int subject = nodes_[at].begins;
        if (!subject || holds_phases(team_.phases[subject]) || team_.phases[subject].accesses.count == 0) continue;
        int outermost = subject;
        int start = at;
        for (; team_.phases[outermost].parent != scope; outermost = team_.phases[outermost].parent) {
          // Within one loop over subgroups, only each subgroup's own phases are in order.
          const int parent = team_.phases[outermost].parent;
          if (team_.phases[parent].kind == phase_kind::subgroups) start = first_nodes_[parent];
        }
        node& candidate = nodes_[first_nodes_[outermost]];
        if (!candidate.has_barrier && !nodes_[start].has_barrier)
          candidate.has_barrier = collides({subject, scope, follows_loops}, start);
      }
    }
  }

  constexpr bool shares_result() {
    for (int i = 1; i < team_.accesses.size(); ++i) {
      if (team_.accesses[i].is_ordered) return true;
    }
    for (int at = 1; at < nodes_.size(); ++at) {
      const int subject = nodes_[at].begins;
      if (!subject || holds_phases(team_.phases[subject]) || !reaches_result(team_.phases[subject])) continue;
      if (collides({subject, whole_kernel, true, true}, at)) return true;
    }
    return false;
  }

  [[nodiscard]] constexpr bool is_result(const access& it) const {
    return places_.objects[it.place.root].kind == storage::buffer;
  }

  [[nodiscard]] constexpr bool reaches_result(const phase& it) const {
    for (int i = 0; i < it.accesses.count; ++i) {
      if (is_result(team_.accesses[it.accesses.first + i])) return true;
    }
    return false;
  }

  [[nodiscard]] constexpr level level_inside(int scope) const {
    const phase& it = team_.phases[scope];
    return it.kind == phase_kind::subgroups ? level::subgroup : it.within;
  }

  /// Goes back from a node along every path, as far as a barrier.
  constexpr bool collides(const search& wanted, int start) {
    const level together = level_inside(wanted.scope);
    ++visit_;
    waiting_.truncate(0);
    waiting_.push(2 * (start + 1));
    while (!waiting_.empty()) {
      const int next = waiting_.pop();
      const bool on_later_trip = next % 2 != 0;
      for (int at = next / 2; at < nodes_.size() && nodes_[at].visits[on_later_trip] != visit_; ++at) {
        node& it = nodes_[at];
        it.visits[on_later_trip] = visit_;
        for (int i = it.label ? edges_to_[it.label] : 0; i != 0; i = edges_[i].next) {
          const bool goes_round = edges_[i].from < at;
          if (!goes_round || wanted.follows_loops) waiting_.push((2 * edges_[i].from) + (on_later_trip || goes_round));
        }
        if (it.label || it.begins == wanted.scope) break;
        if (!it.begins) continue;
        const phase& earlier = team_.phases[it.begins];
        if (!holds_phases(earlier) && phases_collide(earlier, wanted, together, on_later_trip)) return true;
        if (it.has_barrier && earlier.within <= together && !wanted.only_result) break;
      }
    }
    return false;
  }

  constexpr bool phases_collide(const phase& earlier, const search& wanted, level together, bool on_later_trip) {
    const phase& later = team_.phases[wanted.subject];
    const auto is_led = [&](const phase& it) { return it.kind == phase_kind::leader && it.within == together; };
    if (is_led(earlier) && is_led(later)) return false;
    for (int i = earlier.accesses.first; i < earlier.accesses.first + earlier.accesses.count; ++i) {
      const access& a = team_.accesses[i];
      if ((wanted.only_result && !is_result(a)) || (!a.writes && is_unused(a))) continue;
      for (int k = later.accesses.first; k < later.accesses.first + later.accesses.count; ++k) {
        const access& b = team_.accesses[k];
        if (a.place.root != b.place.root || !(a.writes || b.writes) || (!b.writes && is_unused(b))) continue;
        if (a.commuting != SpvOpNop && a.commuting == b.commuting && is_unused(a) && is_unused(b)) continue;
        // What one thread acquires or releases, it does for the whole group.
        if (a.is_ordered || b.is_ordered || footprints_.may_collide(i, k, on_later_trip)) return true;
      }
    }
    return false;
  }

  [[nodiscard]] constexpr bool is_unused(const access& it) const { return knows_uses_ && !at_[it.result].is_live; }

  constexpr void emit(const phase& first, bool covers_result) {
    spirv::instruction& marker = at_[first.begin];
    marker.opcode = SpvOpControlBarrier;
    marker.a = marker.b = code_.number(first.within == level::group ? SpvScopeWorkgroup : SpvScopeSubgroup);
    marker.c = code_.number(SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsWorkgroupMemoryMask |
                            (covers_result ? SpvMemorySemanticsUniformMemoryMask : SpvMemorySemanticsMaskNone));
  }

  spirv::builder& code_;
  spirv::instruction* at_;
  const pointers& places_;
  const team& team_;
  footprints footprints_;
  bool knows_uses_;

  pool<node> nodes_;
  pool<edge> edges_;
  table<int> edges_to_, first_nodes_;
  list<int> waiting_;  ///< Twice a node, plus one if the path has gone round a loop.
  int visit_ = 0;
};

}  // namespace sheen::generator::lower
