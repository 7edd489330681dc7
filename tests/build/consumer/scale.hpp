#pragma once

// This is a comment that only the source holds.
inline int scale(int x) { return 10 * x; }
