#include "cpu/workgroups.hpp"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cstring>
#include <vector>

namespace sheen::detail::cpu {
namespace {

host_argument whole_array(const void* data, const shape& extents) {
  host_argument argument{};
  argument.data = data;
  argument.count = extents.count();
  std::ranges::copy(extents.extents, argument.extents);
  return argument;
}

}  // namespace

void run_groups(const launch& work, std::byte* output) {
  if (work.start == output_start::zeros) std::memset(output, 0, work.extents.count() * work.kernel->element_size);
  std::vector arguments{whole_array(output, work.extents)};
  for (const launch_argument& given : work.arguments) {
    arguments.push_back(whole_array(given.array ? given.array->read() : given.value.data(), given.extents));
  }
  const host_position groups = work.groups;
  tbb::parallel_for(tbb::blocked_range<int>(0, groups.z * groups.y * groups.x), [&](const auto& part) {
    for (int number = part.begin(); number != part.end(); ++number) {
      const int row = number / groups.x;
      work.kernel->host_group(arguments.data(), {.z = row / groups.y, .y = row % groups.y, .x = number % groups.x},
                              groups);
    }
  });
}

}  // namespace sheen::detail::cpu
