// The front end, and the phases after it, as ordinary code.
#include <gtest/gtest.h>

#include <map>
#include <span>
#include <spirv-tools/libspirv.hpp>
#include <type_traits>

#include "replay.hpp"
#include "sample_text.hpp"

namespace sheen::generator::testing {
namespace {

/// How often each opcode occurs. The order of a call's arguments differs between constant evaluation and run time, and
/// with it the order of independent instructions.
std::map<int, int> census_of(std::span<const std::uint32_t> module) {
  std::map<int, int> counts;
  for (std::size_t at = 5; at < module.size(); at += module[at] >> SpvWordCountShift) {
    const int opcode = module[at] & SpvOpCodeMask;
    counts[opcode] += opcode != SpvOpLine && opcode != SpvOpNoLine;
  }
  return counts;
}

TEST(replay, gives_a_valid_module_with_the_instructions_of_the_compilers) {
  spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_2);
  tools.SetMessageConsumer([](auto, auto, auto, const char* message) { ADD_FAILURE() << message; });
  scanned text = scanned_samples(sample_text());
  for (const sample& each : samples()) {
    SCOPED_TRACE(each.space);
    ASSERT_EQ(each.notes.refusal, "");
    reading made;
    read_sample(each, text.index, made);
    ASSERT_EQ(made.refusal, "");
    EXPECT_EQ(made.misses, 0);
    const std::vector<std::uint32_t> module = generate_sample(each, text.index);
    EXPECT_TRUE(tools.Validate(module));
    EXPECT_EQ(census_of(module), census_of(std::span(each.notes.module.items, each.notes.module.size)));
  }
}

/// The stage of the sample "blank", with another body.
struct blank_stage : reading {
  explicit blank_stage(const std::string& body) {
    static const body_text old = bodies_of(samples()[0]).at(0);
    scanned text = scanned_samples(with_body(old, body));
    read_sample(samples()[0], text.index, *this);
  }

  /// The first statement that declares a variable.
  [[nodiscard]] const statement& declaration() const {
    for (int i = 1; i < tree.statements.size(); ++i)
      if (tree.statements[i].kind == statement_kind::declare) return tree.statements[i];
    return tree.statements[0];
  }
};

template <class T> constexpr type_id handle_of() {
  int position = 0;
  [&]<class... Known> {
    (void)((++position, std::is_same_v<T, Known>) || ...);
  }.template
  operator()<void, bool, char, signed char, unsigned char, char8_t, char16_t, char32_t, wchar_t, short, unsigned short,
             int, unsigned, long, unsigned long, long long, unsigned long long, void, void, void, float, double>();
  return type_id(2 * position);
}

/// The parameters of that stage, for the host's `decltype`.
struct parameters {
  int i;
  bool b;
  char c;
  unsigned char byte;
  short s;
  unsigned u;
  long l;
  float f;
  double d;
};

class front : public ::testing::Test, protected parameters {};

void expect_type(const std::string& text, type_id expected) {
  const blank_stage made("auto result = (" + text + "); return 0;");
  ASSERT_EQ(made.refusal, "");
  EXPECT_EQ(made.tree.variables[made.declaration().variable].type, expected) << text;
}

#define EXPECT_HOST_TYPE(...) expect_type(#__VA_ARGS__, handle_of<std::decay_t<decltype(__VA_ARGS__)>>())

TEST_F(front, gives_expressions_the_types_that_the_host_does) {
  EXPECT_HOST_TYPE(byte + byte);
  EXPECT_HOST_TYPE(-b);
  EXPECT_HOST_TYPE(~c);
  EXPECT_HOST_TYPE(s * u);
  EXPECT_HOST_TYPE(u - l);
  EXPECT_HOST_TYPE(l + 1ULL);
  EXPECT_HOST_TYPE(l / f);
  EXPECT_HOST_TYPE(f * 0.5);
  EXPECT_HOST_TYPE(byte << l);
  EXPECT_HOST_TYPE(s += d);
  EXPECT_HOST_TYPE(byte++);
  EXPECT_HOST_TYPE(b ? c : 'x');
  EXPECT_HOST_TYPE(b ? c : byte);
  EXPECT_HOST_TYPE(i < f);
  EXPECT_HOST_TYPE(&i - &i);
  EXPECT_HOST_TYPE(sizeof s);
  EXPECT_HOST_TYPE(0x80000000);
  EXPECT_HOST_TYPE(2147483648);
}

void expect_value(const std::string& text, std::int64_t expected) {
  const blank_stage made("long result = " + text + "; return 0;");
  ASSERT_EQ(made.refusal, "");
  const expression& value = made.tree.expressions[made.declaration().value];
  EXPECT_EQ(value.kind, op::constant) << text;
  EXPECT_EQ(static_cast<std::int64_t>(value.bits), expected) << text;
}

#define EXPECT_HOST_VALUE(...) expect_value(#__VA_ARGS__, __VA_ARGS__)

TEST_F(front, folds_constants_to_the_values_that_the_host_does) {
  EXPECT_HOST_VALUE(7 - 2 - 3 * 4 % 5);
  EXPECT_HOST_VALUE(-7 / 2 * 10 + -7 % 2);
  EXPECT_HOST_VALUE(0u - 1);
  EXPECT_HOST_VALUE((unsigned char)200 >> 1);
  EXPECT_HOST_VALUE(static_cast<signed char>(200) * 2);
  EXPECT_HOST_VALUE(false ? 1 : true ? 2 : 3);
  EXPECT_HOST_VALUE(int(2.9f) + bool(0.5));
  EXPECT_HOST_VALUE(sizeof(short[3]) + alignof(double));
}

TEST_F(front, refuses_with_the_place_and_a_way_out) {
  const std::pair<const char*, const char*> cases[] = {
      {"try { return 1; } catch (...) { return 0; }", "catch"},
      {"int* p = new int; return *p;", "heap"},
      {"again: goto again;", "goto"},
      {"static int calls = 0; return ++calls;", "static"},
      {"asm(\"nop\"); return 0;", "assembly"},
      {"return unheard_of;", "'unheard_of'"},
  };
  for (const auto& [body, cause] : cases) {
    const std::string message = blank_stage(body).refusal;
    EXPECT_TRUE(message.starts_with("samples.cpp:")) << body << "\n" << message;
    EXPECT_TRUE(message.substr(0, message.find('\n')).contains(cause)) << message;
    EXPECT_TRUE(message.contains("^") && message.contains("  help: ")) << message;
  }
}

TEST_F(front, refuses_each_kind_of_endless_nesting) {
  const std::pair<const char*, const char*> brackets[] = {
      {"(", ")"},      {"- ", ""},    {"(int)", ""}, {"int(", ")"},    {"int{", "}"},
      {"i = ", ""},    {"i + ", ""},  {"i, ", ""},   {"b ? i : ", ""}, {"[&] { return ", "; }()"},
      {"sizeof ", ""}, {"(&i)[", "]"}};
  for (const auto& [open, close] : brackets) {
    const blank_stage made("return " + repeated(open, 5000) + "i" + repeated(close, 5000) + ";");
    EXPECT_EQ(made.result, reading::outcome::refused) << open;
  }
  for (const char* head : {"if (b) ", "if (b) ; else ", "for (;;) ", "switch (i) "})
    EXPECT_EQ(blank_stage(repeated(head, 5000) + "return 0;").result, reading::outcome::refused) << head;
  EXPECT_EQ(blank_stage(repeated("{", 5000) + repeated("}", 5000)).result, reading::outcome::refused);
}

}  // namespace
}  // namespace sheen::generator::testing
