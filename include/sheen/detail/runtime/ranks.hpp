// What <sheen/mpi.hpp> asks of backends/mpi.
#pragma once

#include <mpi.h>

#include <stop_token>
#include <string_view>

#include <sheen/detail/runtime/operation.hpp>
#include <sheen/detail/runtime/recipe.hpp>

namespace sheen::detail::mpi {

struct untyped_stream {
  const recipe* steps;
  const chain_plan* plan;
  std::string_view type;  ///< Any text that differs between chains of different types.
};

bool run(const untyped_stream& stream, backend& device, MPI_Comm members, const std::stop_token& stop);

}  // namespace sheen::detail::mpi
