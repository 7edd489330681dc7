// Any bytes must give an index that the front end can walk without checking it again.
#include "generator/mutator.hpp"
#include "preprocess.hpp"
#include "soundness.hpp"

namespace sheen::generator::testing {
namespace {

constexpr unsigned char macro_sample[] = {
#embed "macro_sample.inc"
};

constexpr std::string_view declaration_sample = R"sample(#pragma once
#include <stddef.h>
#line 20 "other.hpp"
namespace a::b { using namespace std; using c::operator+;
template <class T, int N = (1 > 2)> requires small<T> && requires(T x) { x; } struct alignas(8) v final : w<T> {
 public: v() : x{1'0.5e-3f}, y('\n') {} friend v operator<(v, v) { return R"x(})x"; } operator bool() const;
#ifdef __AVX__
  int (&f(int))[3] { /* one */
#else
  int (f)(int) try { // two
#endif
  } enum class e { g = 0x1p3 }; };
} extern "C" { int h(int i = 1) pre(i > 0) post(r : r); } auto größe = [](auto) { return NULL; };
namespace std { template <> struct less<a::b::v<int>>; } int operator""_k(unsigned long long); static union { int u; };)sample";

// clang-format off
constexpr std::string_view text_fragments[] = {
    "\\\n", "\\", "\r", "\n", "\"", "'", "R\"(", "R\"", "/*", "*/", "//", "(", ")", "[", "]", "{", "}", "<", ">", ">>", ",",
    ";", ":", "::", "=", "#", "##", "%:", "<:", "...", "0x", "1e", "1.", "'\\x", "\n#if ", "\n#line ",
    "\n# 7 \"", "\n# 1 \"a.h\" 1\n", "\n# 2 \"a.h\" 2\n", "\n# 2147483647 \"b\"\n", "\n#embed ", "\\U0000", " enum ", " inline ",
    " pre(", " post(r:", "~", " std::", " export ", " typedef ", " template <", " requires ", " operator", " namespace ", " struct ", " using ", " friend ", " public",
    " catch (", " extern \"C\" {"};
// clang-format on

struct fuzz_sample {
  std::string source, output;

  explicit fuzz_sample(std::string text) : source(std::move(text)) {
    const scan::shared_file file;
    std::ofstream(file.path()) << source;
    output = preprocessed_file(file.path());
  }
};

// The preprocessor's output is damaged, or the file that it is matched against, or both.
TEST(scan_fuzz, any_bytes_give_a_sound_index) {
  const fuzz_sample samples[] = {fuzz_sample({std::begin(macro_sample), std::end(macro_sample)}),
                                 fuzz_sample(std::string(declaration_sample))};
  const auto [first, end] = fuzz_seeds(300);
  for (std::uint64_t seed = first; seed < end && !HasFailure(); ++seed) {
    const fuzz_watch watch(seed);
    const fuzz_sample& sample = samples[seed % 4 != 0];
    const std::string output = seed % 5 == 0 ? sample.output : mutated(sample.output, text_fragments, seed);
    const std::string source = seed % 5 > 1 ? sample.source : mutated(sample.source, text_fragments, ~seed);
    SCOPED_TRACE("seed " + decimal(seed) + ":\n" + output);
    scanned text(scan::scan(output, [&](const std::string&) { return std::string(source); }));
    check_tokens(text);
    check_outline(text);
  }
}

}  // namespace
}  // namespace sheen::generator::testing
