// Runs a vector program an instruction at a time, on any number of lanes. That serves an unoptimised build, and with
// one lane it finds the first element that fails a check.
#pragma once

#include <array>
#include <cstddef>
#include <memory>

#include <sheen/abi/vector_program.hpp>

namespace sheen::detail::cpu {

class interpreter {
 public:
  interpreter(const vector_abi::program& program, int lanes);

  /// As a `vector_abi::entry_point`.
  int run(const vector_abi::call& work) { return run(code_, work); }

 private:
  using instruction = vector_abi::instruction;

  struct slot {
    alignas(16) std::array<std::byte, std::size_t{8} * vector_abi::lane_limit> bytes;
  };

  int run(const instruction* function, const vector_abi::call& work);
  void move_lanes(const instruction& it, const vector_abi::call& work);
  template <class T> void access(const instruction& it);
  [[nodiscard]] unsigned active_lanes(int condition, vector_abi::form of) const;

  [[nodiscard]] std::byte* at(int number) const { return slots_[number].bytes.data(); }
  [[nodiscard]] int lanes_of(vector_abi::form of) const { return of >= vector_abi::varying ? lanes_ : 1; }

  const instruction* code_;
  int lanes_;
  std::unique_ptr<slot[]> slots_;
};

}  // namespace sheen::detail::cpu
