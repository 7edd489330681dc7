#include "lowered_kernel.hpp"

#include <cstring>
#include <memory>

#include <sheen/array.hpp>
#include <sheen/generator/build_kernel.hpp>
#include <sheen/generator/passes/verifying_observer.hpp>

#include "ir_builder.hpp"
#include "runtime/backend.hpp"
#include "scan/scanned.hpp"

namespace sheen::generator::testing {

lowered_kernel::lowered_kernel(program& tree, function_id stage, int rank, bool own_extents) {
  static scanned texts(repeated("name\n", token_count));
  lower::plan stages = lower::plan_alone(tree, {.function = stage, .name = "stage", .own_extents = own_extents});
  stages.rank = stages.nodes[0].rank = rank;
  const auto built = std::make_unique<built_kernel>();
  passes::verifying_observer verifier;
  build_kernel(tree, texts.index, stages, {.watcher = &verifier}, *built);

  const record_writer& record = built->record;
  owned_.words.assign(record.words, record.words + record.word_count);
  owned_.text.assign(record.text, record.text_size);
  record_reader(owned_.words, owned_.text, record.first_member, owned_).read_all(owned_.kernel);
}

std::vector<std::byte> lowered_kernel::run(const device& target, std::span<const std::byte> input,
                                           const detail::shape& input_extents, const detail::shape& extents,
                                           std::span<const std::byte> argument) const {
  static const kernel_description* current = nullptr;
  current = &owned_.kernel;
  const detail::kernel_entry entry{[]() -> const kernel_description& { return *current; }};
  const std::span parameters = owned_.kernel.parameters;
  detail::backend& backend = *detail::access::unwrap(target);

  auto source = backend.allocate_host(input.size());
  std::memcpy(source->write(), input.data(), input.size());
  if (!backend.can_read(*source)) source = backend.upload(*source, input.size());
  const std::size_t size = extents.count() * parameters[0].size;
  const auto output = backend.allocate(size);
  const detail::launch_argument arguments[] = {{{}, source, input_extents, parameters[1].size, {}},
                                               {{}, {}, {}, 0, argument}};
  backend.dispatch({&entry, extents, {{output, extents, {parameters[0].size}}}, arguments});

  const auto result = output->download(size);
  const std::byte* bytes = result->read();
  return {bytes, bytes + size};
}

}  // namespace sheen::generator::testing
