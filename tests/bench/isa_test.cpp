// How ./dev isa reads a driver's listing, and weighs its blocks.
#include <gtest/gtest.h>

#include <map>
#include <string>
#include <vector>

#include "isa/hot_path.hpp"

namespace bench::isa {
namespace {

/// A loop with a branch in it. The arguments are the instructions that start the two.
listing loop_with_branch(const std::string& in_loop, const std::string& in_arm) {
  return {"BB0:\n\ts_mov_b32 s0, 0\nBB1:\n" + in_loop +
              "\tglobal_load_b128 v[0:3], v4, s[2:3]\n\ts_cbranch_execz BB3\nBB2:\n" + in_arm +
              "\tv_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v3, v2\n\tglobal_store_b32 v4, v0, s[4:5]\n"
              "BB3:\n\ts_add_u32 s0, s0, 1\n\ts_cbranch_scc0 BB1\nBB4:\n\ts_endpgm\n",
          gpus[0].syntax};
}

std::string marker(int block) { return "\tv_xor_b32 v9, 0x5eed000" + std::to_string(block) + ", v9\n"; }

TEST(a_listing, has_blocks_edges_and_the_widths_of_accesses) {
  const listing code = loop_with_branch("", "");
  EXPECT_EQ(code.edges, (graph{{1}, {2, 3}, {3}, {4, 1}, {5}, {}}));
  EXPECT_EQ(code.blocks[1].loads, std::vector{16});
  EXPECT_EQ(code.blocks[2].stores, std::vector{4});
  EXPECT_EQ(code.blocks[2].instructions.size(), 3U) << "a pair counts as two";
}

TEST(block_weights, multiply_trips_and_shares) {
  const std::map<int, factor> factors{{1, {.value = 8, .is_loop = true}}, {2, {.value = 0.25}}};
  EXPECT_EQ(block_weights(loop_with_branch("", ""), loop_with_branch(marker(1), marker(2)), factors),
            (std::vector<double>{1, 8, 2, 8, 1, 1}));
}

TEST(block_weights, pass_over_the_loops_that_a_driver_has_unrolled) {
  const std::map<int, factor> factors{{1, {.value = 8, .is_loop = true}}, {3, {.value = 16, .is_loop = true}}};
  for (const std::string& copies : {marker(3), marker(3) + marker(3)}) {
    const listing marked = loop_with_branch(marker(1) + copies, "");
    EXPECT_EQ(loop_markers(marked, factors), std::vector{1});
    EXPECT_EQ(block_weights(marked, factors)[1], 8);
  }
}

}  // namespace
}  // namespace bench::isa
