// What <sheen/mpi.hpp> asks of backends/mpi.
#pragma once

#include <mpi.h>

#include <span>
#include <stop_token>
#include <string_view>

#include <sheen/detail/operation.hpp>
#include <sheen/detail/recipe.hpp>

namespace sheen::detail::mpi {

struct untyped_stream {
  const recipe* steps;
  std::span<const operation> plan;
  std::string_view type;  ///< Any text that differs between chains of different types.
};

bool run(const untyped_stream& stream, backend& device, MPI_Comm members, const std::stop_token& stop);

}  // namespace sheen::detail::mpi
