#include "build_cost/sources.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

namespace bench {
namespace {

constexpr std::string_view declarations = R"(struct particle {
  float x, y, speed;
  std::uint32_t seed;
};
constexpr float taps[5] = {0.0625f, 0.25f, 0.375f, 0.25f, 0.0625f};
)";

// The kinds of function that numeric code is made of. Each `@` becomes the function's number.
constexpr std::array<std::string_view, 4> functions{
    R"(float part_@(particle& p, float t) {
  // Damped motion, with a bounce at the floor.
  float drag = 1.0f / (1.0f + 0.00@f * p.speed * p.speed);
  for (int step = 0; step < 4; ++step) {
    p.speed = p.speed * drag - 9.81f * t;
    p.y += p.speed * t;
    if (p.y < 0.0f) {
      p.y = -p.y;
      p.speed *= -0.8f;
    }
  }
  return std::sqrt(p.x * p.x + p.y * p.y);
}
)",
    R"(float part_@(particle& p, float t) {
  std::uint32_t h = p.seed + @u;
  h ^= h >> 16;
  h *= 0x7feb352du;
  h ^= h >> 15;
  h = (h << 7) | (h >> 25);
  p.seed = h;
  const float unit = static_cast<float>(h & 0xffffu) / 65535.0f;
  return unit > 0.5f ? unit * t : -unit;
}
)",
    R"(float part_@(particle& p, float t) {
  float samples[5];
  for (int i = 0; i < 5; ++i) {
    samples[i] = std::clamp(p.x + static_cast<float>(i - 2) * t, -@.5f, @.5f);
  }
  float sum = 0.0f;
  for (int i = 0; i < 5; ++i) sum += taps[i] * samples[i];
  p.x = std::min(sum, 100.0f);
  return std::fabs(sum - p.y);
}
)",
    R"(float part_@(particle& p, float t) {
  int rounds = 0;
  float guess = 1.0f + std::fabs(p.x);
  while (rounds < 8 && guess * guess > t + @.0f) {
    guess = 0.5f * (guess + t / guess);
    ++rounds;
  }
  switch (rounds % 3) {
    case 0: return guess;
    case 1: p.x += 0.25f * guess; break;
    default: p.y -= std::floor(guess); break;
  }
  return guess * static_cast<float>(rounds);
}
)",
};

std::string numbered(std::string_view pattern, int number) {
  std::string text;
  for (const char letter : pattern) text += letter == '@' ? std::to_string(number) : std::string(1, letter);
  return text;
}

std::string sum_of(const std::vector<int>& parts) {
  std::string text = "  float total = 0.0f;\n";
  for (const int part : parts) text += numbered("  total += part_@(p, t);\n", part);
  return text + "  return total;\n}\n";
}

// Every ninth function calls the eight before it, so that calls form a shallow tree, as they do in real programs.
std::string device_code(int lines) {
  std::string text(declarations);
  std::vector<int> leaves;
  std::vector<int> branches;
  for (int number = 0; std::ranges::count(text, '\n') + std::ssize(leaves) + std::ssize(branches) < lines; ++number) {
    if (leaves.size() < 8) {
      text += numbered(functions[leaves.size() % functions.size()], number);
      leaves.push_back(number);
    } else {
      text += numbered("float part_@(particle& p, float t) {\n", number) + sum_of(leaves);
      leaves.clear();
      branches.push_back(number);
    }
  }
  branches.append_range(leaves);
  return text + "[[=sheen::stage]] float advance(particle p, float t) {\n" + sum_of(branches);
}

std::string program(int lines, use how, bool global) {
  const std::string scope = global ? "::" : "model::";
  std::string text = "#include <algorithm>\n#include <cmath>\n#include <cstdint>\n#include <sheen/sheen.hpp>\n";
  text += global ? device_code(lines) : "namespace model {\n" + device_code(lines) + "}\n";
  text += "int main(int argc, char**) {\n  int result = " + scope + "advance({1, 2, 3, 4}, argc);\n";
  if (how == use::device) text += "  result += sheen::spirv<" + scope + "advance>[argc];\n";
  return text + "  return result;\n}\n";
}

}  // namespace

std::string device_program(int lines, use how) { return program(lines, how, false); }

std::string global_device_program(int lines) { return program(lines, use::device, true); }

std::string calls_in_turn(int count, use how) {
  constexpr std::string_view function = R"(float part_@(float x, int n) {
  float y = x * @.5f;
  if (y > 10.0f) {
    y = y * 0.25f - x;
  }
  for (int k = 0; k < n; ++k) {
    y += x * float(k);
  }
  return y;
}
)";
  std::string text = "#include <sheen/sheen.hpp>\n";
  std::string calls;
  for (int number = 0; number < count; ++number) {
    text += numbered(function, number);
    calls += numbered("  x = part_@(x, n);\n", number);
  }
  text += "[[=sheen::stage]] float stage(float x, int n) {\n" + calls + "  return x;\n}\n";
  text += "int main(int argc, char**) { return stage(1, argc)";
  return text + (how == use::device ? " + sheen::spirv<stage>[argc]; }\n" : "; }\n");
}

std::string algorithm_program(int plain, int fused) {
  constexpr std::array plain_uses{"sum(a).value()",
                                  "inclusive_scan(n).run().size()",
                                  "sort(n).run().size()",
                                  "histogram(n, 16).run().size()",
                                  "transpose(m).run().size()",
                                  "matmul(m, m).run().size()"};
  constexpr std::array fused_uses{"(a | step<square>() | sum()).value()", "filter<is_odd>(n).run().size()",
                                  "max(n | step<scramble>()).value()", "dot(a, a).value()"};
  std::string text = R"(#include <sheen/sheen.hpp>
using namespace sheen;
[[=stage]] float square(float x) { return x * x; }
[[=stage]] int scramble(int x) { return x * 31 + 7; }
bool is_odd(int x) { return x % 2 != 0; }
float work(array<float> a, [[maybe_unused]] array<int> n, [[maybe_unused]] array<float, 2> m) {
  float total = (a | step<square>()).run().size();
)";
  for (int i = 0; i < plain; ++i) text += std::string("  total += ") + plain_uses.at(i) + ";\n";
  for (int i = 0; i < fused; ++i) text += std::string("  total += ") + fused_uses.at(i) + ";\n";
  return text + "  return total;\n}\n";
}

// The stage and its helper lie in the global namespace, which is the dearest to search.
std::string one_line_stage(surroundings around, use how) {
  std::string text = "#include <sheen/sheen.hpp>\n";
  if (around == surroundings::eigen) text += "#include <Eigen/Dense>\n";
  if (around == surroundings::long_file) {
    text += declarations;
    for (int number = 0, lines = 0; lines < 20'000; ++number) {
      const std::string_view next = functions[number % functions.size()];
      text += "inline " + numbered(next.substr(next.find("float part_@")), number);
      lines += std::ranges::count(next, '\n');
    }
  }
  text += around == surroundings::glm ? "#include <glm/glm.hpp>\nusing element = glm::vec3;\n"
                                        "[[=sheen::stage]] float stage(element x) { return glm::dot(x, x); }\n"
                                      : "using element = float;\nfloat twice(float x) { return 2 * x; }\n"
                                        "[[=sheen::stage]] float stage(element x) { return twice(x) + 1; }\n";
  text += "int main(int argc, char**) { return stage(element(argc))";
  return text + (how == use::device ? " + sheen::spirv<stage>[argc]; }\n" : "; }\n");
}

}  // namespace bench
