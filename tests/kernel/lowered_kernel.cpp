#include "lowered_kernel.hpp"

#include <cstring>
#include <memory>

#include <sheen/array.hpp>
#include <sheen/generator/kernel/build_kernel.hpp>

#include "ir_builder.hpp"
#include "runtime/backend.hpp"
#include "scan/scanned.hpp"

namespace sheen::generator::testing {

lowered_kernel::lowered_kernel(program& ir, function_id stage, int rank, bool own_extents) {
  static scanned texts(repeated("name\n", token_count));
  kernel::plan stages = kernel::plan_alone(ir, {.function = stage, .name = "stage", .own_extents = own_extents});
  stages.rank = stages.nodes[0].rank = rank;
  const auto image = std::make_unique<kernel::kernel_image>();
  kernel::build_kernel(ir, texts.index, stages, *image);

  words_.assign(image->words, image->words + image->word_count);
  for (const auto& each : std::span(image->parameters.items, image->parameters.size)) {
    parameters_.push_back({each.kind, "", each.offset, each.size, each.rank});
  }
  description_ = {.name = "stage",
                  .words = words_,
                  .parameters = parameters_,
                  .features = {},
                  .block_size = image->block_size,
                  .group_size = image->group_size,
                  .elements_per_invocation = image->elements_per_invocation,
                  .exact_floats = image->exact_floats,
                  .shapes = image->shapes};
}

std::vector<std::byte> lowered_kernel::run(const device& target, std::span<const std::byte> input,
                                           const detail::shape& input_extents, const detail::shape& extents,
                                           std::span<const std::byte> argument) const {
  static const kernel_description* current = nullptr;
  current = &description_;
  const detail::kernel_entry entry{[]() -> const kernel_description& { return *current; }, nullptr, parameters_[0].size,
                                   nullptr};
  detail::backend& backend = *detail::access::unwrap(target);

  auto source = backend.allocate_host(input.size());
  std::memcpy(source->write(), input.data(), input.size());
  if (!backend.can_read(*source)) source = backend.upload(*source, input.size());
  const std::size_t size = extents.count() * entry.element_size;
  const auto output = backend.allocate(size);
  const detail::launch_argument arguments[] = {{{}, source, input_extents, parameters_[1].size, {}},
                                               {{}, {}, {}, 0, argument}};
  backend.dispatch({&entry, output.get(), extents, arguments});

  const auto result = output->download(size);
  const std::byte* bytes = result->read();
  return {bytes, bytes + size};
}

}  // namespace sheen::generator::testing
