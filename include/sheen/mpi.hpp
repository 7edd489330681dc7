// Streams over the ranks of an MPI job. Link sheen::mpi.
#pragma once

#include <source_location>
#include <stop_token>

#include <sheen/detail/runtime/ranks.hpp>
#include <sheen/sheen.hpp>

namespace sheen::mpi {

/// Runs a stream over all the ranks of a communicator. Each calls this with the same chain and a device of its own,
/// after `MPI_Init_thread` with `MPI_THREAD_MULTIPLE`. The source, the host stages and the sink run on rank 0, whose
/// `stop` is the one that counts. Every rank returns false if the stream was stopped, and throws if any has failed.
#ifdef SHEEN_EDITOR
template <class Element, int Rank> bool run(const chain<Element, Rank>& stream, const device& own,
                                            MPI_Comm ranks = MPI_COMM_WORLD, const std::stop_token& stop = {});
#else
template <class... Steps> bool run(const chain<Steps...>& stream, const device& own, MPI_Comm ranks = MPI_COMM_WORLD,
                                   const std::stop_token& stop = {}) {
  return detail::mpi::run({.steps = &detail::access::unwrap(stream),
                           .plan = &detail::stream_plan<Steps...>(),
                           .type = std::source_location::current().function_name()},
                          *detail::access::unwrap(own), ranks, stop);
}
#endif

}  // namespace sheen::mpi
