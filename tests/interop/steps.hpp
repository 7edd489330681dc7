// The few steps that these tests share, since each kernel takes a second to compile.
#pragma once

#include <sheen/glsl.hpp>
#include <sheen/shader.hpp>
#include <sheen/sheen.hpp>

#include <string>
#include <vector>

#include "support/checks.hpp"

namespace interop_test {

using namespace sheen;
using namespace sheen::test;

[[= stage]] inline int add(int x, int addend) { return x + addend; }
[[= stage]] inline int halve(int x) pre(x % 2 == 0) { return x / 2; }
[[= stage]] inline double widen(int x) { return x; }

struct weighted {
  float weight;
  int shift;
};

[[= stage]] inline weighted weigh(int x) { return {0.5f, x}; }

[[= host_stage]] inline array<int> unchanged(const array<int>& given) { return array<int>(given.host()); }

[[= source]] inline std::generator<array<int>> rows(int count, int first) {
  for (int row = 0; row < count; ++row) co_yield array<int>(std::vector(50, first + row));
}

[[= sink]] inline void collect(const array<int>& row, std::vector<int>* ends) { ends->push_back(row.host().back()); }

inline std::vector<int> sequence(int count, int first = 0, int stride = 1) {
  return generated(count, [&](int at) { return first + (at * stride); });
}

inline std::vector<std::uint32_t> glsl(const std::string& text) { return compile_glsl("#version 460\n" + text); }

inline const shader<void(std::span<const int>, std::span<int>, int)>& times() {
  static const shader<void(std::span<const int>, std::span<int>, int)> made(glsl(R"(
    layout(local_size_x = 64) in;
    layout(binding = 0) buffer source { int given[]; };
    layout(binding = 3) buffer target { int result[]; };
    layout(push_constant) uniform constants { int factor; };
    void main() {
      uint at = gl_GlobalInvocationID.x;
      if (at < result.length()) result[at] = factor * given[at];
    })"),
                                                                            "times");
  return made;
}

inline const shader<void(std::span<int>)>& negate() {
  static const shader<void(std::span<int>)> made(glsl(R"(
    layout(local_size_x = 64) in;
    layout(binding = 0) buffer both { int values[]; };
    void main() {
      if (gl_GlobalInvocationID.x < values.length()) values[gl_GlobalInvocationID.x] *= -1;
    })"),
                                                 "negate");
  return made;
}

}  // namespace interop_test
