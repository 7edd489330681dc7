#include "subscripts.hpp"

#include <algorithm>
#include <format>
#include <functional>
#include <utility>

#include "number.hpp"
#include "operators.hpp"

namespace random_programs {
namespace {

constexpr std::pair<const char*, scalar> uniform_variables[] = {{"a", scalar::i32},       {"b", scalar::u32},
                                                                {"c", scalar::i64},       {"d", scalar::i16},
                                                                {"g.index", scalar::i32}, {"trip", scalar::i32}};

int any_variable(dice& roll) { return roll.pick({0, 0, 0, 1, 1, 1, 2, 3, 4, 5}); }

node uniform_variable(int which) {
  const auto [name, type] = uniform_variables[which];
  return {.pattern = name, .known = any_value(type)};
}

scalar any_integer(dice& roll) {
  using enum scalar;
  return roll.one_in(4) ? roll.pick({i8, u8, i16, u16, i64, u64}) : roll.pick({i32, u32});
}

scalar other_signedness(scalar type) {
  const int next = any_value(type).low < 0 ? 1 : -1;
  return static_cast<scalar>(static_cast<int>(type) + next);
}

scalar other_width(dice& roll, scalar type) {
  using enum scalar;
  const scalar other = promoted(type) == type && promoted_width(type) == 32 ? roll.pick({i8, i16, i64, i64}) : i32;
  return any_value(type).low < 0 ? other : other_signedness(other);
}

std::string any_symbol(dice& roll) { return roll.pick({"+", "-", "*", "/", "/", "/", "%", "%", "<<", ">>", "&", "^"}); }

int any_constant(dice& roll) { return roll.pick({1, 2, 3, 3, 4, 5, 7, 12}); }

node as_type(scalar type, node from) {
  if (from.known.type == type) return from;
  const facts known = converted(from.known, type);
  return value(name_of(type) + "($)", {std::move(from)}, known);
}

void change_one_part(dice& roll, formula& changed) {
  formula::operation& part = changed.operations[roll.below(changed.operations.size())];
  switch (roll.below(8)) {
    case 0: changed.variable = any_variable(roll); break;
    case 1: part.symbol = any_symbol(roll); break;
    case 2: part.constant += 1; break;
    case 3:
    case 4: part.type = other_width(roll, part.type); break;
    default: {
      // It would not change the value of the other operators.
      const auto signs = std::ranges::find_if(changed.operations, [](const formula::operation& each) {
        return each.symbol == "/" || each.symbol == "%" || each.symbol == ">>";
      });
      scalar& type = signs != changed.operations.end() && !roll.one_in(4) ? signs->type : part.type;
      type = other_signedness(type);
    }
  }
}

/// From 0 to `range` - 1.
node offset_of(const subscript& place, int range, bool uses_thread = false) {
  const node whole = as_type(place.offset_type, text_of(place.offset, uses_thread));
  const bool masks = place.masks && (range & (range - 1)) == 0;
  const node rest =
      value(masks ? std::format("$ & {}", range - 1) : std::format("$ % {}", range), {operand(whole, binding::product)},
            {promoted(place.offset_type), 0, bound(range - 1)}, masks ? binding::bit_and : binding::product);
  return operand(rest, binding::product);
}

/// Another number below the group's size for each thread.
std::string thread_number(const subscript& place, const std::vector<int>& extents, int threads) {
  std::string text = "t.index";
  if (place.is_transposed && extents.size() == 2) text = std::format("(t.x * {} + t.y)", extents[0]);
  if (place.is_transposed && extents.size() == 3)
    text = std::format("((t.x * {} + t.y) * {} + t.z)", extents[1], extents[0]);
  if (place.is_reversed) text = std::format("({} - {})", threads - 1, text);
  return place.thread_type == scalar::i32 ? text : name_of(place.thread_type) + "(" + text + ")";
}

std::string times(int factor) { return factor == 1 ? "" : std::format(" * {}", factor); }

node element_at_sum(dice& roll, const std::string& array, const std::string& own, const node& offset) {
  switch (roll.below(8)) {
    case 0: return {std::format("({}.data() + $)[{}]", array, own), {offset}};
    case 1: return {std::format("std::span({}.data(), {}).subspan($)[{}]", array, kernel_cells, own), {offset}};
    case 2: return {std::format("{}[$ + {}]", array, own), {offset}};
    default: return {std::format("{}[{} + $]", array, own), {offset}};
  }
}

}  // namespace

formula any_formula(dice& roll) {
  // Most real subscripts are arithmetic on words, which is what an analysis looks into.
  if (roll.one_in(2)) {
    formula made{roll.below(2), {}, roll.bits()};
    for (int count = roll.pick({1, 1, 2}); count > 0; --count)
      made.operations.push_back({roll.pick({scalar::i32, scalar::u32}), roll.pick({"+", "-", "*", "/", "/", "/", "%"}),
                                 any_constant(roll), roll.one_in(8) ? roll.below(2) : -1});
    return made;
  }
  formula made{any_variable(roll), {}, roll.bits()};
  for (int count = roll.pick({1, 1, 2, 2, 3}); count > 0; --count)
    made.operations.push_back(
        {any_integer(roll), any_symbol(roll), any_constant(roll), roll.one_in(5) ? any_variable(roll) : -1});
  return made;
}

node text_of(const formula& written, bool uses_thread) {
  dice guards(written.guard_seed);
  node made = uniform_variable(written.variable);
  if (uses_thread)
    made = binary(guards, made, guards.pick({"+", "^", "*"}),
                  {.pattern = "t.index", .known = {scalar::i32, 0, most_threads - 1}});
  for (const auto& [type, symbol, constant, variable] : written.operations) {
    const node right =
        variable < 0 ? spelling({scalar::i32, bound(constant)}) : as_type(type, uniform_variable(variable));
    made = binary(guards, as_type(type, made), symbol, right);
  }
  return made;
}

subscript any_subscript(dice& roll) {
  using enum spread;
  return {.form = roll.one_in(2) ? shifted : roll.pick({blocks, rows, columns, slots, rotated, flipped, wrapped}),
          .offset = any_formula(roll),
          .range = roll.pick({2, 3, 4, 7, 8}),
          .offset_type = roll.one_in(5) ? roll.pick({scalar::u8, scalar::u16, scalar::u64}) : scalar::u32,
          .thread_type = roll.one_in(3) ? any_integer(roll) : scalar::i32,
          .stride = roll.pick({1, 1, 1, 2, 3}),
          .scale = roll.pick({1, 1, 1, 2, 4, 8}),
          .shift = roll.pick({0, 0, 0, 1, 2}),
          .masks = roll.one_in(4),
          .is_reversed = roll.one_in(6),
          .is_transposed = roll.one_in(3)};
}

subscript twin_of(dice& roll, subscript original) {
  switch (roll.below(20)) {
    case 0: original.range = (original.range % 7) + 2; break;
    case 1: original.stride = (original.stride % 3) + 1; break;
    case 2: original.scale = original.scale == 1 ? 2 : original.scale / 2; break;
    case 3: original.shift = (original.shift + 1) % 3; break;
    case 4: original.offset_type = other_width(roll, original.offset_type); break;
    case 5: (roll.one_in(2) ? original.is_reversed : original.is_transposed) ^= true; break;
    default: change_one_part(roll, original.offset);
  }
  return original;
}

node element_of(dice& roll, const kernel_array& array, const subscript& place, const std::vector<int>& extents) {
  const int threads = std::ranges::fold_left(extents, 1, std::multiplies<>());
  const std::string thread = thread_number(place, extents, threads);
  const std::string shift = place.shift == 0 ? "" : std::format(" + {}", place.shift);
  const auto scaled = [](const node& offset, int factor) {
    return node{.pattern = "$" + times(factor), .children = {offset}, .binds = binding::product};
  };
  const auto matrix = [&](int rows) {
    return std::format("std::mdspan<{}, std::dims<2, int>>({}.data(), {}, {})", name_of(array.type), array.name, rows,
                       kernel_cells / rows);
  };
  const int few = std::min(place.range, 4);
  switch (place.form) {
    case spread::shifted:
      return element_at_sum(roll, array.name, thread + times(place.stride) + shift,
                            scaled(offset_of(place, place.range), place.scale));
    case spread::blocks:
      return element_at_sum(roll, array.name, thread + shift, scaled(offset_of(place, few), threads));
    case spread::rows: return {std::format("{}[$, {}{}]", matrix(4), thread, shift), {offset_of(place, few)}};
    case spread::columns:
      return {std::format("{}[{}{}, $]", matrix(kernel_cells / 4), thread, shift), {offset_of(place, few)}};
    case spread::slots:
      return element_at_sum(roll, array.name, thread + times(place.stride + 1) + shift,
                            offset_of(place, place.stride + 1, true));
    case spread::rotated:
      return {std::format("{}[({} + $) % {}{}]", array.name, thread, threads, shift), {offset_of(place, place.range)}};
    case spread::flipped:
      return {std::format("{}[({} ^ $){}]", array.name, thread, shift), {offset_of(place, place.range)}};
    case spread::wrapped:
      return {std::format("{}[u8({} + unsigned($)){}]", array.name, thread, shift), {text_of(place.offset, false)}};
    default: return {array.name + "[$]", {offset_of(place, kernel_cells, true)}};
  }
}

}  // namespace random_programs
