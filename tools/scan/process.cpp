#include "process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>

namespace sheen::scan {
namespace {

std::vector<char*> pointers_to(const command& words) {
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = const_cast<char*>(words[i].c_str());
  return pointers;
}

}  // namespace

long checked(long result, const char* action) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), action);
  return result;
}

shared_file::shared_file(int lowest) : shared_file(checked(memfd_create("sheen", 0), "cannot make a file"), lowest) {}

shared_file::shared_file(int descriptor, int lowest)
    : number_(checked(fcntl(descriptor, F_DUPFD, lowest), "cannot open a file")) {
  close(descriptor);
}

shared_file::~shared_file() { close(number_); }

void shared_file::write(std::span<const std::byte> bytes) const {
  while (!bytes.empty()) bytes = bytes.subspan(checked(::write(number_, bytes.data(), bytes.size()), "cannot write"));
}

pid_t start(const command& words, const redirections& streams) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const auto redirect = [&](int stream, const std::string& path, int mode) {
    if (!path.empty()) posix_spawn_file_actions_addopen(&actions, stream, path.c_str(), mode, 0);
  };
  redirect(STDIN_FILENO, streams.input, O_RDONLY);
  redirect(STDOUT_FILENO, streams.output, O_WRONLY);
  redirect(STDERR_FILENO, streams.errors, O_WRONLY);
  pid_t child = 0;
  const int error = posix_spawnp(&child, words[0].c_str(), &actions, nullptr, pointers_to(words).data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error) throw std::system_error(error, std::generic_category(), "cannot run " + words[0]);
  return child;
}

int wait_for(pid_t child) {
  int status = 0;
  checked(TEMP_FAILURE_RETRY(waitpid(child, &status, 0)), "cannot wait for the compiler");
  return status;
}

void become(const command& words) {
  execvp(words[0].c_str(), pointers_to(words).data());
  throw std::system_error(errno, std::generic_category(), "cannot run " + words[0]);
}

std::string contents_of(const std::string& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  std::string contents(error ? 0 : size, '\0');
  if (!error) contents.resize(std::ifstream(path, std::ios::binary).read(contents.data(), size).gcount());
  return contents;
}

}  // namespace sheen::scan
