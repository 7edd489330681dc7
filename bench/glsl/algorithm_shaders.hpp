// The shaders of `glsl_tuned` for the algorithms on a processor, which follow the preamble of tuned_shaders.hpp. A
// worker is a thread, and takes `columns` consecutive elements.
#pragma once

#include <string_view>

namespace bench::glsl::algorithm_shaders {

/// EACH_RUN declares `run` for each COLUMNS elements of a thread, and `at` for the first of them.
inline constexpr std::string_view workers = R"glsl(
#define WORKER (GROUP.x * THREADS + THREAD)
#define IS_IDLE (WORKER >= rows)
#define EACH_RUN(body) \
  for (int at = WORKER * columns; at < min((WORKER + 1) * columns, extra); at += COLUMNS) { \
    int run[COLUMNS]; \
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
    EACH(j) run[j] += carry;
    carry = run[COLUMNS - 1];
    WRITE(run, COLUMNS, at))
}
)glsl";

inline constexpr std::string_view filter = R"glsl(
void main() {
  if (IS_IDLE) return;
  int next = AT(second, WORKER);
  EACH_RUN(EACH(j) { if (run[j] > 0) target.words[next] = run[j]; next += int(run[j] > 0); })
}
)glsl";

/// One digit of a radix sort. It counts into `[digit, worker]`, or if it PLACES, starts from the scan of that.
inline constexpr std::string_view radix = R"glsl(
#define DIGITS (1 << RADIX)
#define COUNTER(digit) counters[(digit) * THREADS + THREAD]
shared uint counters[DIGITS * THREADS];
void take(int key) {
  uint place = COUNTER((uint(key) ^ 0x80000000u) >> stage & (DIGITS - 1))++;
  if (PLACES == 1) target.words[place] = key;
}
void main() {
  if (IS_IDLE) return;
  for (int digit = 0; digit < DIGITS; ++digit) COUNTER(digit) = PLACES == 1 ? second.words[digit * rows + WORKER] : 0;
  EACH_RUN(EACH(j) take(run[j]);)
  for (int digit = 0; PLACES == 0 && digit < DIGITS; ++digit) target.words[digit * rows + WORKER] = COUNTER(digit);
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
  for (int first = 0; first < columns; first += COLUMNS) {
    EACH(j) sums[j] += row.at[first + j] * Reals(second).at[first + j];
  }
  EACH(j) if (j > 0) sums[0] += sums[j];
  Reals(target).at[WORKER] = sums[0];
}
)glsl";

/// One subgroup, also on a GPU, replaces `target` with the normalised `source`, and puts the greatest change in
/// `second`.
inline constexpr std::string_view normalise = R"glsl(
layout(buffer_reference, buffer_reference_align = 8) buffer Reals { double at[]; };
void main() {
  if (gl_SubgroupID != 0) return;
  const int LANE = int(gl_SubgroupInvocationID);
  double sum = 0, change = 0;
  for (int i = LANE; i < columns; i += LANES) sum += Reals(source).at[i] * Reals(source).at[i];
  double scale = inversesqrt(subgroupAdd(sum));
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
