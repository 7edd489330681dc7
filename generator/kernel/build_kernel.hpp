// The back half of the generator: from a program and a plan to a module and its description.
#pragma once

#include <string>

#include <sheen/generator/kernel/entry_point.hpp>

namespace sheen::generator::kernel {

/// Throws `refusal`, leaving `ir.current` at the function to blame, or `pool_exhausted`.
constexpr void build_kernel(program& ir, source_texts& texts, const plan& stages, kernel_image& image) {
  std::string label;
  for (const plan_node& node : stages.nodes) {
    if (node.function) label.append(label.empty() ? "" : "|").append(node.name);
  }
  image.name = image.add_text(label);

  ir.current = {};
  lower::memory store(ir);
  argument_block block(store, image);
  inputs read(store, block);
  const element_function element = fusion(store, texts, stages, block, read).build(label);
  entry_point entry(store, block, read, element, stages.rank);
  store.code.where = {};
  const id start = entry.build();

  spirv::writer out(store.code, texts, image.words);
  image.word_count = out.write(start, group_size);
  image.group_size = group_size;
  image.elements_per_invocation = entry.length();
  image.exact_floats = store.compute.has_exact_floats;
  image.promise = store.compute.has_fast_floats  ? accuracy::fast_math
                  : store.compute.is_approximate ? accuracy::within_ulps
                                                 : accuracy::exact;

  const auto record = [&](device_feature feature, spirv::type_use use) {
    if (!use.is_declared) return;
    const position where =
        use.first ? store.code.at[use.first].where : ir.functions[stages.nodes.back().function].where;
    image.features.add({feature, image.add_text(line_text(texts, where))});
  };
  record(device_feature::int64, out.integers);
  record(device_feature::float64, out.floats);
}

}  // namespace sheen::generator::kernel
