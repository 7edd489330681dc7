// A library in a system folder, in the style of one.
#pragma GCC system_header

#define VENDOR_GAIN 3
#define VENDOR_API static __inline__ __attribute__((__always_inline__))

extern "C" {
typedef struct {
  int low, high;
} vendor_range;
typedef enum { vendor_fast, vendor_exact = 5 } vendor_mode;
__extension__ extern inline int vendor_width(vendor_range range, int extra = 2);
}

namespace std {
template <class> struct less;
}

namespace vendor {
inline namespace v2 {
struct length {
  int metres;
};
inline int version() { return 2; }
}  // namespace v2

// Still inline.
namespace v2 {
inline int twice(int x) { return 2 * x; }
}

namespace detail {
inline int pick(int) { return 1; }
inline int measure(length given) { return given.metres; }
}  // namespace detail

inline int pick(long) { return 2; }
inline int doubled(length given) { return 2 * given.metres; }
using detail::pick;
using namespace detail;

// Nothing reaches these.
template <class T> struct unread {
  template <bool Less = sizeof(T) < 4> static auto f() -> decltype(T::template g<(1 > 2)>()) { asm("nop"); }
  int (T::*member)(int) const;
};
}  // namespace vendor

extern "C" {
extern inline int vendor_width(vendor_range range, int extra) { return range.high - range.low + extra; }
VENDOR_API int vendor_scaled(int x) { return __extension__(x * VENDOR_GAIN); }
}
