#pragma once

inline int offset(int x) { return x + 3; }
