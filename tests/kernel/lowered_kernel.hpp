// The back half of the generator as ordinary code, and a dispatch of what it makes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <sheen/abi/owned_description.hpp>
#include <sheen/detail/runtime/shape.hpp>
#include <sheen/device.hpp>
#include <sheen/generator/front/tree/program.hpp>

namespace sheen::generator::testing {

/// It must outlive the devices that run it.
class lowered_kernel {
 public:
  /// A stage by itself, whose input has this rank. Throws `refusal`.
  lowered_kernel(program& tree, function_id stage, int rank, bool own_extents);
  lowered_kernel(const lowered_kernel&) = delete;
  lowered_kernel& operator=(const lowered_kernel&) = delete;

  /// For a stage with one input and one argument.
  [[nodiscard]] std::vector<std::byte> run(const device& target, std::span<const std::byte> input,
                                           const detail::shape& input_extents, const detail::shape& extents,
                                           std::span<const std::byte> argument) const;

 private:
  owned_description owned_;
};

}  // namespace sheen::generator::testing
