#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include <sheen/error.hpp>

#include "glsl_kernel.hpp"
#include "support/checks.hpp"
#include "support/scoped_variable.hpp"
#include "support/scratch_folder.hpp"
#include "support/simulated_driver.hpp"
#include "vulkan/timestamps.hpp"

namespace sheen::test {
namespace {

struct traced_span {
  std::string name, row;
  long long start, end;  ///< In nanoseconds.
  int amount;
};

/// In the order of their starts. The row of a thread has no name.
std::vector<traced_span> spans_in(const std::filesystem::path& file) {
  std::map<int, std::string> rows;
  std::vector<traced_span> spans;
  for (const nlohmann::json& event : nlohmann::json::parse(contents_of(file))) {
    EXPECT_EQ(event.at("pid"), getpid());
    if (event.at("name") == "thread_name") rows[event.at("tid")] = event.at("args").at("name");
    if (event.at("ph") == "M") continue;
    EXPECT_EQ(event.at("ph"), "X");
    const long long start = std::llround(1000 * event.at("ts").get<double>());
    spans.push_back({event.at("name"), rows[event.at("tid")], start,
                     start + std::llround(1000 * event.at("dur").get<double>()),
                     event.contains("args") ? event.at("args").front().get<int>() : 0});
  }
  std::ranges::stable_sort(spans, {}, &traced_span::start);
  return spans;
}

class tracing : public testing::Test {
 protected:
  // Ends the trace, which follows the environment whenever a device is opened.
  void TearDown() override {
    const scoped_variable off("SHEEN_TRACE", std::nullopt);
    static_cast<void>(device::open("cpu"));
  }

  scratch_folder folder;
  adding_kernel add;
};

TEST_F(tracing, gives_each_command_the_devices_own_times_on_the_hosts_clock) {
  const simulated_driver driver({.memory = memory_model::discrete});
  const scoped_variable named("SHEEN_TRACE", folder / "trace-%p.json");
  const device target = device::open("vulkan");
  const array<int> input(counting(1024));
  // So often that command buffers, and their timestamps, are used again.
  for (int run = 0; run < 12; ++run) EXPECT_EQ(values_of(add.run(target, input, 1, 2)), counting(1024, 2));
  target.wait();

  // The file is whole while the program still runs.
  std::string on_device;
  std::map<std::string, traced_span> last_on_host;
  long long free_from = 0;
  for (const traced_span& each : spans_in(folder / ("trace-" + std::to_string(getpid()) + ".json"))) {
    if (each.row.empty()) {
      last_on_host[each.name] = each;
      continue;
    }
    EXPECT_EQ(each.row, target.info().id + " (" + target.name() + "): kernels");
    EXPECT_GE(each.start, std::max(free_from, last_on_host.at("add").end)) << "before its kernel was compiled";
    EXPECT_GE(each.end, each.start);
    EXPECT_EQ(each.amount, each.name == "add" ? 1024 : 4096);
    free_from = each.end;
    on_device += each.name + ' ';
  }
  std::string expected = "upload ";
  for (int run = 0; run < 12; ++run) expected += "add add download ";
  EXPECT_EQ(on_device, expected);
  EXPECT_TRUE(last_on_host.contains("wait for the device"));
}

TEST_F(tracing, gives_each_queue_a_row) {
  const simulated_driver driver({.memory = memory_model::discrete, .copying_queues = 2});
  const scoped_variable named("SHEEN_TRACE", folder / "trace.json");
  {
    const device target = device::open("vulkan");
    for (int run = 0; run < 10; ++run) EXPECT_EQ(values_of(add.run(target, array<int>(20'000), 1)).back(), 1);
  }
  std::map<std::string, int> counts;
  for (const traced_span& each : spans_in(folder / "trace.json")) {
    if (!each.row.empty()) ++counts[each.name + " in" + each.row.substr(each.row.rfind(' '))];
  }
  EXPECT_EQ(counts, (std::map<std::string, int>{
                        {"upload in uploads", 10}, {"add in kernels", 10}, {"download in downloads", 10}}));
}

TEST_F(tracing, names_a_file_that_cannot_be_written) {
  const scoped_variable named("SHEEN_TRACE", folder / "missing/trace.json");
  EXPECT_TRUE(contains(message_of<error>([] { return device::open("vulkan"); }),
                       "missing/trace.json', which cannot be written as a file (No such file or directory)"));
}

TEST(device_clock, follows_a_counter_that_wraps_and_starts_no_batch_before_it_is_submitted) {
  using std::chrono::nanoseconds;
  const detail::trace::moment zero;
  const auto at = [&](int first, int second) {
    return std::vector{zero + nanoseconds(first), zero + nanoseconds(second)};
  };
  detail::vulkan::device_clock clock(2);
  EXPECT_EQ(clock.on_host({250, 4}, 8, zero + nanoseconds(100)), at(100, 120));
  EXPECT_EQ(clock.on_host({14, 15}, 8, zero + nanoseconds(110)), at(140, 142));
  EXPECT_EQ(clock.on_host({20, 22}, 8, zero + nanoseconds(200)), at(200, 204));
}

}  // namespace
}  // namespace sheen::test
