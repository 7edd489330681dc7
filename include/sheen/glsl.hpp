// GLSL for a `sheen::shader`. A program that includes this links shaderc itself; Sheen's library does not need it.
#pragma once

#include <shaderc/shaderc.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <sheen/error.hpp>

namespace sheen {

/// Compiles a compute shader for Vulkan 1.2. Throws an `error` with the compiler's messages, in which `name` stands for
/// the file. It does not optimise, which would drop the unused parts of the interface.
[[nodiscard]] inline std::vector<std::uint32_t> compile_glsl(std::string_view source,
                                                             const std::string& name = "shader") {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (source.starts_with(byte_order_mark)) source.remove_prefix(byte_order_mark.size());
  shaderc::CompileOptions options;
  options.SetTargetEnvironment(shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_2);
  // The first compilation builds tables that take most of its time, and that last as long as a compiler does.
  static const shaderc::Compiler compiler;
  const auto result = compiler.CompileGlslToSpv(std::string(source), shaderc_compute_shader, name.c_str(), options);
  if (result.GetCompilationStatus() != shaderc_compilation_status_success) {
    throw error("sheen: shader '" + name + "' does not compile:\n" + result.GetErrorMessage());
  }
  return {result.begin(), result.end()};
}

}  // namespace sheen
