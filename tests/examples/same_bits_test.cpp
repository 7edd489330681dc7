// Each example that writes files must write the same bytes on every device.
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "program.hpp"

namespace examples::test {
namespace {

class every_device : public program_test {
 protected:
  void expect_the_same_files(const std::string& program, const std::vector<std::string>& arguments) const {
    for (const std::string device : {"cpu", "checked", "vulkan"}) {
      std::vector<std::string> all = arguments;
      all.insert(all.end(), {"-o", device, "--device", device});
      const outcome result = run(program, all);
      ASSERT_EQ(result.status, 0) << result.output;
      ASSERT_FALSE(fs::is_empty(folder / device));
      for (const fs::path& name : fs::directory_iterator(folder / "cpu"))
        EXPECT_TRUE(text_of(device / name.filename()) == text_of(name)) << name << " on " << device;
    }
  }
};

TEST_F(every_device, finds_the_same_edges) {
  ASSERT_EQ(run("pathtracer", {"--width", "96", "--samples", "1", "-o", "input", "--device", "cpu"}).status, 0);
  expect_the_same_files("sobel", {"input"});
}

TEST_F(every_device, computes_the_same_flow) {
  expect_the_same_files("latbol", {"--case", "cavity", "--size", "16", "--steps", "50"});
}

TEST_F(every_device, traces_the_same_paths) {
  expect_the_same_files("pathtracer", {"--width", "48", "--samples", "2"});
}
TEST_F(every_device, finds_the_same_derivatives) { expect_the_same_files("autodiff", {"--count", "3"}); }

}  // namespace
}  // namespace examples::test
