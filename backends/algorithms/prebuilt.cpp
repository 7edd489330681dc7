// Generates the kernels that <sheen/algorithms/prebuilt.hpp> lists.
#include <sheen/algorithms/prebuilt.hpp>

#include <vector>

namespace sheen::detail {

template <std::meta::info Kernel> const kernel_entry& prebuilt_pass() { return generated_pass<Kernel>(); }

namespace {

template <std::meta::info... Kernels> struct instances {
  [[gnu::used]] static constexpr const kernel_entry& (*all[])() = {&prebuilt_pass<Kernels>...};
};

consteval std::meta::info all_instances() {
  std::vector<std::meta::info> found;
  visit_prebuilt([&](std::meta::info pattern, std::initializer_list<std::meta::info> arguments) consteval {
    found.push_back(std::meta::reflect_constant(std::meta::substitute(pattern, arguments)));
  });
  return std::meta::substitute(^^instances, found);
}

[[gnu::used]] constexpr const auto& kept = [:all_instances():] ::all;

}  // namespace
}  // namespace sheen::detail
