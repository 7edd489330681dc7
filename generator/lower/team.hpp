// The threads of a workgroup kernel. Every invocation runs the whole kernel: code outside the thread loops computes the
// same in each, and the body of a thread loop runs once, for the invocation's own thread.
//
// This records the phases that barriers may stand between, and what each does to the memory that threads have in
// common.
#pragma once

#include <sheen/generator/kernel_description.hpp>
#include <sheen/generator/lower/pointers.hpp>

namespace sheen::generator::lower {

/// Who runs some code as one.
enum class level : std::uint8_t { group, subgroup, thread };

enum class phase_kind : std::uint8_t {
  whole_kernel,
  loop,       ///< An ordinary one, around other phases.
  subgroups,  ///< The body of a loop over them, around other phases.
  threads,
  load,    ///< By all.
  leader,  ///< A store or an atomic operation, which one thread makes for all.
};

struct phase {
  phase_kind kind{};
  level within{};
  int parent = 0;
  id begin{}, end{};  ///< Markers, whose `bits` are the phase's number. The first may become a barrier.
  run accesses{};
  bool is_barrier = false;  ///< Whatever comes before it.
};

struct access {
  pointer place;
  int size = 0;
  bool writes = false;
  bool is_ordered = false;     ///< An atomic operation on the result that acquires or releases.
  id result{};                 ///< What it reads, if anything.
  SpvOp commuting = SpvOpNop;  ///< Atomic operations with this opcode have the same effect in any order.
};

class team {
 public:
  /// `group_extents` are those of x, y and z.
  constexpr team(spirv::builder& code, arithmetic& compute, flow& control, const int* group_extents, bool has_subgroups)
      : extents{group_extents[0], group_extents[1], group_extents[2]}, code_(code), compute_(compute), flow_(control) {
    has_subgroups ? number_by_subgroup() : void(index = compute_.natural(built_in(SpvBuiltInLocalInvocationIndex)));
    id rest = index;
    for (int axis = 0, outer = size(); axis < 3; ++axis) {
      const id extent = code_.number(extents[axis]);
      outer /= extents[axis];
      coordinates[axis] = extents[axis] == 1 ? code_.number(0)
                          : outer == 1       ? rest
                                             : compute_.binary(op::remainder, rest, extent, compute_.unsigned_word);
      rest = compute_.binary(op::divide, rest, extent, compute_.unsigned_word);
    }
    open_ = phases.add({});
  }

  [[nodiscard]] constexpr int size() const { return extents[0] * extents[1] * extents[2]; }

  [[nodiscard]] constexpr bool is_position(id number) const {
    return number == index || number == subgroup || number == coordinates[0] || number == coordinates[1] ||
           number == coordinates[2];
  }

  constexpr id built_in(SpvBuiltIn which, int width = 1) {
    const id type = code_.vector_type(width);
    const id variable = code_.declare(SpvOpVariable, code_.pointer_type(SpvStorageClassInput, type), {},
                                      code_.literal(SpvStorageClassInput));
    code_.decorate(SpvOpDecorate, variable, {SpvDecorationBuiltIn, static_cast<std::uint32_t>(which)});
    return code_.emit(SpvOpLoad, type, variable);
  }

  /// Emits `body` as a phase, for those threads that run it.
  template <class Body> constexpr void in_phase(phase_kind kind, Body body) {
    const int number = phases.add({kind, current, open_, code_.marker(), {}, {accesses.size(), 0}});
    const id condition = kind == phase_kind::threads ? is_thread_
                         : kind == phase_kind::leader
                             ? compute_.equal(current == level::group ? index : lane, code_.number(0))
                             : id{};
    const bool spreads = kind == phase_kind::threads || kind == phase_kind::subgroups;
    const scoped_value outer(open_, number);
    const scoped_value outer_level(current, kind == phase_kind::subgroups ? level::subgroup
                                            : kind == phase_kind::loop    ? current
                                                                          : level::thread);
    const scoped_value outer_start(spread_start, spreads ? ++flow_.time : spread_start);
    ++code_.hazards;
    const fork some = condition ? flow_.begin_if(condition) : fork{};
    body();
    if (condition) flow_.end_if(some);
    phase& made = phases[number];
    made.end = code_.marker();
    made.accesses.count = accesses.size() - made.accesses.first;
    code_.at[made.begin].bits = code_.at[made.end].bits = number;
  }

  constexpr void barrier() {
    in_phase(phase_kind::load, [] {});
    phases[phases.size() - 1].is_barrier = true;
  }

  /// The word that another lane of the subgroup has.
  constexpr id read_lane(id word, id source) {
    ++code_.hazards;
    code_.require(SpvCapabilityGroupNonUniformShuffle);
    return code_.emit(SpvOpGroupNonUniformShuffle, code_.word, code_.number(SpvScopeSubgroup), word, source);
  }

  constexpr id ballot(id vote) {
    ++code_.hazards;
    code_.require(SpvCapabilityGroupNonUniformBallot);
    return code_.emit(SpvOpGroupNonUniformBallot, code_.vector_type(4), code_.number(SpvScopeSubgroup), vote);
  }

  /// A constant that the loader's choice of a subgroup size settles.
  constexpr id specialized(SpvOp opcode, id a, id b) {
    const int operands[] = {opcode, a, b};
    return code_.declare(SpvOpSpecConstantOp, code_.word, {}, code_.tail_of(operands, 3, 1));
  }

  const int extents[3];
  id index{}, coordinates[3]{};
  id lane{}, subgroup{}, width{}, subgroup_count{};  ///< None unless the kernel uses subgroups.

  level current = level::group;
  int spread_start = 0;  ///< The time at which the innermost loop over threads or subgroups began.
  id body_start{};       ///< What was made before this is the same throughout the kernel.

  pool<phase> phases;
  pool<access> accesses;

 private:
  static constexpr int largest_subgroup = 128, usual_subgroup = 32;

  // A subgroup has no fixed relation to the local index, so threads are numbered by subgroup instead. The loader rounds
  // the group up to whole subgroups, and the invocations that this adds run no thread loop.
  constexpr void number_by_subgroup() {
    code_.require(SpvCapabilityGroupNonUniform);
    width = code_.specialization_constant(subgroup_size_constant, usual_subgroup);
    const id invocations = code_.specialization_constant(
        invocation_count_constant, (size() + usual_subgroup - 1) / usual_subgroup * usual_subgroup);
    code_.set_group_size(invocations);
    subgroup_count = specialized(SpvOpUDiv, invocations, width);
    subgroup = compute_.natural(built_in(SpvBuiltInSubgroupId));
    lane = compute_.natural(built_in(SpvBuiltInSubgroupLocalInvocationId));
    index = compute_.natural(compute_.add(compute_.multiply(subgroup, width), lane));
    if (size() % largest_subgroup == 0) return;
    // The first test is settled at load, so that a group of whole subgroups has no branch around its thread loops.
    const id threads = code_.number(size());
    const id none_added = compute_.equal(invocations, threads);
    is_thread_ = code_.emit(SpvOpLogicalOr, code_.boolean, none_added, compute_.below(index, threads));
  }

  spirv::builder& code_;
  arithmetic& compute_;
  flow& flow_;
  id is_thread_{};
  int open_ = 0;
};

}  // namespace sheen::generator::lower
