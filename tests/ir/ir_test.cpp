// The printer, the verifier and the interpreter.
#include <stdexcept>

#include "listing.hpp"

namespace sheen::generator::testing {
namespace {

using scalars = ir::interpreter::scalars;

constexpr std::string_view sum_of_odd_numbers = R"(function @0(%1 i32) {
  yield %2 = 0
  yield %3 = 0
  %4 = loop {
    %2 = carried i32
    %3 = carried i32
    %5 = less.signed bool %2, %1
    yield %6 = %3
    break %4 unless %5
    %7 = and i32 %2, 1
    %8 = equal bool %7, 1
    if %8 {
      %9 = add i32 %3, %2
      yield %10 = %9
    } else {
      yield %10 = %3
    }
    %10 = result i32
  } step {
    %11 = add i32 %2, 1
    yield %2 = %11
    yield %3 = %10
  }
  %6 = result i32
  return %6
}
)";

TEST(printer, writes_what_was_read) { EXPECT_EQ(printed(sum_of_odd_numbers), sum_of_odd_numbers); }

TEST(printer, writes_a_float_in_decimals_only_if_they_are_exact) {
  const listing constants("function @0() {\n return 0.1:f32, -2:f32, 1e30:f32\n}");
  EXPECT_EQ(constants.count("return 0.1:f32, -2.0:f32, 0x7149f2ca:f32"), 1) << constants.text();
}

TEST(interpreter, follows_loops_and_branches) {
  const listing sum(sum_of_odd_numbers);
  EXPECT_EQ(sum.fault(), "");
  EXPECT_EQ(sum.results_for({0}), scalars{0});
  EXPECT_EQ(sum.results_for({10}), scalars{25});
}

TEST(interpreter, reaches_memory_by_the_byte_and_stays_inside) {
  const listing move(R"(function @0(%i i32) {
    %in = memory array #1
    %out = memory array #0 writable
    %narrow = read i8 %in[%i * 1 + 1]
    %wide = convert.signed i32 %narrow
    write %out[0], %wide
    return
  })");
  ir::interpreter machine(move.code());
  machine.memory[{ir::space::array, 1}] = {std::byte{1}, std::byte{2}, std::byte{0xFE}};
  machine.memory[{ir::space::array, 0}].resize(4);
  machine.call(move.code().functions.back(), {1});
  EXPECT_EQ((machine.memory[{ir::space::array, 0}]),
            (std::vector{std::byte{0xFE}, std::byte{0xFF}, std::byte{0xFF}, std::byte{0xFF}}));
  EXPECT_THROW(machine.call(move.code().functions.back(), {2}), std::out_of_range);
}

std::string fault_in(const std::string& body) {
  return listing("function @0(%n i32, %c bool) {\n" + body + "\n}").fault();
}

TEST(verifier, finds_each_kind_of_fault) {
  EXPECT_EQ(fault_in("%x = add i32 %n, 1\n return %x"), "");
  EXPECT_EQ(fault_in("%x = add i32 %n, 1.0:f32\n return %x"),
            "'add', instruction 2 of function @0, has an operand of the wrong type");
  EXPECT_TRUE(fault_in("if %c {\n %x = add i32 %n, 1\n }\n return %x").ends_with("uses a value that is not in scope"));
  EXPECT_TRUE(
      fault_in("%y = add i32 %x, 1\n %x = add i32 %n, 1\n return").ends_with("uses a value that is not in scope"));
  EXPECT_TRUE(fault_in("%b = block {\n }\n break %b\n return").ends_with("has no region to leave"));
  EXPECT_TRUE(fault_in("%l = loop {\n }\n return").ends_with("ends a loop that has no step"));
  EXPECT_TRUE(fault_in("if %c {\n yield %r = 1\n %x = add i32 %n, 1\n }\n %r = result i32\n return")
                  .ends_with("is not at an exit of its region"));
}

TEST(verifier, knows_what_a_continue_may_skip) {
  const std::string before =
      "%l = loop {\n %x = add i32 %n, 1\n if %c {\n continue %l\n }\n %y = add i32 %n, 2\n } step {\n";
  EXPECT_EQ(fault_in(before + "%z = add i32 %x, 1\n } while %c\n return"), "");
  EXPECT_NE(fault_in(before + "%z = add i32 %y, 1\n } while %c\n return"), "");
}

}  // namespace
}  // namespace sheen::generator::testing
