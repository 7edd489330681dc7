// The Matrix Market format of NIST, for sparse matrices.
#pragma once

#include <string_view>
#include <vector>

#include "sparse/solver.hpp"

namespace examples::sparse {

struct entry {
  int row, column;
  double value;
};

/// Entries at one place add up. Throws `std::runtime_error` unless the matrix is symmetric.
matrix compressed(int rows, std::vector<entry> entries);

/// Takes a square matrix in coordinate form, of reals or integers, that is symmetric or has both its halves. Throws
/// `std::runtime_error` with the line otherwise.
matrix parse_matrix_market(std::string_view text);

}  // namespace examples::sparse
