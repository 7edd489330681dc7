// The scanner. It is installed as "cc1plus" in a folder that the option -B names, so GCC's driver runs it in place of
// its C++ compiler, with the exact command line.
//
// It starts the real compiler. If that reaches Sheen's header, it asks for the index, and waits while the scanner runs
// the real preprocessor on the same command line and indexes its output. Any other file is compiled as if there were no
// scanner.
#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <optional>

#include "messages.hpp"
#include "process.hpp"
#include "unit.hpp"

namespace sheen::scan {
namespace {

/// A precompiled header is only used if the paths are what they were for it, so they stay clear of inherited files.
constexpr int first_channel = 200;

bool is_scanner(const std::filesystem::path& program) {
  std::error_code absent;
  return std::filesystem::equivalent(program, "/proc/self/exe", absent);
}

/// What the driver would have run without this program, or that of any other installation of Sheen.
std::string real_compiler() {
  const char* driver = std::getenv("COLLECT_GCC");
  const char* options = std::getenv("COLLECT_GCC_OPTIONS");
  if (!driver || !options)
    throw std::runtime_error("this is Sheen's scanner, which only GCC runs: see docs/building.md");
  command question{driver, "-print-prog-name=cc1plus"};
  for (const std::string& folder : program_folders(options))
    if (!folder.ends_with("/sheen/") && !is_scanner(folder + "/cc1plus")) question.push_back("-B" + folder);
  const shared_file reply;
  wait_for(start(question, {.output = reply.path()}));
  const std::string path = contents_of(reply.path());
  if (path.empty() || is_scanner(path.substr(0, path.size() - 1)))
    throw std::runtime_error(std::string("cannot find the cc1plus of ") + driver);
  return path.substr(0, path.size() - 1);
}

/// A pipe that starts out full. There is room in it once the compiler reads it, and that read lasts until it is closed.
class index_request {
 public:
  index_request() {
    int ends[2];
    checked(pipe2(ends, O_CLOEXEC | O_NONBLOCK), "cannot make a pipe");
    reader_.emplace(ends[0], first_channel);
    writer_ = ends[1];
    const long size = checked(fcntl(writer_, F_SETPIPE_SZ, 1), "cannot set the size of a pipe");
    checked(write(writer_, std::string(size, ' ').data(), size), "cannot fill a pipe");
  }

  [[nodiscard]] std::string path() const { return reader_->path(); }

  /// False if the compiler ends without asking.
  bool wait() {
    reader_.reset();
    pollfd room{writer_, POLLOUT, 0};
    checked(TEMP_FAILURE_RETRY(poll(&room, 1, -1)), "cannot wait for the compiler");
    return !(room.revents & POLLERR);
  }

  void finish() const { close(writer_); }

 private:
  std::optional<shared_file> reader_;
  int writer_;
};

/// If the preprocessor fails, so does the compiler, which says why.
unit unit_of(const command& given, const std::string& input) {
  const shared_file output;
  if (wait_for(start(scanning_command(given), {input, output.path(), "/dev/null"})) != 0)
    return empty_unit(scan_result::preprocessor_failed);
  unit text = scan(contents_of(output.path()),
                   [&](const std::string& path) { return contents_of(path == "<stdin>" ? input : path); });
  text.elides_copies = !is_switched_off(given, "elide-constructors");
  return text;
}

void write_output(const char* what, const std::string& path, const std::string& text) {
  if (path == "-") return void(std::cout << text << std::flush);
  if (!(std::ofstream(path) << text << std::flush))
    throw std::runtime_error(std::string("cannot write the ") + what + " " + path);
}

bool shows_colours() {
  const char* terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && terminal != nullptr && terminal != std::string_view("dumb");
}

/// Gives the compiler's status.
int compile(const command& given) {
  index_request request;
  const shared_file pages(first_channel);
  const shared_file tables(first_channel);
  const shared_file dependencies(first_channel);
  const shared_file captures(first_channel);
  const shared_file preprocessed(first_channel);
  const shared_file messages;
  const channel_paths paths{request.path(),      pages.path(),    tables.path(),
                            dependencies.path(), captures.path(), preprocessed.path()};

  const shared_file input_copy;
  const std::string input = reads_standard_input(given) ? input_copy.path() : "";
  if (!input.empty()) std::ofstream(input) << std::cin.rdbuf();

  const pid_t compiler = start(compiling_command(shows_colours() ? with_colours(given) : given, paths),
                               {.input = input, .errors = messages.path()});
  try {
    if (request.wait()) {
      if (is_switched_off(given, "exceptions"))
        throw std::runtime_error(
            "a file that includes Sheen needs exceptions, but this one is compiled with -fno-exceptions\n"
            "  help: add -fexceptions for the files that include Sheen");
      unit text = unit_of(given, input);
      const std::string probes = capture_probes(text);
      captures.write(std::as_bytes(std::span(probes)));
      const written_index index = write_index(std::move(text));
      pages.write(std::as_bytes(std::span(index.pages)));
      tables.write(std::as_bytes(std::span(index.tables)));
    }
  } catch (const std::exception&) {
    kill(compiler, SIGKILL);
    throw;
  }
  request.finish();
  const int status = wait_for(compiler);
  std::cerr << with_refusals_first(contents_of(messages.path())) << std::flush;
  if (const std::string path = preprocessed_file(given); !path.empty())
    write_output("preprocessed file", path, without_captures_path(contents_of(paths.preprocessed), paths));
  if (const std::string rules = contents_of(paths.dependencies); !rules.empty())
    write_output("dependency file", dependency_file(given), without_index(rules, paths));
  return status;
}

}  // namespace
}  // namespace sheen::scan

int main(int argc, char** argv) try {
  using namespace sheen::scan;
  command given(argv, argv + argc);
  given[0] = real_compiler();
  if (!may_need_index(given)) become(given);
  const int status = compile(given);
  // The driver tells a crash from running out of memory by the signal.
  if (WIFSIGNALED(status)) std::raise(WTERMSIG(status));
  return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE;
} catch (const std::exception& failure) {
  std::cerr << "cc1plus: error: sheen: " << failure.what() << '\n';
  return EXIT_FAILURE;
}
