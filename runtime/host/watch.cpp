#include "runtime/host/watch.hpp"

#include <algorithm>
#include <csetjmp>
#include <string>
#include <utility>

#include <sheen/detail/host/group_memory.hpp>
#include <sheen/detail/host/host_reports.hpp>

namespace sheen::detail::host {
namespace {

/// What a thread knows of the kernel that it is running. Device code starts no kernels, so they do not nest.
struct watched_run {
  bool is_running = false;
  message_route route;
  std::jmp_buf way_out;
  group_block* newest_memory = nullptr;
  const group_block* older_memory = nullptr;
  kernel_abi::check_site failed;
};

thread_local watched_run current_run;

class watching {
 public:
  explicit watching(message_route route) : group_size_(running_group_size) {
    current_run.is_running = true;
    current_run.route = route;
  }

  watching(const watching&) = delete;
  watching& operator=(const watching&) = delete;

  ~watching() {
    current_run.is_running = false;
    running_group_size = group_size_;
  }

 private:
  int group_size_;
};

std::string without_spaces(std::string_view text) {
  std::string kept(text);
  std::erase_if(kept, [](char each) { return each == ' ' || each == '\n' || each == '\t'; });
  return kept;
}

}  // namespace

void message_buffer::add(std::size_t order, std::string_view format, std::span<const printed_value> values) {
  std::size_t words = sizeof(kernel_abi::message_header) / sizeof(std::uint32_t);
  for (const printed_value& value : values) words += word_count(value.type);
  ++printed_;
  if (reserved_.fetch_add(words) + words > kernel_abi::message_words) return;
  message made{.order = {order}, .text = format_message(format, values)};
  const std::scoped_lock lock(mutex_);
  messages_.push_back(std::move(made));
}

void message_buffer::write(std::string_view kernel) { write_messages(kernel, std::move(messages_), printed_); }

std::optional<kernel_abi::check_site> watch(message_route route, std::function_ref<void()> code) {
  const watching scope(route);
  current_run.older_memory = current_run.newest_memory;
  if (setjmp(&current_run.way_out[0]) != 0) {  // NOLINT(cert-err52-cpp,modernize-avoid-setjmp-longjmp)
    while (current_run.newest_memory != current_run.older_memory) free_group_block(current_run.newest_memory);
    return current_run.failed;
  }
  code();
  return std::nullopt;
}

// The host's text differs where a predicate has several lines, and its line where a macro's use has.
kernel_abi::check_site as_described(const kernel_abi::check_site& failed,
                                    const kernel_abi::kernel_description& kernel) {
  const auto likeness = [&](const kernel_abi::check_site& site) {
    if (site.kind != failed.kind || site.file != failed.file) return 0;
    return (without_spaces(site.predicate) == without_spaces(failed.predicate) ? 1 : 0) +
           (site.line == failed.line ? 2 : 0);
  };
  const auto best = std::ranges::max_element(kernel.report.checks, {}, likeness);
  return best != kernel.report.checks.end() && likeness(*best) > 0 ? *best : failed;
}

}  // namespace sheen::detail::host

bool sheen::detail::is_watched() noexcept { return host::current_run.is_running; }

sheen::detail::group_block*& sheen::detail::newest_watched_block() noexcept { return host::current_run.newest_memory; }

void sheen::detail::abandon_kernel(kernel_abi::check_kind kind, const char* file, unsigned line,
                                   const char* predicate) {
  const std::string_view path = file;
  host::current_run.failed = {
      .kind = kind, .line = line, .file = path.substr(path.rfind('/') + 1), .predicate = predicate};
  std::longjmp(&host::current_run.way_out[0],
               1);  // NOLINT(cert-err52-cpp,modernize-avoid-setjmp-longjmp): see `watch`.
}

void sheen::detail::print_message(std::string_view format, std::span<const printed_value> values) {
  const host::watched_run& run = host::current_run;
  if (!run.is_running) write_output(format_message(format, values));
  if (run.is_running && run.route.buffer != nullptr) run.route.buffer->add(run.route.order, format, values);
}
