// The shaders of `glsl_tuned` for the algorithms on a GPU, which follow the preamble of tuned_shaders.hpp. A group
// takes `columns` elements, in tiles for which each thread reads BLOCKS vectors.
#pragma once

#include <string_view>

namespace bench::glsl::tile_shaders {

inline constexpr std::string_view tiles = R"glsl(
#define TILE (4 * BLOCKS * THREADS)
#define EACH(k) UNROLLED for (int k = 0; k < BLOCKS; ++k)
#define EACH_TILE for (int start = GROUP.x * columns; start < (GROUP.x + 1) * columns; start += TILE)
#define BLOCK(k) ivec4(InputRun(ADDRESS(source, start + 4 * THREAD))[(k) * THREADS].words)
#define LANE int(gl_SubgroupInvocationID)
#define SUBGROUP int(gl_SubgroupID)
#define SUBGROUPS (THREADS / LANES)
shared int partial[SUBGROUPS];
int total_of(ivec4 x) { return x.x + x.y + x.z + x.w; }

// The sum of the threads before this one.
int scan_threads(int own, out int total) {
  int before = subgroupExclusiveAdd(own), earlier = 0;
  if (LANE == LANES - 1) partial[SUBGROUP] = before + own;
  barrier();
  total = 0;
  for (int k = 0; k < SUBGROUPS; ++k) {
    earlier = k == SUBGROUP ? total : earlier;
    total += partial[k];
  }
  return earlier + before;
}
)glsl";

/// Each group's sum, or its count of positive elements: in its own word, or added to the first.
inline constexpr std::string_view totals = R"glsl(
void main() {
  int sum = 0;
  EACH_TILE EACH(k) {
    ivec4 x = BLOCK(k);
    sum += total_of(COUNTS == 1 ? ivec4(greaterThan(x, ivec4(0))) : x);
  }
  sum = subgroupAdd(sum);
  if (LANE == 0) partial[SUBGROUP] = sum;
  barrier();
  if (THREAD != 0) return;
  for (int k = 1; k < SUBGROUPS; ++k) sum += partial[k];
  if (stage == 0) RESULT(GROUP.x) = sum;
  else atomicAdd(target.words[0], sum);
}
)glsl";

/// A block's total goes in its slot, and comes back as the sum before it. With FOLLOWS, `second` has the sum up to the
/// end of each group's elements. A filter closes up its tile in shared memory.
inline constexpr std::string_view prefixes = R"glsl(
shared int slots[BLOCKS * THREADS];
#if FILTERS
shared int kept[TILE];
#endif
void main() {
  int carry = FOLLOWS == 1 && GROUP.x > 0 ? AT(second, GROUP.x - 1) : 0;
  EACH_TILE {
    ivec4 own[BLOCKS];
    EACH(k) {
      own[k] = BLOCK(k);
      if (FILTERS == 0) own[k].y += own[k].x, own[k].z += own[k].y, own[k].w += own[k].z;
      slots[k * THREADS + THREAD] = FILTERS == 1 ? total_of(ivec4(greaterThan(own[k], ivec4(0)))) : own[k].w;
    }
    barrier();
    int before[BLOCKS], sum = 0, total;
    EACH(k) before[k] = sum, sum += slots[THREAD * BLOCKS + k];
    sum = scan_threads(sum, total) + (FILTERS == 1 ? 0 : carry);
    EACH(k) slots[THREAD * BLOCKS + k] = sum + before[k];
    barrier();
#if FILTERS
    EACH(k) {
      int place = slots[k * THREADS + THREAD];
      UNROLLED for (int j = 0; j < 4; ++j) {
        if (own[k][j] > 0) kept[place] = own[k][j];
        place += int(own[k][j] > 0);
      }
    }
    barrier();
    for (int i = THREAD; i < total; i += THREADS) RESULT(carry + i) = kept[i];
#else
    EACH(k) Run(ADDRESS(target, start + 4 * THREAD))[k * THREADS].words = own[k] + slots[k * THREADS + THREAD];
#endif
    carry += total;
  }
}
)glsl";

/// Gives `[digit, group]`, for the digit of eight bits at `stage`.
inline constexpr std::string_view count = R"glsl(
shared uint counts[256][4];
void main() {
  UNROLLED for (int k = 0; k < 1024; k += THREADS) counts[(k + THREAD) / 4][THREAD % 4] = 0;
  barrier();
  EACH_TILE EACH(k) {
    uvec4 digits = bitfieldExtract(uvec4(BLOCK(k)) ^ 0x80000000u, stage, 8);
    UNROLLED for (int j = 0; j < 4; ++j) atomicAdd(counts[digits[j]][THREAD & 3], 1);
  }
  barrier();
  UNROLLED for (int k = 0; k < 256; k += THREADS) {
    int digit = k + THREAD;
    RESULT(digit * rows + GROUP.x) = counts[digit][0] + counts[digit][1] + counts[digit][2] + counts[digit][3];
  }
}
)glsl";

/// `second` has the inclusive scan of each row of those counts. Lanes find their equals by ballots, and a tile is
/// sorted in shared memory. A thread of the 128 looks after two digits, whose counters share a word.
inline constexpr std::string_view place = R"glsl(
#define ITEMS (4 * BLOCKS)
#define EACH_ITEM(k) UNROLLED for (int k = 0; k < ITEMS; ++k)
#define COUNTER(digit) bitfieldExtract(counters[SUBGROUP][(digit) >> 1], int((digit) & 1) * 16, 16)
shared uint counters[SUBGROUPS][128], sorted[TILE];
shared int moves[256];
uint digit_of(uint key) { return bitfieldExtract(key ^ 0x80000000u, stage, 8); }
int ends(int digit, int group) { return group < 0 ? 0 : AT(second, digit * rows + group); }
void main() {
  int total, evens = ends(2 * THREAD, rows - 1), before = scan_threads(evens + ends(2 * THREAD + 1, rows - 1), total);
  ivec2 next = before + ivec2(ends(2 * THREAD, GROUP.x - 1), evens + ends(2 * THREAD + 1, GROUP.x - 1));
  EACH_TILE {
    Input first = Input(ADDRESS(source, start + SUBGROUP * LANES * ITEMS + LANE));
    uint keys[ITEMS], ranks[ITEMS];
    EACH_ITEM(k) keys[k] = first.words[k * LANES];
    for (int row = 0; row < SUBGROUPS; ++row) counters[row][THREAD] = 0;
    barrier();
    EACH_ITEM(k) {
      uint digit = digit_of(keys[k]);
      uvec4 equals = subgroupBallot(true);
      UNROLLED for (int bit = 0; bit < 8; ++bit) {
        int vote = bitfieldExtract(int(digit), bit, 1);
        equals &= ~(subgroupBallot(vote != 0) ^ uint(vote));
      }
      uint rank = subgroupBallotExclusiveBitCount(equals);
      ranks[k] = COUNTER(digit) + rank;
      subgroupBarrier();
      if (rank == 0) atomicAdd(counters[SUBGROUP][digit >> 1], subgroupBallotBitCount(equals) << (digit & 1) * 16);
      subgroupBarrier();
    }
    barrier();
    uint both = 0;
    for (int row = 0; row < SUBGROUPS; ++row) both += counters[row][THREAD];
    ivec2 counts = ivec2(both & 0xFFFF, both >> 16), places = ivec2(0, counts.x) + scan_threads(counts.x + counts.y, total);
    both = places.x | places.y << 16;
    for (int row = 0; row < SUBGROUPS; ++row) {
      uint own = counters[row][THREAD];
      counters[row][THREAD] = both;
      both += own;
    }
    moves[2 * THREAD] = next.x - places.x, moves[2 * THREAD + 1] = next.y - places.y;
    next += counts;
    barrier();
    EACH_ITEM(k) sorted[COUNTER(digit_of(keys[k])) + ranks[k]] = keys[k];
    barrier();
    EACH_ITEM(k) {
      uint key = sorted[k * THREADS + THREAD];
      RESULT(moves[digit_of(key)] + k * THREADS + THREAD) = key;
    }
  }
}
)glsl";

/// A subgroup takes a row of `source`, and multiplies it by `second`.
inline constexpr std::string_view product = R"glsl(
layout(buffer_reference, buffer_reference_align = 16) restrict readonly buffer Pairs { uvec4 at[]; };
layout(buffer_reference, buffer_reference_align = 8) buffer Real { double value; };
dvec2 pair_of(uvec4 words) { return dvec2(packDouble2x32(words.xy), packDouble2x32(words.zw)); }
void main() {
  int row = GROUP.x * SUBGROUPS + SUBGROUP;
  if (row >= rows) return;
  dvec2 sums = dvec2(0);
  for (int first = 0; first < columns; first += 2 * BLOCKS * LANES) {
    Pairs left = Pairs(ADDRESS(source, 2 * (row * columns + first + 2 * LANE)));
    Pairs right = Pairs(ADDRESS(second, 2 * (first + 2 * LANE)));
    EACH(k) sums += pair_of(left.at[k * LANES]) * pair_of(right.at[k * LANES]);
  }
  double sum = subgroupAdd(sums.x + sums.y);
  if (LANE == 0) Real(ADDRESS(target, 2 * row)).value = sum;
}
)glsl";

}  // namespace bench::glsl::tile_shaders
