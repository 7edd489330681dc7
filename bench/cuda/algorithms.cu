// The algorithms: CUB where it has one.
#include <algorithm>
#include <cub/block/block_reduce.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

#include "runner.cuh"

namespace bench::nvidia {
namespace {

/// Asks an algorithm how much scratch memory it needs, and allocates that once.
commands with_scratch(const std::function<cudaError_t(void* scratch, std::size_t& size, cudaStream_t on)>& algorithm) {
  std::size_t needed = 0;
  check(algorithm(nullptr, needed, nullptr));
  return [algorithm, scratch = device_array<std::byte>(std::max<std::size_t>(needed, 1))](const stream& on) {
    std::size_t size = scratch.size();
    check(algorithm(scratch.data(), size, on.get()));
  };
}

struct is_positive {
  __device__ bool operator()(int x) const { return x > 0; }
};

struct larger {
  __device__ double operator()(double a, double b) const { return fmax(a, b); }
};

constexpr int row_threads = 256, vector_threads = 1024;

/// A block for each row.
__global__ void multiply_rows(const double2* __restrict__ matrix, const double2* __restrict__ vector,
                              double* __restrict__ image, int pairs) {
  using reduction = cub::BlockReduce<double, row_threads>;
  __shared__ reduction::TempStorage storage;
  const double2* row = matrix + std::size_t{1} * blockIdx.x * pairs;
  double sum = 0;
#pragma unroll 4
  for (int i = threadIdx.x; i < pairs; i += row_threads) {
    const double2 a = __ldcs(row + i), b = vector[i];  // The matrix must not push the vector out of the cache.
    sum += a.x * b.x + a.y * b.y;
  }
  sum = reduction(storage).Sum(sum);
  if (threadIdx.x == 0) image[blockIdx.x] = sum;
}

/// One block.
__global__ __launch_bounds__(vector_threads) void normalise(const double* __restrict__ image,
                                                            double* __restrict__ vector, double* change, int size) {
  using reduction = cub::BlockReduce<double, vector_threads>;
  __shared__ reduction::TempStorage storage;
  __shared__ double scale;
  double squares = 0, moved = 0;
  for (int i = threadIdx.x; i < size; i += vector_threads) squares += image[i] * image[i];
  squares = reduction(storage).Sum(squares);
  if (threadIdx.x == 0) scale = 1 / sqrt(squares);
  __syncthreads();
  for (int i = threadIdx.x; i < size; i += vector_threads) {
    const double next = image[i] * scale;
    moved = fmax(moved, fabs(next - vector[i]));
    vector[i] = next;
  }
  moved = reduction(storage).Reduce(moved, larger{});
  if (threadIdx.x == 0) *change = moved;
}

__global__ void fill_with_ones(double* vector, int size) {
  if (thread_number() < size) vector[thread_number()] = 1;
}

}  // namespace

prepared reduce(const job& given) {
  const int count = given.integer("count");
  const device_array<int> in(given.inputs.at("values")), out(1);
  return resident(out, with_scratch([=](void* scratch, std::size_t& size, cudaStream_t on) {
                    return cub::DeviceReduce::Sum(scratch, size, in.data(), out.data(), count, on);
                  }));
}

prepared scan(const job& given) {
  const int count = given.integer("count");
  const device_array<int> in(given.inputs.at("values")), out(count);
  return resident(out, with_scratch([=](void* scratch, std::size_t& size, cudaStream_t on) {
                    return cub::DeviceScan::InclusiveSum(scratch, size, in.data(), out.data(), count, on);
                  }));
}

prepared filter(const job& given) {
  const int count = given.integer("count");
  const device_array<int> in(given.inputs.at("values")), out(count);
  const std::shared_ptr<int> kept = pinned<int>(1);
  return {recorded(with_scratch([=](void* scratch, std::size_t& size, cudaStream_t on) {
            return cub::DeviceSelect::If(scratch, size, in.data(), out.data(), kept.get(), count, is_positive{}, on);
          })),
          [=] { return out.read(*kept); }};
}

prepared sort(const job& given) {
  const int count = given.integer("count");
  const device_array<int> in(given.inputs.at("values")), out(count);
  return resident(out, with_scratch([=](void* scratch, std::size_t& size, cudaStream_t on) {
                    return cub::DeviceRadixSort::SortKeys(scratch, size, in.data(), out.data(), count, 0, 32, on);
                  }));
}

prepared power_iteration(const job& given) {
  const int size = given.integer("size");
  const device_array<double2> matrix(given.inputs.at("matrix"));
  const device_array<double> vector(size), image(size);
  const std::shared_ptr<double> change = pinned<double>(1);
  const auto restart =
      recorded([=](const stream& on) { on.launch(fill_with_ones, blocks_for(size, 256), 256, vector.data(), size); });
  const auto iterate = recorded([=](const stream& on) {
    on.launch(multiply_rows, size, row_threads, matrix.data(), reinterpret_cast<const double2*>(vector.data()),
              image.data(), size / 2);
    on.launch(normalise, 1, vector_threads, image.data(), vector.data(), change.get(), size);
  });
  const auto run = [=, settled = given.numbers.at("settled")] {
    restart();
    for (*change = 1; *change >= settled;) iterate();
  };
  return {run, [vector] { return vector.read(vector.size()); }};
}

}  // namespace bench::nvidia
