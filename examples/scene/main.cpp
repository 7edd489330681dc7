// A small ray tracer: a stage with no input, which computes each pixel from its position. It makes the demo's pictures.
// Its vectors are GLM's, as its package has them.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <glm/glm.hpp>
#include <numbers>
#include <sheen/sheen.hpp>
#include <string>

#include "common/files.hpp"
#include "common/image_codec.hpp"
#include "common/options.hpp"
#include "common/progress.hpp"

namespace examples {
namespace {

using glm::vec3;

struct sphere {
  vec3 centre;
  float radius;
  vec3 colour;
};

constexpr int sphere_count = 4;
const vec3 sun{-0.48f, 0.8f, -0.36f};
const vec3 haze{0.75f, 0.85f, 0.95f};
constexpr float far = 1e6f;

struct world {
  sphere spheres[sphere_count];
};

struct hit {
  float distance;
  int object;  // A sphere's number, or -1 for the floor.
};

hit trace(const world& w, vec3 from, vec3 way) {
  hit nearest{way.y < 0 ? std::min(far, -from.y / way.y) : far, -1};
  for (int i = 0; i < sphere_count; ++i) {
    vec3 to_centre = w.spheres[i].centre - from;
    float along = dot(to_centre, way);
    float depth_squared = along * along - dot(to_centre, to_centre) + w.spheres[i].radius * w.spheres[i].radius;
    if (along <= 0 || depth_squared <= 0) continue;
    float distance = along - std::sqrt(depth_squared);
    if (distance < nearest.distance) nearest = {distance, i};
  }
  return nearest;
}

vec3 floor_colour(vec3 point, float distance) {
  bool dark = (int(std::floor(point.x)) + int(std::floor(point.z))) % 2 != 0;
  float contrast = 0.25f * std::max(0.0f, 1 - distance / 22);  // Distant tiles would flicker.
  return vec3(dark ? 0.55f - contrast : 0.55f + contrast);
}

vec3 light_along(const world& w, vec3 from, vec3 way) {
  vec3 sum{0, 0, 0};
  float share = 1;
  for (int bounce = 0; bounce < 3; ++bounce) {
    hit h = trace(w, from, way);
    if (h.distance == far) return sum + (haze - vec3(0.9f, 0.6f, 0.1f) * std::min(way.y, 0.6f)) * share;

    vec3 point = from + way * h.distance;
    vec3 normal = h.object < 0 ? vec3{0, 1, 0} : normalize(point - w.spheres[h.object].centre);
    vec3 colour = h.object < 0 ? floor_colour(point, h.distance) : w.spheres[h.object].colour;
    from = point + normal * 1e-3f;
    float lit = trace(w, from, sun).distance == far ? std::max(0.0f, dot(normal, sun)) : 0.0f;
    if (h.object < 0) return sum + colour * (share * (0.3f + 0.7f * lit));

    sum += colour * (0.65f * share * (0.3f + 0.7f * lit));
    share *= 0.35f;
    way = reflect(way, normal);
  }
  return sum;
}

std::uint8_t encoded(float light) { return 255 * std::sqrt(std::clamp(light, 0.0f, 1.0f)); }

[[= sheen::stage]] rgb render(sheen::index<2> at, world w, int rows, int columns) {
  vec3 sum{0, 0, 0};
  for (int sample = 0; sample < 4; ++sample) {
    float x = (at.x + 0.5f * (sample % 2) - 0.5f * columns) / rows;
    float y = (0.22f * rows - at.y - 0.5f * (sample / 2)) / rows;
    sum += light_along(w, {0, 2.3f, -7}, normalize(vec3(x, y, 1.3f))) * 0.25f;
  }
  return {encoded(sum.x), encoded(sum.y), encoded(sum.z)};
}

world world_at(float turn) {
  const auto circling = [turn](float lead, float radius, vec3 colour) {
    const float angle = 2 * std::numbers::pi_v<float> * (turn + lead);
    return sphere{{2.5f * std::cos(angle), radius, 2.2f * std::sin(angle)}, radius, colour};
  };
  return {{{{0, 1.3f, 0}, 1.3f, {0.9f, 0.6f, 0.1f}},
           circling(0.56f, 0.75f, {0.85f, 0.08f, 0.06f}),
           circling(0.87f, 0.55f, {0.05f, 0.25f, 0.85f}),
           circling(0.1f, 0.8f, {0.08f, 0.6f, 0.2f})}};
}

int run(const scene_options& options) {
  const sheen::device device = options.open_device();
  const int columns = options.width;
  const int rows = columns * 9 / 16;
  make_folder(options.output_folder);

  progress bar("scene", options.frames);
  bool replaced = false;
  for (int frame = 0; frame < options.frames; ++frame) {
    const world w = world_at(float(frame) / options.frames);
    const auto picture = (sheen::indices(rows, columns) | sheen::step<render>(w, rows, columns)).run(device);
    const std::string name = "scene_" + std::to_string(1000 + frame).substr(1) + ".png";
    replaced |= write_file(options.output_folder / name, encode_png(picture.host(), rows, columns));
    bar.advance();
  }
  bar.close();
  std::printf("%s the scene's pictures in %s\n", replaced ? "replaced" : "wrote", options.output_folder.c_str());
  return 0;
}

}  // namespace
}  // namespace examples

int main(int argc, char** argv) try {
  return examples::run(examples::parse_scene_options(argc, argv));
} catch (const std::exception& error) {
  std::fprintf(stderr, "scene: %s\n", error.what());
  return 1;
}
