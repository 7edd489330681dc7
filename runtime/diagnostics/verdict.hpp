// Whether the kernels that some bytes come from kept their contracts. A buffer carries the verdict on the kernel that
// wrote it, and that covers the kernel's arguments.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <vector>

#include <sheen/error.hpp>

namespace sheen::detail {

class buffer;
struct launch;

class verdict {
 public:
  verdict() = default;
  verdict(const verdict&) = delete;
  verdict& operator=(const verdict&) = delete;
  virtual ~verdict() = default;

  static std::shared_ptr<verdict> of(contract_violation violation);

  [[nodiscard]] bool is_known() const { return is_known_; }

  /// Waits until it is known. Null if all is well.
  const contract_violation* await();

  /// Comes once.
  void pronounce(std::optional<contract_violation> violation);

 private:
  /// Waits for the kernel, and sees to it that the verdict is pronounced.
  virtual void settle() {}

  std::optional<contract_violation> violation_;
  std::atomic<bool> is_known_ = false;
};

/// Waits for a buffer's verdict, and throws if it is a violation.
void raise_violation(const buffer& data);

/// Gives every output the verdict on the launch.
void set_origin(const launch& work, const std::shared_ptr<verdict>& origin);

/// The verdicts on what a launch reads, an output that it updates included.
std::vector<std::shared_ptr<verdict>> origins_of(const launch& work);

/// Waits for the verdicts on what a launch reads. If one is a violation, the outputs get it, and the kernel must not
/// run: what a failed kernel wrote may be an index, or the count of a loop.
bool inherits_violation(const launch& work);

}  // namespace sheen::detail
