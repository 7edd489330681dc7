// The mirrors of the three results of `<=>`. The generator builds them, and relies on the one data member.
// They are compared with a literal zero, which arrives as an `int`.
#pragma once

namespace sheen::generator::library {

struct partial_ordering {
  signed char value;
  static const partial_ordering less, equivalent, greater, unordered;

  bool operator==(partial_ordering other) const { return value == other.value; }
  bool operator==(int) const { return value == 0; }
  bool operator<(int) const { return value == -1; }
  bool operator>(int) const { return value == 1; }
  bool operator<=(int) const { return value == -1 || value == 0; }
  bool operator>=(int) const { return value >= 0; }
};
inline constexpr partial_ordering partial_ordering::less{-1}, partial_ordering::equivalent{0},
    partial_ordering::greater{1}, partial_ordering::unordered{-128};

struct weak_ordering {
  signed char value;
  static const weak_ordering less, equivalent, greater;

  operator partial_ordering() const { return {value}; }
  bool operator==(weak_ordering other) const { return value == other.value; }
  bool operator==(int) const { return value == 0; }
  bool operator<(int) const { return value < 0; }
  bool operator>(int) const { return value > 0; }
  bool operator<=(int) const { return value <= 0; }
  bool operator>=(int) const { return value >= 0; }
};
inline constexpr weak_ordering weak_ordering::less{-1}, weak_ordering::equivalent{0}, weak_ordering::greater{1};

struct strong_ordering {
  signed char value;
  static const strong_ordering less, equal, equivalent, greater;

  operator partial_ordering() const { return {value}; }
  operator weak_ordering() const { return {value}; }
  bool operator==(strong_ordering other) const { return value == other.value; }
  bool operator==(int) const { return value == 0; }
  bool operator<(int) const { return value < 0; }
  bool operator>(int) const { return value > 0; }
  bool operator<=(int) const { return value <= 0; }
  bool operator>=(int) const { return value >= 0; }
};
inline constexpr strong_ordering strong_ordering::less{-1}, strong_ordering::equal{0}, strong_ordering::equivalent{0},
    strong_ordering::greater{1};

// With the zero on the left.
inline bool operator<(int, partial_ordering order) { return order > 0; }
inline bool operator>(int, partial_ordering order) { return order < 0; }
inline bool operator<=(int, partial_ordering order) { return order >= 0; }
inline bool operator>=(int, partial_ordering order) { return order <= 0; }

inline bool is_eq(partial_ordering order) { return order == 0; }
inline bool is_neq(partial_ordering order) { return !(order == 0); }
inline bool is_lt(partial_ordering order) { return order < 0; }
inline bool is_lteq(partial_ordering order) { return order <= 0; }
inline bool is_gt(partial_ordering order) { return order > 0; }
inline bool is_gteq(partial_ordering order) { return order >= 0; }

}  // namespace sheen::generator::library
