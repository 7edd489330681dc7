// The parts of a SPIR-V 1.5 module, which grow side by side and are joined at the end.
#pragma once

#include <spirv/unified1/spirv.h>

#include <cstdint>
#include <string_view>

#include <sheen/abi/kernel_record.hpp>
#include <sheen/generator/support/list.hpp>

namespace sheen::generator::spirv {

/// A result id. Zero is none.
using id = int;

struct section {
  static constexpr int capacity = kernel_abi::record_writer::word_limit;

  /// Leaves the words unset.
  constexpr section() {}  // NOLINT(modernize-use-equals-default)

  template <class... Words> constexpr void put(SpvOp code, Words... operands) {
    if (size > capacity - 16) throw pool_exhausted{};
    words[size++] = (sizeof...(Words) + 1) << SpvWordCountShift | code;
    ((words[size++] = static_cast<std::uint32_t>(operands)), ...);
  }

  /// Adds a word to the instruction that starts at `head`, which must be the last.
  constexpr void append(int head, std::uint32_t operand) {
    if (size > capacity - 16) throw pool_exhausted{};
    words[head] += 1 << SpvWordCountShift;
    words[size++] = operand;
  }

  constexpr void append_text(int head, std::string_view text) {
    const char* bytes = text.data();
    const int count = static_cast<int>(text.size());
    for (int first = 0; first <= count; first += 4) {
      std::uint32_t word = 0;
      for (int i = first; i < first + 4 && i < count; ++i) word |= std::uint32_t(std::uint8_t(bytes[i])) << (i % 4 * 8);
      append(head, word);
    }
  }

  constexpr void put_text(SpvOp code, id target, std::string_view text) {
    put(code, target);
    append_text(size - 2, text);
  }

  /// Gives the place after those that it fills.
  constexpr std::uint32_t* copy(int first, int last, std::uint32_t* to) const {
    for (int i = 0, count = last - first; i < count; ++i) to[i] = words[first + i];
    return to + (last - first);
  }

  std::uint32_t words[capacity];
  int size = 0;
};

/// Words that belong in the code at a place that was passed before they were known.
struct late_words {
  int at = 0;
  run words;  ///< In `sections::late`.
};

struct sections {
  constexpr sections() {}  // NOLINT(modernize-use-equals-default)

  /// Ends the current function's variables and prologue, which go at this entry of `insertions`.
  constexpr void insert_prologue(int which) {
    if (late.size + variables.size + prologue.size > section::capacity) throw pool_exhausted{};
    insertions[which].words = {late.size, variables.size + prologue.size};
    prologue.copy(0, prologue.size, variables.copy(0, variables.size, late.words + late.size));
    late.size += variables.size + prologue.size;
    variables.size = prologue.size = 0;
  }

  constexpr std::span<const std::uint32_t> join(kernel_abi::record_writer& record) const {
    const section* const leading[] = {&preamble, &strings, &names, &annotations, &declarations};
    const std::uint32_t header[] = {SpvMagicNumber, 0x10500, kernel_abi::generator_version,
                                    static_cast<std::uint32_t>(bound), 0};
    int size = 5 + code.size + late.size;
    for (const section* each : leading) size += each->size;
    const std::span<std::uint32_t> whole = record.add_words(size);
    std::uint32_t* to = whole.data();
    for (const std::uint32_t word : header) *to++ = word;
    for (const section* each : leading) to = each->copy(0, each->size, to);
    int done = 0;
    for (const late_words& each : insertions) {
      to = late.copy(each.words.first, each.words.first + each.words.count, code.copy(done, each.at, to));
      done = each.at;
    }
    code.copy(done, code.size, to);
    return whole;
  }

  section preamble, strings, names, annotations, declarations, code;
  section variables, prologue;  ///< Of the current function.
  section late;
  list<late_words> insertions;
  id bound = kernel_abi::first_free_id;
};

}  // namespace sheen::generator::spirv
