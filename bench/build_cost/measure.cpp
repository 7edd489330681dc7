// usage: measure REPORT COMMAND...
//
// Writes the command's processor time in seconds, and its peak memory in bytes. This is a program of its own because a
// child's peak starts at its parent's size, and the benchmark holds gigabytes.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>

namespace {

double seconds(timeval time) { return static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec); }

}  // namespace

int main(int argc, char** argv) {
  if (argc < 3) return 2;
  const pid_t child = fork();
  if (child == 0) {
    execvp(argv[2], &argv[2]);
    std::perror(argv[2]);
    _exit(127);
  }
  int status = 0;
  rusage usage{};
  if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status != 0) return 1;
  std::ofstream(argv[1]) << seconds(usage.ru_utime) + seconds(usage.ru_stime) << ' ' << usage.ru_maxrss * 1024 << '\n';
}
