// The `openblas` baseline, on one thread.
#include <cblas.h>

#include <vector>

#include "workloads/everyday_workloads.hpp"

namespace bench {
namespace {

struct blas_product {
  const product& job;
  std::vector<float> output = std::vector<float>(job.expected.size());

  void run() {
    openblas_set_num_threads(1);
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, job.rows, job.columns, job.inner, 1, job.left.data(),
                job.inner, job.right.data(), job.columns, 0, output.data(), job.columns);
  }
  [[nodiscard]] const auto& result() const { return output; }
};

const entry<product_square, blas_product> square_entry("openblas");

}  // namespace
}  // namespace bench
