// Each event is written at once, over the closing bracket, which follows it again. So the file is whole however the
// program ends, and a long run takes no memory.
#include "runtime/diagnostics/trace.hpp"

#include <unistd.h>

#include <nlohmann/json.hpp>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <fstream>
#include <mutex>
#include <system_error>

#include <sheen/error.hpp>

#include "runtime/environment.hpp"

namespace sheen::detail::trace {
namespace {

// Above the number of any thread.
constexpr int first_track = 1 << 23;

struct trace_file {
  std::atomic<bool> is_on = false;
  std::mutex mutex;  // Guards the rest.
  std::string setting;
  std::ofstream stream;
  moment start;
  int next_track = first_track;

  /// Gives false if the file does not take it.
  bool append(nlohmann::json event) {
    constexpr std::string_view ending = "\n]\n";
    event["pid"] = getpid();
    stream << (stream.tellp() == 0 ? "[\n" : ",\n")
           << event.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) << ending;
    return static_cast<bool>(stream.seekp(-std::ssize(ending), std::ios::cur));
  }
};

// Never destroyed, since the program's static devices report to the end.
trace_file& current_file() {
  static auto* const file = new trace_file;  // NOLINT(cppcoreguidelines-owning-memory)
  return *file;
}

double in_microseconds(std::chrono::nanoseconds time) {
  return std::chrono::duration<double, std::micro>(time).count();
}

}  // namespace

void follow_environment() {
  trace_file& file = current_file();
  const std::string setting(environment_text("SHEEN_TRACE"));
  const std::scoped_lock lock(file.mutex);
  if (setting == file.setting) return;
  file.is_on = false;
  file.setting.clear();
  file.stream = {};
  if (setting.empty()) return;

  std::string path = setting;
  if (const std::size_t mark = path.find("%p"); mark != std::string::npos)
    path.replace(mark, 2, std::to_string(getpid()));
  file.stream.open(path, std::ios::binary);
  if (!file.stream || file.stream.tellp() != 0 ||
      !file.append({{"ph", "M"}, {"name", "process_name"}, {"args", {{"name", program_invocation_short_name}}}})) {
    throw error("SHEEN_TRACE names '" + path + "', which cannot be written as a file (" +
                std::generic_category().message(errno) + ")");
  }
  file.setting = setting;
  file.start = now();
  file.is_on = true;
}

bool is_on() { return current_file().is_on; }

int add_track(const std::string& name) {
  trace_file& file = current_file();
  const std::scoped_lock lock(file.mutex);
  file.append({{"ph", "M"}, {"name", "thread_name"}, {"tid", file.next_track}, {"args", {{"name", name}}}});
  return file.next_track++;
}

void add(int track, const label& what, moment start, moment end) noexcept {
  trace_file& file = current_file();
  const std::scoped_lock lock(file.mutex);
  if (!file.is_on) return;
  try {
    nlohmann::json event{{"ph", "X"},
                         {"cat", what.category},
                         {"name", what.name},
                         {"tid", track},
                         {"ts", in_microseconds(start - file.start)},
                         {"dur", in_microseconds(end - start)}};
    if (what.elements != 0) event["args"]["elements"] = what.elements;
    if (what.bytes != 0) event["args"]["bytes"] = what.bytes;
    file.is_on = file.append(std::move(event));
  } catch (const std::bad_alloc&) {
    file.is_on = false;
  }
  if (!file.is_on)
    std::fprintf(stderr, "sheen: the trace in '%s' ends early, because it cannot be written\n", file.setting.c_str());
}

void span::end() const noexcept {
  static std::atomic<int> threads = 0;
  thread_local const int own = ++threads;
  add(own, *what_, start_, now());
}

}  // namespace sheen::detail::trace
