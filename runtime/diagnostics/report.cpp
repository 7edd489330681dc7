#include "runtime/diagnostics/report.hpp"

#include <cstdint>
#include <cstring>
#include <string>
#include <tuple>
#include <vector>

#include "runtime/diagnostics/messages.hpp"
#include "runtime/memory/shape.hpp"

namespace sheen::detail {
namespace {

template <class T> T read_at(std::span<const std::byte> report, std::size_t offset) {
  T value{};
  std::memcpy(&value, report.data() + offset, sizeof value);
  return value;
}

std::string what_failed(const kernel_abi::check_site& site) {
  const std::string quoted = " '" + std::string(site.predicate) + "' failed";
  switch (site.kind) {
    case check_kind::precondition: return "precondition" + quoted;
    case check_kind::postcondition: return "postcondition" + quoted;
    case check_kind::assertion: return "assertion" + quoted;
    case check_kind::library: return "a library function's precondition" + quoted;
    case check_kind::bounds: return "an access is out of bounds";
    case check_kind::alignment: return "an aligned access is misaligned";
    case check_kind::division: return "an integer division is by zero, or overflows,";
    case check_kind::error_path:
      return site.predicate.empty() ? "the standard library reports an error"
                                    : "'" + std::string(site.predicate) + "' is reached";
    case check_kind::recursion: return "recursion goes more than " + std::string(site.predicate) + " calls deep";
  }
  return "a check failed";
}

std::vector<printed_value> values_of(const kernel_abi::print_site& site, std::span<const std::byte> report,
                                     std::size_t& at) {
  std::vector<printed_value> values;
  for (std::string_view rest = site.arguments; !rest.empty();) {
    printed_value& value = values.emplace_back(static_cast<kernel_abi::print_type>(rest.front()));
    rest.remove_prefix(1);
    for (int word = 0; word < word_count(value.type); ++word, at += sizeof(std::uint32_t)) {
      value.bits |= std::uint64_t{read_at<std::uint32_t>(report, at)} << (32 * word);
    }
    if (value.type != kernel_abi::print_type::string) continue;
    value.text = rest.substr(0, rest.find('\0'));
    rest.remove_prefix(value.text.size() + 1);
  }
  return values;
}

}  // namespace

contract_violation violation_at(const kernel_abi::kernel_description& kernel, const shape& extents,
                                const kernel_abi::check_site& site, const contract_violation::place& where) {
  std::string message = "sheen: ";
  if (!site.file.empty()) message += std::string(site.file) + ':' + std::to_string(site.line) + ": ";
  message += what_failed(site);
  if (where.element) message += " at element " + std::to_string(*where.element);
  // A workgroup kernel may count the elements of any of its arrays.
  if (where.element && extents.rank > 1 && !kernel.workgroup.is_workgroup_kernel) {
    message += ' ' + position_text(*where.element, extents);
  }
  if (where.thread) message += " in thread " + std::to_string(*where.thread);
  if (where.group) message += (where.thread ? " of group " : " in group ") + std::to_string(*where.group);
  return {message + " of kernel '" + std::string(kernel.name) + "'", site, where};
}

std::optional<contract_violation> violation_in(std::span<const std::byte> report,
                                               const kernel_abi::kernel_description& kernel, const shape& extents) {
  if (report.empty() || read_at<kernel_abi::report_header>(report, 0).failed == 0) return std::nullopt;
  // These are complements, so the greatest is the lowest.
  const auto rank = [](const kernel_abi::check_record& it) { return std::tuple(it.element, it.group, it.thread); };
  kernel_abi::check_record first{};
  std::size_t site = 0;
  for (std::size_t at = 0; at < kernel.report.checks.size(); ++at) {
    const auto next = read_at<kernel_abi::check_record>(report, kernel.report.records_offset + (at * sizeof first));
    if (rank(next) <= rank(first)) continue;
    first = next;
    site = at;
  }
  contract_violation::place where;
  if (first.element != 0) {
    where.element = ~first.element;
  } else {
    where.group = ~first.group;
    if (first.thread != 0 && ~first.thread / kernel.group_size == where.group)
      where.thread = ~first.thread % kernel.group_size;
  }
  return violation_at(kernel, extents, kernel.report.checks[site], where);
}

void print_messages(std::span<const std::byte> report, const kernel_abi::kernel_description& kernel) {
  if (kernel.report.prints.empty()) return;
  std::vector<message> messages;
  for (std::size_t at = sizeof(kernel_abi::report_header);
       at + sizeof(kernel_abi::message_header) <= kernel.report.records_offset;) {
    const auto header = read_at<kernel_abi::message_header>(report, at);
    if (header.site == 0) break;
    at += sizeof header;
    const kernel_abi::print_site& site = kernel.report.prints[header.site - 1];
    messages.push_back(
        {{header.place, header.phase, header.thread}, format_message(site.format, values_of(site, report, at))});
  }
  write_messages(kernel.name, std::move(messages), read_at<kernel_abi::report_header>(report, 0).printed);
}

}  // namespace sheen::detail
