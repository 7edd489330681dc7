#include "inspect/kernels.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <format>
#include <map>
#include <stdexcept>
#include <string_view>
#include <tuple>
#include <utility>

#include <sheen/abi/owned_description.hpp>

#include "inspect/constant_data.hpp"
#include "inspect/names.hpp"

namespace sheen::inspect {
namespace {

using namespace kernel_abi;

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

/// Format 1 has a word for each number, and lists that end in a spare entry.
void read_first_format(std::string_view bytes, owned_description& owned) {
  take<record_mark>(bytes, 1, 0);
  const auto counts = take<std::uint32_t>(bytes, 6, 0);
  const auto head = take<std::uint32_t>(bytes, 18, 0);
  const auto parameters = take<std::array<std::uint32_t, 7>>(bytes, counts[0]);
  const auto features = take<std::array<std::uint32_t, 3>>(bytes, counts[1]);
  const auto checks = take<std::array<std::uint32_t, 6>>(bytes, counts[2]);
  const auto prints = take<std::array<std::uint32_t, 4>>(bytes, counts[3]);
  owned.words = take<std::uint32_t>(bytes, counts[4]);
  owned.text.assign_range(take<char>(bytes, counts[5]));

  const auto text = [&](const auto& words, int at) {
    require_sound(std::size_t{words[at]} + words[at + 1] <= owned.text.size());
    return std::string_view(owned.text).substr(words[at], words[at + 1]);
  };
  const auto convert = [&]<class T>(std::span<const T>& list, const auto& entries, auto made) {
    T* items = owned.room_for(list, entries.size());
    list = {items, std::ranges::transform(entries, items, made).out};
  };
  kernel_description& kernel = owned.kernel;
  convert(kernel.parameters, parameters, [&](const auto& it) {
    return kernel_parameter{static_cast<parameter_kind>(it[2]), text(it, 0), it[3], it[4], it[5], it[6] != 0};
  });
  convert(kernel.features, features,
          [&](const auto& it) { return feature_use{static_cast<device_feature>(it[2]), text(it, 0)}; });
  convert(kernel.report.checks, checks,
          [&](const auto& it) { return check_site{static_cast<check_kind>(it[4]), it[5], text(it, 0), text(it, 2)}; });
  convert(kernel.report.prints, prints, [&](const auto& it) { return print_site{text(it, 0), text(it, 2)}; });
  kernel.words = owned.words;
  kernel.name = text(head, 0);
  std::tie(kernel.convention, kernel.block_size, kernel.group_size) = std::tie(head[2], head[3], head[4]);
  kernel.elements_per_invocation = head[5];
  kernel.exact_floats = head[6] != 0;
  kernel.promise = static_cast<accuracy>(head[7]);
  kernel.workgroup = {head[8] != 0,
                      head[9] != 0,
                      head[10] != 0,
                      writers::threads,
                      head[11] | std::uint64_t{head[12]} << 32,
                      head[13] | std::uint64_t{head[14]} << 32};
  std::tie(kernel.report.offset, kernel.report.records_offset) = std::tie(head[15], head[16]);
}

found_kernel decode(std::string_view record, std::uint32_t format) {
  const auto owned = std::make_shared<owned_description>();
  format == 1 ? read_first_format(record, *owned) : require_sound(owned->read(record));
  const kernel_description& kernel = owned->kernel;
  require_sound(!kernel.words.empty() && !kernel.parameters.empty() && !name_of(kernel.promise).empty());
  for (const kernel_parameter& each : kernel.parameters) require_sound(!name_of(each.kind).empty());
  for (const feature_use& each : kernel.features) require_sound(!name_of(each.feature).empty());
  for (const check_site& each : kernel.report.checks) require_sound(!name_of(each.kind).empty());
  return {kernel, "", owned};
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
    const found_kernel kernel = decode(record, mark.format);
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
