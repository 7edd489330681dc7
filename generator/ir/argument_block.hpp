// Lays out a kernel's argument block, as docs/calling-convention.md describes it, and gives its words as values.
#pragma once

#include <cstdint>
#include <string_view>

#include <sheen/abi/kernel_description.hpp>
#include <sheen/generator/ir/arithmetic.hpp>

namespace sheen::generator::ir {

class argument_block {
 public:
  constexpr argument_block(kernel& code, arithmetic& compute) : code_(code), compute_(compute) {}

  /// Before any parameter is added.
  constexpr void begin(std::uint32_t header_size, bool has_tables) {
    size = header_size;
    if (has_tables) tables_offset = (size += 8) - 8;
  }

  /// Places a parameter, and gives its number. All are added before any is read.
  constexpr int add(kernel_abi::kernel_parameter made, int alignment = 8) {
    const bool is_value = made.kind == kernel_abi::parameter_kind::value;
    const std::uint32_t unit = is_value && alignment < 8 ? 4 : 8;
    made.offset = (size + unit - 1) / unit * unit;
    size = made.offset + (is_value ? (made.size + 3) / 4 * 4 : 8 + (4 * made.rank));
    parameters.push(made);
    arrays_.push({});
    return parameters.size() - 1;
  }

  /// Ends the block with the word that is added to an index along its slowest axis.
  constexpr void add_origin() {
    origin = code_.declare(opcode::argument, int32, size / 4);
    size += 4;
  }

  /// Once it is known which checks are left. The origin stays last.
  constexpr void add_report(bool with_alarm) {
    const std::uint32_t rest = origin ? 4 : 0;
    report_offset = (size - rest + 7) / 8 * 8;
    alarm_offset = with_alarm ? report_offset + 8 : 0;
    size = report_offset + (with_alarm ? 16 : 8) + rest;
    if (origin) code_.at[origin].bits = (size / 4) - 1;
  }

  constexpr value first_invocation() { return word(0); }
  constexpr value element_count() { return compute_.natural(word(1)); }
  constexpr value first_group(int axis) { return word(axis); }
  constexpr value group_count(int axis) { return compute_.natural(word(3 + axis)); }
  constexpr value extent(int array, int axis) {
    const value found = word(first_word(array) + 2 + axis);
    code_.at[found].scale = static_cast<int>(kernel_abi::element_count_limit);
    return compute_.natural(found);
  }

  constexpr value word(int index) {
    value& known = words_[index];
    return known ? known : known = code_.declare(opcode::argument, int32, index);
  }

  constexpr value memory(int array) {
    value& known = arrays_[array];
    const bool is_output = parameters[array].kind == kernel_abi::parameter_kind::output;
    return known ? known : known = code_.memory({.kind = space::array, .number = array, .is_writable = is_output});
  }

  /// The elements of an array, times a factor.
  constexpr value times_count(int array, int factor) {
    value& known = counts_[(std::uint64_t(factor) << 32) | unsigned(array), code_.current.self];
    if (known) return known;
    const insertion first(code_, code_.current.prologue);
    if (factor > 1) {
      known = compute_.times(times_count(array, 1), factor);
      // No back end takes an array of 2^31 words.
      return 4 * factor <= static_cast<int>(parameters[array].size) ? compute_.natural(known) : known;
    }
    known = code_.number(1);
    for (int axis = 0; axis < static_cast<int>(parameters[array].rank); ++axis)
      known = compute_.natural(compute_.multiply(known, extent(array, axis)));
    return known;
  }

  /// As `kernel_abi::plane_length` gives it.
  constexpr value plane_length(int array) {
    value& known = plane_lengths_[array, code_.current.self];
    if (known) return known;
    const insertion first(code_, code_.current.prologue);
    return known = compute_.merge(compute_.mask(compute_.plus(times_count(array, 1), 15), ~15U), code_.number(16));
  }

  [[nodiscard]] constexpr bool is_in_buffer() const { return size > kernel_abi::push_constant_limit; }
  [[nodiscard]] constexpr int first_word(int parameter) const {
    return static_cast<int>(parameters[parameter].offset / 4);
  }

  list<kernel_abi::kernel_parameter> parameters;
  std::uint32_t size = 0, report_offset = 0, alarm_offset = 0, tables_offset = 0;
  value origin{};

 private:
  kernel& code_;
  arithmetic& compute_;
  list<value> arrays_;
  table<value> words_, counts_, plane_lengths_;
};

}  // namespace sheen::generator::ir
