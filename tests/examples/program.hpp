// Runs an example as a user would, in an empty folder.
#pragma once

#include <gtest/gtest.h>
#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

#include "common/files.hpp"

namespace examples::test {

namespace fs = std::filesystem;

struct outcome {
  int status;
  std::string output;  ///< Standard output and standard error.

  [[nodiscard]] testing::AssertionResult says(const std::string& text) const {
    return testing::AssertionResult(output.contains(text)) << "the output was:\n" << output;
  }
};

class program_test : public testing::Test {
 protected:
  program_test() {
    std::string pattern = fs::temp_directory_path() / "sheen-test-XXXXXX";
    folder = mkdtemp(pattern.data());
  }
  ~program_test() override { fs::remove_all(folder); }

  /// The program lies beside this one, in the build and in the bundle. A validation message fails the test.
  [[nodiscard]] outcome run(const std::string& program, const std::vector<std::string>& arguments) const {
    std::string command = "cd " + quoted(folder) +
                          " && VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation VK_KHRONOS_VALIDATION_VALIDATE_SYNC=1 " +
                          quoted(fs::read_symlink("/proc/self/exe").replace_filename(program));
    for (const std::string& argument : arguments) command += " " + quoted(argument);
    const int status = std::system((command + " >.output 2>&1").c_str());  // NOLINT(bugprone-command-processor)
    outcome result{WIFEXITED(status) ? WEXITSTATUS(status) : -1, text_of(".output")};
    EXPECT_FALSE(result.says("Validation "));
    return result;
  }

  [[nodiscard]] std::string text_of(const fs::path& name) const {
    const auto bytes = read_file(folder / name);
    return {bytes.begin(), bytes.end()};
  }

  void put(const fs::path& name, const std::vector<std::uint8_t>& bytes) const {
    make_folder((folder / name).parent_path());
    write_file(folder / name, bytes);
  }

  fs::path folder;

 private:
  static std::string quoted(const std::string& word) {
    std::string text = "'";
    for (const char letter : word) text += letter == '\'' ? R"('\'')" : std::string(1, letter);
    return text + "'";
  }
};

/// For `INSTANTIATE_TEST_SUITE_P`.
inline auto devices() { return testing::Values("cpu", "vulkan"); }
inline std::string device_label(const testing::TestParamInfo<const char*>& device) { return device.param; }

}  // namespace examples::test
