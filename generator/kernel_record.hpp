// How a kernel lies in a binary. The record holds no pointer and announces itself, so a tool can find it by searching
// the constant data, without symbols or relocations. The running program reads the same words and text.
#pragma once

#include <cstdint>

#include <sheen/generator/kernel_description.hpp>

namespace sheen::generator {

/// Changes whenever anything here does, but for the members of `record_mark`.
inline constexpr std::uint32_t record_format = 2;

struct record_mark {
  char magic[12] = {'\x7f', 's', 'h', 'e', 'e', 'n', 'k', 'e', 'r', 'n', 'e', 'l'};
  std::uint32_t format = record_format;
  std::uint32_t size = 0;             ///< Of the whole record, in bytes.
  std::uint32_t size_complement = 0;  ///< Tells a record from a mere copy of the magic, such as a reader has.
};

/// A part of the record's text.
struct record_text {
  std::uint32_t first, count;
};

/// The members are those of `kernel_description`.
struct record_header {
  record_mark mark;
  std::uint32_t parameter_count, feature_count, check_count, print_count, word_count, text_size;
  record_text name;
  std::uint32_t convention, block_size, group_size, elements_per_invocation, exact_floats, promise;
  std::uint32_t is_workgroup_kernel, uses_subgroups, uses_atomics, shared_size[2], shared_size_per_subgroup[2];
  std::uint32_t report_offset, records_offset, exceeds_host;
  std::uint32_t long_stretch, has_strips, has_rows, table_word_count, tables_offset;  ///< Format 1 lacks these.
};

struct record_parameter {
  record_text name;
  std::uint32_t kind, offset, size, rank, is_planar;
};

struct record_feature {
  record_text location;
  std::uint32_t feature;
};

struct record_check {
  record_text file, predicate;
  std::uint32_t kind, line;
};

struct record_print {
  record_text format, arguments;
};

/// Each table has one entry more than the header counts, so that none is empty, and the parts follow without gaps.
template <int Parameters, int Features, int Checks, int Prints, int Words, int Text> struct kernel_record {
  record_header header;
  record_parameter parameters[Parameters + 1];
  record_feature features[Features + 1];
  record_check checks[Checks + 1];
  record_print prints[Prints + 1];
  std::uint32_t words[Words + 1];  ///< The module's, and then those of its buffer of tables.
  char text[Text + 1];
};

}  // namespace sheen::generator
