#include "runtime/interpreter/interpreter.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <string>
#include <vector>

#include <sheen/error.hpp>

#include "runtime/diagnostics/report.hpp"
#include "runtime/diagnostics/verdict.hpp"
#include "runtime/interpreter/arithmetic.hpp"
#include "runtime/interpreter/findings.hpp"
#include "runtime/interpreter/memory.hpp"
#include "runtime/interpreter/program.hpp"
#include "runtime/memory/rows.hpp"

namespace sheen::detail::interpreter {
namespace {

/// A thread that only reads atomically so often in a row is taken to wait for one that has not begun.
constexpr int spin_limit = 1 << 24;

class interpreter {
 public:
  interpreter(const program& code, memory& store, const findings& words, bool reconverges)
      : program_(code), memory_(store), findings_(words), reconverges_(reconverges), positions_(code.invocations) {
    frames_.reserve(code.frame.size() * code.invocations);
    for (int thread = 0; thread < code.invocations; ++thread) {
      frames_.insert(frames_.end(), code.frame.begin(), code.frame.end());
    }
  }

  void run_group(std::size_t number, host_position group) {
    memory_.begin_group(number);
    for (int thread = 0; thread < program_.invocations; ++thread) start(thread, group);
    while (true) {
      run_subgroups();
      const instruction& awaited = meet(0, program_.invocations);
      if (awaited.what == action::end) break;
      memory_.barrier(awaited, 0);
    }
    memory_.end_group();
  }

 private:
  std::uint64_t* frame_of(int thread) { return frames_.data() + (thread * program_.frame.size()); }

  /// The instruction at which a thread has stopped.
  [[nodiscard]] const instruction& awaited_by(int thread) const { return program_.code[positions_[thread] - 1]; }

  void start(int thread, host_position group) {
    positions_[thread] = program_.entry;
    for (const program::built_in& each : program_.built_ins) {
      std::uint64_t* value = frame_of(thread) + each.first_register;
      switch (each.which) {
        case SpvBuiltInWorkgroupId:
          value[0] = group.x;
          value[1] = group.y;
          value[2] = group.z;
          break;
        case SpvBuiltInGlobalInvocationId: *value = (std::uint64_t{1} * group.x * program_.invocations) + thread; break;
        case SpvBuiltInLocalInvocationIndex: *value = thread; break;
        case SpvBuiltInSubgroupId: *value = thread / program_.subgroup_size; break;
        case SpvBuiltInSubgroupLocalInvocationId: *value = thread % program_.subgroup_size; break;
        default: unsupported("built-in", each.which);
      }
    }
  }

  /// Until they all need the rest of the group. Lanes are together only where the whole group is, unless the module
  /// asks for more.
  void run_subgroups() {
    const int size = program_.subgroup_size;
    const auto last_of = [&](int first) { return std::min(first + size, program_.invocations); };
    std::vector<int> running;
    for (int first = 0; first < program_.invocations; first += size) running.push_back(first);
    const std::size_t all = running.size();
    while (!running.empty()) {
      for (const int first : running) {
        for (int thread = first; thread < last_of(first); ++thread) run_thread(thread);
      }
      std::erase_if(running, [&](int first) { return meet(first, last_of(first)).what >= action::group_barrier; });
      const bool is_uniform = running.size() == all && std::ranges::all_of(running, [&](int first) {
                                return positions_[first] == positions_[0];
                              });
      for (const int first : running) cooperate(first, last_of(first), is_uniform || reconverges_);
    }
  }

  void cooperate(int first, int last, bool are_together) {
    const instruction& awaited = awaited_by(first);
    if (awaited.what == action::subgroup_barrier) {
      if (are_together) memory_.barrier(awaited, first / program_.subgroup_size);
      return;
    }
    ++memory_.counts.subgroup_operations;
    awaited.what == action::ballot ? ballot(awaited, first, are_together ? last : first + 1)
                                   : shuffle(awaited, first, last, are_together);
  }

  const instruction& meet(int first, int last) {
    const instruction& awaited = awaited_by(first);
    for (int thread = first + 1; thread < last; ++thread) {
      const instruction& other = awaited_by(thread);
      if (&other == &awaited || (other.what == action::end && awaited.what == action::end)) continue;
      memory_.fail(findings_.divergence(memory_.actor_at(awaited, first), awaited.what, memory_.actor_at(other, thread),
                                        other.what));
    }
    return awaited;
  }

  void ballot(const instruction& it, int first, int last) {
    std::uint64_t words[4] = {};
    for (int lane = 0; lane < last - first; ++lane) words[lane / 32] |= frame_of(first + lane)[it.a] << (lane % 32);
    for (int thread = first; thread < last; ++thread) std::ranges::copy(words, frame_of(thread) + it.to);
  }

  void shuffle(const instruction& it, int first, int last, bool are_together) {
    for (int thread = first; thread < last; ++thread) {
      const std::uint64_t source = first + frame_of(thread)[it.b];
      frame_of(thread)[it.to] = are_together && source < static_cast<std::uint64_t>(last)
                                    ? frame_of(static_cast<int>(source))[it.a]
                                    : cut_to_width(undefined_bits, false);
    }
  }

  void run_thread(int thread) {
    std::uint64_t* const frame = frame_of(thread);
    const instruction* const code = program_.code.data();
    int spins = 0;
    for (const instruction* next = code + positions_[thread];;) {
      const instruction& it = *next++;
      const std::uint64_t a = frame[it.a];
      switch (it.what) {
        case action::copy: frame[it.to] = a; break;
        case action::arithmetic:
          frame[it.to] = cut_to_width(compute(it, a, frame[it.b], frame[it.c]), it.wide_result);
          break;
        case action::extended:
          frame[it.to] = cut_to_width(compute_extended(it, a, frame[it.b], frame[it.c]), it.wide_result);
          break;
        case action::divide:
          if (frame[it.b] == 0) memory_.fail(findings_.division_by_zero(memory_.actor_at(it, thread)));
          frame[it.to] = cut_to_width(compute_division(it, a, frame[it.b]), it.wide_result);
          break;
        case action::join: frame[it.to] = a | (frame[it.b] << 32); break;
        case action::split:
          frame[it.to] = cut_to_width(a, false);
          frame[it.to + 1] = a >> 32;
          break;
        case action::advance: frame[it.to] = a + cut_to_width(with_sign(frame[it.b], false) * it.c, it.wide); break;
        case action::jump: next = code + it.to; break;
        case action::jump_unless:
          if (a == 0) next = code + it.to;
          break;
        case action::call:
          frame[it.a] = next - code;
          next = code + it.to;
          break;
        case action::return_: next = code + a; break;
        case action::ballot:
        case action::shuffle:
        case action::subgroup_barrier:
        case action::group_barrier:
        case action::end: positions_[thread] = next - code; return;
        case action::atomic: {
          const std::uint64_t before = frame[it.to];
          memory_.execute(it, frame, thread);
          const bool only_reads =
              it.code == SpvOpAtomicLoad || it.code == SpvOpAtomicCompareExchange || it.code == SpvOpAtomicExchange;
          spins = only_reads && frame[it.to] == before ? spins + 1 : 0;
          if (spins == spin_limit) memory_.fail(findings_.endless_wait(memory_.actor_at(it, thread)));
          break;
        }
        default: memory_.execute(it, frame, thread);
      }
    }
  }

  const program& program_;
  memory& memory_;
  const findings& findings_;
  bool reconverges_;
  std::vector<std::uint64_t> frames_;
  std::vector<std::uint32_t> positions_;  ///< Of each thread's next instruction.
};

thread_local launch_counts last_counts;

/// Every group once, from the last and in leaps.
void run_groups(interpreter& threads, host_position groups) {
  const std::size_t count = std::size_t{1} * groups.z * groups.y * groups.x;
  std::size_t leap = (count * 5 / 8) + 1;
  while (std::gcd(leap, count) != 1) ++leap;
  for (std::size_t done = 0; done < count; ++done) {
    const std::size_t number = count - 1 - (done * leap % count);
    threads.run_group(number, position_of(number, groups));
  }
}

}  // namespace

launch_counts last_launch() { return last_counts; }

void interpret(const launch& work, int subgroup_size) {
  const kernel_abi::kernel_description& kernel = work.kernel->describe();
  const program code = decode(kernel, subgroup_size, choose_shape(kernel, work, true));
  if (code.invocations > std::numeric_limits<decltype(access::thread)>::max()) {
    throw error("sheen: kernel '" + std::string(kernel.name) + "' has groups of " + std::to_string(kernel.group_size) +
                " threads, which is more than the checked device can follow");
  }
  host_position groups = work.groups;
  if (!kernel.workgroup.is_workgroup_kernel)
    groups = {1, 1, static_cast<int>((invocation_count(work, code.shape) + code.invocations - 1) / code.invocations)};
  const findings words(kernel.name, code, groups);
  memory store(kernel, code, work, words);
  interpreter threads(code, store, words,
                      std::ranges::contains(kernel.features, kernel_abi::device_feature::reconvergence,
                                            &kernel_abi::feature_use::feature));
  try {
    run_groups(threads, groups);
  } catch (const error&) {
    // A fault after a failed check may only be its consequence.
    if (!violation_in(store.report(), kernel, work.extents)) throw;
  }
  print_messages(store.report(), kernel);
  if (auto violation = violation_in(store.report(), kernel, work.extents)) {
    set_origin(work, verdict::of(*std::move(violation)));
  } else {
    store.finish(work.outputs);
  }
  last_counts = store.counts;
}

}  // namespace sheen::detail::interpreter
