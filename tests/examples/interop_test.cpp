#include "program.hpp"

namespace examples::test {
namespace {

using interop = program_test;

TEST_F(interop, runs_a_stage_by_hand_and_as_a_recording) {
  const outcome result = run("interop", {});
  EXPECT_EQ(result.status, 0);
  EXPECT_TRUE(
      result.says("dispatched by hand: 0 0.5 1.5 2.5 3.5 4.5 5.5 6.5\nfirst frame: 0 0 1 2 3 4 5 6\nsecond frame: 0 0 "
                  "0 0 1 2 3 4\n"));
  EXPECT_EQ(run("interop", {"--device"}).status, 2);
}

}  // namespace
}  // namespace examples::test
