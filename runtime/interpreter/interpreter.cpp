#include "runtime/interpreter/interpreter.hpp"

#include <algorithm>
#include <limits>
#include <string>
#include <vector>

#include <sheen/error.hpp>

#include "runtime/diagnostics/report.hpp"
#include "runtime/diagnostics/verdict.hpp"
#include "runtime/interpreter/arithmetic.hpp"
#include "runtime/interpreter/findings.hpp"
#include "runtime/interpreter/memory.hpp"
#include "runtime/interpreter/program.hpp"

namespace sheen::detail::interpreter {
namespace {

/// As the host's build of a kernel has it.

/// What a shuffle gives for a lane that does not exist. A device gives anything, and zero might pass for right.
constexpr std::uint64_t undefined_word = 0xDEADBEEF;

class interpreter {
 public:
  interpreter(const program& code, memory& store, const findings& words)
      : program_(code), memory_(store), findings_(words), positions_(code.invocations) {
    frames_.reserve(code.frame.size() * code.invocations);
    for (int thread = 0; thread < code.invocations; ++thread) {
      frames_.insert(frames_.end(), code.frame.begin(), code.frame.end());
    }
  }

  void run_group(host_position group) {
    memory_.begin_group();
    for (int thread = 0; thread < program_.invocations; ++thread) start(thread, group);
    while (true) {
      for (int first = 0; first < program_.invocations; first += program_.subgroup_size) {
        run_subgroup(first, std::min(first + program_.subgroup_size, program_.invocations));
      }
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

  /// Until it needs the rest of the group.
  void run_subgroup(int first, int last) {
    while (true) {
      for (int thread = first; thread < last; ++thread) run_thread(thread);
      const instruction& awaited = meet(first, last);
      if (awaited.what >= action::group_barrier) return;
      if (awaited.what == action::subgroup_barrier) {
        memory_.barrier(awaited, first / program_.subgroup_size);
      } else {
        ++memory_.counts.subgroup_operations;
        awaited.what == action::ballot ? ballot(awaited, first, last) : shuffle(awaited, first, last);
      }
    }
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

  void shuffle(const instruction& it, int first, int last) {
    for (int thread = first; thread < last; ++thread) {
      const std::uint64_t source = first + frame_of(thread)[it.b];
      frame_of(thread)[it.to] =
          source < static_cast<std::uint64_t>(last) ? frame_of(static_cast<int>(source))[it.a] : undefined_word;
    }
  }

  void run_thread(int thread) {
    std::uint64_t* const frame = frame_of(thread);
    const instruction* const code = program_.code.data();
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
        case action::advance: frame[it.to] = a + (with_sign(frame[it.b], false) * it.c); break;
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
        default: memory_.execute(it, frame, thread);
      }
    }
  }

  const program& program_;
  memory& memory_;
  const findings& findings_;
  std::vector<std::uint64_t> frames_;
  std::vector<std::uint32_t> positions_;  ///< Of each thread's next instruction.
};

thread_local launch_counts last_counts;

}  // namespace

launch_counts last_launch() { return last_counts; }

void interpret(const launch& work, int subgroup_size) {
  const kernel_abi::kernel_description& kernel = work.kernel->describe();
  const program code = decode(kernel, subgroup_size);
  if (code.invocations > std::numeric_limits<decltype(access::thread)>::max()) {
    throw error("sheen: kernel '" + std::string(kernel.name) + "' has groups of " + std::to_string(kernel.group_size) +
                " threads, which is more than the checked device can follow");
  }
  const findings words(kernel.name, code, work.groups);
  memory store(kernel, code, work, words);
  interpreter threads(code, store, words);
  try {
    for (int z = 0; z < work.groups.z; ++z) {
      for (int y = 0; y < work.groups.y; ++y) {
        for (int x = 0; x < work.groups.x; ++x) threads.run_group({z, y, x});
      }
    }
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
