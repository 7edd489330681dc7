#include "runtime/diagnostics/element_numbers.hpp"

#include <bit>
#include <cmath>
#include <format>
#include <limits>

namespace sheen::detail {
namespace {

constexpr int half_fraction_bits = 10;
constexpr int half_least_exponent = -14;

double from_half(std::uint64_t word) {
  const auto fraction = static_cast<int>(word & 0x3FF);
  const auto exponent = static_cast<int>((word >> half_fraction_bits) & 0x1F);
  double magnitude = std::ldexp(exponent == 0 ? 2 * fraction : 0x400 + fraction,
                                exponent + half_least_exponent - 1 - half_fraction_bits);
  if (exponent == 0x1F) magnitude = fraction == 0 ? HUGE_VAL : NAN;
  return (word & 0x8000) != 0 ? -magnitude : magnitude;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the element's type.
void collect(std::vector<element_number>& numbers, const element_field* field, std::uint64_t first_bit,
             std::string path) {
  first_bit += field->first_bit;
  if (field->name != nullptr) path += std::string(".") + field->name;
  const element_field* part = field + 1;
  if (field->kind == field_kind::record) {
    for (; part != field + field->entries; part += part->entries) collect(numbers, part, first_bit, path);
    if (field->is_complex) {
      numbers.end()[-2].to_other_part = 1;
      numbers.end()[-1].to_other_part = -1;
    }
  } else if (field->kind == field_kind::array) {
    for (std::uint64_t at = 0; at < field->bits / part->bits; ++at) {
      collect(numbers, part, first_bit + (at * part->bits), path + '[' + std::to_string(at) + ']');
    }
  } else if (field->bits <= 64) {
    numbers.push_back(
        {.path = path, .first_bit = first_bit, .bits = static_cast<int>(field->bits), .kind = field->kind});
  }
}

}  // namespace

std::uint64_t element_number::read(const std::byte* element) const {
  std::uint64_t word = 0;
  for (int bit = 0; bit < bits; ++bit) {
    const std::uint64_t at = first_bit + bit;
    word |= ((std::to_integer<std::uint64_t>(element[at / 8]) >> (at % 8)) & 1) << bit;
  }
  if (kind != field_kind::signed_integer) return word;
  return static_cast<std::uint64_t>(static_cast<std::int64_t>(word << (64 - bits)) >> (64 - bits));
}

double element_number::value(std::uint64_t word) const {
  if (kind == field_kind::signed_integer) return static_cast<double>(static_cast<std::int64_t>(word));
  if (kind == field_kind::unsigned_integer) return static_cast<double>(word);
  if (bits == 16) return from_half(word);
  return bits == 32 ? std::bit_cast<float>(static_cast<std::uint32_t>(word)) : std::bit_cast<double>(word);
}

std::string element_number::text(std::uint64_t word) const {
  if (kind == field_kind::signed_integer) return std::to_string(static_cast<std::int64_t>(word));
  if (kind == field_kind::unsigned_integer) return std::to_string(word);
  return bits == 64 ? std::format("{}", value(word)) : std::format("{}", static_cast<float>(value(word)));
}

double element_number::epsilon() const {
  if (bits == 16) return std::ldexp(1.0, -half_fraction_bits);
  return bits == 32 ? std::numeric_limits<float>::epsilon() : std::numeric_limits<double>::epsilon();
}

double element_number::smallest_normal() const {
  if (bits == 16) return std::ldexp(1.0, half_least_exponent);
  return bits == 32 ? std::numeric_limits<float>::min() : std::numeric_limits<double>::min();
}

std::vector<element_number> numbers_of(const element_field& element) {
  std::vector<element_number> numbers;
  collect(numbers, &element, 0, "");
  return numbers;
}

}  // namespace sheen::detail
