// The accesses to each byte of a writable object that a later one could race with.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "runtime/interpreter/ordering.hpp"

namespace sheen::detail::interpreter {

enum class access_kind : std::uint8_t { read, atomic_read, atomic_write, atomic_update, write };

/// What is wrong with an access.
struct conflict {
  enum : std::uint8_t { none, unset, race } kind = none;
  std::size_t byte = 0;
  access other = {};
  access_kind other_kind = access_kind::read;
};

class history {
 public:
  history() = default;

  /// Shared memory begins anew with each group.
  history(std::size_t size, ordering& order, bool is_shared, bool starts_set)
      : order_(&order), is_shared_(is_shared), starts_set_(starts_set), cells_((size + 3) / 4) {}

  /// Records an access to whole words, or to some bytes of one.
  conflict add(std::size_t first, std::size_t size, access_kind kind, access made);

  [[nodiscard]] bool is_set(std::size_t byte) const;

 private:
  /// Of many accesses that do not conflict with each other: the latest, and the latest by another thread, subgroup and
  /// group. If barriers put these before something, they put the rest before it too.
  using witnesses = std::array<access, 4>;

  /// A word, until it is accessed in part. It then has four more cells, one for each byte.
  struct cell {
    access write;
    std::uint32_t since_write[3] = {};  ///< Witnesses of reads, atomic reads and atomic writes. Zero is none.
    std::uint32_t bytes = 0;
  };

  conflict add_to_cell(cell& it, access_kind kind, access made);
  void add_witness(std::uint32_t& which, access made);
  void split(std::size_t word);

  [[nodiscard]] bool is_current(access made) const { return made.time >= (is_shared_ ? order_->group_start() : 1); }
  [[nodiscard]] bool is_set(const cell& it) const;

  ordering* order_ = nullptr;
  bool is_shared_ = false, starts_set_ = false;
  std::vector<cell> cells_;
  std::vector<witnesses> witnesses_ = std::vector<witnesses>(1);
};

}  // namespace sheen::detail::interpreter
