#include "host/host_backend.hpp"

#include <oneapi/tbb/task_arena.h>

#include "runtime/host/processor_backend.hpp"

namespace sheen::detail::host {
namespace {

class host_backend final : public processor_backend {
 public:
  host_backend()
      : processor_backend({.id = "host",
                           .name = "The host compiler's build",
                           .kind = device_kind::cpu,
                           .keeps_float_subnormals = true,
                           .keeps_double_subnormals = true}) {}

  [[nodiscard]] bool takes_planes(const launch& /*work*/) const override { return false; }

 private:
  std::optional<contract_violation> compute(const launch& work) override {
    return tbb::task_arena(1).execute([&] { return processor_backend::compute(work); });
  }
};

}  // namespace

std::shared_ptr<backend> open() { return std::make_shared<host_backend>(); }

}  // namespace sheen::detail::host
