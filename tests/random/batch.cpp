#include "batch.hpp"

#include <algorithm>
#include <format>

namespace random_programs {
namespace {

constexpr const char* prelude = R"(#include <bit>
#include <cstring>
#include <sheen/sheen.hpp>
#include <type_traits>
#include <utility>

#include "comparison.hpp"

namespace random_programs {

template <class T> T within(T x, decltype(x) low, decltype(x) high) { return x >= low && x <= high ? x : T(0); }

// What is left has no bit below 2^-60.
template <class T> T sized(T x) { return x > T(-0x1p-7) && x < T(0x1p-7) ? T(0) : x; }

// The host's own functions round differently, so it runs the device's.
#define SAME(name) template <class... T> auto same_##name(T... x) { \
  if constexpr (sheen::primitives::on_device) return sized(std::name(x...)); \
  else return sized(sheen::generator::library::name(x...)); }
SAME(exp) SAME(exp2) SAME(log) SAME(log1p) SAME(sin) SAME(cos) SAME(tan) SAME(pow) SAME(atan2) SAME(tanh) SAME(asin)
SAME(cbrt) SAME(hypot) SAME(erf)

// Tells the types and value categories apart.
template <class T> int kind_of(T&& x) {
  using plain = std::remove_cvref_t<T>;
  return (x != 0) + 2 * std::is_signed_v<plain> + 4 * (plain(0.5) != 0) + 8 * std::is_lvalue_reference_v<T> +
         16 * std::is_const_v<std::remove_reference_t<T>> + 32 * sizeof x;
}

// The sign and the payload of a NaN are not promised.
unsigned bits(float x) { return x != x ? 1 : std::bit_cast<unsigned>(x); }
u64 bits(double x) { return x != x ? 1 : std::bit_cast<u64>(x); }

)";

std::string call_of(const program& called, std::size_t position) {
  std::string arguments;
  for (std::size_t i = 0; i < called.inputs.size(); ++i)
    arguments += std::format("{}s.{}s[{}]", i > 0 ? ", " : "", name_of(called.inputs[i]), i);
  return std::format("p{}::run({})", position, arguments);
}

std::string grid_check(const program& chain, std::size_t position) {
  std::string stages;
  std::string arguments;
  for (std::size_t i = 0; i < chain.stage_arguments.size(); ++i) {
    stages += std::format(", p{}::stage{}", position, i);
    arguments += ", " + chain.stage_arguments[i];
  }
  return std::format("  test.grid<{}, {}{}>({}{});\n", chain.grid_rank, chain.repeats, stages, position, arguments);
}

std::string chain_check(const program& chain, std::size_t position) {
  std::string text = std::format("  test.chain({}, &sample::{}s", position, name_of(chain.inputs[0]));
  for (std::size_t i = 0; i < chain.stage_arguments.size(); ++i)
    text += std::format(", sheen::step<p{}::stage{}>({})", position, i, chain.stage_arguments[i]);
  return text + ");\n";
}

std::string check_of(const program& checked, std::size_t position) {
  if (checked.kind == program_kind::workgroup)
    return std::format("  test.on_each_device({0}, compare_workgroup<p{0}::run, p{0}::on_host::run>);\n", position);
  if (checked.kind == program_kind::algorithms)
    return std::format("  test.on_each_device({0}, compare_algorithms<p{0}::run>);\n", position);
  return checked.grid_rank > 0 ? grid_check(checked, position) : chain_check(checked, position);
}

std::string source_of(const program& written) {
  std::string text = render(written.text);
  if (written.kind != program_kind::workgroup)
    return std::format("using u64 = {};\n{}", written.is_narrow ? "unsigned" : "unsigned long", text);
  return std::format(
      "using sheen::group, sheen::shared, sheen::per_thread;\n[[=sheen::kernel]] {0}\n"
      "namespace on_host {{\nusing plain::group, plain::shared, plain::per_thread;\n{0}}}\n",
      text);
}

}  // namespace

batch make_batch(std::span<const program> programs, int group_size) {
  batch made{prelude, {}};
  const auto note_line = [&] {
    made.first_lines.push_back(1 + static_cast<int>(std::ranges::count(made.source, '\n')));
  };
  std::string checks;
  std::vector<std::size_t> plain;
  for (std::size_t i = 0; i < programs.size(); ++i) {
    note_line();
    made.source += std::format("namespace p{} {{  // seed {}\n{}}}\n\n", i, programs[i].seed, source_of(programs[i]));
    if (programs[i].is_function())
      plain.push_back(i);
    else
      checks += std::format("  if (test.wants({}))\n  {}", i, check_of(programs[i], i));
  }
  note_line();
  for (std::size_t first = 0; first < plain.size(); first += group_size) {
    const std::span group = std::span(plain).subspan(first, std::min<std::size_t>(group_size, plain.size() - first));
    made.source += std::format("[[=sheen::stage]] results<p{}::u64, {}> group{}(const sample& s) {{\n  return {{{{\n",
                               group[0], group.size(), first);
    for (const std::size_t i : group) made.source += "    " + call_of(programs[i], i) + ",\n";
    made.source += "  }};\n}\n\n";
    checks += std::format("  if (argc == 1) test.functions<group{}>({{{:n}}});\n", first, group);
  }
  made.source +=
      "}\n\nint main(int argc, char** argv) {\n  using namespace random_programs;\n  comparison test(argv[1], " +
      std::format("{});\n", programs[0].is_narrow) + checks + "  return test.status();\n}\n";
  return made;
}

}  // namespace random_programs
