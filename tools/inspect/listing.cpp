#include "inspect/listing.hpp"

#include <format>
#include <nlohmann/json.hpp>
#include <ranges>
#include <string_view>

#include "inspect/names.hpp"

namespace sheen::inspect {
namespace {

using json = nlohmann::ordered_json;

std::string parameter_line(const kernel_abi::kernel_parameter& parameter) {
  const std::string form = parameter.kind == kernel_abi::parameter_kind::value
                               ? std::format("{} bytes", parameter.size)
                               : std::format("rank {}, elements of {} bytes", parameter.rank, parameter.size);
  return std::format("    {:>4}  {:<6}  {}: {}{}\n", parameter.offset, name_of(parameter.kind),
                     parameter.name.empty() ? "(unnamed)" : parameter.name, form,
                     parameter.is_planar ? ", laid out field by field" : "");
}

std::string group_line(const found_kernel& kernel) {
  const kernel_abi::workgroup_description& group = kernel.workgroup;
  std::string line = std::format("  group      {} invocations, ", kernel.group_size);
  line += group.is_workgroup_kernel ? std::format("{} bytes of shared memory", group.shared_size)
                                    : std::format("{} element(s) for each", kernel.elements_per_invocation);
  if (group.shared_size_per_subgroup > 0) line += std::format(" and {} a subgroup", group.shared_size_per_subgroup);
  return line + '\n';
}

std::string kernel_lines(const found_kernel& kernel) {
  std::string text = std::format("{} {}", kernel.workgroup.is_workgroup_kernel ? "kernel" : "stages", kernel.name);
  if (kernel.identifier != kernel.name) text += std::format(" ({})", kernel.identifier);
  text += std::format("\n  module     {} bytes, calling convention {}, accuracy {}\n", kernel.words.size_bytes(),
                      kernel.convention, name_of(kernel.promise));
  if (!kernel.tables.words.empty())
    text += std::format("  tables     {} bytes, in a buffer\n", kernel.tables.words.size_bytes());
  text += group_line(kernel);
  if (kernel.features.empty()) text += "  needs      no optional feature\n";
  for (const kernel_abi::feature_use& use : kernel.features) {
    text += std::format("  needs      {} at {}\n", name_of(use.feature), use.location);
  }
  for (const kernel_abi::check_site& check : kernel.report.checks) {
    text += std::format("  checks     {} at {}:{}{}{}\n", name_of(check.kind), check.file, check.line,
                        check.predicate.empty() ? "" : ": ", check.predicate);
  }
  for (const kernel_abi::print_site& print : kernel.report.prints) {
    text += std::format("  prints     {:?}\n", print.format);
  }
  text += std::format("  arguments  {} bytes, in {}\n", kernel.block_size,
                      kernel.block_in_buffer() ? "a buffer" : "push constants");
  for (const kernel_abi::kernel_parameter& parameter : kernel.parameters) text += parameter_line(parameter);
  return text;
}

json report_json(const kernel_abi::report_description& report) {
  json checks = json::array();
  for (const kernel_abi::check_site& each : report.checks) {
    checks.push_back(
        {{"kind", name_of(each.kind)}, {"file", each.file}, {"line", each.line}, {"predicate", each.predicate}});
  }
  json prints = json::array();
  for (const kernel_abi::print_site& each : report.prints) {
    prints.push_back({{"format", each.format}, {"arguments", each.arguments}});
  }
  return {{"size", report.size()},
          {"offset", report.offset},
          {"records_offset", report.records_offset},
          {"checks", checks},
          {"prints", prints}};
}

json kernel_json(const found_kernel& kernel) {
  json stages = json::array();
  for (const auto each : std::views::split(kernel.name, '|')) stages.push_back(std::string_view(each));
  json parameters = json::array();
  for (const kernel_abi::kernel_parameter& each : kernel.parameters) {
    parameters.push_back({{"name", each.name},
                          {"kind", name_of(each.kind)},
                          {"offset", each.offset},
                          {"size", each.size},
                          {"rank", each.rank},
                          {"is_planar", each.is_planar}});
  }
  json features = json::array();
  for (const kernel_abi::feature_use& each : kernel.features) {
    features.push_back({{"feature", name_of(each.feature)}, {"location", each.location}});
  }
  return {{"name", kernel.name},
          {"identifier", kernel.identifier},
          {"stages", stages},
          {"convention", kernel.convention},
          {"word_count", kernel.words.size()},
          {"block_size", kernel.block_size},
          {"block_in_buffer", kernel.block_in_buffer()},
          {"group_size", kernel.group_size},
          {"elements_per_invocation", kernel.elements_per_invocation},
          {"shapes",
           {{"long_stretch", kernel.shapes.long_stretch},
            {"has_strips", kernel.shapes.has_strips},
            {"has_rows", kernel.shapes.has_rows}}},
          {"tables", {{"word_count", kernel.tables.words.size()}, {"offset", kernel.tables.offset}}},
          {"exact_floats", kernel.exact_floats},
          {"promise", name_of(kernel.promise)},
          {"is_workgroup_kernel", kernel.workgroup.is_workgroup_kernel},
          {"shared_size", kernel.workgroup.shared_size},
          {"shared_size_per_subgroup", kernel.workgroup.shared_size_per_subgroup},
          {"parameters", parameters},
          {"features", features},
          {"report", report_json(kernel.report)}};
}

}  // namespace

std::string list_kernels(std::span<const found_kernel> kernels) {
  std::string text;
  std::size_t size = 0;
  for (const found_kernel& kernel : kernels) {
    text += kernel_lines(kernel) + '\n';
    size += kernel.words.size_bytes();
  }
  return text + std::format("{} kernel(s), {} bytes of SPIR-V\n", kernels.size(), size);
}

std::string list_devices(std::span<const device_answer> devices, bool were_asked) {
  std::string text;
  for (const device_answer& each : devices) {
    const char* verdict = each.obstacles.empty() ? ": can run every kernel" : ": cannot run every kernel";
    text += std::format("{}\t{}{}\n", each.id, each.name, were_asked ? verdict : "");
    for (const std::string& obstacle : each.obstacles) text += std::format("  {}\n", obstacle);
  }
  return text;
}

std::string json_for(std::span<const found_kernel> kernels, const std::optional<std::vector<device_answer>>& devices) {
  json all{{"format", export_format}, {"kernels", json::array()}};
  for (const found_kernel& kernel : kernels) all["kernels"].push_back(kernel_json(kernel));
  if (devices) {
    for (const device_answer& each : *devices) {
      all["devices"].push_back(
          {{"id", each.id}, {"name", each.name}, {"can_run", each.obstacles.empty()}, {"obstacles", each.obstacles}});
    }
  }
  // A file's name need not be UTF-8.
  return all.dump(2, ' ', false, json::error_handler_t::replace) + '\n';
}

std::vector<std::string> identifiers_in(const std::string& json_text) {
  try {
    const json all = json::parse(json_text);
    std::vector<std::string> found;
    for (const json& kernel : all.at("kernels")) found.push_back(kernel.at("identifier").get<std::string>());
    return found;
  } catch (const json::exception&) {
    return {};
  }
}

}  // namespace sheen::inspect
