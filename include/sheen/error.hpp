#pragma once

#include <stdexcept>

namespace sheen {

/// What Sheen throws: a device that cannot be opened or has failed, a limit that is passed, or extents that do not fit.
class error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace sheen
