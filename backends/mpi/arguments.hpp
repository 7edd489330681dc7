// Any rank may take any item, so a stream's results would depend on chance if the ranks bound different arguments.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "mpi/communicator.hpp"
#include "runtime/graph/evaluator.hpp"

namespace sheen::detail::mpi {

/// A value or the elements of an array, which the steps own.
struct bound_bytes {
  const char* step = "";
  std::span<const std::byte> bytes = {};
  std::vector<std::byte> mask = {};  ///< The bits of an element that hold numbers. Empty if all do.
};

/// All that device steps have been given, but for the functions of `over` and `groups`. It waits for their arrays.
std::vector<bound_bytes> bound_to(std::span<const section> stations);

/// Collective. Once all has been compared, it throws `error` on each rank that differs from rank 0.
void require_same(const communicator& ranks, std::span<const bound_bytes> own);

}  // namespace sheen::detail::mpi
