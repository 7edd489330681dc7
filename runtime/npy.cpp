// The format is a mark, a version, and a Python dictionary of the type, the order and the extents. The elements follow.
#include <sheen/npy.hpp>

#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <format>
#include <fstream>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "runtime/memory/shape.hpp"

namespace sheen::detail {
namespace {

constexpr std::string_view npy_mark = "\x93NUMPY";
constexpr char native_order = std::endian::native == std::endian::little ? '<' : '>';

[[noreturn]] void fail_on_file(const char* action, const std::filesystem::path& file, const std::string& cause) {
  throw error(std::format("sheen: cannot {} '{}': {}", action, file.string(), cause));
}

std::string last_system_error() { return std::generic_category().message(errno); }

std::string npy_type_name(npy_type type) {
  const std::size_t bits = 8 * type.size;
  switch (type.kind) {
    case 'b': return "bool";
    case 'i': return std::format("std::int{}_t", bits);
    case 'u': return std::format("std::uint{}_t", bits);
    case 'c': return bits == 64 ? "std::complex<float>" : "std::complex<double>";
    default: return bits == 32 ? "float" : bits == 64 ? "double" : "std::float16_t";
  }
}

class npy_reader {
 public:
  explicit npy_reader(const std::filesystem::path& file) : file_(&file), in_(file, std::ios::binary) {
    if (!in_) fail(last_system_error());
    const std::string start = take(npy_mark.size() + 2);
    if (start.starts_with("PK")) fail("it is a .npz archive; unpack it, and read one of its .npy files");
    if (start.size() < npy_mark.size() + 2 || !start.starts_with(npy_mark)) fail("it is not a .npy file");
    const int version = static_cast<unsigned char>(start[npy_mark.size()]);
    if (version < 1 || version > 3)
      fail(std::format("it has version {} of the format, and Sheen knows 1 to 3", version));
    std::size_t length = 0;
    for (int shift = 0; const char byte : take(version == 1 ? 2 : 4))
      length |= std::size_t{static_cast<unsigned char>(byte)} << (8 * shift++);
    constexpr std::size_t longest_header = 1 << 20;
    header_ = take(std::min(length, longest_header));
    if (header_.size() != length) fail_on_header();
    std::erase(header_, ' ');
    std::ranges::replace(header_, '"', '\'');
  }

  untyped_array read(npy_type wanted, int rank) {
    const auto [order, type] = element_type();
    std::vector<long long> lengths = extents();
    if (std::ssize(lengths) > max_rank)
      fail(std::format("it has {} axes, and an array has at most {}", lengths.size(), max_rank));
    if (type != wanted || std::ssize(lengths) != rank) {
      fail(std::format("it holds an array<{}, {}>, not an array<{}, {}>", npy_type_name(type), lengths.size(),
                       npy_type_name(wanted), rank));
    }
    const shape all = checked_extents(lengths);
    const std::size_t size = all.count() * type.size;
    std::error_code unknown;
    const std::uintmax_t total = std::filesystem::file_size(*file_, unknown);
    const auto fail_short = [&] { fail("it ends before its " + std::to_string(all.count()) + " elements do"); };
    if (!unknown && total < size) fail_short();
    untyped_array values(all, type.size);
    const std::span bytes(static_cast<char*>(values.write()), size);
    if (!in_.read(bytes.data(), std::ssize(bytes))) fail_short();

    const std::size_t number_size = type.kind == 'c' ? type.size / 2 : type.size;
    for (std::size_t at = 0; order != native_order && (order == '<' || order == '>') && at < size; at += number_size)
      std::ranges::reverse(bytes.subspan(at, number_size));
    if (type.kind == 'b') std::ranges::replace_if(bytes, [](char byte) { return byte != 0; }, 1);
    const std::string_view is_by_columns = value_of("fortran_order");
    if (!is_by_columns.starts_with("True") && !is_by_columns.starts_with("False")) fail_on_header();
    return is_by_columns.starts_with("True") ? in_row_major_order(values) : values;
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const { fail_on_file("read", *file_, cause); }
  [[noreturn]] void fail_on_header() const { fail("its header is damaged"); }

  std::string take(std::size_t count) {
    std::string bytes(count, '\0');
    in_.read(bytes.data(), std::ssize(bytes));
    if (in_.bad()) fail(last_system_error());
    bytes.resize(in_.gcount());
    return bytes;
  }

  /// The rest of the header, from that value on.
  [[nodiscard]] std::string_view value_of(const std::string& key) const {
    const std::size_t at = header_.find("'" + key + "':");
    if (at == std::string::npos) fail_on_header();
    return std::string_view(header_).substr(at + key.size() + 3);
  }

  [[nodiscard]] std::pair<char, npy_type> element_type() const {
    std::string_view text = value_of("descr");
    if (text.starts_with('[')) fail("its elements are records; save each field as a file of its own");
    if (!text.starts_with('\'')) fail_on_header();
    text = text.substr(1, text.find('\'', 1) - 1);
    if (text.size() < 2) fail_on_header();
    npy_type type{.kind = text[1], .size = 0};
    std::from_chars(std::to_address(text.begin() + 2), std::to_address(text.end()), type.size);
    if (!std::string_view("biufc").contains(type.kind) || !std::has_single_bit(type.size) ||
        type.size > (type.kind == 'c' ? 16U : 8U))
      fail(std::format("its elements have the type '{}', which is no number that a device has", text));
    return {text[0], type};
  }

  [[nodiscard]] std::vector<long long> extents() const {
    std::string_view text = value_of("shape");
    if (!text.starts_with('(')) fail_on_header();
    std::vector<long long> lengths;
    for (text.remove_prefix(1); !text.starts_with(')');) {
      const auto [end, problem] =
          std::from_chars(std::to_address(text.begin()), std::to_address(text.end()), lengths.emplace_back());
      if (problem != std::errc()) fail_on_header();
      text.remove_prefix(end - text.data());
      for (const char ending : {'L', ','}) text.remove_prefix(text.starts_with(ending) ? 1 : 0);
    }
    return lengths;
  }

  [[nodiscard]] shape checked_extents(std::span<const long long> lengths) const try {
    return checked_shape(lengths);
  } catch (const error& problem) {
    fail(std::string(std::string_view(problem.what()).substr(std::string_view("sheen: ").size())));
  }

  static untyped_array in_row_major_order(const untyped_array& by_columns) {
    const shape& all = by_columns.extents();
    const std::size_t size = by_columns.element_size();
    untyped_array by_rows(all, size);
    const auto* from = static_cast<const std::byte*>(by_columns.read());
    auto* to = static_cast<std::byte*>(by_rows.write());
    for (std::size_t at = 0, count = by_columns.count(); at < count; ++at) {
      std::size_t source = 0, rest = at;
      for (int axis = all.rank - 1; axis >= 0; rest /= all.extents[axis--])
        source = (source * all.extents[axis]) + (rest % all.extents[axis]);
      std::memcpy(to + (at * size), from + (source * size), size);
    }
    return by_rows;
  }

  const std::filesystem::path* file_;
  std::ifstream in_;
  std::string header_;
};

std::string npy_header(npy_type type, const shape& extents) {
  std::string lengths;
  for (const int length : std::span(extents.extents).first(extents.rank))
    lengths += std::format("{}{}", lengths.empty() ? "" : ", ", length);
  std::string text =
      std::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                  type.size == 1 ? '|' : native_order, type.kind, type.size, lengths, extents.rank == 1 ? "," : "");
  constexpr std::size_t before = npy_mark.size() + 4, alignment = 64;
  text.append(alignment - 1 - ((before + text.size()) % alignment), ' ').push_back('\n');
  return std::string(npy_mark) +
         std::string{1, 0, static_cast<char>(text.size()), static_cast<char>(text.size() >> 8)} + text;
}

}  // namespace

untyped_array read_npy(const std::filesystem::path& file, npy_type type, int rank) {
  return npy_reader(file).read(type, rank);
}

// A regular file is replaced only once all of the new one is written.
void write_npy(const std::filesystem::path& file, npy_type type, const untyped_array& values) {
  const auto* bytes = static_cast<const char*>(values.extents().rank == 0 ? only_element(values) : values.read());
  std::error_code problem;
  const std::filesystem::file_status old = std::filesystem::status(file, problem);
  const bool exists = std::filesystem::exists(old), is_direct = exists && !std::filesystem::is_regular_file(old);
  if (exists && ::access(file.c_str(), W_OK) != 0) fail_on_file("write", file, last_system_error());
  const std::filesystem::path target = exists && !is_direct ? std::filesystem::canonical(file, problem) : file;
  const std::filesystem::path written =
      is_direct ? file : target.parent_path() / std::format(".sheen-{}.part", gettid());
  std::ofstream out(written, std::ios::binary);
  out << npy_header(type, values.extents());
  out.write(bytes, static_cast<std::streamsize>(values.count() * type.size));
  out.close();
  problem = out ? std::error_code() : std::error_code(errno, std::generic_category());
  if (out && !is_direct) {
    if (exists) std::filesystem::permissions(written, old.permissions(), problem);
    std::filesystem::rename(written, target, problem);
  }
  if (out && !problem) return;
  std::error_code ignored;
  if (!is_direct) std::filesystem::remove(written, ignored);
  fail_on_file("write", file, problem.message());
}

}  // namespace sheen::detail
