#include "kernels/kernels.hpp"

#include <gtest/gtest.h>

#include <exception>
#include <stdexcept>
#include <string>
#include <vector>

#include "kernels/trials.hpp"
#include "program.hpp"

namespace examples::kernels {
namespace {

using sheen::array;
using integers = std::vector<int>;
using floats = std::vector<float>;

class example_kernels : public testing::TestWithParam<const char*> {
 protected:
  /// With the shapes for a processor, and with those for a GPU.
  static void agree(problem_size size, const std::string& only = "", bool fast_math = false) {
    const sheen::device device = sheen::device::open(GetParam());
    for (const bool gpu_shapes : {false, true}) {
      for (const trial& each : trials) {
        if (!only.empty() && each.name != only) continue;
        EXPECT_NO_THROW(each.run(size, {device, gpu_shapes, fast_math}))
            << each.name << " at " << size.rows << " x " << size.columns << " x " << size.depth
            << (gpu_shapes ? ", shaped for a GPU" : "");
      }
    }
  }

  // So that pipelines outlive each call.
  const sheen::device open = sheen::device::open(GetParam());
};

TEST_P(example_kernels, agree_with_the_host_at_small_and_odd_sizes) {
  for (const problem_size size : {problem_size{0, 0, 0},
                                  {0, 5, 9},
                                  {5, 0, 9},
                                  {3, 2, 0},
                                  {1, 1, 1},
                                  {1, 70, 9},
                                  {70, 1, 9},
                                  {8, 8, 8},
                                  {9, 10, 17},
                                  {37, 131, 19},
                                  {34, 68, 16},
                                  {48, 160, 19}})
    agree(size);
  agree({21, 72, 17}, "matmul", true);
  agree({21, 72, 17}, "hotspot", true);
}

TEST_P(example_kernels, agree_with_the_host_across_several_tiles) {
  const bool is_slow = std::string(GetParam()) == "checked";
  // The shapes for a processor take only rows of whole runs, and leave the others to those for a GPU.
  for (const int odd : {0, 1}) {
    agree({272 + odd, 288 + odd, 0}, "reverse");
    agree({272 + odd, 288 + odd, 0}, "transpose");
    agree({132 + odd, 276 + odd, 0}, "reduce");
    agree({132 + odd, 276 + odd, 0}, "histogram");
    agree({133, 72 + odd, 21}, "matmul");
    agree({0, 276 + odd, 0}, "n_body");
    agree({517, 56 + odd, 9}, "hotspot");
    agree({133, 96 + odd, 0}, "pathfinder");
    agree({is_slow ? 3 : 133, 8000 + odd, 0}, "pathfinder");
    agree({261, 516 + odd, 0}, "nw");
    agree({517, 132 + odd, 0}, "nw");
  }
}

INSTANTIATE_TEST_SUITE_P(, example_kernels, testing::Values("cpu", "vulkan", "checked"), test::device_label);

TEST(example_kernels_on_host, give_the_answers_worked_by_hand) {
  const integers six{1, 2, 3, 4, 5, 6};
  EXPECT_EQ(host::reverse(six), (integers{6, 5, 4, 3, 2, 1}));
  EXPECT_EQ(host::transpose(matrix<const int>(six.data(), 2, 3)), (integers{1, 4, 2, 5, 3, 6}));
  EXPECT_EQ(host::reduce(six), 21);
  EXPECT_EQ(host::histogram(std::vector<std::uint8_t>{255, 3, 255}).at(255), 2);

  const floats four{1, 2, 3, 4};
  const matrix<const float> square(four.data(), 2, 2);
  EXPECT_EQ(host::multiply(square, square), (floats{7, 10, 15, 22}));
  const chip model{.vertical = 0.25f, .horizontal = 0.125f, .cooling = 0.5f, .ambient = 2, .heating = 10};
  EXPECT_EQ(host::hotspot(square, square, model, 1), (floats{12.125f, 22.375f, 32.125f, 42.375f}));

  const auto pulls = host::n_body(std::vector<body>{{0, 0, 0, 250}, {0, 3, 0, 125}}, 4);
  EXPECT_EQ(pulls.at(0).y, 3);
  EXPECT_EQ(pulls.at(1).y, -6);

  const integers wall{1, 9, 9, 5, 9, 9, 2, 9};
  EXPECT_EQ(host::pathfinder(matrix<const int>(wall.data(), 2, 4)), (integers{10, 10, 7, 14}));
  const integers match{2, -1, -1, 2};
  EXPECT_EQ(host::needleman_wunsch(integers{0, 1}, integers{1, 0, 1}, matrix<const int>(match.data(), 2, 2), 1),
            (integers{-1, 1, 0, 1, 0, 3}));
}

TEST(example_kernels_on_host, refuse_extents_that_do_not_fit) {
  const target on{sheen::device::open("cpu")};
  EXPECT_THROW(multiply(array<float, 2>(2, 3), array<float, 2>(2, 3), on), std::invalid_argument);
  EXPECT_THROW(hotspot(array<float, 2>(8, 9), array<float, 2>(9, 8), {}, 8, on), std::invalid_argument);
  EXPECT_THROW(needleman_wunsch(array<int>(2), array<int>(3), array<int, 2>(1, 1), 1, array<int, 2>(3, 2), on),
               std::invalid_argument);
}

using kernels_program = test::program_test;

TEST_F(kernels_program, runs_the_algorithms_that_it_is_given) {
  const test::outcome result = run("kernels", {"histogram", "reduce", "--size", "33", "--device", "vulkan"});
  EXPECT_EQ(result.status, 0);
  EXPECT_TRUE(result.says("histogram   agrees with the host\nreduce      agrees with the host\n"));
  EXPECT_FALSE(result.says("hotspot"));
  EXPECT_TRUE(run("kernels", {"--size", "9", "--device", "cpu"}).says("hotspot     agrees"));
}

TEST_F(kernels_program, refuses_mistakes) {
  const test::outcome unknown = run("kernels", {"sort"});
  EXPECT_EQ(unknown.status, 2);
  EXPECT_TRUE(unknown.says("pathfinder"));
  EXPECT_EQ(run("kernels", {"--size", "-1"}).status, 2);
  EXPECT_EQ(run("kernels", {"--device", "abacus"}).status, 1);
}

}  // namespace
}  // namespace examples::kernels
