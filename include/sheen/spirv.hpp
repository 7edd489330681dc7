// A stage's module, for an engine other than Sheen's. docs/calling-convention.md says how to dispatch it.

#ifdef SHEEN_EDITOR
#include <sheen/annotations.hpp>
#include <sheen/editor/chains.hpp>
#elif !defined(SHEEN_SPIRV_HPP)
#define SHEEN_SPIRV_HPP

#include <cstdint>
#include <meta>
#include <span>

#include <sheen/generator/compiled_kernel.hpp>
#include <sheen/step.hpp>

namespace sheen {

namespace detail {
template <auto Stage, class Owner> struct lone_stage {
  static constexpr std::meta::info kernel = function_of<Stage>();
  static_assert(kernel != std::meta::info{},
                "sheen: an object that is a kernel has one call operator and no 'auto' parameter");
};
}  // namespace detail

/// The kernel of one stage. Its first parameter after any index reads the input, and the others are arguments.
template <auto Stage, class Owner = detail::callable_owner<Stage>> [[gnu::visibility("hidden")]] inline constexpr const generator::kernel_description& signature =
    generator::kernel::compiled<detail::lone_stage<Stage, Owner>, 0>::description;

/// The words of that kernel's SPIR-V module.
template <auto Stage, class = detail::callable_owner<Stage>> [[gnu::visibility("hidden")]] inline constexpr std::span<const std::uint32_t> spirv = signature<Stage>.words;

/// `template struct sheen::exported<f>;` keeps that kernel in the binary though nothing uses it, for `sheen_export`.
template <auto Stage> struct exported {
  [[gnu::used, gnu::retain, gnu::visibility("hidden")]] static constexpr const generator::kernel_description* kernel = &signature<Stage>;
};

}  // namespace sheen

#endif

#include <sheen/detail/same_switches.hpp>
