#include "checked/checked_backend.hpp"

#include <string>

#include <sheen/error.hpp>

#include "checked/counts.hpp"
#include "checked/interpreter.hpp"
#include "cpu/cpu_backend.hpp"
#include "runtime/verdict.hpp"

namespace sheen::detail::checked {
namespace {

constexpr int default_subgroup_size = 32;
constexpr int largest_subgroup_size = 128;

thread_local launch_counts last_counts;

std::string id_for(int subgroup_size) { return "checked:" + std::to_string(subgroup_size); }

class checked_backend final : public backend {
 public:
  explicit checked_backend(int subgroup_size)
      : backend({.id = id_for(subgroup_size),
                 .name = "Checked host run, subgroups of " + std::to_string(subgroup_size),
                 .kind = device_kind::cpu}),
        subgroup_size_(subgroup_size) {}

  std::shared_ptr<buffer> allocate(std::size_t size) override { return host_->allocate(size); }
  std::shared_ptr<buffer> allocate_host(std::size_t size) override { return host_->allocate_host(size); }
  [[nodiscard]] bool can_read(const buffer& candidate) const override { return host_->can_read(candidate); }
  std::shared_ptr<buffer> upload(buffer& from, std::size_t size) override { return host_->upload(from, size); }

  void dispatch(const launch& work) override {
    if (work.kernel->host_group == nullptr) {
      host_->dispatch(work);
    } else if (!inherits_violation(work)) {
      last_counts = interpret(work, subgroup_size_);
    }
  }

  [[nodiscard]] bool takes_planes(const launch& work) const override { return host_->takes_planes(work); }
  [[nodiscard]] bool is_gpu() const override { return true; }
  void submit() override {}
  void finish() override {}

 private:
  std::shared_ptr<backend> host_ = cpu::open();
  int subgroup_size_;
};

}  // namespace

launch_counts last_launch() { return last_counts; }

std::shared_ptr<backend> open(std::string_view id) {
  if (id == "checked") return std::make_shared<checked_backend>(default_subgroup_size);
  for (int size = 1; size <= largest_subgroup_size; size *= 2) {
    if (id == id_for(size)) return std::make_shared<checked_backend>(size);
  }
  throw error("the subgroup size must be a power of two from 1 to " + std::to_string(largest_subgroup_size));
}

}  // namespace sheen::detail::checked
