#include "runtime/interpreter/history.hpp"

#include <utility>

namespace sheen::detail::interpreter {

conflict history::add(std::size_t first, std::size_t size, access_kind kind, access made) {
  if (size < 4 && cells_[first / 4].bytes == 0) split(first / 4);
  conflict worst;
  for (std::size_t byte = first; byte < first + size;) {
    const std::uint32_t bytes = cells_[byte / 4].bytes;
    const conflict found = add_to_cell(cells_[bytes != 0 ? bytes + (byte % 4) : byte / 4], kind, made);
    if (found.kind > worst.kind) {
      worst = found;
      worst.byte = byte;
    }
    byte += bytes != 0 ? 1 : 4;
  }
  return worst;
}

bool history::is_set(std::size_t byte) const {
  const cell& word = cells_[byte / 4];
  return is_set(word.bytes != 0 ? cells_[word.bytes + (byte % 4)] : word);
}

bool history::is_set(const cell& it) const {
  return starts_set_ || is_current(it.write) ||
         is_current(witnesses_[it.since_write[std::to_underlying(access_kind::atomic_write)]][0]);
}

conflict history::add_to_cell(cell& it, access_kind kind, access made) {
  const auto races_with = [&](access other) { return is_current(other) && !order_->precedes(other, made.thread); };
  if (races_with(it.write)) return {.kind = conflict::race, .other = it.write, .other_kind = access_kind::write};

  const access_kind kept_as = kind == access_kind::atomic_update ? access_kind::atomic_write : kind;
  for (const access_kind other_kind : {access_kind::read, access_kind::atomic_read, access_kind::atomic_write}) {
    const std::uint32_t others = it.since_write[std::to_underlying(other_kind)];
    const bool conflicts = kind == access_kind::write ||
                           (kept_as == access_kind::read && other_kind == access_kind::atomic_write) ||
                           (kept_as == access_kind::atomic_write && other_kind == access_kind::read);
    if (others == 0 || !conflicts) continue;
    for (const access other : witnesses_[others]) {
      if (races_with(other)) return {.kind = conflict::race, .other = other, .other_kind = other_kind};
    }
    if (kind == access_kind::write) witnesses_[others] = {};
  }

  if (kind == access_kind::write) {
    it.write = made;
    return {};
  }
  const bool reads_unset = kind != access_kind::atomic_write && !is_set(it);
  add_witness(it.since_write[std::to_underlying(kept_as)], made);
  return {.kind = reads_unset ? conflict::unset : conflict::none};
}

void history::add_witness(std::uint32_t& which, access made) {
  if (which == 0) {
    which = witnesses_.size();
    witnesses_.emplace_back();
  }
  auto& [latest, other_thread, other_subgroup, other_group] = witnesses_[which];
  if (latest.time < order_->group_start()) {
    other_group = latest;
  } else if (latest.thread != made.thread) {
    other_thread = latest;
    if (order_->subgroup_of(latest.thread) != order_->subgroup_of(made.thread)) other_subgroup = latest;
  }
  latest = made;
}

void history::split(std::size_t word) {
  const std::size_t first = cells_.size();
  for (int byte = 0; byte < 4; ++byte) {
    cell part = cells_[word];
    for (std::uint32_t& others : part.since_write) {
      if (others == 0) continue;
      witnesses_.push_back(witnesses_[others]);
      others = witnesses_.size() - 1;
    }
    cells_.push_back(part);
  }
  cells_[word].bytes = first;
}

}  // namespace sheen::detail::interpreter
