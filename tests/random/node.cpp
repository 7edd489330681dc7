#include "node.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <sstream>
#include <utility>

namespace random_programs {
namespace {

void append_text(const node& from, std::string& text) {
  const bool enclosed = from.binds < from.must_bind;
  if (enclosed) text += '(';
  auto child = from.children.begin();
  for (const char letter : from.pattern) letter == '$' ? append_text(*child++, text) : text.push_back(letter);
  if (enclosed) text += ')';
}

void collect_names(const node& from, std::set<int>& declared, std::set<int>& used) {
  declared.insert(from.declares.begin(), from.declares.end());
  used.insert(from.uses.begin(), from.uses.end());
  for (const node& child : from.children) collect_names(child, declared, used);
}

bool declares_what_it_uses(const node& root) {
  std::set<int> declared;
  std::set<int> used;
  collect_names(root, declared, used);
  return std::ranges::includes(declared, used);
}

void collect_nearest(const node& from, node_role role, std::vector<node>& found) {
  for (const node& child : from.children)
    child.role == role ? found.push_back(child) : collect_nearest(child, role, found);
}

std::vector<node> replacements_of_value(const node& old) {
  const scalar type = old.known.type;
  std::vector<node> found;
  for (const int number : {0, 1}) {
    const facts constant{type, bound(number), bound(number)};
    if (constant.lies_within(old.known))
      found.push_back(value(name_of(type) + "(" + std::to_string(number) + ")", {}, constant));
  }
  std::vector<node> inner;
  collect_nearest(old, node_role::value, inner);
  for (node& part : inner) {
    if (is_float(part.known.type) && !is_float(type)) continue;
    if (!converted(part.known, type).lies_within(old.known)) continue;
    const bool needs_cast = part.known.type != type;
    part = operand(part, binding::assignment);
    found.push_back(needs_cast ? value(name_of(type) + "($)", {part}, old.known) : part);
  }
  return found;
}

std::vector<node> replacements_of(const node& old) {
  if (old.role == node_role::value) return replacements_of_value(old);
  if (old.role != node_role::optional) return {};
  std::vector<node> found;
  collect_nearest(old, node_role::block, found);
  for (node& block : found) block = statement("$\n", {block});
  found.push_back({});
  return found;
}

void try_each_node(node& root, node& at, std::map<std::pair<std::size_t, std::string>, node>& found) {
  for (node& other : replacements_of(at)) {
    other.must_bind = at.must_bind;
    std::swap(at, other);
    if (const std::string text = render(root); declares_what_it_uses(root))
      found.try_emplace({text.size(), text}, root);
    std::swap(at, other);
  }
  for (node& child : at.children) try_each_node(root, child, found);
}

}  // namespace

node value(std::string pattern, std::vector<node> children, facts known, binding binds) {
  return {std::move(pattern), std::move(children), node_role::value, known, binds};
}

node statement(std::string pattern, std::vector<node> children) {
  return {std::move(pattern), std::move(children), node_role::optional};
}

node operand(node expression, binding must_bind) {
  expression.must_bind = must_bind;
  return expression;
}

node joined(std::vector<node> parts, const std::string& separator) {
  std::string pattern;
  for (std::size_t i = 0; i < parts.size(); ++i) pattern += (i > 0 ? separator : "") + "$";
  return {pattern, std::move(parts)};
}

node using_name(node user, int name) {
  user.uses.push_back(name);
  return user;
}

node declaring(node declaration, int name) {
  declaration.declares.push_back(name);
  return declaration;
}

std::string render(const node& root) {
  std::string flat;
  append_text(root, flat);
  std::istringstream lines(flat);
  std::string text;
  std::size_t depth = 0;
  for (std::string line; std::getline(lines, line);) {
    depth -= line.starts_with('}');
    text += std::string(2 * depth, ' ') + line + "\n";
    depth += line.ends_with('{');
  }
  return text;
}

std::vector<node> smaller_trees(const node& root) {
  node changing = root;
  std::map<std::pair<std::size_t, std::string>, node> found;
  try_each_node(changing, changing, found);
  const std::size_t size = render(root).size();
  std::vector<node> smaller;
  for (auto& [text, tree] : found)
    if (text.first < size) smaller.push_back(std::move(tree));
  return smaller;
}

}  // namespace random_programs
