#include "checked/checked_backend.hpp"

#include <string>
#include <utility>

#include <sheen/error.hpp>

#include "runtime/diagnostics/verdict.hpp"
#include "runtime/interpreter/interpreter.hpp"

namespace sheen::detail::checked {
namespace {

constexpr int default_subgroup_size = 32;
constexpr int largest_subgroup_size = 128;

std::string id_for(int subgroup_size) { return "checked:" + std::to_string(subgroup_size); }

class checked_backend final : public backend {
 public:
  checked_backend(int subgroup_size, std::shared_ptr<backend> host)
      : backend({.id = id_for(subgroup_size),
                 .name = "Checked host run, subgroups of " + std::to_string(subgroup_size),
                 .kind = device_kind::cpu}),
        host_(std::move(host)),
        subgroup_size_(subgroup_size) {}

  std::shared_ptr<buffer> allocate(std::size_t size) override { return host_->allocate(size); }
  std::shared_ptr<buffer> allocate_host(std::size_t size) override { return host_->allocate_host(size); }
  [[nodiscard]] bool can_read(const buffer& candidate) const override { return host_->can_read(candidate); }
  std::shared_ptr<buffer> upload(buffer& from, std::size_t size) override { return host_->upload(from, size); }

  void dispatch(const launch& work) override {
    if (!inherits_violation(work)) interpreter::interpret(work, subgroup_size_);
  }
  [[nodiscard]] bool is_gpu() const override { return true; }
  void submit() override {}
  void finish() override {}

 private:
  std::shared_ptr<backend> host_;
  int subgroup_size_;
};

}  // namespace

std::shared_ptr<backend> open(std::string_view id, std::shared_ptr<backend> host) {
  if (id == "checked") return std::make_shared<checked_backend>(default_subgroup_size, std::move(host));
  for (int size = 1; size <= largest_subgroup_size; size *= 2) {
    if (id == id_for(size)) return std::make_shared<checked_backend>(size, std::move(host));
  }
  throw error("the subgroup size must be a power of two from 1 to " + std::to_string(largest_subgroup_size));
}

}  // namespace sheen::detail::checked
