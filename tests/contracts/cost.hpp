// What a chain's checks add to the commands that a device is given.
#pragma once

#include "reports.hpp"

namespace contracts_test {

[[= stage]] inline int smooth(window<int, 1, 1> w) { return (w[-1] + w[1]) / 2; }
[[= stage]] inline int smooth_positive(window<int, 1, 1> w) pre(w[0] > 0) { return (w[-1] + w[1]) / 2; }

struct commands {
  int dispatches, barriers, fills, copies, buffers;
};

template <auto Stage> commands commands_for_1000_steps(memory_model memory) {
  const simulated_driver driver({.memory = memory, .hides_driver = true});
  const device target = device::open("vulkan");
  EXPECT_EQ(values_of((with(100, 4) | repeat(1000, step<Stage>())).run(target)), std::vector(100, 4));
  return {driver.dispatches, driver.barriers, driver.fills, driver.copies, driver.buffers_created};
}

TEST(reports, add_no_command_for_each_step) {
  for (const memory_model memory : {memory_model::native, memory_model::discrete}) {
    const commands plain = commands_for_1000_steps<smooth>(memory);
    const commands careful = commands_for_1000_steps<smooth_positive>(memory);
    EXPECT_EQ(careful.dispatches, plain.dispatches);
    EXPECT_LE(careful.barriers, plain.barriers + 50);
    EXPECT_LE(careful.fills + careful.copies, plain.fills + plain.copies + 50);
    EXPECT_LE(careful.buffers, plain.buffers + 8);
  }
}

}  // namespace contracts_test
