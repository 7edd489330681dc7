// A shader that has been checked against its C++ signature, and what a back end needs to run it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <sheen/detail/runtime/shader_call.hpp>

#include "runtime/backend.hpp"
#include "runtime/shaders/interface.hpp"

namespace sheen::detail {

/// One number of a parameter's value, on its way to the push constants.
struct constant_piece {
  std::size_t parameter, from, to, size;
};

struct shader_module {
  std::string name;
  std::vector<std::uint32_t> words;
  shader_interface interface;
  std::vector<shader_parameter> parameters;
  std::vector<constant_piece> pieces = {};
  std::size_t constant_size = 0;
  element_type result = {};
  kernel_entry entry = {};  ///< For its launches. It has no code.
};

/// What a launch of a shader has beside its `launch`, whose arguments are the buffers other than the result.
struct shader_launch {
  std::shared_ptr<const shader_module> module;
  std::size_t result_place = 0;  ///< Among the buffers.
  std::vector<std::byte> constants = {};
};

/// A back end that can run shaders.
class shader_backend : public backend {
 public:
  using backend::backend;

  /// As `dispatch`. The launch's kernel gives only the size of an element.
  virtual void dispatch_shader(const launch& work, const shader_launch& shader) = 0;
};

}  // namespace sheen::detail
