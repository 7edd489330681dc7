// The wording of the faults that the checked device finds.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <sheen/detail/runtime/operation.hpp>

#include "runtime/interpreter/history.hpp"
#include "runtime/interpreter/program.hpp"

namespace sheen::detail::interpreter {

enum class object_kind : std::uint8_t { local, report, constant, input, shared, result };

/// How a message speaks of an object.
struct object_label {
  object_kind kind = object_kind::constant;
  std::string_view name = {};
  std::size_t size = 0;

  // Of an array.
  std::size_t element_size = 0;
  shape extents = {};
  const element_field* element = nullptr;
};

/// A thread at a line. Groups are numbered in row-major order.
struct actor {
  std::size_t group = 0;
  int thread = 0;
  std::uint16_t line = 0;
};

class findings {
 public:
  findings(std::string_view kernel, const program& code, host_position groups)
      : kernel_(kernel), program_(code), groups_(groups) {}

  [[nodiscard]] std::string race(const object_label& object, std::size_t byte, actor first, access_kind first_kind,
                                 actor second, access_kind second_kind) const;
  [[nodiscard]] std::string unset_read(const object_label& object, std::size_t byte, actor by, access_kind kind) const;
  [[nodiscard]] std::string unwritten(const object_label& object, std::size_t byte, std::size_t elements) const;
  [[nodiscard]] std::string outside(const object_label& object, std::int64_t byte, actor by, access_kind kind) const;
  [[nodiscard]] std::string division_by_zero(actor by) const;
  [[nodiscard]] std::string endless_wait(actor by) const;
  [[nodiscard]] std::string divergence(actor first, action first_at, actor second, action second_at) const;

 private:
  [[nodiscard]] std::string heading(const std::string& fault) const;
  [[nodiscard]] std::string line_of(actor by, std::string_view deed) const;

  std::string_view kernel_;
  const program& program_;
  host_position groups_;
};

}  // namespace sheen::detail::interpreter
