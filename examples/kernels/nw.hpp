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
template <int Threads, int Columns, int Rows, row_length Known> struct score_block {
  static constexpr int threads = Threads, columns = Columns, rows = Rows;
  static constexpr row_length known = Known;
};

/// Row and column -1 align the letters of one sequence with nothing.
inline int score_at(matrix<int> scores, int y, int x, int gap) {
  return y < 0 || x < 0 ? -gap * (y + x + 2) : scores[y, x];
}

/// Group 0 has the block at `[block_y, block_x]`, and the others lie above it to the right.
template <class Block>[[= sheen::kernel]] void align(sheen::group<Block::threads> g, std::span<const int> down,
                                                     std::span<const int> across, matrix<const int> similarity,
                                                     matrix<int> scores, int gap, int block_y, int block_x)
    pre(suits<Block::columns, Block::known>(scores.extent(1)) &&
        similarity.extent(0) * similarity.extent(1) <= most_letters * most_letters) {
  const int top = std::max((block_y - g.x) * Block::rows, 0);
  const int height = std::min(Block::rows, scores.extent(0) - top);
  const int first_run = (block_x + g.x) * g.size, last_column = scores.extent(1) - 1;
  sheen::shared<int, most_letters * most_letters> rewards;
  sheen::shared<int, Block::rows> down_letters, edge;  // `edge` has the last score so far in each row.
  sheen::per_thread<std::array<int, Block::columns>> letters, above;
  sheen::per_thread<int> corner;

  for (auto t : g.threads()) {
    for (int i = t.x; i < similarity.extent(0) * similarity.extent(1); i += g.size)
      rewards[i] = similarity.data_handle()[i];
    for (int y = t.x; y < height; y += g.size) {
      contract_assert(down[top + y] >= 0 && down[top + y] < similarity.extent(0));
      down_letters[y] = down[top + y] * similarity.extent(1);
      edge[y] = score_at(scores, top + y, first_run * Block::columns - 1, gap);
    }
    const int x = (first_run + t.x) * Block::columns;
    corner[t] = score_at(scores, top - 1, std::min(x - 1, last_column), gap);
    for (int j = 0; j < Block::columns; ++j) {
      letters[t][j] = across[std::min(x + j, last_column)];
      contract_assert(letters[t][j] >= 0 && letters[t][j] < similarity.extent(1));
      // Changes no letter, but tells Sheen its range in the loop below.
      letters[t][j] &= most_letters - 1;
      above[t][j] = score_at(scores, top - 1, std::min(x + j, last_column), gap);
    }
  }
  for (int front = 0; front < height + g.size - 1; ++front) {
    for (auto t : g.threads()) {
      const int y = front - t.x, x = (first_run + t.x) * Block::columns;
      if (y < 0 || y >= height || !reaches<Block::columns, Block::known>(scores, x)) continue;
      const int row = std::min(unsigned(down_letters[y]), unsigned{(most_letters - 1) * most_letters});
      // Those above first, so that their registers are free for the new scores.
      std::array<int, Block::columns> best;
      for (int j = 0; j < Block::columns; ++j)
        best[j] = std::max((j == 0 ? corner[t] : above[t][j - 1]) + rewards[row + letters[t][j]], above[t][j] - gap);
      int west = corner[t] = edge[y];
      for (int j = 0; j < Block::columns; ++j) above[t][j] = west = std::max(best[j], west - gap);
      edge[y] = west;
      write_run<Block::known>(scores, top + y, x, above[t]);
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
  if (similarity.extent(0) > most_letters || similarity.extent(1) > most_letters)
    throw std::invalid_argument("an alphabet has too many letters");
  using enum row_length;
  const auto run = across.size() % 4 != 0 ? needleman_wunsch_by<score_block<32, 4, 128, any>>
                   : on.gpu_shapes || across.size() % 32 != 0
                       ? needleman_wunsch_by<score_block<32, 4, 128, whole_runs>>
                       : needleman_wunsch_by<score_block<8, 32, 256, whole_runs>>;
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
