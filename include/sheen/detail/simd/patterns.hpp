// The shuffles that take structs apart into lanes, and put them together.
#pragma once

#include <cstdint>
#include <utility>

namespace sheen::detail::simd {

template <int Count> using indices = std::make_integer_sequence<int, Count>;

template <class Sequence> inline constexpr int numbers_in = 0;
template <int... Each> inline constexpr int numbers_in<std::integer_sequence<int, Each...>>[] = {Each...};

/// 0, 1 and so on, for an expansion statement.
template <int Count> inline constexpr const auto& below = numbers_in<indices<Count>>;

/// All but the first two stay within each 16 bytes of a register, which is where processors shuffle best.
enum class shuffle_kind : std::uint8_t {
  run,  ///< From lane `which` on.
  reverse,
  unzip,       ///< The even lanes of both, or the odd ones.
  zip,         ///< The low halves of both in turn, or the high ones.
  take_third,  ///< Takes from the second the lanes whose number leaves the remainder `which`.
  sort_third,  ///< Puts in order field `which` of three, as `take_third` has collected it.
  unsort_third,
};

struct pattern {
  shuffle_kind kind;
  int width = 0;  ///< Of a register, in lanes.
  int group = 0;  ///< Of 16 bytes.
  int which = 0;

  constexpr int operator()(int lane) const {
    if (kind == shuffle_kind::run) return which + lane;
    if (kind == shuffle_kind::reverse) return width - 1 - lane;
    const int own = lane % group, start = lane - own;
    if (kind == shuffle_kind::unzip) return start + (((2 * own) + which) % group) + (2 * own < group ? 0 : width);
    if (kind == shuffle_kind::zip) return start + (own / 2) + (which * group / 2) + (own % 2 * width);
    if (kind == shuffle_kind::take_third) return lane + (own % 3 == which ? width : 0);
    if (kind == shuffle_kind::sort_third) return start + (((3 * own) + which) % group);
    int source = 0;
    while (((3 * source) + which) % group != own) ++source;
    return start + source;
  }
};

/// Of three fields, the one is in the lanes of 16-byte piece `piece` whose numbers leave this remainder.
constexpr int third_in(int piece, int field, int group) { return (field + (2 * piece * group)) % 3; }

}  // namespace sheen::detail::simd
