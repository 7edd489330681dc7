// Checks a shader's interface against a C++ signature, number by number.
#include "runtime/shaders/module.hpp"

#include <algorithm>
#include <utility>

#include <sheen/error.hpp>

#include "runtime/diagnostics/counted.hpp"

namespace sheen::detail {
namespace {

const kernel_abi::kernel_description& without_checks() {
  static const kernel_abi::kernel_description nothing{.name = "shader", .words = {}, .parameters = {}, .features = {}};
  return nothing;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as types nest.
void list_scalars(std::vector<placed_scalar>& scalars, const element_field* field, std::uint64_t first_bit) {
  first_bit += field->first_bit;
  if (field->kind == field_kind::array) {
    for (std::uint64_t bit = 0; bit < field->bits; bit += field[1].bits)
      list_scalars(scalars, field + 1, first_bit + bit);
  } else if (field->kind == field_kind::record) {
    for (const element_field* part = field + 1; part != field + field->entries; part += part->entries)
      list_scalars(scalars, part, first_bit);
  } else {
    scalars.push_back({first_bit, field->bits, field->kind, ""});
  }
}

std::string describe(const placed_scalar& scalar) {
  const char* kind = scalar.kind == field_kind::floating         ? "float"
                     : scalar.kind == field_kind::signed_integer ? "signed integer"
                                                                 : "unsigned integer";
  return "a " + std::to_string(scalar.bits) + "-bit " + kind;
}

std::string parameter_text(std::size_t at) { return "parameter " + std::to_string(at + 1); }

/// The C++ type may have more, where the shader's has padding.
void match_scalars(std::span<const placed_scalar> wanted, const shader_parameter& parameter, std::size_t at) {
  std::vector<placed_scalar> given;
  list_scalars(given, parameter.layout, 0);
  std::ranges::stable_sort(given, {}, &placed_scalar::first_bit);
  for (const placed_scalar& each : wanted) {
    const auto there = std::ranges::equal_range(given, each.first_bit, {}, &placed_scalar::first_bit);
    if (std::ranges::any_of(there,
                            [&](const auto& other) { return other.kind == each.kind && other.bits == each.bits; }))
      continue;
    throw error("'" + each.name + "' is " + describe(each) + " at byte " + std::to_string(each.first_bit / 8) +
                ", where " + parameter_text(at) + " has " + (there.empty() ? "no number" : describe(there.front())));
  }
}

void match_buffers(const shader_module& made, std::span<const std::size_t> spans) {
  const std::vector<shader_buffer>& buffers = made.interface.buffers;
  if (spans.size() != buffers.size()) {
    throw error("it has " + counted(buffers.size(), "storage buffer") + ", and the signature " +
                counted(spans.size(), "span"));
  }
  for (std::size_t at = 0; at < spans.size(); ++at) {
    const shader_buffer& each = buffers[at];
    const shader_parameter& parameter = made.parameters[spans[at]];
    const std::string subject = "buffer '" + each.name + "' at binding " + std::to_string(each.binding);
    if (each.is_written != (parameter.role == shader_role::result)) {
      throw error(subject + (each.is_written ? " is written, but " : " is never written, but ") +
                  parameter_text(spans[at]) + (each.is_written ? " is read-only" : " is the result"));
    }
    if (each.stride != parameter.size) {
      throw error(subject + " has elements of " + counted(each.stride, "byte") + ", and " + parameter_text(spans[at]) +
                  " of " + std::to_string(parameter.size));
    }
    match_scalars(each.element, parameter, spans[at]);
  }
}

void match_constants(shader_module& made, std::span<const std::size_t> values) {
  std::vector<shader_constant> members = made.interface.constants;
  if (values.size() == 1 && members.size() > 1) {
    // One struct for the whole block.
    shader_constant whole{.name = "", .offset = 0, .scalars = {}};
    for (shader_constant& member : members) {
      for (placed_scalar& each : member.scalars) each.first_bit += 8 * std::uint64_t{member.offset};
      whole.scalars.append_range(member.scalars);
    }
    members = {whole};
  }
  if (values.size() != members.size()) {
    throw error("it has " + counted(members.size(), "push constant") + ", and the signature " +
                counted(values.size(), "value"));
  }
  for (std::size_t at = 0; at < values.size(); ++at) {
    match_scalars(members[at].scalars, made.parameters[values[at]], values[at]);
    for (const placed_scalar& each : members[at].scalars) {
      const constant_piece& piece = made.pieces.emplace_back(values[at], each.first_bit / 8,
                                                             members[at].offset + (each.first_bit / 8), each.bits / 8);
      made.constant_size = std::max(made.constant_size, piece.to + piece.size);
    }
  }
  if (made.constant_size > kernel_abi::push_constant_limit) {
    throw error("it has " + std::to_string(made.constant_size) +
                " bytes of push constants, and only 128 work on every device");
  }
}

}  // namespace

std::shared_ptr<const shader_module> load_shader(std::span<const std::uint32_t> words, std::string name,
                                                 std::span<const shader_parameter> parameters) {
  const std::string subject = "sheen: shader '" + name + "' cannot be this step: ";
  try {
    auto made = std::make_shared<shader_module>(std::move(name), std::vector(std::from_range, words),
                                                interface_of(words), std::vector(std::from_range, parameters));
    std::vector<std::size_t> spans, values;
    for (std::size_t at = 0; at < parameters.size(); ++at)
      (parameters[at].role == shader_role::value ? values : spans).push_back(at);
    match_buffers(*made, spans);
    match_constants(*made, values);
    made->result.size = std::ranges::find(parameters, shader_role::result, &shader_parameter::role)->size;
    made->entry = {.describe = without_checks, .outputs = {&made->result, 1}, .stored = stored_for::shader};
    return made;
  } catch (const error& cause) {
    throw error(subject + cause.what());
  }
}

}  // namespace sheen::detail
