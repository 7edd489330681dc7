// A damaged body must give a refusal, or a program whose handles later phases can follow without checking them.
#include <gtest/gtest.h>

#include <algorithm>
#include <cctype>
#include <cstdio>
#include <iostream>
#include <random>

#include "mutator.hpp"
#include "replay.hpp"
#include "sample_text.hpp"

namespace sheen::generator::testing {
namespace {

// clang-format off
constexpr std::string_view body_fragments[] = {
    "(", ")", "[", "]", "{", "}", "()", "[]", "{}", "<", ">", ">>", "<>", ",", ";", ":", "::", "?", ".", "->", "...", "=",
    "+=", "<<=", "++", "-", "*", "&", "&&", "||", "!", "~", "/", "%", "==", "<=>", " 0", " 1u", " 2.5f", " 'c'", " \"s\"",
    " 99999999999999999999", " true", " nullptr", " this", " x", " run", " T", " N", " std::", " auto ", " auto& ",
    " const ", " constexpr ", " static ", " void ", " int ", " unsigned ", " long ", " float ", " bool ", " int[2]",
    "(int)", "(void)", " if (x) ", " if constexpr (", " else ", " for (;;) ", " for (auto e : ", " while (", " do ",
    " switch (x) ", " case 1: ", " default: ", " break;", " continue;", " return ", " return;", " sizeof", " sizeof...(",
    " alignof(", " decltype(", " noexcept(", " static_cast<", " static_assert(", " requires ", " typename ", " template ",
    " operator", " using ", " typedef ", " namespace ", " struct ", " enum ", " [&]", " [=](auto a) { return a; }",
    " [] {", " mutable ", " auto [a, b] = ", " = {", " .x = ", "[[", " __assert_fail(", " new ", " goto ", " throw "};
// clang-format on

/// With each bracket paired, so that the parser gets further.
std::string balanced(std::string_view text) {
  constexpr std::string_view openers = "([{";
  constexpr std::string_view closers = ")]}";
  std::string result;
  std::string awaited;
  for (const char letter : text) {
    if (openers.contains(letter)) awaited += closers[openers.find(letter)];
    if (!closers.contains(letter)) result += letter;
    for (bool is_open = closers.contains(letter) && awaited.contains(letter); is_open; awaited.pop_back()) {
      result += awaited.back();
      is_open = awaited.back() != letter;
    }
  }
  return result.append(awaited.rbegin(), awaited.rend());
}

/// With a few names or numbers in each other's places, which keeps the grammar and confuses the types.
std::string confused(std::string_view text, std::uint64_t seed) {
  const auto in_word = [](char letter) { return std::isalnum(letter) || letter == '_'; };
  std::vector<std::string_view> pieces;
  std::vector<std::size_t> words;
  for (std::size_t at = 0; at < text.size(); at += pieces.back().size()) {
    const std::size_t length = std::ranges::find_if_not(text.substr(at), in_word) - text.substr(at).begin();
    if (length > 0) words.push_back(pieces.size());
    pieces.push_back(text.substr(at, std::max<std::size_t>(length, 1)));
  }
  std::mt19937_64 random(seed);
  for (int edits = 1 + random() % 2; edits > 0 && !words.empty(); --edits) {
    const std::size_t from = words[random() % words.size()];
    pieces[words[random() % words.size()]] = pieces[from];
  }
  std::string result;
  for (const std::string_view piece : pieces) result += piece;
  return result;
}

std::string damaged(std::string_view body, std::uint64_t seed) {
  if (seed % 3 == 0) return confused(body, seed);
  const std::string text = mutated(std::string(body), body_fragments, seed);
  return seed % 4 == 0 ? text : balanced(text);
}

void check_expression(const program& tree, expression_id id) {
  if (!id) return;
  ASSERT_LT(id, tree.expressions.size());
  const expression& node = tree.expressions[id];
  ASSERT_TRUE(node.kind > op::none && node.kind <= op::print) << "expression " << id;
  ASSERT_TRUE(node.type && !tree.types.is_reference(node.type)) << "expression " << id;
  ASSERT_LE(tree.types[node.type].kind, type_kind::no_value) << "expression " << id;
  if (node.kind == op::variable || node.kind == op::temporary) {
    ASSERT_TRUE(node.index > 0 && node.index < tree.variables.size()) << "expression " << id;
  }
  if (node.kind == op::call || node.kind == op::construct) {
    ASSERT_TRUE(node.index > 0 && node.index < tree.functions.size()) << "expression " << id;
    ASSERT_EQ(node.arguments.count + (node.kind == op::construct), tree.functions[node.index].parameters.count);
  }
  if (node.kind == op::member) {
    ASSERT_LT(node.index, tree.types[tree.expressions[node.a].type].fields.count) << "expression " << id;
  }
  for (const expression_id operand : {node.a, node.b, node.c}) check_expression(tree, operand);
  for (int i = 0; i < node.arguments.count; ++i) check_expression(tree, tree.arguments[node.arguments.first + i]);
}

void check_statements(const program& tree, statement_id first) {
  for (statement_id id = first; id; id = tree.statements[id].next) {
    const statement& each = tree.statements[id];
    check_expression(tree, each.value);
    check_expression(tree, each.step);
    check_statements(tree, each.body);
    check_statements(tree, each.other);
  }
}

TEST(front_fuzz, any_body_gives_a_located_refusal_or_a_sound_program) {
  std::vector<std::pair<const sample*, body_text>> bodies;
  for (const sample& each : samples()) {
    // A long body has more ways to go wrong.
    for (const body_text body : bodies_of(each)) bodies.insert(bodies.end(), 1 + body.length / 40, {&each, body});
  }

  int outcomes[3]{};
  const auto [first, end] = fuzz_seeds(40);
  for (std::uint64_t seed = first; seed < end && !HasFailure(); ++seed) {
    const fuzz_watch watch(seed);
    const auto [which, old] = bodies[std::mt19937_64(~seed)() % bodies.size()];
    const std::string body = damaged(sample_text().substr(old.offset, old.length), seed);
    if (end - first == 1) std::cerr << "in namespace " << which->space << ": {" << body << "}\n";
    SCOPED_TRACE("seed " + decimal(seed) + ": {" + body + "}");

    reading made;
    scanned text = scanned_samples(with_body(old, body));
    read_sample(*which, text.index, made);
    ++outcomes[static_cast<int>(made.result)];
    if (made.result == reading::outcome::refused) {
      // A missing answer can make the device library's own text unreadable.
      const bool is_located = made.refusal.starts_with("samples.cpp:") || made.misses > 0;
      const bool has_caret = made.refusal.contains("^");
      EXPECT_TRUE(is_located && has_caret && made.refusal.contains("  help: ")) << made.refusal;
    } else if (made.result == reading::outcome::read) {
      for (int i = 1; i < made.tree.functions.size(); ++i) check_statements(made.tree, made.tree.functions[i].body);
    }
  }
  std::printf("%d read, %d refused, %d beyond the transcript\n", outcomes[0], outcomes[1], outcomes[2]);
}

}  // namespace
}  // namespace sheen::generator::testing
