// A random program is a tree of text. Each node says what may take its place, so that a shrunk program stays valid.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "scalar.hpp"

namespace random_programs {

/// How tightly an expression holds together.
enum class binding : std::uint8_t {
  assignment,
  logical_or,
  logical_and,
  bit_or,
  bit_xor,
  bit_and,
  equality,
  relation,
  shift,
  sum,
  product,
  prefix,
  postfix,
};

enum class node_role : std::uint8_t {
  fixed,
  optional,  ///< A statement or declaration. It may go, or give way to a block inside it.
  block,
  value,  ///< It may give way to any expression of its type whose values lie within its own.
};

struct node {
  std::string pattern;  ///< Each "$" stands for the next child.
  std::vector<node> children = {};
  node_role role = node_role::fixed;
  facts known = {};
  binding binds = binding::postfix;
  binding must_bind = binding::assignment;  ///< Or it is put in parentheses.

  /// Numbers for names, and for the targets of `break` and `continue`. What is used must stay declared.
  std::vector<int> declares = {}, uses = {};
};

node value(std::string pattern, std::vector<node> children, facts known, binding binds = binding::postfix);
node statement(std::string pattern, std::vector<node> children = {});
node operand(node expression, binding must_bind);
node joined(std::vector<node> parts, const std::string& separator = "");
node using_name(node user, int name);
node declaring(node declaration, int name);

/// The source text, indented.
std::string render(const node& root);

/// Each valid tree that is one step smaller, the shortest first.
std::vector<node> smaller_trees(const node& root);

}  // namespace random_programs
