#include "scan/messages.hpp"

#include <gtest/gtest.h>

#include <string>

namespace sheen::scan {
namespace {

const std::string trace =
    "step.hpp: In instantiation of 'auto sheen::step()':\n"
    "main.cpp:7:9:   required from here\n"
    "    7 |   step<f>();\n";

TEST(messages, a_refusal_comes_before_its_trace_and_at_the_line_of_the_user) {
  EXPECT_EQ(with_refusals_first(trace + "step.hpp:40:3: error: static assertion failed: sheen: 'f' has no role\n"
                                        "   40 |   static_assert(problem.none(), problem);\n"),
            "main.cpp:7:9: error: static assertion failed: sheen: 'f' has no role\n" + trace);
}

TEST(messages, other_errors_stay_as_they_are) {
  const std::string text = trace + "step.hpp:40:3: error: no match for 'operator+'\nmain.cpp:9:1: note: sheen: x\n";
  EXPECT_EQ(with_refusals_first(text), text);
}

}  // namespace
}  // namespace sheen::scan
