// Runs the generator during compilation, once for each kernel, and keeps only its module and description.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <meta>
#include <span>
#include <string_view>

#include <sheen/generator/generate.hpp>
#include <sheen/generator/kernel_record.hpp>

namespace sheen::generator {
namespace kernel {

template <std::meta::info Subject, int Rank> inline constexpr outcome outcome_of = generate(Subject, Rank);

consteval record_text recorded(run text) { return {std::uint32_t(text.first), std::uint32_t(text.count)}; }

consteval record_header header_of(const kernel_image& image, std::uint32_t size) {
  const workgroup_description& group = image.workgroup;
  return {.mark = {.size = size, .size_complement = ~size},
          .parameter_count = std::uint32_t(image.parameters.size),
          .feature_count = std::uint32_t(image.features.size),
          .check_count = std::uint32_t(image.checks.size),
          .print_count = std::uint32_t(image.prints.size),
          .word_count = std::uint32_t(image.word_count),
          .text_size = std::uint32_t(image.text.size),
          .name = recorded(image.name),
          .convention = image.table_word_count > 0 ? convention_with_tables : calling_convention,
          .block_size = image.block_size,
          .group_size = image.group_size,
          .elements_per_invocation = image.elements_per_invocation,
          .exact_floats = image.exact_floats,
          .promise = std::uint32_t(image.promise),
          .is_workgroup_kernel = group.is_workgroup_kernel,
          .uses_subgroups = group.uses_subgroups,
          .uses_atomics = group.uses_atomics,
          .shared_size = {std::uint32_t(group.shared_size), std::uint32_t(group.shared_size >> 32)},
          .shared_size_per_subgroup = {std::uint32_t(group.shared_size_per_subgroup),
                                       std::uint32_t(group.shared_size_per_subgroup >> 32)},
          .report_offset = image.report_offset,
          .records_offset = image.records_offset,
          .exceeds_host = image.exceeds_host,
          .long_stretch = image.shapes.long_stretch,
          .has_strips = image.shapes.has_strips,
          .has_rows = image.shapes.has_rows,
 .table_word_count = std::uint32_t(image.table_word_count), .tables_offset = image.tables_offset};
}

template <class Record> consteval Record record_of(const kernel_image& image) {
  Record made{};
  made.header = header_of(image, sizeof made);
  for (int i = 0; i < image.parameters.size; ++i) {
    const kernel_image::parameter& each = image.parameters.items[i];
    made.parameters[i] = {recorded(each.name), std::uint32_t(each.kind), each.offset, each.size, each.rank,
                          each.is_planar};
  }
  for (int i = 0; i < image.features.size; ++i) {
    made.features[i] = {recorded(image.features.items[i].location), std::uint32_t(image.features.items[i].which)};
  }
  for (int i = 0; i < image.checks.size; ++i) {
    const kernel_image::check& each = image.checks.items[i];
    made.checks[i] = {recorded(each.file), recorded(each.predicate), std::uint32_t(each.kind), each.line};
  }
  for (int i = 0; i < image.prints.size; ++i) {
    made.prints[i] = {recorded(image.prints.items[i].format), recorded(image.prints.items[i].arguments)};
  }
  const std::uint32_t* words = image.words;
  for (int i = 0, count = image.word_count + image.table_word_count; i < count; ++i) made.words[i] = words[i];
  for (int i = 0; i < image.text.size; ++i) made.text[i] = image.text.items[i];
  return made;
}

template <std::size_t Count> consteval auto parameters_of(const kernel_image& image, const char* text) {
  std::array<kernel_parameter, Count> made{};
  for (std::size_t i = 0; i < Count; ++i) {
    const kernel_image::parameter& each = image.parameters.items[i];
    made[i] = {each.kind,   std::string_view(text + each.name.first, each.name.count),
               each.offset, each.size,
               each.rank,   each.is_planar};
  }
  return made;
}

template <std::size_t Count> consteval auto features_of(const kernel_image& image, const char* text) {
  std::array<feature_use, Count> made{};
  for (std::size_t i = 0; i < Count; ++i) {
    const kernel_image::feature& each = image.features.items[i];
    made[i] = {each.which, std::string_view(text + each.location.first, each.location.count)};
  }
  return made;
}

template <std::size_t Count> consteval auto checks_of(const kernel_image& image, const char* text) {
  std::array<check_site, Count> made{};
  for (std::size_t i = 0; i < Count; ++i) {
    const kernel_image::check& each = image.checks.items[i];
    made[i] = {each.kind, each.line, std::string_view(text + each.file.first, each.file.count),
               std::string_view(text + each.predicate.first, each.predicate.count)};
  }
  return made;
}

template <std::size_t Count> consteval auto prints_of(const kernel_image& image, const char* text) {
  std::array<print_site, Count> made{};
  for (std::size_t i = 0; i < Count; ++i) {
    const kernel_image::print& each = image.prints.items[i];
    made[i] = {std::string_view(text + each.format.first, each.format.count),
               std::string_view(text + each.arguments.first, each.arguments.count)};
  }
  return made;
}

/// A class, so that a file gets this error once however many kernels it has.
template <bool HasIndex> struct scanner_check {
  static_assert(HasIndex,
                "sheen: this file is compiled without Sheen's scanner, so its stages cannot be read\n"
                "  help: compile it with GCC, and link sheen::sheen or use all of `pkg-config --cflags sheen`; both "
                "give the option -B, which names the scanner's folder");
};

/// What reaches the binary. `Subject::kernel` is what `generate` takes.
template <class Subject, int Rank> struct [[gnu::visibility("hidden")]] compiled {
  static constexpr const outcome& made = outcome_of<Subject::kernel, Rank>;
  static_assert(sizeof(scanner_check<made.has_index>) > 0);
  static_assert(made.is_built || !made.has_index, made);

  // The description points into the record, so a linker keeps the record for as long as it keeps the kernel.
  static constexpr auto record =
      record_of<kernel_record<made.image.parameters.size, made.image.features.size, made.image.checks.size,
                              made.image.prints.size, made.image.word_count + made.image.table_word_count, made.image.text.size>>(made.image);
  static constexpr auto parameters = parameters_of<made.image.parameters.size>(made.image, record.text);
  static constexpr auto features = features_of<made.image.features.size>(made.image, record.text);
  static constexpr auto checks = checks_of<made.image.checks.size>(made.image, record.text);
  static constexpr auto prints = prints_of<made.image.prints.size>(made.image, record.text);
  static constexpr kernel_description description{
      .convention = record.header.convention,
      .name = std::string_view(record.text + made.image.name.first, made.image.name.count),
      .words = std::span(record.words, made.image.word_count),
      .parameters = parameters,
      .features = features,
      .block_size = made.image.block_size,
      .group_size = made.image.group_size,
      .elements_per_invocation = made.image.elements_per_invocation,
      .exact_floats = made.image.exact_floats,
      .promise = made.image.promise,
      .workgroup = made.image.workgroup,
      .report = {checks, prints, made.image.report_offset, made.image.records_offset, made.image.exceeds_host},
      .shapes = made.image.shapes,
 .tables = {std::span(record.words + made.image.word_count, made.image.table_word_count), made.image.tables_offset}};
};

template <std::meta::info Kernel> struct subject {
  static constexpr std::meta::info kernel = Kernel;
};

}  // namespace kernel

template <class Plan, int Rank> inline constexpr const kernel_description& description_of =
    kernel::compiled<kernel::subject<^^Plan>, Rank>::description;

}  // namespace sheen::generator
