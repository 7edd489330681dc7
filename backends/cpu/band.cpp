// Where a window wraps around, the launch before it is asked for slabs beyond the array's ends, as if the array went
// on. It then never has to jump to the other end, which would make all the launches before it start again.
#include "cpu/band.hpp"

#include <algorithm>
#include <bit>

#include "runtime/memory/borders.hpp"

namespace sheen::detail::cpu {
namespace {

// In bytes. In a shorter row, the padded copies of its ends cost more than one of the whole.
constexpr std::size_t long_row_size = 2048;

}  // namespace

bool is_in_step(const launch& work) {
  return work.extents.rank > 1 && work.outputs.size() == 1 &&
         std::ranges::all_of(work.arguments, [&](const launch_argument& each) {
           return each.read.kind == read_kind::gather || each.extents == work.extents;
         });
}

bool reads_in_place(const launch& work) {
  return work.extents.rank == 2 && std::ranges::all_of(work.arguments, [&](const launch_argument& each) {
           const std::size_t unit = each.plane_unit != 0 ? each.plane_unit : each.element_size;
           return each.read.kind == read_kind::gather ||
                  (!each.is_produced && each.plane_unit == each.read.plane_unit &&
                   (each.read.window.radius[1] == 0 || work.extents.extents[1] * unit >= long_row_size));
         });
}

band::level::level(const prepared_launch& shared) {
  const launch& work = *shared.work;
  if (reads_in_place(work)) {
    in_place.emplace(shared);
    return;
  }
  kernel.emplace(shared);
  for (int at = 0; at < std::ssize(work.arguments); ++at) {
    const launch_argument& given = work.arguments[at];
    if (given.read.kind == read_kind::gather) continue;
    inputs.push_back({.argument = at,
                      .array = given.is_produced ? std::nullopt : std::optional(elements_of(given)),
                      .kept = std::make_unique<slabs>(slab_layout(given))});
  }
}

band::band(const std::deque<prepared_launch>& chain)
    : rank_(chain[0].work->extents.rank), extents_(by_slabs(chain[0].work->extents.extents, rank_, 1)) {
  // The arrays in memory, each with the slabs by which its use is ahead of the first launch's output.
  std::vector<std::pair<source_run, int>> arrays;
  std::vector<int> lags;
  for (const prepared_launch& shared : chain) {
    levels_.emplace_back(shared);
    int lag = lags.empty() ? 0 : lags.back();
    for (const launch_argument& each : shared.work->arguments) lag += each.is_produced ? each.read.window.radius[0] : 0;
    lags.push_back(lag);
    for (const launch_argument& each : shared.work->arguments) {
      if (each.read.kind != read_kind::gather && !each.is_produced)
        arrays.emplace_back(elements_of(each), each.read.window.radius[0] - lag);
    }
  }
  arrays.emplace_back(chain.back().elements_of(0).readable(), -lags.back());
  std::erase_if(arrays, [](const auto& each) { return each.first.unit != each.first.element_size; });
  // The later launches read from the cache alone, so each has time to ask for the next slab of one array.
  for (std::size_t next = 0; next < std::min(arrays.size(), levels_.size()); ++next) {
    const std::size_t which = levels_.size() - 1 - next;
    levels_[which].ahead = arrays[next].first;
    levels_[which].lead = arrays[next].second + lags[which] + 1;
  }
}

int band::within(int slab) const { return static_cast<int>(source_of(slab, extents_.z, kernel_abi::border::wrap)); }

int band::centre_of(const slabs& kept, int slab) const {
  return kept.form().edge == kernel_abi::border::wrap ? slab : within(slab);
}

// The last vector of a row goes past its end, so the band's last elements are computed elsewhere.
bool band::compute(int first, int last, const target_run& output) {
  const std::ptrdiff_t length = std::ptrdiff_t{extents_.y} * extents_.x,
                       overrun = -extents_.x & (vector_abi::lane_limit - 1);
  std::optional<host_block> memory;
  for (int slab = first; slab < last && holds_; ++slab) {
    bring_into_view(static_cast<int>(levels_.size()) - 1, slab);
    if ((last - slab - 1) * length >= overrun) {
      compute_slab(levels_.back(), slab, output + first_of(slab), extents_.x);
      continue;
    }
    if (!memory) memory.emplace((length + overrun) * output.element_size);
    const target_run spare{memory->data(), output.element_size, output.unit,
                           static_cast<std::size_t>(length + overrun)};
    compute_slab(levels_.back(), slab, spare, extents_.x);
    copy_elements(output + first_of(slab), spare.readable(), length);
  }
  return holds_;
}

// NOLINTBEGIN(misc-no-recursion): once for each launch.
void band::bring_into_view(int which, int slab) {
  for (const input& each : levels_[which].inputs) {
    const bool goes_on = each.kept->form().edge == kernel_abi::border::wrap;
    const int centre = centre_of(*each.kept, slab);
    const int first = each.kept->centre_on(centre);
    const int last = centre + each.kept->form().radius.z + 1;
    for (int next = first; next < last; ++next) {
      if (goes_on || next == within(next)) fill(which, each, next);
    }
    for (int next = first; next < last && !goes_on; ++next) {
      if (next != within(next)) each.kept->fill_beyond(next);
    }
  }
}

void band::fill(int which, const input& wanted, int slab) {
  if (wanted.array) {
    const source_run first = *wanted.array + first_of(slab);
    for (std::ptrdiff_t y = 0; y < extents_.y; ++y)
      copy_elements(wanted.kept->row(slab, y), first + (y * extents_.x), extents_.x);
  } else {
    bring_into_view(which - 1, slab);
    compute_slab(levels_[which - 1], slab, wanted.kept->row(slab, 0), wanted.kept->form().pitch);
  }
  wanted.kept->fill_borders(slab);
}
// NOLINTEND(misc-no-recursion)

void band::compute_slab(level& it, int slab, const target_run& to, std::ptrdiff_t pitch) {
  if (!holds_) return;
  if (it.in_place) {
    holds_ = it.in_place->compute(first_of(slab), first_of(slab) + extents_.x, {&to, 1},
                                  -extents_.x & (vector_abi::lane_limit - 1));
    return;
  }
  kernel_call& kernel = *it.kernel;
  kernel.work.rows = extents_.y;
  kernel.work.columns = kernel.work.row_length = extents_.x;
  if (it.ahead.data != nullptr) {
    kernel.work.ahead = std::bit_cast<std::uintptr_t>((it.ahead + first_of(slab + it.lead)).data);
    kernel.work.ahead_step = static_cast<std::int64_t>(it.ahead.unit);
  }
  for (const input& each : it.inputs)
    kernel.set_input(each.argument, each.kept->corner(), each.kept->form().pitch, each.kept->offsets());
  kernel.set_output(0, to, pitch);
  kernel.move_to({.z = rank_ > 2 ? within(slab) : 0, .y = rank_ > 2 ? 0 : within(slab), .x = 0});
  holds_ = kernel.run();
}

}  // namespace sheen::detail::cpu
