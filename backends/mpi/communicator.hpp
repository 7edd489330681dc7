// All the messages between ranks. If MPI itself fails, it ends the job with its own message.
#pragma once

#include <mpi.h>

#include <optional>
#include <string>

#include <sheen/detail/runtime/untyped_array.hpp>
#include <sheen/error.hpp>

namespace sheen::detail::mpi {

/// Its message already names the rank.
struct rank_failure : error {
  using error::error;
};

/// One thread's connection to a thread of another rank. The two take turns: each array is answered by an array or a
/// failure.
class link {
 public:
  link(MPI_Comm handle, int peer, int tag) : handle_(handle), peer_(peer), tag_(tag) {}

  /// If this throws, it has sent nothing.
  void send(const untyped_array& array) const;
  void send_failure(const std::string& message) const;
  void send_end() const;

  /// Gives nothing at the end, and throws a `rank_failure` that was sent. Whatever it throws, it has taken the message.
  [[nodiscard]] std::optional<untyped_array> receive() const;

 private:
  struct header;
  void send(const header& front, const void* contents, bool is_mapped) const;
  [[nodiscard]] header await_header() const;
  void receive_contents(void* contents, std::size_t size, bool is_mapped) const noexcept;

  MPI_Comm handle_;
  int peer_, tag_;
};

/// A copy of the program's communicator, so that their messages cannot mix. All but `to` are collective.
class communicator {
 public:
  /// Throws `error` if MPI is not ready for threads.
  explicit communicator(MPI_Comm original);
  communicator(const communicator&) = delete;
  communicator& operator=(const communicator&) = delete;
  ~communicator();

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] link to(int peer, int tag) const { return {handle_, peer, tag}; }

  /// The text that rank `root` gives.
  [[nodiscard]] std::string broadcast(std::string text, int root) const;

  /// The lowest rank that gives true.
  [[nodiscard]] std::optional<int> first_with(bool condition) const;

 private:
  MPI_Comm handle_ = MPI_COMM_NULL;
  int rank_ = 0, size_ = 0;
};

}  // namespace sheen::detail::mpi
