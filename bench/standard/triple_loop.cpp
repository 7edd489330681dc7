// The `triple_loop` baseline: a product of matrices by its definition, on one thread.
#include <vector>

#include "workloads/everyday_workloads.hpp"

namespace bench {
namespace {

struct looped_product {
  const product& job;
  std::vector<float> output = std::vector<float>(job.expected.size());

  void run() {
    const int rows = job.rows, inner = job.inner, columns = job.columns;
    for (int y = 0; y < rows; ++y) {
      for (int x = 0; x < columns; ++x) {
        float sum = 0;
        for (int i = 0; i < inner; ++i) sum += job.left[y * inner + i] * job.right[i * columns + x];
        output[y * columns + x] = sum;
      }
    }
  }
  [[nodiscard]] const auto& result() const { return output; }
};

const entry<product_narrow, looped_product> narrow_entry("triple_loop");
const entry<product_tall, looped_product> tall_entry("triple_loop");
const entry<product_deep, looped_product> deep_entry("triple_loop");

}  // namespace
}  // namespace bench
