// The program has a violation handler of its own, in the same file as its stages. A comment for the canary: sphinx.
#include <contracts>
#include <fstream>
#include <iterator>

#include "cost.hpp"
#include "error_paths.hpp"
#include "forms.hpp"
#include "groups.hpp"
#include "printing.hpp"
#include "proofs.hpp"
#include "reports.hpp"
#include "runtime/backend.hpp"
#include "safety.hpp"

namespace contracts_test {

struct own_report {
  std::string predicate;
};

}  // namespace contracts_test

void handle_contract_violation(const std::contracts::contract_violation& violation) {
  throw contracts_test::own_report{violation.comment()};
}

namespace contracts_test {

INSTANTIATE_TEST_SUITE_P(devices, stages, every_setup(), setup_name);
INSTANTIATE_TEST_SUITE_P(devices, kernels, testing::Values("cpu", "vulkan", "staged", "checked_4", "checked_128"),
                         setup_name);

TEST(the_programs_handler, gets_every_violation_outside_a_kernel) {
  EXPECT_EQ(failure_of((with(3, 0) | step<positive>()).run(device::open("cpu"))), "x > 0 @ 0");
  try {
    positive(0);
    ADD_FAILURE() << "the handler was not called";
  } catch (const own_report& report) {
    EXPECT_EQ(report.predicate, "x > 0");
  }
}

TEST(assert_outside_a_kernel, still_ends_the_program) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(every_form(11), "Assertion .* != 11.* failed");
}

TEST(description, lists_the_checks) {
  constexpr const kernel_abi::report_description& report = signature<amplify>.report;
  static_assert(report.checks.size() == 2 && report.prints.empty() && report.offset != 0 &&
                report.size() == 16 + 2 * 12);
  static_assert(report.checks[0].predicate == "gain > 0" && report.checks[0].line == line_of_gain);
  static_assert(signature<decrement>.report.size() == 0);
}

// The run time leaves the address null for a kernel that it is told has no report, as an engine that ignores it would.
TEST(module, runs_without_a_report) {
  static kernel_abi::kernel_description unaware = signature<guarded>;
  unaware.report = {};
  const detail::kernel_entry entry{[]() -> const kernel_abi::kernel_description& { return unaware; }};
  const device target = device::open("vulkan");
  const array<int> table(std::array{0, 1, 2, 0});
  detail::backend& engine = *detail::access::unwrap(target);
  std::vector<detail::launch_argument> arguments;
  for (const array<int>& each : {with(4, 1, {{2, 1'000'000'001}}), table}) {
    const detail::untyped_array& data = detail::access::unwrap(each);
    arguments.push_back(
        {.array = data.buffer_on(engine), .extents = data.extents(), .element_size = sizeof(int), .value = {}});
  }
  const auto output = engine.allocate(4 * sizeof(int));
  engine.dispatch({.kernel = &entry,
                   .extents = arguments[0].extents,
                   .outputs = {{output, arguments[0].extents, {sizeof(int)}}},
                   .arguments = arguments});
  const auto copy = output->download(4 * sizeof(int));
  const auto* result = reinterpret_cast<const int*>(copy->read());
  EXPECT_EQ(result[3], guarded(1, table.host()));
}

TEST(binary, holds_predicates_and_no_other_source_text) {
  std::ifstream file("/proc/self/exe", std::ios::binary);
  const std::string bytes(std::istreambuf_iterator<char>(file), {});
  const auto reversed = [](std::string text) { return std::string(text.rbegin(), text.rend()); };
  EXPECT_TRUE(bytes.contains(reversed("EVLEWT =! x")));
  EXPECT_FALSE(bytes.contains(reversed("xnihps")));
  EXPECT_FALSE(bytes.contains(reversed("]i[serauqs + )latot(")));
}

}  // namespace contracts_test
