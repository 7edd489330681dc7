#include <sheen/generator/passes/passes.hpp>

#include "listing.hpp"

namespace sheen::generator::testing {
namespace {

listing with_barriers(std::string_view body) {
  listing made(R"(function @0() {
    %t = built_in.local_index i32
    %n = argument i32 #8
    %tile = memory shared bytes 1024 writable
    %out = memory array #0 writable
  )" + std::string(body) +
               "\nreturn\n}");
  made.after(passes::remove_dead_code).after(passes::place_barriers);
  return made;
}

std::string fill_then_read(std::string_view place) {
  return "threads {\n write %tile[%t * 4], %t\n }\n threads {\n %x = read i32 %tile[" + std::string(place) +
         "]\n write %out[%t * 4], %x\n }";
}

TEST(place_barriers, needs_none_where_each_thread_keeps_to_its_own_bytes) {
  EXPECT_EQ(with_barriers(fill_then_read("%t * 4")).count("barrier"), 0);
  EXPECT_EQ(with_barriers(fill_then_read("%t * 4 + 256")).count("barrier"), 0);
}

TEST(place_barriers, stands_between_a_write_and_a_neighbours_read) {
  EXPECT_EQ(with_barriers(fill_then_read("%t * 4 + 4")).count("}\n  barrier.group\n  threads {"), 1);
  EXPECT_EQ(with_barriers(fill_then_read("%n * 4")).count("barrier"), 1);
}

TEST(place_barriers, follows_the_way_round_a_loop) {
  EXPECT_EQ(with_barriers("%again = less bool 0, %n\n %l = loop {\n" + fill_then_read("%t * 4 + 4") +
                          "\n} step {\n} while %again")
                .count("barrier"),
            2);
}

TEST(place_barriers, orders_the_buffers_only_at_the_first_after_an_output) {
  const listing made = with_barriers("threads {\n write %out[%t * 4 + 4], %t\n }\n" + fill_then_read("%t * 4 + 4") +
                                     "\n threads {\n write %tile[%t * 4], %n\n }\n threads {\n %y = read i32 %tile[%n "
                                     "* 4]\n write %out[%t * 4], %y\n }");
  EXPECT_EQ(made.count("barrier.group"), 3);
  EXPECT_EQ(made.count("barrier.group.release"), 2);
  EXPECT_EQ(with_barriers(fill_then_read("%t * 4 + 4")).count("release"), 0);
}

TEST(place_barriers, lets_additions_whose_results_are_unused_pass_each_other) {
  const std::string add =
      "threads {\n %a = atomic.add i32 %tile[0], 1\n }\n threads {\n %b = atomic.add i32 %tile[0], 2\n";
  EXPECT_EQ(with_barriers(add + "}").count("barrier"), 0);
  EXPECT_EQ(with_barriers(add + "write %out[%t * 4], %b\n }").count("barrier"), 1);
}

TEST(uniformity, follows_a_value_round_a_loop) {
  const listing loop(R"(function @0() {
    %t = built_in.local_index i32
    yield %count = 0
    yield %sum = 0
    %l = loop {
      %count = carried i32
      %sum = carried i32
      %next = add i32 %count, 1
      %twice = add i32 %sum, %sum
      %more = add i32 %twice, %t
    } step {
      yield %count = %next
      yield %sum = %more
    }
    return
  })");
  ir::kernel& code = loop.builder().code;
  const passes::uniformity found(code, code.functions.back());
  std::vector<bool> varying;
  for (ir::value each = code.functions.back().self; each; each = code.at[each].next) {
    if (code.at[each].code == ir::opcode::add) varying.push_back(found.varies(each));
  }
  EXPECT_EQ(varying, (std::vector{false, true, true}));
}

}  // namespace
}  // namespace sheen::generator::testing
