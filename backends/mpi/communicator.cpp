#include "mpi/communicator.hpp"

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <thread>

namespace sheen::detail::mpi {
namespace {

// MPI counts in `int`, and a rank that has no room for an array must still be able to take its pieces.
constexpr std::size_t piece_size = std::size_t{4} << 20;

int piece_at(std::size_t done, std::size_t size) { return static_cast<int>(std::min(piece_size, size - done)); }

/// Room for one piece, or null for no bytes. MPI pins what it is given, which fails for memory that a driver has
/// mapped.
auto staging_for(std::size_t size) {
  return size == 0 ? nullptr : std::make_unique_for_overwrite<std::byte[]>(piece_at(0, size));
}

void require_threads() {
  int started = 0, finished = 0, level = MPI_THREAD_SINGLE;
  MPI_Initialized(&started);
  MPI_Finalized(&finished);
  if (started != 0 && finished == 0) MPI_Query_thread(&level);
  if (level != MPI_THREAD_MULTIPLE) {
    throw error("sheen: a stream over ranks runs between MPI_Init_thread with MPI_THREAD_MULTIPLE and MPI_Finalize");
  }
}

}  // namespace

struct link::header {
  enum class kind : std::uint32_t { array, failure, end };
  kind what = kind::end;
  shape extents = {};
  std::uint32_t element_size = 0;
  std::uint64_t size = 0;
};

void link::send(const untyped_array& array) const {
  send({.what = header::kind::array,
        .extents = array.extents(),
        .element_size = static_cast<std::uint32_t>(array.element_size()),
        .size = array.count() * array.element_size()},
       array.read(), array.is_mapped());
}

void link::send_failure(const std::string& message) const {
  send({.what = header::kind::failure, .size = message.size()}, message.data(), false);
}

void link::send_end() const { send({}, nullptr, false); }

void link::send(const header& front, const void* contents, bool is_mapped) const {
  const auto staging = staging_for(is_mapped ? front.size : 0);
  MPI_Send(&front, sizeof front, MPI_BYTE, peer_, tag_, handle_);
  for (std::size_t done = 0; done < front.size; done += piece_size) {
    const void* piece = static_cast<const std::byte*>(contents) + done;
    if (is_mapped) piece = std::memcpy(staging.get(), piece, piece_at(done, front.size));
    MPI_Send(piece, piece_at(done, front.size), MPI_BYTE, peer_, tag_, handle_);
  }
}

std::optional<untyped_array> link::receive() const {
  const header front = await_header();
  if (front.what == header::kind::end) return std::nullopt;
  std::string message;
  untyped_array array(front.extents, front.element_size, nullptr);
  void* contents = nullptr;
  try {
    if (front.what == header::kind::failure) {
      message.resize(front.size);
      contents = message.data();
    } else if (front.size != 0) {
      array = untyped_array(front.extents, front.element_size);
      contents = array.write();
    }
  } catch (...) {
    receive_contents(nullptr, front.size, false);
    throw;
  }
  receive_contents(contents, front.size, array.is_mapped());
  if (front.what == header::kind::failure) throw rank_failure(message);
  return array;
}

// MPI waits by spinning, which would take a core from the kernels for each idle link. These naps add a sixteenth to a
// wait at most.
link::header link::await_header() const {
  using namespace std::chrono_literals;
  header front;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Irecv(&front, sizeof front, MPI_BYTE, peer_, tag_, handle_, &request);
  const auto start = std::chrono::steady_clock::now();
  for (int arrived = 0; MPI_Test(&request, &arrived, MPI_STATUS_IGNORE), arrived == 0;) {
    const std::chrono::nanoseconds waited = std::chrono::steady_clock::now() - start;
    std::this_thread::sleep_for(std::clamp<std::chrono::nanoseconds>(waited / 16, 10us, 2ms));
  }
  return front;
}

/// Discards them if `contents` is null.
void link::receive_contents(void* contents, std::size_t size, bool is_mapped) const noexcept {
  const auto staging = staging_for(contents == nullptr || is_mapped ? size : 0);
  for (std::size_t done = 0; done < size; done += piece_size) {
    std::byte* const piece = staging ? staging.get() : static_cast<std::byte*>(contents) + done;
    MPI_Recv(piece, piece_at(done, size), MPI_BYTE, peer_, tag_, handle_, MPI_STATUS_IGNORE);
    if (is_mapped) std::memcpy(static_cast<std::byte*>(contents) + done, piece, piece_at(done, size));
  }
}

communicator::communicator(MPI_Comm original) {
  require_threads();
  int joins_two_groups = 0;
  if (original != MPI_COMM_NULL) MPI_Comm_test_inter(original, &joins_two_groups);
  if (original == MPI_COMM_NULL || joins_two_groups != 0 || MPI_Comm_dup(original, &handle_) != MPI_SUCCESS) {
    throw error("sheen: a stream over ranks needs a communicator of one group that this rank belongs to");
  }
  MPI_Comm_set_errhandler(handle_, MPI_ERRORS_ARE_FATAL);
  MPI_Comm_rank(handle_, &rank_);
  MPI_Comm_size(handle_, &size_);
}

communicator::~communicator() { MPI_Comm_free(&handle_); }

std::string communicator::broadcast(std::string text, int root) const {
  int length = static_cast<int>(std::min(text.size(), piece_size));
  MPI_Bcast(&length, 1, MPI_INT, root, handle_);
  text.resize(length);
  MPI_Bcast(text.data(), length, MPI_CHAR, root, handle_);
  return text;
}

std::optional<int> communicator::first_with(bool condition) const {
  int lowest = condition ? rank_ : size_;
  MPI_Allreduce(MPI_IN_PLACE, &lowest, 1, MPI_INT, MPI_MIN, handle_);
  return lowest < size_ ? std::optional(lowest) : std::nullopt;
}

}  // namespace sheen::detail::mpi
