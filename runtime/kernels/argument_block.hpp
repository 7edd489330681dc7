// Lays out a launch's arguments as the calling convention asks.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <sheen/abi/kernel_description.hpp>

#include "runtime/backend.hpp"

namespace sheen::detail {

class argument_block {
 public:
  /// `addresses` has one for each of the kernel's parameters; those of values are ignored. Throws `error` if the launch
  /// does not match the description.
  argument_block(const kernel_abi::kernel_description& kernel, const launch& work,
                 std::span<const std::uint64_t> addresses);

  /// Without one, the kernel reports nothing. One that has an alarm needs both.
  void set_report(const kernel_abi::kernel_description& kernel, std::uint64_t address);
  void set_alarm(const kernel_abi::kernel_description& kernel, std::uint64_t address);
  void set_tables(const kernel_abi::kernel_description& kernel, std::uint64_t address);
  void set_first_invocation(std::uint32_t invocation);
  void set_first_group(const std::array<std::uint32_t, 3>& group);

  /// An estimate of the instructions for each element or thread.
  [[nodiscard]] double work_of(const kernel_abi::kernel_description& kernel) const;

  /// A whole number of 32-bit words.
  [[nodiscard]] std::span<const std::byte> bytes() const { return {bytes_.data(), size_}; }

 private:
  bool put(std::size_t offset, std::span<const std::byte> value);
  bool put_array(const kernel_abi::kernel_parameter& parameter, std::uint64_t address, shape extents);

  std::size_t size_;
  std::vector<std::byte> bytes_;  ///< With the spare ones of any buffer.
};

}  // namespace sheen::detail
