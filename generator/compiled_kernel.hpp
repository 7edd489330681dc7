// Runs the generator during compilation, once for each kernel, and keeps only its module and description.
#pragma once

#include <array>
#include <cstddef>
#include <meta>
#include <string_view>

#include <sheen/generator/generate.hpp>

namespace sheen::generator {
namespace kernel {

template <std::meta::info Subject, int Rank> inline constexpr outcome outcome_of = generate(Subject, Rank);

template <std::size_t Count, class T> consteval std::array<T, Count> first_of(const T* items) {
  std::array<T, Count> copy{};
  T* to = copy.data();
  for (std::size_t i = 0; i < Count; ++i) to[i] = items[i];
  return copy;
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

/// What reaches the binary. `Subject::kernel` is what `generate` takes.
template <class Subject, int Rank> struct compiled {
  static constexpr const outcome& made = outcome_of<Subject::kernel, Rank>;
  static_assert(made.is_built, made);

  static constexpr auto words = first_of<made.image.word_count>(made.image.words);
  static constexpr auto text = first_of<made.image.text.size + 1>(made.image.text.items);
  static constexpr auto parameters = parameters_of<made.image.parameters.size>(made.image, text.data());
  static constexpr auto features = features_of<made.image.features.size>(made.image, text.data());
  static constexpr auto checks = checks_of<made.image.checks.size>(made.image, text.data());
  static constexpr auto prints = prints_of<made.image.prints.size>(made.image, text.data());
  static constexpr kernel_description description{
      .name = std::string_view(text.data() + made.image.name.first, made.image.name.count),
      .words = words,
      .parameters = parameters,
      .features = features,
      .block_size = made.image.block_size,
      .group_size = made.image.group_size,
      .elements_per_invocation = made.image.elements_per_invocation,
      .exact_floats = made.image.exact_floats,
      .promise = made.image.promise,
      .workgroup = made.image.workgroup,
      .report = {checks, prints, made.image.report_offset, made.image.records_offset, made.image.exceeds_host}};
};

template <std::meta::info Kernel> struct subject {
  static constexpr std::meta::info kernel = Kernel;
};

}  // namespace kernel

template <class Plan, int Rank> inline constexpr const kernel_description& description_of =
    kernel::compiled<kernel::subject<^^Plan>, Rank>::description;

/// Not `constexpr`, so that it is instantiated at the end of the translation unit, and sees all its declarations.
template <class Plan, int Rank> const kernel_description& compiled_kernel() { return description_of<Plan, Rank>; }

}  // namespace sheen::generator
