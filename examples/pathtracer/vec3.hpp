// A vector class of the usual kind. It knows nothing of Sheen.
#pragma once

#include <cmath>

class vec3 {
 public:
  constexpr vec3() : e_{0, 0, 0} {}
  constexpr explicit vec3(float all) : vec3(all, all, all) {}
  constexpr vec3(float x, float y, float z) : e_{x, y, z} {}

  constexpr float x() const { return e_[0]; }
  constexpr float y() const { return e_[1]; }
  constexpr float z() const { return e_[2]; }

  constexpr float operator[](int i) const { return e_[i]; }
  constexpr float& operator[](int i) { return e_[i]; }
  constexpr vec3 operator-() const { return vec3(-e_[0], -e_[1], -e_[2]); }

  constexpr vec3& operator+=(const vec3& v) {
    for (int i = 0; i < 3; i++) e_[i] += v[i];
    return *this;
  }

  constexpr vec3& operator*=(const vec3& v) {
    for (int i = 0; i < 3; i++) (*this)[i] *= v[i];
    return *this;
  }

  constexpr vec3& operator*=(float t) { return *this *= vec3(t); }
  constexpr vec3& operator/=(float t) { return *this *= 1 / t; }

  float length() const;
  constexpr float length_squared() const { return x() * x() + y() * y() + z() * z(); }

 private:
  float e_[3];
};

using point3 = vec3;
using colour = vec3;

inline float vec3::length() const { return std::sqrt(length_squared()); }

constexpr vec3 operator+(vec3 u, const vec3& v) { return u += v; }
constexpr vec3 operator-(const vec3& u, const vec3& v) { return u + -v; }
constexpr vec3 operator*(vec3 u, const vec3& v) { return u *= v; }
constexpr vec3 operator*(vec3 v, float t) { return v *= t; }
constexpr vec3 operator*(float t, const vec3& v) { return v * t; }
constexpr vec3 operator/(vec3 v, float t) { return v /= t; }

constexpr float dot(const vec3& u, const vec3& v) { return u.x() * v.x() + u.y() * v.y() + u.z() * v.z(); }

constexpr vec3 cross(const vec3& u, const vec3& v) {
  return {u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]};
}

inline vec3 normalize(const vec3& v) { return v / v.length(); }

template <typename T> constexpr T mix(const T& from, const T& to, float t) { return (1 - t) * from + t * to; }

inline vec3 reflect(const vec3& v, const vec3& normal) { return v - 2 * dot(v, normal) * normal; }

inline vec3 refract(const vec3& v, const vec3& normal, float ratio) {
  const auto across = ratio * (v + std::fmin(dot(-v, normal), 1.0f) * normal);
  return across - std::sqrt(std::fabs(1 - across.length_squared())) * normal;
}
