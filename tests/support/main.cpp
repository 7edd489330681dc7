#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <string>

#include "support/validation.hpp"

int main(int argc, char** argv) {
  // A death test starts the program again, by a name that it does not look up on the PATH.
  std::error_code no_such_link;
  std::string program = std::filesystem::read_symlink("/proc/self/exe", no_such_link).string();
  if (!no_such_link) argv[0] = program.data();

  testing::InitGoogleTest(&argc, argv);
  // What the user's programs have tuned must not change the tests, nor the tests what those find.
  setenv("SHEEN_CACHE", "0", 1);  // NOLINT(concurrency-mt-unsafe)
  sheen::test::enable_validation();
  return RUN_ALL_TESTS();
}
