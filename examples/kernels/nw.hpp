// Needleman-Wunsch alignment. A score needs those above it and to its left, so the work moves as a wave at two levels:
// a launch fills the blocks of one anti-diagonal, and in a block each thread walks down a few columns, one row behind
// the thread on its left.
#pragma once

#include <algorithm>
#include <array>
#include <sheen/sheen.hpp>
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

#include "runs.hpp"

namespace examples::kernels {

/// `Columns` are a thread's, and `Rows` a block's.
template <int Threads, int Columns, int Rows> struct score_block {
  static constexpr int threads = Threads, columns = Columns, rows = Rows;
};

/// Row and column -1 align the letters of one sequence with nothing.
inline int score_at(matrix<int> scores, int y, int x, int gap) {
  return y < 0 || x < 0 ? -gap * (y + x + 2) : scores[y, x];
}

/// Group 0 has the block at `[block_y, block_x]`, and the others lie above it to the right.
template <class Block>[[= sheen::kernel]] void align(sheen::group<Block::threads> g, std::span<const int> down,
                                                     std::span<const int> across, matrix<const int> similarity,
                                                     matrix<int> scores, int gap, int block_y, int block_x) {
  const int top = (block_y - g.x) * Block::rows;
  const int bottom = std::min(top + Block::rows, scores.extent(0));
  const auto column_of = [&](int thread) { return ((block_x + g.x) * g.size + thread) * Block::columns; };
  const int last_column = scores.extent(1) - 1;
  sheen::per_thread<std::array<int, Block::columns>> letters, above;
  sheen::per_thread<int> corner;

  for (auto t : g.threads()) {
    const int x = column_of(t.x);
    letters[t] = read_run<Block::columns>(as_row(across), 0, x);
    corner[t] = score_at(scores, top - 1, std::min(x - 1, last_column), gap);
    for (int j = 0; j < Block::columns; ++j) above[t][j] = score_at(scores, top - 1, std::min(x + j, last_column), gap);
  }
  for (int front = top; front < bottom + g.size - 1; ++front) {
    for (auto t : g.threads()) {
      const int y = front - t.x;
      const int x = column_of(t.x);
      if (y < top || y >= bottom || x > last_column) continue;
      const int* rewards = &similarity[down[y], 0];
      int west = score_at(scores, y, x - 1, gap);
      int diagonal = std::exchange(corner[t], west);
      for (int j = 0; j < Block::columns; ++j) {
        west = std::max(diagonal + rewards[letters[t][j]], std::max(west, above[t][j]) - gap);
        diagonal = std::exchange(above[t][j], west);
      }
      write_run(scores, y, x, above[t]);
    }
  }
}

template <class Block>
sheen::array<int, 2> needleman_wunsch_by(const sheen::array<int>& down, const sheen::array<int>& across,
                                         const sheen::array<int, 2>& similarity, int gap, sheen::array<int, 2> scores,
                                         const sheen::device& device) {
  const int rows = pieces(down.extent(0), Block::rows);
  const int columns = pieces(across.extent(0), Block::threads * Block::columns);
  for (int diagonal = 0; scores.size() > 0 && diagonal < rows + columns - 1; ++diagonal) {
    const int y = std::min(diagonal, rows - 1);
    const int x = diagonal - y;
    // An input beyond the read-only views is updated in place.
    const auto wave = sheen::step<align<Block>>(gap, y, x).groups(std::min(y + 1, columns - x));
    scores = (sheen::zip(down, across, similarity, std::move(scores)) | wave).run(device);
  }
  return scores;
}

sheen::array<int, 2> needleman_wunsch(const sheen::array<int>& down, const sheen::array<int>& across,
                                      const sheen::array<int, 2>& similarity, int gap, sheen::array<int, 2> scores,
                                      const target& on) {
  if (scores.extent(0) != down.extent(0) || scores.extent(1) != across.extent(0))
    throw std::invalid_argument("the scores' extents are not the lengths of the sequences");
  const auto run =
      on.gpu_shapes ? needleman_wunsch_by<score_block<32, 4, 128>> : needleman_wunsch_by<score_block<8, 32, 256>>;
  return run(down, across, similarity, gap, std::move(scores), on.device);
}

std::vector<int> host::needleman_wunsch(std::span<const int> down, std::span<const int> across,
                                        matrix<const int> similarity, int gap) {
  std::vector<int> all(down.size() * across.size());
  const matrix<int> scores(all.data(), down.size(), across.size());
  const auto at = [&](int y, int x) { return score_at(scores, y, x, gap); };
  for (int y = 0; y < scores.extent(0); ++y) {
    for (int x = 0; x < scores.extent(1); ++x)
      scores[y, x] =
          std::max({at(y - 1, x - 1) + similarity[down[y], across[x]], at(y - 1, x) - gap, at(y, x - 1) - gap});
  }
  return all;
}

}  // namespace examples::kernels
