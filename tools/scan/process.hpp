// Child processes, and the files in memory that they share with this one. Nothing is left on a disk, however they end.
#pragma once

#include <sys/types.h>

#include <span>
#include <string>

#include "command.hpp"

namespace sheen::scan {

/// Gives the result of a system call, or throws if that is negative.
long checked(long result, const char* action);

/// A descriptor that children inherit, and can open by its path.
class shared_file {
 public:
  /// A new file in memory. It gets the first free number from `lowest` on.
  explicit shared_file(int lowest = 0);
  shared_file(int descriptor, int lowest);
  shared_file(const shared_file&) = delete;
  shared_file& operator=(const shared_file&) = delete;
  ~shared_file();

  [[nodiscard]] std::string path() const { return "/dev/fd/" + std::to_string(number_); }
  void write(std::span<const std::byte> bytes) const;

 private:
  int number_;
};

/// Where a child's standard streams lead. It shares each that has no path with this process.
struct redirections {
  std::string input{}, output{}, errors{};
};

pid_t start(const command& words, const redirections& streams);

/// Gives the status as `waitpid` does.
int wait_for(pid_t child);

[[noreturn]] void become(const command& words);

/// Empty unless it is a regular file, since reading any other again could block.
std::string contents_of(const std::string& path);

}  // namespace sheen::scan
