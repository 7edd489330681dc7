// Statements in the style of C libraries: bytes, unions, bit-fields, `goto` and the like. All need the hash `h`.
#include <format>

#include "operators.hpp"
#include "statements.hpp"

namespace random_programs {

node function_writer::word(scalar type) {
  return cast(roll_, roll_.allowed(type), as_integer(roll_, expressions_.any(1)));
}

node function_writer::low_level_statement() {
  switch (roll_.is_narrow ? roll_.pick({0, 4}) : roll_.below(5)) {
    case 0: return byte_access();
    case 1: return punning();
    case 2: return bit_fields();
    case 3: return wide_arithmetic();
    default: return recursion();
  }
}

node function_writer::byte_access() {
  using enum scalar;
  const scalar element = roll_.pick({i8, u16, i32, u32, u64});
  const std::string head = std::format(
      "{{\n{} cells[12] = {{$, $, $}};\nauto* raw = reinterpret_cast<u8*>(cells);\n"
      "{} part;\n",
      name_of(element), name_of(roll_.pick({u8, i16, u32})));
  const std::string change =
      roll_.pick({"raw[$] += $;\n", "std::memmove(raw + $, raw + 2, $ % 5);\n", "std::memset(raw + $, 165, $ % 5);\n"});
  const auto offset = [&] { return operand(index_below(roll_, 8, expressions_.any(1)), binding::product); };
  return statement(
      head + change + "std::memcpy(&part, raw + $, sizeof part);\nh = (h * 31 + part) * 31 + cells[$];\n}\n",
      {word(element), word(element), word(element), offset(), operand(word(u8), binding::product), offset(), offset()});
}

node function_writer::punning() {
  using enum scalar;
  const auto narrow = [&] { return name_of(roll_.pick({i8, u8, i16, u16, u32, i32})); };
  const std::string first = narrow();
  return statement(
      std::format("{{\nunion {{ u64 whole; {} one[2]; {} other[2]; }} both{{$}};\n", first, narrow()) +
          "both.one[$] ^= $;\nh = (h * 31 + both.other[$]) * 31 + both.whole;\n}\n",
      {word(u64), index_below(roll_, 2, expressions_.any(1)), word(u8), index_below(roll_, 2, expressions_.any(1))});
}

node function_writer::bit_fields() {
  std::string fields;
  for (const char* name : {"one", "two", "three"}) {
    const auto [type, bits] =
        roll_.pick({std::pair{"i8", 8}, {"u16", 16}, {"int", 30}, {"unsigned", 32}, {"u64", 64}, {"long", 62}});
    fields += std::format("{} {} : {}; ", type, name, roll_.between(1, bits));
  }
  const std::string change = roll_.pick({"= $", "^= $", "+= $", "|= $"});
  return statement("{\nstruct { " + fields +
                       "} packed{};\npacked.one = $;\npacked.two = $;\npacked.three = $;\npacked.two " + change +
                       ";\nh = ((h * 31 + packed.one) * 31 + packed.two) * 31 + packed.three;\n}\n",
                   {word(scalar::u64), word(scalar::i64), word(scalar::u32), word(scalar::u8)});
}

node function_writer::wide_arithmetic() {
  const std::string operation = roll_.pick({"*= $", "+= $", "-= $", "<<= $ & 127", ">>= $ & 127"});
  return statement("{\nunsigned __int128 wide = $;\nwide = wide * h - 1;\nwide " + operation +
                       ";\nh = u64(wide) * 31 + u64(wide >> 64);\n}\n",
                   {word(scalar::i64), operand(word(roll_.pick({scalar::i32, scalar::u64})), binding::product)});
}

node function_writer::recursion() {
  const std::string calls =
      roll_.pick({"return self(left - 1, sum + 3) * 5 + sum;",
                  "const u64 first = self(left - 1, sum);\nreturn first + self(left / 2, first) * sum;",
                  "for (int i = 0; i < left; ++i) sum += sum & 4 ? self(i, sum) : 7;\nreturn sum;"});
  return statement(
      "h += [](this auto self, int left, u64 sum) -> u64 {\nif (left == 0) return sum ^ 9;\n" + calls + "\n}($, $);\n",
      {index_below(roll_, 5, expressions_.any(1)), word(scalar::u64)});
}

node function_writer::skipped_block(int size) {
  const std::string label = "past" + std::to_string(names_.new_number());
  const node test = expressions_.condition(1, effects::allowed);
  return statement("{\nfor (int trip = 0; trip < 2; ++trip) {\nif ($) goto " + label + ";\nh += 5;\n}\n$\n" + label +
                       ":\nh *= 3;\n}\n",
                   {test, block(size)});
}

/// A destructor notes every way out of the block.
node function_writer::guarded_block(int size) {
  return statement("{\nstruct guard { u64* noted; ~guard() { *noted = *noted * 7 + 1; } } guarding{&h};\n$\n}\n",
                   {block(size)});
}

}  // namespace random_programs
