// The back half of the generator: from a program and a plan to a module and its description.
#pragma once

#include <string>

#include <sheen/generator/kernel/entry_point.hpp>
#include <sheen/generator/kernel/report_sites.hpp>
#include <sheen/generator/kernel/result_writes.hpp>
#include <sheen/generator/kernel/straight_form.hpp>
#include <sheen/generator/kernel/workgroup_entry.hpp>

namespace sheen::generator::kernel {

constexpr void record_feature(kernel_image& image, source_index& texts, device_feature feature, position first_use) {
  if (first_use) image.features.add({feature, image.add_text(line_text(texts, first_use))});
}

constexpr std::string names_of(const plan& stages) {
  std::string label;
  for (const plan_node& node : stages.nodes) {
    if (node.function) label.append(label.empty() ? "" : "|").append(node.name);
  }
  return label;
}

constexpr void write_tables(const lower::memory& store, kernel_image& image) {
  image.table_word_count = store.packed.buffered_words;
  if (image.table_word_count == 0) image.tables_offset = 0;
  if (image.word_count + image.table_word_count > spirv::module_word_limit) throw pool_exhausted{};
  std::uint32_t* to = image.words + image.word_count;
  for (const run each : store.packed.buffered_tables) {
    const std::uint32_t* from = &store.ir.data[each.first];
    for (int i = 0; i < each.count; ++i) to[i] = from[i];
    to += each.count;
  }
}

/// `whole` is blamed for a feature that no one line needs.
constexpr void write_module(lower::memory& store, source_index& texts, id entry, position whole, kernel_image& image) {
  spirv::writer out(store.code, texts, image.words);
  image.word_count = out.write(entry, image.group_size);
  write_tables(store, image);
  if (store.written.may_be_used()) describe_report(store.ir, store.written, texts, whole, image);
  image.exact_floats = store.compute.has_exact_floats;
  image.promise = store.compute.has_fast_floats  ? accuracy::fast_math
                  : store.compute.is_approximate ? accuracy::within_ulps
                                                 : accuracy::exact;
  const auto record = [&](device_feature feature, spirv::type_use use) {
    if (use.is_declared) record_feature(image, texts, feature, use.first ? store.code.at[use.first].where : whole);
  };
  record(device_feature::int64, out.integers);
  record(device_feature::float64, out.floats);
}

/// Throws `refusal`, leaving `ir.current` at the function to blame, or `pool_exhausted`.
constexpr void build_kernel(program& ir, source_index& texts, const plan& stages, kernel_image& image) {
  const std::string label = names_of(stages);
  image.name = image.add_text(label);

  ir.current = {};
  lower::memory store(ir);
  argument_block block(store, image, sizeof(dispatch_header));
  inputs read(store, block);
  const element_function element = fusion(store, texts, stages, block, read).build(label);
  entry_point entry(store, block, read, element, stages.rank);
  store.code.where = {};
  const id start = entry.build();

  image.group_size = group_size;
  image.elements_per_invocation = entry.length();
  image.shapes = entry.shapes;
  write_module(store, texts, start, ir.functions[stages.nodes.back().function].where, image);

  const bool is_pure = !element.has_loops && !element.stores_result && image.checks.size + image.prints.size == 0;
  if (is_pure && !element.reads_buffers && read.is_only_taps()) image.pure_cost = element.cost + read.taps.size();
  bool has_planes = false;
  for (const plan_node& node : stages.nodes) has_planes = has_planes || node.is_planar;
  // The library's functions would round differently from the host's.
  if (is_pure && has_planes && !store.compute.has_library_floats) straighten(store, read, element, image.straight);
}

/// The same for a workgroup kernel.
constexpr void build_kernel(program& ir, source_index& texts, const workgroup_plan& wanted, kernel_image& image) {
  std::string label = names_of(wanted.fused);
  image.name = image.add_text(label.append(label.empty() ? "" : "|").append(wanted.call.name));
  const position where = ir.functions[wanted.call.function].where;
  ir.current = {};
  lower::memory store(ir);
  argument_block block(store, image, sizeof(group_header));
  workgroup_entry entry(store, texts, wanted, block);
  const lower::common_memory& common = entry.common;
  image.group_size = common.workers.size();
  write_module(store, texts, entry.build(), where, image);

  const writers written_by =
      entry.tells_groups_apart() ? result_writes(store.code, store.places, common).classify() : writers::threads;
  image.workgroup = {true,
                     ir.first_subgroup_loop != 0,
                     common.uses_atomics,
                     written_by,
                     common.pieces.shared_size(lower::level::group),
                     common.pieces.shared_size(lower::level::subgroup)};
  image.workgroup.shared_size += entry.failures.shared_size();
  // A loop in Sheen's own headers would not tell the user where to look.
  const bool is_own = ir.first_subgroup_loop && texts.origin_at(ir.first_subgroup_loop) == origin::sheen;
  record_feature(image, texts, device_feature::subgroups, is_own ? where : ir.first_subgroup_loop);
  record_feature(image, texts, device_feature::int64_atomics, common.first_long_atomic);
  record_feature(image, texts, device_feature::shared_int64_atomics, common.first_shared_long_atomic);
}

}  // namespace sheen::generator::kernel
