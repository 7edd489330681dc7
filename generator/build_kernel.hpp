// The generator after its front end: from a typed tree and a plan, through the IR, to a module, a vector program and
// their description.
#pragma once

#include <cstdint>
#include <string>

#include <sheen/abi/kernel_record.hpp>
#include <sheen/generator/ir/printer.hpp>
#include <sheen/generator/lower/kernel/element_function.hpp>
#include <sheen/generator/lower/kernel/workgroup_function.hpp>
#include <sheen/generator/passes/estimate_work.hpp>
#include <sheen/generator/passes/passes.hpp>
#include <sheen/generator/passes/reconvergence.hpp>
#include <sheen/generator/schedule/kernel/entry_point.hpp>
#include <sheen/generator/schedule/kernel/rare_branches.hpp>
#include <sheen/generator/simd/emitter.hpp>
#include <sheen/generator/source/diagnostics.hpp>
#include <sheen/generator/spirv/emitter.hpp>
#include <sheen/generator/spirv/shared_addresses.hpp>
#include <sheen/generator/spirv/word_accesses.hpp>
#include <sheen/generator/spirv/wrapping_counters.hpp>

namespace sheen::generator {

struct build_options {
  int inline_table_words =
      512;  ///< So much of the constants may lie in the module, if they are subscripted at run time.
  bool has_table_buffer = false;
  bool is_in_chain = true;
  bool keeps_ir = false;
  bool has_module = true, has_vectors = true;
  int cheap_cost = 0;  ///< A pure function of one array gets no module if it has at most so many instructions.
  passes::observer* watcher = nullptr;
};

/// It points to nothing, so that it can outlive the evaluation that made it.
struct built_kernel {
  record_writer record;
  int module_size = 0;  ///< The record starts with its words.
  int parameter_count = 0, feature_count = 0, check_count = 0, print_count = 0;

  bool is_cheap = false;  ///< So it has no module.
  simd::listing vectors;
};

class kernel_builder final : ir::source_map {
 public:
  constexpr kernel_builder(program& tree, source_index& texts, const build_options& options, built_kernel& made)
      : tree_(tree), texts_(texts), options_(options), made_(made) {
    tree.current = {};
    code_.data = &tree.data[0];
  }

  constexpr void build(const lower::plan& wanted) {
    begin(wanted.name(), sizeof(dispatch_header));
    schedule::stages fused;
    fused.rank = wanted.rank;
    lower::element_lowering(store_, texts_, wanted, made_.record).lower(kernel_.name, fused.element, fused.producer);
    watcher_.after("lowering", code_);
    passes::run_passes(out_, {.may_have_alarm = options_.is_in_chain}, watcher_);
    heeds_alarm_ = options_.is_in_chain && passes::heeds_alarm(out_);

    const ir::function& element = code_.functions.back();
    const bool is_pure =
        !fused.element.has_loops && !fused.element.stores_results && !element.has_checks && !element.has_prints;
    if (options_.has_vectors) simd::emitter(out_, *this, made_.vectors).write_stages(fused.element, wanted.rank);
    keep_ir();

    const position whole = tree_.functions[wanted.nodes.back().function].where;
    if (!options_.has_module) return finish(whole);
    estimate_work();
    if (!schedule::hoist_taps(out_, fused))
      refuse(whole, "this window's producer cannot be computed again for each neighbour", "store it");
    watcher_.after("hoist_taps", code_);
    const bool knows_place = fused.element.index || fused.element.coordinates[0] || fused.element.coordinates[1] ||
                             fused.element.coordinates[2];
    if (is_pure && !fused.inputs.reads_arrays && !fused.inputs.loads_neighbours && !knows_place &&
        code_.windows.size() == 1)
      made_.is_cheap = options_.cheap_cost > 0 && fused.element.cost + fused.inputs.taps.size() <= options_.cheap_cost;
    if (made_.is_cheap) return finish(whole);
    schedule::rare_branches(out_, fused).run();
    watcher_.after("rare_branches", code_);
    schedule::entry_point entry(out_, fused);
    entry.build();
    watcher_.after("entry_point", code_);

    kernel_.group_size = schedule::group_size;
    kernel_.elements_per_invocation = entry.length();
    kernel_.shapes = entry.shapes;
    write_module(whole);
    finish(whole);
  }

  constexpr void build(const lower::workgroup_plan& wanted) {
    std::string fused_name = wanted.fused.name();
    begin(fused_name + (fused_name.empty() ? "" : "|") + std::string(wanted.call.name), sizeof(group_header));
    lower::workgroup_lowering lowered(store_, texts_, wanted, made_.record);
    lowered.lower();
    const writers written_by = lowered.output_writers();
    watcher_.after("lowering", code_);
    const bool is_checked =
        tree_.functions[wanted.call.function].checks == checking::inherited || tree_.options.is_checked;
    passes::run_passes(out_, {true, is_checked, options_.is_in_chain}, watcher_);
    heeds_alarm_ = options_.is_in_chain && passes::heeds_alarm(out_);
    if (options_.has_vectors) simd::emitter(out_, *this, made_.vectors).write_workgroup();
    keep_ir();

    const position whole = tree_.functions[wanted.call.function].where;
    kernel_.group_size = code_.threads.size();
    kernel_.workgroup = {true, tree_.first_subgroup_loop != 0, lowered.group.uses_atomics,
                         lowered.tells_groups_apart() ? written_by : writers::threads};
    const ir::value apart = code_.threads.lane ? passes::reconvergence_search(code_).run() : ir::value{};
    estimate_work();
    write_module(whole);
    add_shared_sizes();
    // A loop in Sheen's own headers would not tell the user where to look.
    const bool is_own = tree_.first_subgroup_loop && texts_.origin_at(tree_.first_subgroup_loop) == origin::sheen;
    add_feature(device_feature::subgroups, is_own ? whole : tree_.first_subgroup_loop);
    if (apart) add_feature(device_feature::reconvergence, code_.at[apart].where ? code_.at[apart].where : whole);
    add_feature(device_feature::int64_atomics, lowered.group.first_long_atomic);
    add_feature(device_feature::shared_int64_atomics, lowered.group.first_shared_long_atomic);
    finish(whole);
  }

 private:
  constexpr place locate(position where) override {
    const token& at = texts_.token_at(where);
    return {at.file, at.line, at.column};
  }

  constexpr std::string name_at(position where) override {
    const spelling text = texts_.spell(where);
    return text.bytes[0] == '[' ? "lambda" : to_string(text);
  }

  constexpr std::string file_name(int file) override { return texts_.file_name(file); }

  constexpr void begin(std::string_view name, std::uint32_t header_size) {
    kernel_.name = made_.record.add_text(name);
    out_.block.begin(header_size, options_.has_table_buffer);
  }

  constexpr void estimate_work() {
    const passes::work_estimate estimate(code_, kernel_.workgroup.is_workgroup_kernel);
    for (const std::uint32_t word : estimate.formula) work_.push(word);
  }

  constexpr void keep_ir() {
    if (options_.keeps_ir) kernel_.ir = made_.record.add_text(ir::printer(code_, this).print());
  }

  /// `whole` is blamed for a feature that no one line needs.
  constexpr void write_module(position whole) {
    if (heeds_alarm_) passes::heed_alarm(out_);
    spirv::stand_ins(out_).run();
    spirv::wrapping_counters(code_).run();
    spirv::word_accesses accesses(out_, kernel_.workgroup.is_workgroup_kernel, options_.inline_table_words);
    accesses.run();
    spirv::shared_addresses(code_).run();
    watcher_.after("word_accesses", code_);
    passes::remove_dead_code(code_);
    watcher_.after("remove_dead_code", code_);
    spirv::emitter writer(out_, *this, static_cast<int>(kernel_.group_size));
    kernel_.words =
        writer.write(!kernel_.workgroup.is_workgroup_kernel || kernel_.workgroup.uses_subgroups, made_.record);
    if (writer.floats.is_declared)
      add_feature(device_feature::float64, writer.floats.first ? writer.floats.first : whole);
    // Second, because the functions of a `double` bring these in.
    if (writer.integers.is_declared)
      add_feature(device_feature::int64, writer.integers.first ? writer.integers.first : whole);
    const std::span<std::uint32_t> work = made_.record.add_words(work_.size());
    for (int i = 0; i < work_.size(); ++i) work[i] = work_[i];
    kernel_.work = work;
    if (accesses.buffered_words == 0) return;
    const std::span<std::uint32_t> tables = made_.record.add_words(accesses.buffered_words);
    std::uint32_t* to = tables.data();
    for (const run each : accesses.buffered_tables) {
      const std::uint32_t* from = code_.data + each.first;
      for (int i = 0; i < each.count; ++i) to[i] = from[i];
      to += each.count;
    }
    kernel_.tables = {tables, out_.block.tables_offset};
  }

  constexpr void add_shared_sizes() {
    for (int i = 1; i < code_.objects.size(); ++i) {
      const ir::memory_object& it = code_.objects[i];
      if (it.kind == ir::space::shared && code_.is_used(it.self))
        (it.is_per_subgroup ? kernel_.workgroup.shared_size_per_subgroup : kernel_.workgroup.shared_size) += it.size;
    }
  }

  constexpr void add_feature(device_feature feature, position first_use) {
    if (first_use) features_.push({feature, made_.record.add_text(line_text(texts_, first_use))});
  }

  constexpr void finish(position whole) {
    const list<check_site> checks = store_.checks.describe_checks(out_.check_sites, texts_, whole, made_.record);
    const list<print_site> prints =
        out_.may_print ? store_.checks.describe_prints(tree_, made_.record) : list<print_site>();
    const list<kernel_parameter>& parameters = out_.block.parameters;
    const bool has_several_outputs = parameters.size() > 1 && parameters[1].kind == parameter_kind::output;
    kernel_.convention =
        has_several_outputs || !kernel_.tables.words.empty() ? extended_convention : calling_convention;
    kernel_.parameters = {parameters.begin(), parameters.end()};
    kernel_.features = {features_.begin(), features_.end()};
    kernel_.block_size = out_.block.size;
    kernel_.exact_floats = out_.compute.has_exact_floats;
    kernel_.promise = out_.compute.has_fast_floats  ? accuracy::fast_math
                      : out_.compute.is_approximate ? accuracy::within_ulps
                                                    : accuracy::exact;
    kernel_.report = {{checks.begin(), checks.end()},
                      {prints.begin(), prints.end()},
                      out_.block.report_offset,
                      out_.report_size() != 0 ? out_.records_offset() : 0,
                      out_.block.alarm_offset};
    made_.record.finish(kernel_);
    made_.module_size = static_cast<int>(kernel_.words.size());
    made_.parameter_count = parameters.size();
    made_.feature_count = features_.size();
    made_.check_count = checks.size();
    made_.print_count = prints.size();
  }

  program& tree_;
  source_index& texts_;
  build_options options_;
  built_kernel& made_;
  passes::observer nobody_;
  passes::observer& watcher_ = options_.watcher != nullptr ? *options_.watcher : nobody_;
  ir::builder out_;
  ir::kernel& code_ = out_.code;
  lower::memory store_{tree_, out_};
  kernel_description kernel_;
  list<feature_use> features_;
  list<std::uint32_t> work_;
  bool heeds_alarm_ = false;
};

/// Throws `refusal`, leaving the tree's `current` at the function to blame, or `pool_exhausted`.
template <class Plan> constexpr void build_kernel(program& tree, source_index& texts, const Plan& wanted,
                                                  build_options options, built_kernel& made) {
  for (;; made.record.text_size = made.vectors.tables.size = made.vectors.remarks.size = 0) {
    try {
      return kernel_builder(tree, texts, options, made).build(wanted);
    } catch (const record_writer::overflow&) {
      throw pool_exhausted{};
    } catch (const spirv::needs_table_buffer&) {
      options.has_table_buffer = true;
    } catch (const needs_new_lowering&) {
      continue;
    }
  }
}

}  // namespace sheen::generator
