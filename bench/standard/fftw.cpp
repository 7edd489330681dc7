// The `fftw` baseline: a measured plan, on as many threads as Sheen has, with aligned arrays.
#include <fftw3.h>
#include <omp.h>

#include <algorithm>
#include <complex>
#include <memory>
#include <span>

#include "workloads/program_workloads.hpp"

namespace bench {
namespace {

class fftw_transform {
 public:
  explicit fftw_transform(const fourier_job& job)
      : count_(std::size_t(job.rows) * job.frequencies()),
        in_(fftwf_alloc_real(job.numbers.size()), fftwf_free),
        out_(fftwf_alloc_complex(count_), fftwf_free) {
    fftwf_init_threads();
    fftwf_plan_with_nthreads(omp_get_max_threads());
    plan_.reset(job.is_real ? fftwf_plan_dft_r2c_2d(job.rows, job.columns, in_.get(), out_.get(), FFTW_MEASURE)
                            : fftwf_plan_dft_2d(job.rows, job.columns, reinterpret_cast<fftwf_complex*>(in_.get()),
                                                out_.get(), FFTW_FORWARD, FFTW_MEASURE));
    std::ranges::copy(job.numbers, in_.get());
  }

  void run() { fftwf_execute(plan_.get()); }
  [[nodiscard]] std::span<const std::complex<float>> result() const {
    return {reinterpret_cast<const std::complex<float>*>(out_.get()), count_};
  }

 private:
  std::size_t count_;
  std::unique_ptr<float, void (*)(void*)> in_;
  std::unique_ptr<fftwf_complex, void (*)(void*)> out_;
  std::unique_ptr<fftwf_plan_s, void (*)(fftwf_plan)> plan_{nullptr, fftwf_destroy_plan};
};

const entry<fft_line, fftw_transform> line_entry("fftw");
const entry<fft_square, fftw_transform> square_entry("fftw");
const entry<fft_mixed, fftw_transform> mixed_entry("fftw");
const entry<fft_prime, fftw_transform> prime_entry("fftw");
const entry<fft_real, fftw_transform> real_entry("fftw");

}  // namespace
}  // namespace bench
