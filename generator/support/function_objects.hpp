// `std::plus`, `std::less` and their kin. The rest of <functional> would add a twentieth to the compile time of a file.
#pragma once

#if __has_include(<bits/ranges_cmp.h>)
#include <bits/ranges_cmp.h>
#include <bits/stl_function.h>
#else
#include <functional>
#endif
