// A kernel's IR as text. Values are numbered in the order in which they appear, so the text does not depend on how the
// instructions came to be.
#pragma once

#include <bit>
#include <cstdint>
#include <string>

#include <sheen/generator/ir/builder.hpp>
#include <sheen/generator/ir/spellings.hpp>
#include <sheen/generator/support/name.hpp>

namespace sheen::generator::ir {

class printer {
 public:
  /// Without `names`, the source's names are left out.
  constexpr printer(const kernel& code, source_map* names) : code_(code), at_(code.at), names_(names) {}

  constexpr std::string print() {
    std::string text;
    for (const function& each : code_.functions) {
      if (code_.is_used(each.self)) text += (text.empty() ? "" : "\n") + print(each);
    }
    return text;
  }

 private:
  constexpr std::string print(const function& it) {
    ++function_;
    declarations_.clear();
    std::string text = "function " + name_of(it.self) + "(";
    for (int i = it.parameters; code_.operands[i]; ++i)
      text += (i > it.parameters ? ", " : "") + name_of(code_.operands[i]) + " " + spelling(at_[code_.operands[i]].of);
    text += ") {" + (it.label.empty() ? comment(it.self) : "  // " + std::string(it.label)) + "\n";
    std::string body;
    std::size_t depth = 1;
    for (value each = at_[it.self].next; each; each = at_[each].next) {
      const opcode code = at_[each].code;
      if (code == opcode::marker) continue;
      if (code == opcode::end_phase || (code >= opcode::else_ && code <= opcode::end)) --depth;
      body += std::string(2 * depth, ' ') + line_of(each) + comment(each) + "\n";
      if (code == opcode::phase || (code >= opcode::if_ && code <= opcode::step)) ++depth;
    }
    return text + declarations_ + body + "}\n";
  }

  constexpr std::string comment(value each) {
    return names_ != nullptr && at_[each].named ? "  // " + names_->name_at(at_[each].named) : "";
  }

  constexpr std::string line_of(value each) {
    const instruction& it = at_[each];
    switch (it.code) {
      case opcode::phase: return std::string(phase_spellings[it.bits]) + " {";
      case opcode::end_phase: return "}";
      case opcode::if_: return "if " + name_of(it.a) + " {";
      case opcode::block: return name_of(each) + " = block {";
      case opcode::loop: return name_of(each) + (it.bits ? " = loop unrolled {" : " = loop {");
      case opcode::else_: return "} else {";
      case opcode::step: return "} step {";
      case opcode::end: return it.a ? "} while " + name_of(it.a) : "}";
      case opcode::break_:
      case opcode::continue_: return spelling(it.code) + " " + name_of(it.region);
      case opcode::recurse: return "recurse " + name_of(it.region) + ", " + name_of(it.a) + ", #" + decimal(it.bits);
      case opcode::break_unless: return "break " + name_of(it.region) + " unless " + name_of(it.a);
      case opcode::yield: return joined("yield " + name_of(it.a), " = ", it.b);
      default: break;
    }
    std::string text = spelling(it.code) + modifiers(it);
    if (it.of != none) text += " " + spelling(it.of);
    text += operands_of(it);
    return it.of != none || it.code == opcode::memory ? name_of(each) + " = " + text : text;
  }

  constexpr std::string joined(std::string text, const char* separator, value next) {
    return text += separator + name_of(next);
  }

  static constexpr std::string modifiers(const instruction& it) {
    std::string text;
    if (it.code == opcode::math) text += std::string(".") + math_spellings[it.bits];
    if (it.code == opcode::built_in) text += std::string(".") + built_in_spellings[it.bits];
    if (it.code == opcode::global) text += std::string(".") + global_spellings[it.bits];
    if (it.code == opcode::barrier) text += std::string(".") + level_spellings[it.bits];
    if (it.code == opcode::atomic) text += std::string(".") + update_spellings[static_cast<int>(it.update)];
    return text + (it.is_signed ? ".signed" : "") + (it.is_exact ? ".exact" : "") + (it.acquires ? ".acquire" : "") +
           (it.releases ? ".release" : "") + (it.is_plain ? ".plain" : "");
  }

  constexpr std::string operands_of(const instruction& it) {
    if (it.code == opcode::memory) return object_text(code_.objects[static_cast<int>(it.bits)]);
    std::string text;
    const auto add = [&](const std::string& part) { text += (text.empty() ? " " : ", ") + part; };
    const bool is_access = it.code == opcode::read || it.code == opcode::write || it.code == opcode::atomic;
    if (is_access || it.code == opcode::load || it.code == opcode::store) {
      add(place_text(it, is_access));
    } else {
      if (it.a) add(name_of(it.a));
      if (it.b) add(name_of(it.b));
    }
    if (it.c) add(name_of(it.c));
    for (int i = it.operands; code_.operands[i]; ++i) add(name_of(code_.operands[i]));
    if (it.code == opcode::built_in && it.scale != 0) add("#" + decimal(it.scale));
    if (has_number(it)) add("#" + decimal(it.bits));
    return text;
  }

  static constexpr bool has_number(const instruction& it) {
    using enum opcode;
    return it.code == argument || it.code == element || it.code == extract || it.code == neighbour_index ||
           it.code == is_inside || it.code == check || it.code == print || (it.code == variable && it.bits != 0);
  }

  constexpr std::string place_text(const instruction& it, bool is_access) {
    std::string text = name_of(it.a);
    if (!is_access) return it.b ? joined(text, "[", it.b) + "]" : text;
    text += "[";
    if (it.b) text += name_of(it.b) + " * " + decimal(it.scale) + (it.bits ? " + " : "");
    if (it.bits || !it.b) text += signed_decimal(static_cast<std::int64_t>(it.bits));
    return text + "]";
  }

  static constexpr std::string object_text(const memory_object& it) {
    std::string text = std::string(" ") + space_spellings[static_cast<int>(it.kind)];
    if (it.kind <= space::neighbour || it.kind == space::table) text += " #" + decimal(it.number);
    if (it.size != 0) text += " bytes " + decimal(it.size);
    for (int axis = 0; axis < 3 && it.kind == space::neighbour; ++axis)
      text += (axis == 0 ? " at " : ", ") + signed_decimal(it.distance[axis]);
    return text + (it.is_per_subgroup ? " per_subgroup" : "") + (it.is_writable ? " writable" : "");
  }

  constexpr std::string name_of(value each) {
    const instruction& it = at_[each];
    if (it.is_constant) return constant_text(it);
    if (it.code == opcode::function) return "@" + decimal(it.bits);
    int& number = numbers_[each, function_];
    if (number != 0) return "%" + decimal(number);
    number = ++count_;
    if (it.code > opcode::parameter && it.code <= opcode::global) {
      std::string line = line_of(each);
      declarations_ += "  " + line + comment(each) + "\n";
    }
    return "%" + decimal(number);
  }

  static constexpr std::string signed_decimal(std::int64_t number) {
    return number < 0 ? "-" + decimal(-static_cast<std::uint64_t>(number)) : decimal(number);
  }

  static constexpr std::string constant_text(const instruction& it) {
    if (it.of == boolean) return it.bits ? "true" : "false";
    if (it.of == int32) return signed_decimal(static_cast<std::int32_t>(it.bits));
    const std::int64_t whole = it.of == int64 ? static_cast<std::int64_t>(it.bits) : static_cast<std::int32_t>(it.bits);
    return (is_float(it.of) ? float_text(it.bits, format_of(it.of, true)) : signed_decimal(whole)) + ":" +
           spelling(it.of);
  }

  /// In decimals if a few of them give it exactly, and otherwise as its bits.
  static constexpr std::string float_text(std::uint64_t bits, const number_format& format) {
    const std::uint64_t sign = std::uint64_t{1} << ((8 * format.size) - 1);
    const double size = is_moderate(bits, format) ? float_value(bits & ~sign, format) : 1e15;
    double scale = 1;
    for (std::size_t digits = 1; digits < 16; ++digits) {
      scale *= 10;
      if (size * scale >= 1e15) break;
      const auto scaled = static_cast<std::uint64_t>((size * scale) + 0.5);  // NOLINT(bugprone-incorrect-roundings)
      if (float_bits(static_cast<double>(scaled) / scale, format) != (bits & ~sign)) continue;
      std::string text = decimal(scaled);
      if (text.size() <= digits) text.insert(0, digits + 1 - text.size(), '0');
      return (bits & sign ? "-" : "") + text.insert(text.size() - digits, ".");
    }
    std::string text = "0x";
    for (int shift = (8 * format.size) - 4; shift >= 0; shift -= 4) text += "0123456789abcdef"[bits >> shift & 15];
    return text;
  }

  const kernel& code_;
  const items_of<instruction>& at_;
  source_map* names_;
  table<int> numbers_;  ///< For each function.
  std::string declarations_;
  int function_ = 0, count_ = 0;
};

}  // namespace sheen::generator::ir
