// The `cuda` baseline. It runs on the first GPU that CUDA lists, which CUDA_VISIBLE_DEVICES can choose.
#include "runner.cuh"

namespace bench::nvidia {
namespace {

external::offer open_gpu() {
  cudaDeviceProp gpu{};
  if (const cudaError_t status = cudaGetDeviceProperties(&gpu, 0); status != cudaSuccess) {
    throw std::runtime_error("there is no NVIDIA GPU with a driver for CUDA " + std::to_string(CUDART_VERSION / 1000) +
                             " (" + cudaGetErrorName(status) + ")");
  }
  return {"cuda",
          gpu.name,
          {{"sobel", sobel},
           {"sobel_stream", sobel_stream},
           {"latbol", latbol},
           {"chain", chain},
           {"black_scholes", black_scholes},
           {"blur", blur},
           {"heat", heat},
           {"reverse", reverse},
           {"transpose", transpose},
           {"matmul", matmul},
           {"hotspot", hotspot},
           {"pathfinder", pathfinder},
           {"nw", nw},
           {"reduce", reduce},
           {"scan", scan},
           {"filter", filter},
           {"sort", sort},
           {"power_iteration", power_iteration}}};
}

}  // namespace
}  // namespace bench::nvidia

int main() { return bench::external::serve(bench::nvidia::open_gpu); }
