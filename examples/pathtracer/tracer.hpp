// Spheres, materials, a camera, and the light that arrives along a ray. None of it knows of Sheen.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <span>

#include "sampler.hpp"
#include "vec3.hpp"

namespace tracer {

struct ray {
  point3 origin;
  vec3 direction;  // Of length 1.

  point3 at(float t) const { return origin + t * direction; }
};

struct material {
  enum class kind { matte, metal, glass, lamp };

  kind type = kind::matte;
  colour tint{1.0f};
  float roughness = 0;
  float refractive_index = 1.5f;
};

struct contact {
  point3 point;
  vec3 normal;  // Against the ray.
  bool from_outside;
  material surface;
};

struct sphere {
  point3 centre;
  float radius;
  material surface;

  std::optional<float> distance_along(const ray& r) const {
    constexpr float margin = 1e-3f;  // Or a ray would hit the surface that it has just left.
    const vec3 offset = centre - r.origin;
    const float middle = dot(offset, r.direction);
    const float half_chord_squared = radius * radius - (offset - middle * r.direction).length_squared();
    if (half_chord_squared < 0) return std::nullopt;
    const float half_chord = std::sqrt(half_chord_squared);
    for (float t : {middle - half_chord, middle + half_chord})
      if (t > margin) return t;
    return {};
  }
};

inline std::optional<contact> first_contact(std::span<const sphere> world, const ray& r) {
  const sphere* nearest = nullptr;
  auto distance = std::numeric_limits<float>::infinity();
  for (const auto& ball : world) {
    if (auto t = ball.distance_along(r); t && *t < distance) {
      distance = *t;
      nearest = &ball;
    }
  }
  if (!nearest) return std::nullopt;

  const point3 point = r.at(distance);
  const vec3 outward = normalize(point - nearest->centre);
  const bool outside = dot(r.direction, outward) < 0;
  return contact{point, outside ? outward : -outward, outside, nearest->surface};
}

/// Schlick's approximation.
inline float reflectance(float cosine, float ratio) {
  auto square = [](auto x) { return x * x; };
  return mix(square((1 - ratio) / (1 + ratio)), 1.0f, std::pow(1 - cosine, 5.0f));
}

inline vec3 scatter(const vec3& incoming, const contact& hit, sampler& random) {
  switch (hit.surface.type) {
    using enum material::kind;
    case metal: return reflect(incoming, hit.normal) + hit.surface.roughness * random.on_sphere();
    case glass: {
      const float ratio = hit.from_outside ? 1 / hit.surface.refractive_index : hit.surface.refractive_index;
      const float cosine = std::min(dot(-incoming, hit.normal), 1.0f);
      const bool trapped = ratio * std::sqrt(1 - cosine * cosine) > 1;
      if (trapped || reflectance(cosine, ratio) > random.uniform()) return reflect(incoming, hit.normal);
      return refract(incoming, hit.normal, ratio);
    }
    default: return hit.normal + 0.999f * random.on_sphere();  // Never zero.
  }
}

inline colour sky(const vec3& direction) {
  static constexpr colour horizon(0.9f, 0.75f, 0.6f), zenith(0.15f, 0.3f, 0.7f);
  return mix(horizon, zenith, std::clamp(3 * direction.y(), 0.0f, 1.0f));
}

template <int MaxBounces = 8> colour radiance(std::span<const sphere> world, ray r, sampler& random) {
  colour throughput(1);
  for (int bounce = 0; bounce < MaxBounces; bounce++) {
    const auto hit = first_contact(world, r);
    if (!hit) return throughput * sky(r.direction);
    throughput *= hit->surface.tint;
    if (hit->surface.type == material::kind::lamp) return throughput;
    r = {.origin = hit->point, .direction = normalize(scatter(r.direction, *hit, random))};
  }
  return colour();
}

class camera {
 public:
  /// It is focused on `target`.
  camera(point3 eye, point3 target, float vertical_angle, float lens_radius, int width, int height)
      : eye_(eye), lens_radius_(lens_radius) {
    const vec3 view = target - eye;
    right_ = normalize(cross(view, {0, 1, 0}));
    down_ = normalize(cross(view, right_));
    pixel_size_ = 2 * std::tan(vertical_angle / 2) * view.length() / height;
    corner_ = target - pixel_size_ / 2 * (width * right_ + height * down_);
  }

  ray shoot(int column, int row, sampler& random) const {
    const float x = column + random.uniform();
    const float y = row + random.uniform();
    const auto [u, v] = random.in_disk(lens_radius_);
    const point3 origin = eye_ + u * right_ + v * down_;
    return {origin, normalize(corner_ + pixel_size_ * (x * right_ + y * down_) - origin)};
  }

 private:
  point3 eye_, corner_;
  vec3 right_, down_;
  float pixel_size_, lens_radius_;
};

}  // namespace tracer
