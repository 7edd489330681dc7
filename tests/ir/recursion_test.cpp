#include <sheen/generator/passes/passes.hpp>

#include "listing.hpp"

namespace sheen::generator::testing {
namespace {

// Fibonacci numbers. The argument and the result pass through variables that are older than the loop.
TEST(unwind_recursion, resumes_each_call_with_its_own_values) {
  listing changed(R"(function @0(%n i32) {
    %depth = variable i32
    %passed = variable i32
    store %depth, 0
    store %passed, %n
    %calls = loop {
      %own = load i32 %passed
      %is_large = greater bool %own, 1
      if %is_large {
        %less_one = subtract i32 %own, 1
        store %passed, %less_one
        recurse %calls, %depth, #16
        %first = load i32 %passed
        %less_two = subtract i32 %own, 2
        store %passed, %less_two
        recurse %calls, %depth, #16
        %second = load i32 %passed
        %sum = add i32 %first, %second
        store %passed, %sum
      }
      %now = load i32 %depth
      %has_caller = not_equal bool %now, 0
      break %calls unless %has_caller
      %outer = subtract i32 %now, 1
      store %depth, %outer
    } step {
    }
    %result = load i32 %passed
    return %result
  })");
  changed.after(passes::unwind_recursion).after(passes::promote_variables);
  EXPECT_EQ(changed.count("recurse"), 0);
  for (const auto& [n, expected] : {std::pair{0UL, 0UL}, {1, 1}, {2, 1}, {7, 13}, {12, 144}})
    EXPECT_EQ(changed.results_for({n}), ir::interpreter::scalars{expected}) << n;
}

}  // namespace
}  // namespace sheen::generator::testing
