// Checks in a workgroup kernel. A thread that fails tells its subgroup or its group at the end of the thread loop, and
// then all of them count as failed. So none reads what it left unwritten, and code outside the loops stays uniform.
#pragma once

#include <sheen/generator/lower/report.hpp>
#include <sheen/generator/lower/team.hpp>

namespace sheen::generator::lower {

class group_failures {
 public:
  constexpr group_failures(spirv::builder& code, arithmetic& compute, flow& control, failure_flag& failure,
                           report& written, team& workers)
      : code_(code), compute_(compute), flow_(control), failure_(failure), report_(written), team_(workers) {}

  /// Before the kernel's body. `group` is the number of this one.
  constexpr void begin(id group) {
    if (!report_.may_be_used()) return;
    group_ = group;
    phase_ = code_.variable(code_.word);
    element_ = code_.variable(code_.word);
    store(phase_, code_.number(0));
    store(element_, code_.number(none));
    report_.set_order(group, code_.number(0), speaker());
    start_ = code_.marker();
  }

  constexpr void work_on(id element) {
    if (!element_) return;
    ++code_.hazards;
    store(element_, failure_.is_possible ? compute_.select(failure_.is_clear(), element, load(element_)) : element);
  }

  /// Emits a loop over threads or subgroups. `is_last` says that the kernel does nothing after it.
  template <class Body> constexpr void spread(phase_kind kind, bool is_last, Body body) {
    if (!phase_) return team_.in_phase(kind, body);
    const bool is_of_group = team_.current == level::group;
    const id phase = is_of_group ? next_phase() : id{};
    const int checks_before = report_.checks_emitted;
    team_.in_phase(kind, [&] {
      failure_.unless_set(flow_, [&] {
        store(element_, code_.number(none));
        report_.set_order({}, phase, speaker());
        body();
        if (report_.checks_emitted != checks_before) own_up(is_last ? id{} : phase);
      });
    });
    report_.set_order({}, is_of_group ? next_phase() : id{}, speaker());
    if (report_.checks_emitted == checks_before) return;
    if (is_of_group) checks_in_loops_ += report_.checks_emitted - checks_before;
    if (!is_last) failure_.set_unless(is_of_group ? group_goes_on(phase) : subgroup_goes_on(), code_.number(reported));
  }

  /// After the kernel's body.
  constexpr void finish() {
    // In a loop, a store further on may be what is loaded.
    if (stop_ || report_.prints_emitted > 0) code_.at[phase_].is_watched = true;
    if (report_.checks_emitted == 0) return;
    if (report_.checks_emitted > checks_in_loops_) own_up({});
    const spirv::insertion first(code_, start_);
    failure_.store(code_.number(0));
    if (!stop_) return;
    atomic(SpvOpAtomicStore, code_.number(none));
    const id scope = code_.number(SpvScopeWorkgroup);
    code_.emit(SpvOpControlBarrier, {}, scope, scope,
               code_.number(SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsWorkgroupMemoryMask));
  }

  /// In bytes.
  [[nodiscard]] constexpr int shared_size() const { return stop_ ? 4 : 0; }

 private:
  static constexpr std::uint32_t none = 0xFFFFFFFF;
  /// The flag of a thread whose failure is in the report, or was another's.
  static constexpr std::uint32_t reported = 0xFFFFFFFF;

  constexpr id load(id variable) { return code_.emit(SpvOpLoad, code_.word, variable); }
  constexpr void store(id variable, id stored) { code_.emit(SpvOpStore, {}, variable, stored); }

  constexpr id next_phase() {
    const id next = compute_.plus(load(phase_), 1);
    store(phase_, next);
    return next;
  }

  /// What all the threads of a group or a subgroup run, its first one prints.
  constexpr id speaker() {
    if (team_.current == level::thread) return team_.index;
    const id is_first = compute_.equal(team_.current == level::group ? team_.index : team_.lane, code_.number(0));
    return compute_.select(is_first, team_.index, code_.number(report::silent));
  }

  /// Records this thread's failure, if it has one. With a `phase`, the group is to stop after that.
  constexpr void own_up(id phase) {
    const id number = failure_.load();
    const fork failed = flow_.begin_if(compute_.below(code_.number(0), number));
    const fork is_new = flow_.begin_if(compute_.below(number, code_.number(reported)));
    const id fits = compute_.below(group_, code_.number(none / team_.size()));
    const id thread =
        compute_.select(fits, compute_.add(compute_.times(group_, team_.size()), team_.index), code_.number(none));
    const bool is_thread = team_.current == level::thread;
    report_.record(number, is_thread ? load(element_) : id{}, group_, is_thread ? thread : id{});
    flow_.end_if(is_new);
    failure_.store(code_.number(reported));
    if (phase) atomic(SpvOpAtomicUMin, phase);
    flow_.end_if(failed);
  }

  // The word holds the first phase in which a thread failed. One that runs ahead and fails in a later phase does not
  // change the answer for the others, which saves a second barrier.
  constexpr id group_goes_on(id phase) {
    team_.barrier();
    return compute_.below(phase, atomic(SpvOpAtomicLoad, {}));
  }

  constexpr id subgroup_goes_on() {
    const id votes = team_.ballot(compute_.below(code_.number(0), failure_.load()));
    id any = code_.extract(votes, code_.word, 0);
    for (int i = 1; i < 4; ++i) any = compute_.merge(any, code_.extract(votes, code_.word, i));
    return compute_.equal(any, code_.number(0));
  }

  constexpr id atomic(SpvOp opcode, id operand) {
    if (!stop_) {
      stop_ = code_.declare(SpvOpVariable, code_.pointer_type(SpvStorageClassWorkgroup, code_.word), {},
                            code_.literal(SpvStorageClassWorkgroup));
    }
    const id made =
        code_.emit(opcode, opcode == SpvOpAtomicStore ? id{} : code_.word, stop_, code_.number(SpvScopeWorkgroup),
                   code_.number(0), operand ? code_.tail_of(&operand, 1) : 0);
    code_.at[made].has_effects = true;
    return made;
  }

  spirv::builder& code_;
  arithmetic& compute_;
  flow& flow_;
  failure_flag& failure_;
  report& report_;
  team& team_;
  id group_{};
  id phase_{}, element_{};  ///< Variables, which a kernel with no report does without.
  id stop_{}, start_{};
  int checks_in_loops_ = 0;
};

}  // namespace sheen::generator::lower
