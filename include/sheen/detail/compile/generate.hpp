// Runs the whole generator on a plan, and turns a refusal into a message.
#pragma once

#include <cstddef>
#include <meta>
#include <string>
#include <string_view>

#include <sheen/detail/compile/read_plan.hpp>
#include <sheen/generator/build_kernel.hpp>
#include <sheen/generator/reflect/check_switches.hpp>
#ifdef SHEEN_VERIFY_IR
#include <sheen/generator/passes/verifying_observer.hpp>
#endif

namespace sheen::detail {

#ifdef SHEEN_VERIFY_IR
using ir_observer = generator::passes::verifying_observer;
#else
using ir_observer = generator::passes::observer;
#endif

struct outcome {
  generator::built_kernel kernel;
  bool lacks_index = false;
  bool is_built = false;
  generator::bounded_list<char, 1 << 14> message;
  std::meta::info compile_time_only{};  ///< Keeps the whole object out of the binary.

  // For `static_assert`.
  [[nodiscard]] consteval const char* data() const { return message.items; }
  [[nodiscard]] consteval std::size_t size() const { return message.size; }
};

consteval void build_plan(generator::reflected_program& source, std::meta::info plan, generator::build_options options,
                          generator::built_kernel& made) {
  const auto arguments = std::meta::template_arguments_of(plan);
  if (is_instance(plan, ^^unless_cheap)) {
    options.cheap_cost = std::meta::extract<int>(arguments[1]);
    return build_plan(source, arguments[0], options, made);
  }
  if (is_instance(plan, ^^without_module) || is_instance(plan, ^^only_module)) {
    (is_instance(plan, ^^only_module) ? options.has_vectors : options.has_module) = false;
    return build_plan(source, arguments[0], options, made);
  }
  plan_reading reader(source);
  const auto build = [&](const auto& wanted) consteval {
    generator::build_kernel(source.tree(), source.texts(), wanted, options, made);
  };
  if (is_instance(plan, ^^stage_plan)) {
    generator::lower::plan stages;
    reader.read_stages(plan, stages);
    return build(stages);
  }
  const auto function = std::meta::extract<std::meta::info>(arguments[0]);
  generator::lower::workgroup_plan kernel;
  if (is_instance(plan, ^^workgroup_plan)) {
    reader.read_workgroup(function, std::meta::extract<std::uint64_t>(arguments[1]),
                          std::meta::extract<int>(arguments[2]), kernel);
    return build(kernel);
  }
  // Another engine dispatches such a module, and should rarely have to provide a buffer of tables.
  options.inline_table_words = 8192;
  options.has_vectors = options.is_in_chain = false;
  if (options_of(function).kind != role::kernel) return build(reader.read_alone(function));
  reader.read_workgroup(function, 0, read_only_views(function) > 0 ? 1 : 0, kernel);
  build(kernel);
}

consteval bool has_index() { return generator::find_index().tables != nullptr; }

/// Generates one kernel after another with one front end. The file must have an index.
class kernel_generator {
 public:
  /// `cache_key` is as for `reflected_program`.
  consteval kernel_generator(std::meta::info cache_key, bool keeps_ir,
                             generator::check_options checks = generator::switched_checks())
      : source_(generator::find_index(), cache_key, checks),
        cache_key_(cache_key),
        checks_(checks),
        keeps_ir_(keeps_ir) {}

  /// False if the outcome could depend on the kernels before it, which it cannot for the first.
  consteval bool generate(std::meta::info plan, outcome& made, bool is_first) {
    ir_observer watcher;
    source_.front().begin_kernel();
    can_go_on_ = false;
    try {
      build_plan(source_, plan, {.keeps_ir = keeps_ir_, .watcher = &watcher}, made.kernel);
      can_go_on_ = !source_.front().is_specialized();
      return made.is_built = true;
    } catch (const generator::refusal& what) {
      if (is_first) explain(what, made);
    } catch (const generator::needs_checked_mode&) {
      if (is_first)
        kernel_generator(cache_key_, keeps_ir_, {checks_.contracts, checks_.assertions, true})
            .generate(plan, made, true);
    } catch (const generator::pool_exhausted&) {
      if (is_first) explain({{}, "this kernel is too large to generate", "split it into smaller stages"}, made);
    }
    return is_first;
  }

  [[nodiscard]] consteval bool can_go_on() const { return can_go_on_; }

 private:
  consteval void explain(const generator::refusal& what, outcome& made) {
    std::string message = source_.front().explain(what);
    for (const char each : std::string_view(message).substr(0, sizeof made.message.items)) made.message.add(each);
  }

  generator::reflected_program source_;
  std::meta::info cache_key_;
  generator::check_options checks_;
  bool keeps_ir_;
  bool can_go_on_ = true;
};

}  // namespace sheen::detail
