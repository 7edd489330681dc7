// All that a launch can address, with a check of every access. A fault throws `error`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "runtime/backend.hpp"
#include "runtime/interpreter/counts.hpp"
#include "runtime/interpreter/findings.hpp"
#include "runtime/interpreter/history.hpp"
#include "runtime/interpreter/ordering.hpp"
#include "runtime/interpreter/program.hpp"

namespace sheen::detail::interpreter {

class memory {
 public:
  memory(const kernel_abi::kernel_description& kernel, const program& code, const launch& work, const findings& words);
  memory(const memory&) = delete;
  memory& operator=(const memory&) = delete;

  void begin_group(std::size_t number);
  void end_group();

  /// `subgroup` is ignored for a barrier of the group.
  void barrier(const instruction& it, int subgroup);

  /// Carries out an instruction that loads or stores, for the thread that has this frame.
  void execute(const instruction& it, std::uint64_t* frame, int thread);

  /// Checks that the outputs are complete, and copies them out.
  void finish(std::span<const launch_output> outputs);

  /// Throws, unless an unset value was read before. That is then the likelier cause, and is thrown instead.
  [[noreturn]] void fail(const std::string& message) const;

  [[nodiscard]] actor actor_at(const instruction& it, int thread) const { return {groups_.back(), thread, it.line}; }

  [[nodiscard]] std::span<const std::byte> report() const { return objects_[report_].bytes; }

  launch_counts counts;

 private:
  struct object {
    object_label label;
    std::vector<std::byte> bytes = {};  ///< With spare ones, so that whole words can be read.
    history accesses = {};
  };

  address add_object(const object_label& label, std::span<const std::byte> contents = {});
  ordering& order_of(const object& whole) { return whole.label.kind == object_kind::shared ? shared_ : device_; }

  std::byte* touch(const instruction& it, int thread, address place, std::size_t size, access_kind kind);
  void record(const instruction& it, int thread, address place, std::size_t size, access_kind kind);
  void count(address place, bool is_store);

  std::uint64_t* local(const instruction& it, std::uint64_t* frame, int thread) const;
  void load(const instruction& it, std::uint64_t* frame, int thread);
  void store(const instruction& it, const std::uint64_t* frame, int thread);
  void clear_bytes(const instruction& it, const std::uint64_t* frame, int thread);
  void atomic(const instruction& it, std::uint64_t* frame, int thread);
  void check_complete(const object& result) const;

  const program& program_;
  const findings& findings_;
  ordering shared_, device_;
  std::vector<object> objects_;
  std::size_t first_output_ = 0, report_ = 0;
  bool has_failed_ = false;  ///< The thread that is running, whose accesses then mean nothing.
  bool is_stage_;            ///< Then it reaches whole words, and the generator has chosen what each thread writes.
  std::vector<std::size_t> groups_;  ///< Those that have begun, in order.

  // A read of something unset is kept for a while: if another thread then writes there, it is better told as a race.
  std::string unset_read_;
  std::size_t unset_object_ = 0;
  int unset_reads_ = 0;
};

}  // namespace sheen::detail::interpreter
