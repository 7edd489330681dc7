// Describes the checks and the calls of `sheen::print` that a kernel's report refers to by number.
#pragma once

#include <string>

#include <sheen/generator/kernel/plan.hpp>
#include <sheen/generator/lower/report.hpp>
#include <sheen/generator/source/excerpts.hpp>

namespace sheen::generator::kernel {

/// Up to its first zero.
constexpr std::string constant_string(const program& ir, const expression& place) {
  std::string text;
  for (int i = 0; i < ir.types[place.type].length; ++i) {
    const auto byte = static_cast<char>(ir.data[place.index + (i / 4)] >> (i % 4 * 8));
    if (byte == 0) break;
    text += byte;
  }
  return text;
}

constexpr print_type print_type_of(const program& ir, type_id printed) {
  using enum print_type;
  const type& it = ir.types[printed];
  if (it.kind == type_kind::array) return string;
  if (it.kind == type_kind::boolean) return boolean;
  if (it.kind == type_kind::floating) return it.size == 8 ? float64 : float32;
  if (plain(printed) == char_type) return character;
  if (it.size == 8) return it.is_signed ? int64 : uint64;
  return it.is_signed ? int32 : uint32;
}

constexpr void describe_report(const program& ir, const lower::report& written, source_index& texts, position whole,
                               kernel_image& image) {
  image.records_offset = written.records_offset();
  table<run> file_names;
  for (const lower::emitted_check& each : written.checks) {
    const token& at = texts.token_at(each.where ? each.where : whole);
    run& file = file_names[at.file];
    if (file.count == 0) file = image.add_text(texts.file_name(at.file));
    const run predicate = each.text ? image.add_text(predicate_text(texts, each.text)) : run{};
    image.checks.add({each.kind, static_cast<std::uint32_t>(at.line), file, predicate});
  }
  for (const expression_id call : written.prints) {
    const expression& it = ir.expressions[call];
    std::string arguments;
    for (int i = 0; i < it.arguments.count; ++i) {
      const expression& argument = ir.expressions[ir.arguments[it.arguments.first + i]];
      const print_type type = print_type_of(ir, argument.type);
      arguments += static_cast<char>(type);
      if (type == print_type::string) arguments += constant_string(ir, argument) + '\0';
    }
    const run format = image.add_text(constant_string(ir, ir.expressions[it.a]));
    image.prints.add({format, image.add_text(arguments)});
  }
}

}  // namespace sheen::generator::kernel
