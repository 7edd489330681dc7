// Damages source text at random, for the fuzzers. The same seed gives the same text everywhere.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace sheen::generator::testing {

/// `text` after a few edits, which delete, copy or change parts of it, or insert one of `fragments`.
std::string mutated(std::string text, std::span<const std::string_view> fragments, std::uint64_t seed);

struct seed_range {
  std::uint64_t first, end;
};

/// The first `usual_count` seeds, unless SHEEN_FUZZ_SEED or SHEEN_FUZZ_COUNT says otherwise.
seed_range fuzz_seeds(int usual_count);

/// Names the seed if the process dies in its scope, and kills the process if that scope takes a minute.
class fuzz_watch {
 public:
  explicit fuzz_watch(std::uint64_t seed);
  fuzz_watch(const fuzz_watch&) = delete;
  fuzz_watch& operator=(const fuzz_watch&) = delete;
  ~fuzz_watch();
};

}  // namespace sheen::generator::testing
