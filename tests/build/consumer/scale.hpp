#pragma once

// The canary of the header.
inline int scale(int x) {
#ifdef DECIMAL
  return FACTOR * x;
#else
  return 16 * x;
#endif
}
