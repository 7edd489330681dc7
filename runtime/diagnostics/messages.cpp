#include "runtime/diagnostics/messages.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstdio>
#include <format>

namespace sheen::detail {
namespace {

template <class T> std::string format_as(const std::string& field, T value) {
  return std::vformat(field, std::make_format_args(value));
}

std::string format_value(const std::string& field, const printed_value& value) {
  using enum kernel_abi::print_type;
  const auto low = static_cast<std::uint32_t>(value.bits);
  switch (value.type) {
    case boolean: return format_as(field, low != 0);
    case character: return format_as(field, static_cast<char>(low));
    case int32: return format_as(field, static_cast<std::int32_t>(low));
    case uint32: return format_as(field, low);
    case int64: return format_as(field, static_cast<std::int64_t>(value.bits));
    case uint64: return format_as(field, value.bits);
    case float32: return format_as(field, std::bit_cast<float>(low));
    case float64: return format_as(field, std::bit_cast<double>(value.bits));
    default: return format_as(field, value.text);
  }
}

/// `std::vformat` cannot be given a list that is made at run time, so this hands it one field at a time.
class field_reader {
 public:
  field_reader(std::string_view format, std::span<const printed_value> values) : rest_(format), values_(values) {}

  std::string read_all() {
    std::string text;
    while (!rest_.empty()) {
      const char next = take();
      if (next == '{' && !rest_.starts_with('{')) {
        text += read_field();
        continue;
      }
      if (next == '{' || next == '}') take();
      text += next;
    }
    return text;
  }

 private:
  char take() {
    const char next = rest_.front();
    rest_.remove_prefix(1);
    return next;
  }

  const printed_value& read_argument() {
    std::size_t number = next_argument_++;
    rest_.remove_prefix(std::from_chars(rest_.data(), rest_.data() + rest_.size(), number).ptr - rest_.data());
    return values_[number];
  }

  // field: "{" [number] [":" {character | "{" [number] "}"}] "}"
  std::string read_field() {
    const printed_value& value = read_argument();
    std::string field = "{";
    while (!field.ends_with('}')) {
      const char next = take();
      if (next != '{') {
        field += next;
        continue;
      }
      // A width of zero is none, but its digit would ask for padding with zeros.
      const std::string number = format_value("{}", read_argument());
      if (number.starts_with('-')) return "(a negative width or precision)";
      if (number != "0" || field.ends_with('.')) field += number;
      take();
    }
    try {
      return format_value(field, value);
    } catch (const std::format_error& failure) {
      return std::string("(") + failure.what() + ')';
    }
  }

  std::string_view rest_;
  std::span<const printed_value> values_;
  std::size_t next_argument_ = 0;
};

}  // namespace

std::string format_message(std::string_view format, std::span<const printed_value> values) {
  return field_reader(format, values).read_all();
}

void write_messages(std::string_view kernel, std::vector<message> messages, std::size_t printed) {
  std::ranges::stable_sort(messages, {}, &message::order);
  std::string text;
  for (const message& each : messages) text += each.text;
  write_output(text);
  if (printed <= messages.size()) return;
  const std::string note = "sheen: kernel '" + std::string(kernel) + "' printed " + std::to_string(printed) +
                           " messages, of which its buffer had room for " + std::to_string(messages.size()) + '\n';
  static_cast<void>(std::fputs(note.c_str(), stderr));
}

// Nothing can be done about a closed output.
void write_output(std::string_view text) {
  if (text.empty()) return;
  static_cast<void>(std::fwrite(text.data(), 1, text.size(), stdout));
  static_cast<void>(std::fflush(stdout));
}

}  // namespace sheen::detail
