// Left out of sheen_device_headers on purpose.
#pragma once

#define UNSEEN_GAIN 3

inline int unseen_helper(int x) { return x + 1; }
