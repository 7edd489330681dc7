// What the parts of the `cuda` baseline share. Like `glsl_tuned`, its kernels may assume the benchmark's sizes to be
// multiples of their tiles.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>

#include "external/serve.hpp"

namespace bench::nvidia {

using external::bytes;
using external::job;
using external::prepared;

inline constexpr unsigned whole_warp = 0xffffffff;

inline void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(status));
}

inline unsigned blocks_for(std::size_t count, std::size_t each) { return (count + each - 1) / each; }

/// Copies share the storage.
template <class T> class device_array {
 public:
  explicit device_array(std::size_t count) : count_(count) {
    void* made = nullptr;
    check(cudaMalloc(&made, count * sizeof(T)));
    storage_.reset(made, cudaFree);
  }

  explicit device_array(const bytes& values) : device_array(values.size() / sizeof(T)) {
    check(cudaMemcpy(data(), values.data(), values.size(), cudaMemcpyHostToDevice));
    check(cudaDeviceSynchronize());
  }

  [[nodiscard]] T* data() const { return static_cast<T*>(storage_.get()); }
  [[nodiscard]] std::size_t size() const { return count_; }

  [[nodiscard]] bytes read(std::size_t count) const {
    bytes values(count * sizeof(T));
    check(cudaMemcpy(values.data(), data(), values.size(), cudaMemcpyDeviceToHost));
    return values;
  }

 private:
  std::shared_ptr<void> storage_;
  std::size_t count_;
};

/// Host memory that the device reads and writes directly.
template <class T> std::shared_ptr<T> pinned(std::size_t count) {
  void* made = nullptr;
  check(cudaMallocHost(&made, count * sizeof(T)));
  return {static_cast<T*>(made), cudaFreeHost};
}

class stream {
 public:
  stream() {
    cudaStream_t made = nullptr;
    check(cudaStreamCreateWithFlags(&made, cudaStreamNonBlocking));
    handle_.reset(made, cudaStreamDestroy);
  }

  [[nodiscard]] cudaStream_t get() const { return handle_.get(); }
  void wait() const { check(cudaStreamSynchronize(get())); }

  template <class... Parameters, class... Arguments>
  void launch(void (*kernel)(Parameters...), dim3 blocks, dim3 threads, Arguments... arguments) const {
    kernel<<<blocks, threads, 0, get()>>>(arguments...);
    check(cudaGetLastError());
  }

 private:
  std::shared_ptr<CUstream_st> handle_;
};

/// Puts work on a stream, and owns the arrays that it uses.
using commands = std::function<void(const stream&)>;

/// Records the commands as a graph. The result launches that and waits for it.
inline std::function<void()> recorded(const commands& enqueue) {
  const stream on;
  check(cudaStreamBeginCapture(on.get(), cudaStreamCaptureModeRelaxed));
  enqueue(on);
  cudaGraph_t graph = nullptr;
  check(cudaStreamEndCapture(on.get(), &graph));
  const std::shared_ptr<CUgraph_st> owner(graph, cudaGraphDestroy);
  cudaGraphExec_t made = nullptr;
  check(cudaGraphInstantiateWithFlags(&made, graph, 0));
  return [on, enqueue, ready = std::shared_ptr<CUgraphExec_st>(made, cudaGraphExecDestroy)] {
    check(cudaGraphLaunch(ready.get(), on.get()));
    on.wait();
  };
}

/// An implementation whose data stays on the device.
template <class T> prepared resident(const device_array<T>& output, const commands& enqueue) {
  return {recorded(enqueue), [output] { return output.read(output.size()); }};
}

/// Four numbers that move between memory and registers in one access.
template <class T> struct alignas(16) quad {
  T at[4];
};

template <class T> __device__ quad<T> load_quad(const T* first) { return *reinterpret_cast<const quad<T>*>(first); }
template <class T> __device__ void store_quad(T* first, quad<T> values) { *reinterpret_cast<quad<T>*>(first) = values; }

inline __device__ int clamped(int i, int count) { return min(max(i, 0), count - 1); }
inline __device__ int thread_number() { return blockIdx.x * blockDim.x + threadIdx.x; }

prepared sobel(const job& given);
prepared sobel_stream(const job& given);
prepared latbol(const job& given);
prepared chain(const job& given);
prepared black_scholes(const job& given);
prepared blur(const job& given);
prepared heat(const job& given);

prepared reverse(const job& given);
prepared transpose(const job& given);
prepared matmul(const job& given);
prepared hotspot(const job& given);
prepared pathfinder(const job& given);
prepared nw(const job& given);

prepared reduce(const job& given);
prepared scan(const job& given);
prepared filter(const job& given);
prepared sort(const job& given);
prepared power_iteration(const job& given);

}  // namespace bench::nvidia
