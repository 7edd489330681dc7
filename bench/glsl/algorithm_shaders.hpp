// The shaders of `glsl_tuned` for the algorithms, which follow the preamble of tuned_shaders.hpp. A worker takes
// `columns` consecutive elements. It is one thread if ALONE, and otherwise the first subgroup of a group.
#pragma once

#include <string_view>

namespace bench::glsl::algorithm_shaders {

/// EACH_RUN declares `run` for each COLUMNS elements of a thread, and `at` for the first of them.
inline constexpr std::string_view workers = R"glsl(
#if ALONE
#define WORKER (GROUP.x * THREADS + THREAD)
#define LANE 0
#define LANES 1
#define IS_IDLE (WORKER >= rows)
#define ALL(x) (x)
#define BEFORE(x) 0
#else
#define WORKER GROUP.x
#define LANE int(gl_SubgroupInvocationID)
#define LANES min(int(gl_SubgroupSize), THREADS)
#define IS_IDLE (gl_SubgroupID != 0)
#define ALL(x) subgroupAdd(x)
#define BEFORE(x) subgroupExclusiveAdd(x)
#endif
#define EACH_RUN(body) \
  for (int turn = WORKER * columns; turn < min((WORKER + 1) * columns, extra); turn += LANES * COLUMNS) { \
    int at = turn + LANE * COLUMNS, run[COLUMNS]; \
    READ(run, COLUMNS, source, at) \
    body \
  }
#define EACH(j) UNROLLED for (int j = 0; j < COLUMNS; ++j)
)glsl";

/// Each worker's sum of TERM(x), in its own word or added to the first.
inline constexpr std::string_view totals = R"glsl(
#define TERM(x) (COUNTS == 1 ? int(x > 0) : x)
void main() {
  if (IS_IDLE) return;
  int sum = 0;
  EACH_RUN(EACH(j) sum += TERM(run[j]);)
  sum = ALL(sum);
  if (LANE != 0) return;
  if (stage == 0) target.words[WORKER] = sum;
  else atomicAdd(target.words[0], sum);
}
)glsl";

/// An exclusive scan of `columns` words in place, with their total after them, by one group.
inline constexpr std::string_view offsets = R"glsl(
shared uint sums[THREADS];
void main() {
  int each = (columns + THREADS - 1) / THREADS, first = THREAD * each, end = min(first + each, columns);
  uint sum = 0;
  for (int i = first; i < end; ++i) sum += target.words[i];
  sums[THREAD] = sum;
  barrier();
  sum = 0;
  for (int i = 0; i < THREAD; ++i) sum += sums[i];
  for (int i = first; i < end; ++i) {
    uint own = target.words[i];
    target.words[i] = sum;
    sum += own;
  }
  if (THREAD == THREADS - 1) target.words[columns] = sum;
}
)glsl";

inline constexpr std::string_view scan = R"glsl(
void main() {
  if (IS_IDLE) return;
  int carry = AT(second, WORKER);
  EACH_RUN(
    EACH(j) if (j > 0) run[j] += run[j - 1];
    int before = carry + BEFORE(run[COLUMNS - 1]);
    carry += ALL(run[COLUMNS - 1]);
    EACH(j) run[j] += before;
    WRITE(run, COLUMNS, at))
}
)glsl";

inline constexpr std::string_view filter = R"glsl(
void main() {
  if (IS_IDLE) return;
  int carry = AT(second, WORKER);
  EACH_RUN(
    int kept = 0;
    EACH(j) kept += int(run[j] > 0);
    int next = carry + BEFORE(kept);
    carry += ALL(kept);
    EACH(j) { if (run[j] > 0) target.words[next] = run[j]; next += int(run[j] > 0); })
}
)glsl";

/// One digit of a radix sort. It counts into `[digit, worker]`, or if it PLACES, starts from the scan of that. Lanes
/// that share their counters find their equals by ballots.
inline constexpr std::string_view radix = R"glsl(
#define DIGITS (1 << RADIX)
#define COUNTER(digit) counters[ALONE == 1 ? (digit) * THREADS + THREAD : (digit)]
shared uint counters[ALONE == 1 ? DIGITS * THREADS : DIGITS];
void take(int key) {
  uint digit = (uint(key) ^ 0x80000000u) >> stage & (DIGITS - 1);
#if ALONE
  uint place = COUNTER(digit)++;
#elif PLACES
  uvec4 equals = subgroupBallot(true);
  UNROLLED for (int bit = 0; bit < RADIX; ++bit) {
    uvec4 set = subgroupBallot((digit >> bit & 1) != 0);
    equals &= (digit >> bit & 1) != 0 ? set : ~set;
  }
  uint place = COUNTER(digit) + subgroupBallotExclusiveBitCount(equals);
  subgroupBarrier();
  if (subgroupBallotFindMSB(equals) == LANE) COUNTER(digit) = place + 1;
  subgroupBarrier();
#else
  uint place = atomicAdd(COUNTER(digit), 1);
#endif
  if (PLACES == 1) target.words[place] = key;
}
void main() {
  if (IS_IDLE) return;
  for (int digit = LANE; digit < DIGITS; digit += LANES)
    COUNTER(digit) = PLACES == 1 ? second.words[digit * rows + WORKER] : 0;
#if ALONE
  EACH_RUN(EACH(j) take(run[j]);)
#else
  subgroupBarrier();
  for (int at = WORKER * columns + LANE; at < (WORKER + 1) * columns; at += LANES) take(AT(source, at));
  subgroupBarrier();
#endif
  for (int digit = LANE; PLACES == 0 && digit < DIGITS; digit += LANES)
    target.words[digit * rows + WORKER] = COUNTER(digit);
}
)glsl";

/// A worker takes a row of `source`, and multiplies it by `second`.
inline constexpr std::string_view product = R"glsl(
layout(buffer_reference, buffer_reference_align = 8) buffer Reals { double at[]; };
void main() {
  if (IS_IDLE) return;
  Reals row = Reals(uint64_t(source) + 8 * uint(WORKER * columns));
  double sums[COLUMNS];
  EACH(j) sums[j] = 0;
  for (int first = 0; first < columns; first += LANES * COLUMNS) {
    EACH(j) sums[j] += row.at[first + j * LANES + LANE] * Reals(second).at[first + j * LANES + LANE];
  }
  EACH(j) if (j > 0) sums[0] += sums[j];
  double sum = ALL(sums[0]);
  if (LANE == 0) Reals(target).at[WORKER] = sum;
}
)glsl";

/// One worker replaces `target` with the normalised `source`, and puts the greatest change in `second`.
inline constexpr std::string_view normalise = R"glsl(
layout(buffer_reference, buffer_reference_align = 8) buffer Reals { double at[]; };
void main() {
  if (IS_IDLE) return;
  double sum = 0, change = 0;
  for (int i = LANE; i < columns; i += LANES) sum += Reals(source).at[i] * Reals(source).at[i];
  double scale = inversesqrt(ALL(sum));
  for (int i = LANE; i < columns; i += LANES) {
    double next = Reals(source).at[i] * scale;
    change = max(change, abs(next - Reals(target).at[i]));
    Reals(target).at[i] = next;
  }
  change = subgroupMax(change);
  if (LANE == 0) Reals(second).at[0] = change;
}
)glsl";

}  // namespace bench::glsl::algorithm_shaders
