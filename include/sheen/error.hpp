#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include <sheen/abi/kernel_description.hpp>

namespace sheen {

/// What Sheen throws: a device that cannot be opened or has failed, a limit that is passed, or extents that do not fit.
class error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

using check_kind = kernel_abi::check_kind;

/// A contract or another check failed in a stage or a kernel. It is thrown where the result, or anything that was
/// computed from it, is read. The device stays usable.
class contract_violation : public error {
 public:
  /// Each is a number in row-major order.
  struct place {
    std::optional<std::size_t> element, group, thread;
  };

  /// The site's texts must outlive the exception.
  contract_violation(const std::string& message, const kernel_abi::check_site& site, const place& where)
      : error(message), site_(site), where_(where) {}

  [[nodiscard]] check_kind kind() const noexcept { return site_.kind; }
  /// Without its folder.
  [[nodiscard]] std::string_view file() const noexcept { return site_.file; }
  [[nodiscard]] unsigned line() const noexcept { return site_.line; }
  /// Empty for a subscript or a division. For an error path it is its first word, and for a recursion its limit.
  [[nodiscard]] std::string_view predicate() const noexcept { return site_.predicate; }

  /// The lowest element for which a stage failed.
  [[nodiscard]] std::optional<std::size_t> element() const noexcept { return where_.element; }
  /// The lowest group of a workgroup kernel that failed, and its lowest thread if that was in a thread loop.
  [[nodiscard]] std::optional<std::size_t> group() const noexcept { return where_.group; }
  [[nodiscard]] std::optional<std::size_t> thread() const noexcept { return where_.thread; }

 private:
  kernel_abi::check_site site_;
  place where_;
};

}  // namespace sheen
