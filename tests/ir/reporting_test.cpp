// The passes that replace checks and prints.
#include <sheen/generator/passes/passes.hpp>

#include "listing.hpp"

namespace sheen::generator::testing {
namespace {

using namespace passes;

TEST(guard_failures, makes_what_follows_a_failed_check_harmless) {
  listing checked(R"(function @0(%n i32) {
    %in = memory array #1
    %out = memory array #0 writable
    %is_small = less bool %n, 2
    check %is_small, #1
    %x = read i32 %in[%n * 4]
    %divisor = subtract i32 9, %n
    %y = divide i32 %x, %divisor
    write %out[0], %y
    return
  })");
  checked.builder().skips_checks = true;
  checked.after(guard_failures);
  EXPECT_EQ(checked.count("check"), 0);

  const auto output_for = [&](std::uint64_t given) {
    ir::interpreter machine(checked.code());
    machine.memory[{ir::space::array, 1}] = std::vector(8, std::byte{8});
    machine.memory[{ir::space::array, 0}] = std::vector(4, std::byte{0xFF});
    machine.call(checked.code().functions.back(), {given});
    return machine.memory[{ir::space::array, 0}];
  };
  EXPECT_EQ(output_for(1), std::vector(4, std::byte{1}));
  EXPECT_EQ(output_for(9), std::vector(4, std::byte{0xFF})) << "it would read outside, divide by zero, and write";
}

TEST(guard_failures, ends_a_loop_and_leaves_earlier_code_alone) {
  listing endless(R"(function @0(%n i32) {
    %early = divide i32 100, %n
    %l = loop {
      check false, #1
    } step {
    }
    return %early
  })");
  EXPECT_EQ(endless.after(guard_failures).results_for({5}), ir::interpreter::scalars{20});
  EXPECT_EQ(endless.count("guard"), 0);
}

TEST(write_messages, appends_the_site_and_the_words_to_the_report) {
  listing printing("function @0(%n i32) {\n print %n, 7, #3\n return\n}");
  printing.builder().may_print = true;
  printing.builder().block.begin(sizeof(kernel_abi::dispatch_header), false);
  printing.builder().block.add_report(false);
  printing.after(write_messages);

  ir::interpreter machine(printing.code());
  machine.arguments = {0, 0, 1, 0};
  std::vector<std::byte>& report = machine.memory[{ir::space::report, 0}];
  report.resize(64);
  machine.call(printing.code().functions.back(), {42});
  std::array<std::uint32_t, 10> words{};
  std::memcpy(words.data(), report.data(), sizeof words);
  EXPECT_EQ(words, (std::array<std::uint32_t, 10>{0, 1, 6, 0, 3, 0, 0, 0, 42, 7}));
}

std::string checking_kernel(std::string_view rest) {
  return R"(function @0() {
    %t = built_in.local_index i32
    %out = memory array #0 writable
    threads {
      %holds = less bool %t, 60
      check %holds, #1
    }
  )" + std::string(rest) +
         "return\n}";
}

TEST(share_failures, stops_the_group_only_if_more_is_to_come) {
  listing last(checking_kernel(""));
  listing followed(checking_kernel("threads {\n write %out[%t * 4], 1\n }\n"));
  for (listing* each : {&last, &followed}) {
    each->builder().block.begin(sizeof(kernel_abi::group_header), false);
    each->builder().block.add_report(false);
    EXPECT_GE(each->after(share_failures).count("memory report"), 1);
  }
  EXPECT_EQ(last.count("barrier"), 0);
  EXPECT_EQ(followed.count("barrier.group"), 2) << "one after the flag is cleared, and one before it is read";
  EXPECT_EQ(followed.count("check "), 2);
}

}  // namespace
}  // namespace sheen::generator::testing
