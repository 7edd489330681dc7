// Generates the kernels that <sheen/algorithms/prebuilt.hpp> lists, and has the one that the run time launches itself.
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

template <class Unit> untyped_array stretched_by(const passes& device, untyped_array narrow, const shape& extents) {
  const std::size_t element_size = narrow.element_size();
  const int units = static_cast<int>(element_size / sizeof(Unit));
  const shape all = shape_of(extents.count() * units);
  kernels::stretching how{{1, 1, 1, 1, units}, {0, 0, 0, 0, 1}};
  int stride = units;
  for (int axis = extents.rank - 1; axis >= 0; stride *= narrow.extents().extents[axis--]) {
    how.lengths[axis] = extents.extents[axis];
    how.strides[axis] = narrow.extents().extents[axis] == 1 ? 0 : stride;
  }
  return launch_pass<^^kernels::stretch_axes<Unit>>(device, intermediate(all), groups_for(all.extents[0]),
                                                    std::move(narrow).reshaped(flat(stride), sizeof(Unit)), how)
      .reshaped(extents, element_size);
}

}  // namespace

untyped_array stretched(const passes& device, untyped_array narrow, const shape& extents) {
  if (extents.count() == 0) return {extents, narrow.element_size()};
  return narrow.element_size() % sizeof(unsigned) == 0
             ? stretched_by<unsigned>(device, std::move(narrow), extents)
             : stretched_by<unsigned char>(device, std::move(narrow), extents);
}

}  // namespace sheen::detail
