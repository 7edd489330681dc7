#include "inspect/kernels.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <format>
#include <map>
#include <stdexcept>
#include <string_view>
#include <utility>

#include <sheen/generator/kernel_record.hpp>

#include "inspect/constant_data.hpp"
#include "inspect/names.hpp"

namespace sheen::inspect {
namespace {

using namespace generator;

void require_sound(bool condition) {
  if (!condition) throw std::runtime_error("holds a kernel whose record is damaged");
}

/// Copies the first `count` objects, since a record in a file need not be aligned, and drops them and `spare` more.
template <class T> std::vector<T> take(std::string_view& bytes, std::size_t count, std::size_t spare = 1) {
  require_sound(count + spare <= bytes.size() / sizeof(T));
  std::vector<T> taken(count);
  bytes.copy(reinterpret_cast<char*>(taken.data()), count * sizeof(T));
  bytes.remove_prefix((count + spare) * sizeof(T));
  return taken;
}

template <class Enumeration> Enumeration enumerator(std::uint32_t number) {
  require_sound(number <= UINT8_MAX && !name_of(static_cast<Enumeration>(number)).empty());
  return static_cast<Enumeration>(number);
}

std::uint64_t joined(const std::uint32_t (&halves)[2]) { return halves[0] | std::uint64_t{halves[1]} << 32; }

/// The members that a record of format 1 lacks are zero: it has no tables, and the usual shape always works.
record_header take_header(std::string_view& bytes) {
  std::string_view start = bytes;
  const bool is_first_format = take<record_mark>(start, 1, 0).front().format == 1;
  const std::vector<char> kept =
      take<char>(bytes, is_first_format ? offsetof(record_header, long_stretch) : sizeof(record_header), 0);
  record_header header{};
  std::ranges::copy(kept, reinterpret_cast<char*>(&header));
  return header;
}

struct record_contents {
  record_header header;
  std::vector<char> text;
  std::vector<std::uint32_t> words, tables;
  std::vector<kernel_parameter> parameters;
  std::vector<feature_use> features;
  std::vector<check_site> checks;
  std::vector<print_site> prints;

  explicit record_contents(std::string_view bytes) : header(take_header(bytes)) {
    const auto kept_parameters = take<record_parameter>(bytes, header.parameter_count);
    const auto kept_features = take<record_feature>(bytes, header.feature_count);
    const auto kept_checks = take<record_check>(bytes, header.check_count);
    const auto kept_prints = take<record_print>(bytes, header.print_count);
    words = take<std::uint32_t>(bytes, header.word_count, 0);
    tables = take<std::uint32_t>(bytes, header.table_word_count);
    text = take<char>(bytes, header.text_size);
    require_sound(bytes.size() < alignof(record_header) && !words.empty() && !kept_parameters.empty());

    for (const record_parameter& each : kept_parameters) {
      parameters.push_back({enumerator<parameter_kind>(each.kind), text_of(each.name), each.offset, each.size,
                            each.rank, each.is_planar != 0});
    }
    for (const record_feature& each : kept_features) {
      features.push_back({enumerator<device_feature>(each.feature), text_of(each.location)});
    }
    for (const record_check& each : kept_checks) {
      checks.push_back({enumerator<check_kind>(each.kind), each.line, text_of(each.file), text_of(each.predicate)});
    }
    for (const record_print& each : kept_prints) prints.push_back({text_of(each.format), text_of(each.arguments)});
  }

  [[nodiscard]] std::string_view text_of(record_text part) const {
    require_sound(part.first <= text.size() && part.count <= text.size() - part.first);
    return {text.data() + part.first, part.count};
  }
};

found_kernel decode(std::string_view record) {
  const auto contents = std::make_shared<const record_contents>(record);
  const record_header& header = contents->header;
  const kernel_description description{
      .convention = header.convention,
      .name = contents->text_of(header.name),
      .words = contents->words,
      .parameters = contents->parameters,
      .features = contents->features,
      .block_size = header.block_size,
      .group_size = header.group_size,
      .elements_per_invocation = header.elements_per_invocation,
      .exact_floats = header.exact_floats != 0,
      .promise = enumerator<accuracy>(header.promise),
      .workgroup = {header.is_workgroup_kernel != 0, header.uses_subgroups != 0, header.uses_atomics != 0,
                    generator::writers::threads, joined(header.shared_size), joined(header.shared_size_per_subgroup)},
      .report = {contents->checks, contents->prints, header.report_offset, header.records_offset,
                 header.exceeds_host != 0},
      .shapes = {header.long_stretch, header.has_strips != 0, header.has_rows != 0},
 .tables = {contents->tables, header.tables_offset}};
  return {description, "", contents};
}

/// By name, and then by the bytes of the record.
using kernel_set = std::map<std::pair<std::string_view, std::string>, found_kernel>;

void search(std::string_view data, kernel_set& found) {
  constexpr record_mark expected;
  const std::string_view magic(expected.magic, sizeof expected.magic);
  for (std::size_t at = 0; (at = data.find(magic, at)) != data.npos && data.size() - at >= sizeof expected;) {
    std::string_view rest = data.substr(at);
    const record_mark mark = take<record_mark>(rest, 1, 0).front();
    if (mark.size != ~mark.size_complement) {
      ++at;
      continue;
    }
    if (mark.format == 0 || mark.format > record_format) {
      throw std::runtime_error(std::format(
          "holds a kernel in record format {}, and this inspector reads up to {}; use that of the Sheen that built it",
          mark.format, record_format));
    }
    require_sound(mark.size <= data.size() - at);
    const std::string_view record = data.substr(at, mark.size);
    const found_kernel kernel = decode(record);
    found.try_emplace({kernel.name, std::string(record)}, kernel);
    at += mark.size;
  }
}

}  // namespace

std::vector<found_kernel> find_kernels(std::span<const std::filesystem::path> files) {
  kernel_set found;
  for (const std::filesystem::path& file : files) {
    try {
      visit_constant_data(file, [&](std::string_view data) { search(data, found); });
    } catch (const std::runtime_error& failure) {
      throw std::runtime_error(std::format("'{}' {}", file.string(), failure.what()));
    }
  }
  std::vector<found_kernel> kernels;
  std::vector<std::string> names;
  for (const auto& [key, kernel] : found) {
    kernels.push_back(kernel);
    names.emplace_back(kernel.name);
  }
  names = distinct_identifiers(names);
  for (std::size_t i = 0; i < kernels.size(); ++i) kernels[i].identifier = names[i];
  return kernels;
}

}  // namespace sheen::inspect
