// Finds the instructions that the entry point needs, and writes them as a SPIR-V 1.5 module.
#pragma once

#include <cstdint>
#include <string_view>

#include <sheen/generator/source/source_index.hpp>
#include <sheen/generator/spirv/builder.hpp>

namespace sheen::generator::spirv {

inline constexpr int module_word_limit = 1 << 21;

/// Whether a module has an optional type, and the first code that computes with it.
struct type_use {
  bool is_declared = false;
  id first{};
};

class writer {
 public:
  /// `out` has room for `module_word_limit` words.
  constexpr writer(builder& code, source_index& texts, std::uint32_t* out)
      : code_(code), at_(code.at), texts_(texts), out_(out) {}

  /// Marks the instructions whose results are used.
  constexpr void find_needed(id entry) {
    at_[entry].is_live = true;
    for (int i = code_.functions.size() - 1; i >= 0; --i) {
      if (at_[code_.functions[i].self].is_live) keep_needed(code_.functions[i].last, true);
    }
  }

  /// Returns the number of words. Throws `pool_exhausted` if there are too many.
  constexpr int write(id entry, std::uint32_t group_size) {
    find_needed(entry);
    const int code_count = kept_.size();
    keep_needed(code_.last_global, false);
    integers.is_declared = at_[code_.long_word].is_live;
    floats.is_declared = at_[code_.twofold].is_live;

    put(SpvMagicNumber, 0x10500, 0, code_.bound() + files_.size(), 0);
    write_preamble(entry, group_size, code_count);
    write_names();
    for (const id each : code_.decorations) {
      if (at_[at_[each].a].is_live) write_instruction(each);
    }
    for (const id each : exact_) put(head(SpvOpDecorate, 3), each, SpvDecorationNoContraction);
    for (int i = kept_.size() - 1; i > 0; --i) write_instruction(kept_[i]);
    return size_;
  }

  type_use integers, floats;  ///< Of 64 bits.

 private:
  // A result is only used after its definition, so one pass from the end finds everything.
  constexpr void keep_needed(id last, bool is_code) {
    for (id each = last; each; each = at_[each].previous) {
      const instruction& it = at_[each];
      if (!it.is_live && !it.has_effects) {
        if (!is_code || it.type || it.opcode == SpvOpNop) continue;
        if (it.opcode == SpvOpStore && !at_[it.a].is_live && !at_[it.a].is_watched) continue;
      }
      kept_.add(each);
      at_[it.type].is_live = at_[it.a].is_live = at_[it.b].is_live = at_[it.c].is_live = true;
      if (it.rest) {
        const tail& rest = tails_[it.rest];
        for (int i = rest.literals; i < rest.words.count; ++i) at_[words_[rest.words.first + i]].is_live = true;
      }
      if (it.is_exact) exact_.push(each);
      if (it.named) named_.push(each);
      if (!it.where) continue;
      if (it.type == code_.long_word && (!integers.first || each < integers.first)) integers.first = each;
      if (it.type == code_.twofold && (!floats.first || each < floats.first)) floats.first = each;
      if (it.where != where_) {
        where_ = it.where;
        const int file = texts_.token_at(where_).file;
        if (!files_.contains(file)) files_.push(file);
      }
    }
  }

  constexpr void write_preamble(id entry, std::uint32_t group_size, int first_global) {
    put(head(SpvOpCapability, 2), SpvCapabilityShader);
    put(head(SpvOpCapability, 2), SpvCapabilityPhysicalStorageBufferAddresses);
    if (integers.is_declared) put(head(SpvOpCapability, 2), SpvCapabilityInt64);
    if (floats.is_declared) put(head(SpvOpCapability, 2), SpvCapabilityFloat64);
    for (const SpvCapability each : code_.capabilities) put(head(SpvOpCapability, 2), each);
    write_text(SpvOpExtInstImport, code_.extended_set, "GLSL.std.450");
    put(head(SpvOpMemoryModel, 3), SpvAddressingModelPhysicalStorageBuffer64, SpvMemoryModelGLSL450);

    list<id> globals;
    for (int i = first_global; i < kept_.size(); ++i) {
      if (at_[kept_[i]].opcode == SpvOpVariable) globals.push(kept_[i]);
    }
    put(head(SpvOpEntryPoint, 5 + globals.size()), SpvExecutionModelGLCompute, entry);
    put_text("main", 4);
    for (const id each : globals) put(each);
    put(head(SpvOpExecutionMode, 6), entry, SpvExecutionModeLocalSize, group_size, 1, 1);
  }

  // Only a file's own name is kept: its folder would make the module depend on where it was built.
  constexpr void write_names() {
    for (const int file : files_) write_text(SpvOpString, file_id(file), texts_.file_name(file));
    for (const function_code& each : code_.functions) {
      if (at_[each.self].is_live && !each.label.empty()) write_text(SpvOpName, each.self, each.label);
    }
    for (const label_for& each : code_.labels) {
      if (at_[each.target].is_live) write_text(SpvOpName, each.target, each.text);
    }
    for (const id each : named_) {
      const spelling text = texts_.spell(at_[each].named);
      if (text.bytes[0] == '[') {
        write_text(SpvOpName, each, "lambda");
      } else {
        write_text(SpvOpName, each, text.bytes, text.size);
      }
    }
    where_ = {};
  }

  constexpr void write_instruction(id each) {
    const instruction& it = at_[each];
    const tail& rest = tails_[it.rest];
    if (size_ + rest.words.count > module_word_limit - 16) throw pool_exhausted{};
    if (it.where != where_) locate(it);
    const int start = size_++;
    out_[start] = 0;
    if (it.type) out_[size_++] = it.type;
    if (it.type || it.opcode == SpvOpLabel || (it.opcode >= SpvOpTypeVoid && it.opcode <= SpvOpTypeFunction)) {
      out_[size_++] = each;
    }
    if (it.a) out_[size_++] = it.a;
    if (it.b) out_[size_++] = it.b;
    if (it.c) out_[size_++] = it.c;
    for (int i = 0; i < rest.words.count; ++i) out_[size_++] = words_[rest.words.first + i];
    if (it.opcode == SpvOpConstant) {
      out_[size_++] = static_cast<std::uint32_t>(it.bits);
      if (it.type == code_.long_word || it.type == code_.twofold) out_[size_++] = it.bits >> 32;
    }
    out_[start] = (size_ - start) << SpvWordCountShift | it.opcode;
  }

  // A line applies until the end of its block, and must not part a merge instruction from its branch.
  constexpr void locate(const instruction& it) {
    if (it.opcode == SpvOpLabel) where_ = {};
    if (!it.where || (!it.type && it.opcode != SpvOpStore && !it.has_effects)) return;
    where_ = it.where;
    const token& place = texts_.token_at(where_);
    put(head(SpvOpLine, 4), file_id(place.file), place.line, place.column);
  }

  // Numbered in the order of use, so that a module does not depend on what else its translation unit includes.
  [[nodiscard]] constexpr int file_id(int file) const {
    int rank = 0;
    while (files_[rank] != file) ++rank;
    return code_.bound() + rank;
  }

  static constexpr std::uint32_t head(SpvOp opcode, int size) { return size << SpvWordCountShift | opcode; }

  template <class... Words> constexpr void put(Words... words) {
    if (size_ > module_word_limit - 16) throw pool_exhausted{};
    ((out_[size_++] = static_cast<std::uint32_t>(words)), ...);
  }

  template <class Byte> constexpr void put_text(const Byte* text, int size) {
    for (int first = 0; first <= size; first += 4) {
      std::uint32_t word = 0;
      for (int i = first; i < first + 4 && i < size; ++i) word |= std::uint32_t(std::uint8_t(text[i])) << (i % 4 * 8);
      put(word);
    }
  }

  template <class Byte> constexpr void write_text(SpvOp opcode, int target, const Byte* text, int size) {
    put(head(opcode, 3 + (size / 4)), target);
    put_text(text, size);
  }

  constexpr void write_text(SpvOp opcode, int target, std::string_view text) {
    write_text(opcode, target, text.data(), static_cast<int>(text.size()));
  }

  builder& code_;
  instruction* at_;
  const tail* tails_ = &code_.tails[0];
  const std::uint32_t* words_ = &code_.words[0];
  source_index& texts_;
  std::uint32_t* out_;
  int size_ = 0;
  position where_{};

  pool<id> kept_;  ///< From the module's end to its start.
  list<id> exact_, named_;
  list<int> files_;
};

}  // namespace sheen::generator::spirv
