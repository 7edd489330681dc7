// The tree of kernel_plan.hpp as plain values, and the kernel that is made of it.
#pragma once

#include <cstdint>
#include <string_view>

#include <sheen/generator/ir/program.hpp>
#include <sheen/generator/kernel_description.hpp>
#include <sheen/generator/lanes/program.hpp>
#include <sheen/generator/spirv/writer.hpp>

namespace sheen::generator::kernel {

/// A stage, or an array if it has no function.
struct plan_node {
  function_id function{};
  std::string_view name{};
  run sources{};    ///< In `plan::sources`.
  type_id state{};  ///< The class of a function object that is not empty.
  std::uint64_t resident_arguments = 0;
  bool own_extents = false;

  type_id element{};
  int rank = 0;

  bool is_planar = false;  ///< The array, or the output.
};

struct plan {
  list<plan_node> nodes;  ///< Each after its sources, so that the last gives the output.
  list<int> sources;
  int rank = 1;
};

struct workgroup_plan {
  plan_node call;
  int extents[3] = {1, 1, 1};  ///< Of x, y and z.
  int input_count = 0;
  list<int> numbers;  ///< For each parameter but the group: 0 for the result, then the inputs, then the arguments.
  plan fused{};       ///< Of the last parameter, unless it has no nodes.
};

/// The type of a stage's parameter, counted without its object, and without a reference.
constexpr type_id parameter_type(const program& ir, const function& stage, int which) {
  return plain(ir.types.referred(ir.variables[stage.parameters.first + (stage.has_object ? 1 : 0) + which].type));
}

constexpr int parameter_count(const function& stage) { return stage.parameters.count - (stage.has_object ? 1 : 0); }

constexpr bool takes_index(const program& ir, const function& stage) {
  return parameter_count(stage) > 0 && ir.types[parameter_type(ir, stage, 0)].role == record_role::index;
}

/// The plan of one stage: its first parameter after any index reads an array, and the others are arguments.
constexpr plan plan_alone(const program& ir, plan_node stage) {
  const function& called = ir.functions[stage.function];
  const int input = takes_index(ir, called) ? 1 : 0;
  plan made;
  if (input > 0) made.rank = ir.types[parameter_type(ir, called, 0)].length;
  if (input < parameter_count(called)) {
    const type_id read = parameter_type(ir, called, input);
    const type& it = ir.types[read];
    const bool is_element = it.role == record_role::plain;
    const int rank = is_element ? made.rank : it.role == record_role::span ? 1 : it.length;
    if (input == 0) made.rank = rank;
    made.nodes.push({.element = is_element ? read : plain(it.target), .rank = rank});
    made.sources.push(0);
    stage.sources = {0, 1};
  }
  made.nodes.push(stage);
  return made;
}

inline constexpr int parameter_limit = 512;

/// A `kernel_description` that points to nothing, so that it can outlive the evaluation that made it.
struct kernel_image {
  struct parameter {
    parameter_kind kind{};
    run name;
    std::uint32_t offset = 0, size = 0, rank = 0;
    bool is_planar = false;
  };
  struct feature {
    device_feature which{};
    run location;
  };

  struct check {
    check_kind kind{};
    std::uint32_t line = 0;
    run file, predicate;
  };

  struct print {
    run format, arguments;
  };

  std::uint32_t words[spirv::module_word_limit]{};  ///< The module's, and then those of its buffer of tables.
  int word_count = 0, table_word_count = 0;
  std::uint32_t tables_offset = 0;
  bounded_list<char, 1 << 16> text;  ///< What the runs refer to.
  run name;
  bounded_list<parameter, parameter_limit> parameters;
  bounded_list<feature, 5> features;
  std::uint32_t block_size = 0, group_size = 0, elements_per_invocation = 0;
  bool exact_floats = false;
  accuracy promise{};
  workgroup_description workgroup;
  invocation_shapes shapes;
  bounded_list<check, 1 << 12> checks;
  bounded_list<print, 1 << 10> prints;
  std::uint32_t report_offset = 0, records_offset = 0;
  bool exceeds_host = false;

  /// Instructions for each element, if a window could compute it again for each neighbour. Otherwise zero.
  int pure_cost = 0;
  lanes::program straight;  ///< Empty unless the kernel has planar arrays, and can be put in that form.

  constexpr run add_text(std::string_view added) {
    const run made{text.size, static_cast<int>(added.size())};
    for (const char each : added) text.add(each);
    return made;
  }
};

}  // namespace sheen::generator::kernel
