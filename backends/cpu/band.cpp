// Where a window wraps around, the launch before it is asked for slabs beyond the array's ends, as if the array went
// on. It then never has to jump to the other end, which would make all the launches before it start again.
#include "cpu/band.hpp"

#include <algorithm>
#include <cstring>

#include "cpu/sweep.hpp"
#include "runtime/argument_block.hpp"
#include "runtime/borders.hpp"

namespace sheen::detail::cpu {
namespace {

std::size_t padded_length(int columns) { return generator::plane_length(columns); }

}  // namespace

bool is_in_step(const launch& work) {
  return work.extents.rank > 1 && std::ranges::all_of(work.arguments, [&](const launch_argument& each) {
           return each.read.kind == read_kind::gather || each.extents == work.extents;
         });
}

const lane_kernel* lanes_for(const launch& work) {
  return work.kernel->lanes != nullptr && is_in_step(work) ? work.kernel->lanes() : nullptr;
}

std::optional<slab_layout> layout_in_band(const launch& work, int argument) {
  const launch_argument& given = work.arguments[argument];
  if (const lane_kernel* lanes = lanes_for(work)) {
    const auto read = std::ranges::find(lanes->inputs, argument, &lane_input::argument);
    return read == lanes->inputs.end() ? std::nullopt : std::optional(slab_layout(given, read->size));
  }
  return given.read.kind == read_kind::window ? std::optional(slab_layout(given, 0)) : std::nullopt;
}

band::band(std::span<const launch> chain)
    : rank_(chain[0].extents.rank), extents_(by_slabs(chain[0].extents.extents, rank_, 1)) {
  std::size_t widest = 0;
  for (const launch& work : chain) {
    levels_.push_back(prepare(work));
    widest = std::max(widest, work.kernel->element_size);
  }
  spare_row_.emplace(padded_length(extents_.x) * widest);
}

band::level band::prepare(const launch& work) {
  level made;
  made.work = &work;
  made.lanes = lanes_for(work);
  for (int at = 0; at < std::ssize(work.arguments); ++at) {
    const launch_argument& given = work.arguments[at];
    made.arguments.push_back(whole_argument(given));
    const std::optional<slab_layout> form = layout_in_band(work, at);
    if (given.read.kind == read_kind::gather || (made.lanes != nullptr && !form)) continue;
    made.inputs.push_back({.argument = at,
                           .array = given.is_produced ? std::nullopt : std::optional(elements_of(given)),
                           .kept = form ? std::make_unique<slabs>(*form) : nullptr});
  }
  if (made.lanes != nullptr) prepare_lanes(made);
  return made;
}

void band::prepare_lanes(level& made) {
  for (const lane_input& each : made.lanes->inputs) {
    const auto found = std::ranges::find(made.inputs, each.argument, &input::argument);
    made.sources.push_back(found == made.inputs.end() ? nullptr : found->kept.get());
  }
  made.neighbours.resize(made.sources.size());
  const std::vector<std::uint64_t> no_addresses(made.work->arguments.size() + 1);
  const argument_block block(made.work->kernel->describe(), *made.work, no_addresses);
  std::memcpy(made.block.data(), block.bytes().data(), std::min(block.bytes().size(), sizeof made.block));
}

int band::within(int slab) const { return static_cast<int>(source_of(slab, extents_.z, generator::border::wrap)); }

void band::compute(int first, int last, const target_run& output) {
  for (int slab = first; slab < last; ++slab) {
    bring_into_view(static_cast<int>(levels_.size()) - 1, slab);
    for (int y = 0; y < extents_.y; ++y) compute_row(levels_.back(), slab, y, output + first_of_row(slab, y), false);
  }
}

// NOLINTBEGIN(misc-no-recursion): once for each launch.
void band::bring_into_view(int which, int slab) {
  for (const input& each : levels_[which].inputs) {
    if (!each.kept) continue;
    const bool goes_on = each.kept->form().edge == generator::border::wrap;
    const int centre = goes_on ? slab : within(slab);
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
  if (!wanted.array) bring_into_view(which - 1, slab);
  for (int y = 0; y < extents_.y; ++y) {
    if (wanted.array) {
      copy_elements(wanted.kept->row(slab, y), *wanted.array + first_of_row(slab, y), extents_.x);
    } else {
      compute_row(levels_[which - 1], slab, y, wanted.kept->row(slab, y), true);
    }
  }
  wanted.kept->fill_borders(slab);
}
// NOLINTEND(misc-no-recursion)

void band::compute_row(level& it, int slab, int y, const target_run& to, bool may_overrun) {
  point_at(it, slab, y);
  const std::size_t size = it.work->kernel->element_size;
  const std::size_t unit = it.lanes != nullptr ? it.lanes->plane_unit : size;
  const bool is_direct = to.unit == unit && (it.lanes == nullptr || may_overrun || extents_.x % lane_count == 0);
  const target_run made = is_direct ? to : target_run{spare_row_->data(), size, unit, padded_length(extents_.x)};
  const host_position first{.z = rank_ > 2 ? within(slab) : 0, .y = rank_ > 2 ? y : within(slab), .x = 0};
  if (it.lanes != nullptr) {
    it.lanes->loop({.inputs = it.neighbours.data(),
                    .output = made.data,
                    .plane_length = static_cast<std::ptrdiff_t>(made.plane_length),
                    .block = it.block.data(),
                    .first = first,
                    .count = extents_.x + lane_count - 1});
  } else {
    it.work->kernel->host_loop(made.data, it.arguments.data(), first, extents_.x);
  }
  if (!is_direct) copy_elements(to, made.readable(), extents_.x);
}

void band::point_at(level& it, int slab, int y) const {
  const int real = within(slab);
  const auto centre_of = [&](const slabs& kept) { return kept.form().edge == generator::border::wrap ? slab : real; };
  for (std::size_t at = 0; at < it.sources.size(); ++at) {
    if (it.sources[at] == nullptr) continue;
    const lane_input& read = it.lanes->inputs[at];
    const host_position& away = read.distance;
    const slabs& kept = *it.sources[at];
    const target_run row =
        rank_ > 2 ? kept.row(centre_of(kept) + away.z, y + away.y) : kept.row(centre_of(kept) + away.y, 0);
    it.neighbours[at] = (row + away.x).field(read.offset);
  }
  if (it.lanes != nullptr) return;
  for (const input& each : it.inputs) {
    host_argument& argument = it.arguments[each.argument];
    if (each.kept) {
      argument.data = each.kept->row(centre_of(*each.kept), y).data;
      argument.row_stride = each.kept->form().pitch;
      argument.plane_stride = each.kept->form().plane_length;
    } else if (each.array) {
      argument.data = (*each.array + first_of_row(slab, y)).data;
    }
  }
}

}  // namespace sheen::detail::cpu
