#include "mutator.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <random>

// Both sanitizers end in abort(), where the watch can name the seed.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" const char* __asan_default_options() { return "abort_on_error=1"; }
extern "C" const char* __ubsan_default_options() { return "abort_on_error=1:print_stacktrace=1"; }
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace sheen::generator::testing {
namespace {

std::string last_words;

void say_last_words(int /*signal*/) {
  const bool written = write(STDERR_FILENO, last_words.data(), last_words.size()) >= 0;
  _exit(written ? 1 : 2);
}

std::uint64_t number_from_environment(const char* variable, std::uint64_t otherwise) {
  const char* text = std::getenv(variable);
  return text ? std::stoull(text) : otherwise;
}

}  // namespace

std::string mutated(std::string text, std::span<const std::string_view> fragments, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  // Most edits fall between words, so that the text stays plausible for longer.
  const auto place = [&](std::size_t at) {
    return random() % 4 == 0 ? at : std::min(text.find_first_of(" \n(),;", at), text.size());
  };
  for (std::uint64_t edits = 1 + random() % (1U << seed % 5); edits > 0; --edits) {
    const std::size_t at = place(random() % (text.size() + 1));
    const std::size_t length = place(std::min<std::size_t>(at + random() % 12, text.size())) - at;
    const std::string_view fragment = fragments[random() % fragments.size()];
    const std::size_t elsewhere = place(random() % (text.size() + 1));
    switch (random() % 16) {
      case 0: text.resize(at); break;
      case 1: text.insert(at, 1, static_cast<char>(random())); break;
      case 2:
        for (std::uint64_t times = random() % 300; times > 0; --times) text.insert(at, fragment);
        break;
      case 3:
      case 4:
      case 5: text.erase(at, length); break;
      case 6:
      case 7:
      case 8: text.insert(elsewhere, text.substr(at, length)); break;
      case 9:
      case 10:
      case 11: text.replace(at, length, fragment); break;
      default: text.insert(at, fragment);
    }
  }
  return text;
}

seed_range fuzz_seeds(int usual_count) {
  const std::uint64_t first = number_from_environment("SHEEN_FUZZ_SEED", 0);
  return {first, first + number_from_environment("SHEEN_FUZZ_COUNT", usual_count)};
}

fuzz_watch::fuzz_watch(std::uint64_t seed) {
  last_words = "crashed or hung; repeat with SHEEN_FUZZ_COUNT=1 SHEEN_FUZZ_SEED=" + std::to_string(seed) + "\n";
  std::signal(SIGABRT, say_last_words);
  std::signal(SIGALRM, say_last_words);
  ::alarm(60);
}

fuzz_watch::~fuzz_watch() {
  ::alarm(0);
  std::signal(SIGABRT, SIG_DFL);
}

}  // namespace sheen::generator::testing
