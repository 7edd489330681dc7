// A stage's module, for an engine other than Sheen's. docs/calling-convention.md says how to dispatch it.

#ifdef SHEEN_EDITOR
#include <sheen/annotations.hpp>
#include <sheen/editor/chains.hpp>
#elif !defined(SHEEN_SPIRV_HPP)
#define SHEEN_SPIRV_HPP

#include <cstdint>
#include <meta>
#include <span>
#include <string_view>

#include <sheen/detail/compile/compiled_kernel.hpp>
#include <sheen/step.hpp>

namespace sheen {

namespace detail {
template <auto Stage, class Owner, bool KeepsIr> struct lone_stage {
  static_assert(function_of<Stage>() != std::meta::info{},
                "sheen: an object that is a kernel has one call operator and no 'auto' parameter");
  using plan = lone_plan<function_of<Stage>(), Owner, KeepsIr>;
};

template <auto Stage, class Owner, bool KeepsIr = keeps_all_ir> using lone_description =
    constant_description<compiled<typename lone_stage<Stage, Owner, KeepsIr>::plan>>;
}  // namespace detail

/// A module, and how to dispatch it.
using kernel_abi::kernel_description;

/// The kernel of one stage. Its first parameter after any index reads the input, and the others are arguments.
template <auto Stage, class Owner = detail::callable_owner<Stage>>
[[gnu::visibility("hidden")]] inline constexpr const kernel_description& signature =
    detail::lone_description<Stage, Owner>::value.kernel;

/// The words of that kernel's SPIR-V module.
template <auto Stage, class = detail::callable_owner<Stage>>
[[gnu::visibility("hidden")]] inline constexpr std::span<const std::uint32_t> spirv = signature<Stage>.words;

/// That kernel's IR as text, after the passes that all back ends share. docs/architecture.md explains it.
template <auto Stage, class Owner = detail::callable_owner<Stage>>
[[gnu::visibility("hidden")]] inline constexpr std::string_view ir =
    detail::lone_description<Stage, Owner, true>::value.kernel.ir;

/// `template struct sheen::exported<f>;` keeps that kernel in the binary though nothing uses it, for `sheen_export`.
template <auto Stage> struct exported {
  [[gnu::used, gnu::retain, gnu::visibility("hidden")]] static constexpr const kernel_description* kernel =
      &signature<Stage>;
};

}  // namespace sheen

#endif

#include <sheen/detail/same_switches.hpp>
