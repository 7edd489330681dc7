#include "common/progress.hpp"

#include <unistd.h>

#include <indicators/progress_bar.hpp>
#include <iostream>

namespace examples {

progress::progress(const std::string& label, std::size_t total) : total_(total) {
  if (isatty(STDERR_FILENO) == 0 || total == 0) return;
  namespace option = indicators::option;
  // One short of complete, the bar never ends its line, and so can be erased.
  bar_ = std::make_unique<indicators::ProgressBar>(option::PrefixText{label + " "}, option::BarWidth{30},
                                                   option::MaxProgress{total + 1}, option::ShowElapsedTime{true},
                                                   option::ShowRemainingTime{true}, option::Stream{std::cerr});
  advance(0);
}

progress::~progress() { close(); }

void progress::close() {
  erase();
  bar_.reset();
}

void progress::advance(std::size_t count) {
  done_ += count;
  if (!bar_) return;
  bar_->set_option(indicators::option::PostfixText{std::to_string(done_) + "/" + std::to_string(total_)});
  bar_->set_progress(done_);
}

void progress::say(std::string_view line) {
  erase();
  std::cerr << line << '\n';
  advance(0);
}

void progress::erase() const {
  if (bar_) std::cerr << "\r\033[K";
}

}  // namespace examples
