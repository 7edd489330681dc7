// Where a window wraps around, the launch before it is asked for slabs beyond the array's ends, as if the array went
// on. It then never has to jump to the other end, which would make all the launches before it start again.
#include "cpu/band.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/host/cache_hints.hpp"
#include "runtime/host/sweep.hpp"
#include "runtime/kernels/argument_block.hpp"
#include "runtime/memory/borders.hpp"

namespace sheen::detail::cpu {
namespace {

constexpr int longest_piece = 512;

std::size_t padded_length(int columns) { return kernel_abi::plane_length(columns); }

}  // namespace

bool is_in_step(const launch& work) {
  return work.extents.rank > 1 && work.outputs.size() == 1 &&
         std::ranges::all_of(work.arguments, [&](const launch_argument& each) {
           return each.read.kind == read_kind::gather || each.extents == work.extents;
         });
}

const vector_kernel* vector_kernel_for(const launch& work) {
  return work.kernel->vectors != nullptr && is_in_step(work) ? work.kernel->vectors() : nullptr;
}

std::optional<slab_layout> layout_in_band(const launch& work, int argument) {
  const launch_argument& given = work.arguments[argument];
  if (const vector_kernel* vectors = vector_kernel_for(work)) {
    const auto read = std::ranges::find(vectors->inputs, argument, &vector_input::argument);
    return read == vectors->inputs.end() ? std::nullopt : std::optional(slab_layout(given, read->size));
  }
  return given.read.kind == read_kind::window ? std::optional(slab_layout(given, 0)) : std::nullopt;
}

band::band(std::span<const launch> chain)
    : rank_(chain[0].extents.rank), extents_(by_slabs(chain[0].extents.extents, rank_, 1)) {
  std::size_t widest = 0;
  for (const launch& work : chain) {
    levels_.push_back(prepare(work));
    widest = std::max(widest, work.element_bytes());
    int reach = 0;
    for (const launch_argument& each : work.arguments) reach = std::max(reach, each.read.window.radius[0]);
    lead_ += reach;
  }
  spare_row_.emplace(padded_length(extents_.x) * widest);
}

band::level band::prepare(const launch& work) const {
  level made;
  made.work = &work;
  made.vectors = vector_kernel_for(work);
  for (int at = 0; at < std::ssize(work.arguments); ++at) {
    const launch_argument& given = work.arguments[at];
    made.arguments.push_back(host::whole_argument(given));
    const std::optional<slab_layout> form = layout_in_band(work, at);
    if (given.read.kind == read_kind::gather || (made.vectors != nullptr && !form)) continue;
    if (form) {
      made.arguments.back().row_stride = form->pitch;
      made.arguments.back().plane_stride = form->plane_length;
    }
    made.inputs.push_back({.argument = at,
                           .array = given.is_produced ? std::nullopt : std::optional(elements_of(given)),
                           .kept = form ? std::make_unique<slabs>(*form) : nullptr});
  }
  if (made.vectors != nullptr) prepare_vectors(made);
  return made;
}

void band::prepare_vectors(level& made) const {
  for (const vector_input& each : made.vectors->inputs) {
    const auto found = std::ranges::find(made.inputs, each.argument, &input::argument);
    vector_source& source = made.sources.emplace_back();
    if (found == made.inputs.end()) continue;
    const host_position& away = each.distance;
    source = {.kept = found->kept.get(),
              .slabs_away = rank_ > 2 ? away.z : away.y,
              .offset = found->kept->form().offset_of(rank_ > 2 ? away.y : 0, away.x, each.offset),
              .row_size = found->kept->form().pitch * static_cast<std::ptrdiff_t>(found->kept->form().unit)};
  }
  made.neighbours.resize(made.sources.size());
  const std::vector<std::uint64_t> no_addresses(made.work->arguments.size() + 1);
  const argument_block block(made.work->kernel->describe(), *made.work, no_addresses);
  std::memcpy(made.block.data(), block.bytes().data(), std::min(block.bytes().size(), sizeof made.block));
}

int band::within(int slab) const { return static_cast<int>(source_of(slab, extents_.z, kernel_abi::border::wrap)); }

int band::centre_of(const slabs& kept, int slab) const {
  return kept.form().edge == kernel_abi::border::wrap ? slab : within(slab);
}

host_position band::position_of(int slab, int y, int x) const {
  return {.z = rank_ > 2 ? within(slab) : 0, .y = rank_ > 2 ? y : within(slab), .x = x};
}

void band::compute(int first, int last, const target_run& output) {
  for (int slab = first; slab < last; ++slab) {
    bring_into_view(static_cast<int>(levels_.size()) - 1, slab);
    compute_slab(levels_.back(), slab, output + first_of(slab), extents_.x, false);
  }
}

// NOLINTBEGIN(misc-no-recursion): once for each launch.
void band::bring_into_view(int which, int slab) {
  for (const input& each : levels_[which].inputs) {
    if (!each.kept) continue;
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
    compute_slab(levels_[which - 1], slab, wanted.kept->row(slab, 0), wanted.kept->form().pitch, true);
  }
  wanted.kept->fill_borders(slab);
}
// NOLINTEND(misc-no-recursion)

void band::compute_slab(level& it, int slab, target_run to, std::ptrdiff_t pitch, bool may_overrun) {
  const std::size_t size = it.work->element_bytes();
  const std::size_t unit = it.vectors != nullptr ? it.vectors->plane_unit : size;
  const bool is_direct = to.unit == unit && (it.vectors == nullptr || may_overrun || extents_.x % lane_count == 0);
  const target_run spare{spare_row_->data(), size, unit, padded_length(extents_.x)};
  for (int y = 0; y < extents_.y; ++y, to = to + pitch) {
    const target_run& made = is_direct ? to : spare;
    it.vectors != nullptr ? run_vector_loop(it, slab, y, made) : run_host_loop(it, slab, y, made);
    if (!is_direct) copy_elements(to, spare.readable(), extents_.x);
  }
}

void band::run_vector_loop(level& it, int slab, int y, const target_run& to) const {
  for (std::size_t at = 0; at < it.sources.size(); ++at) {
    const auto& [kept, slabs_away, offset, row_size] = it.sources[at];
    if (kept != nullptr)
      it.neighbours[at] = kept->start_of(centre_of(*kept, slab) + slabs_away) + offset + (y * row_size);
  }
  it.vectors->loop({.inputs = it.neighbours.data(),
                    .output = to.data,
                    .plane_length = static_cast<std::ptrdiff_t>(to.plane_length),
                    .block = it.block.data(),
                    .first = position_of(slab, y, 0),
                    .count = extents_.x + lane_count - 1});
}

// The last launch reads from the cache alone. Between the pieces of its row, it asks for what the first will read
// next, and for its own next row.
void band::run_host_loop(level& it, int slab, int y, const target_run& to) const {
  const bool looks_ahead = &it == &levels_.back();
  const int piece_length = looks_ahead ? longest_piece : extents_.x;
  for (int x = 0; x < extents_.x; x += piece_length) {
    const int count = std::min(piece_length, extents_.x - x);
    const std::ptrdiff_t in_slab = (std::ptrdiff_t{y} * extents_.x) + x;
    if (looks_ahead) {
      prefetch_inputs(first_of(slab + lead_ + 1) + in_slab, count);
      host::prefetch((to + x).data, extents_.x * to.unit, count * to.unit);
    }
    for (const input& each : it.inputs) {
      it.arguments[each.argument].data = each.kept ? (each.kept->row(centre_of(*each.kept, slab), y) + x).data
                                                   : (*each.array + first_of(slab) + in_slab).data;
    }
    void* const output = (to + x).data;
    it.work->kernel->host_loop(&output, it.arguments.data(), position_of(slab, y, x), count);
  }
}

void band::prefetch_inputs(std::ptrdiff_t first, int count) const {
  for (const input& each : levels_.front().inputs) {
    const source_run& array = *each.array;
    for (std::size_t offset = 0; offset < array.element_size; offset += array.unit)
      host::prefetch(array.field(offset), first * array.unit, count * array.unit);
  }
}

}  // namespace sheen::detail::cpu
