#include "mpm/simulation.hpp"

#include <sheen/sheen.hpp>
#include <utility>

namespace examples::mpm {

world world_of(int cells) { return {cells, 0.0128F / float(cells)}; }

std::vector<particle> first_scene(int cells) {
  std::vector<particle> particles;
  const auto add_block = [&](vec2 corner, vec2 size, vec2 velocity, float rigidity) {
    const float spacing = 0.5F / float(cells);
    for (int j = 0; j < int(size.y / spacing); ++j) {
      for (int i = 0; i < int(size.x / spacing); ++i)
        particles.push_back({corner + (spacing * vec2{float(i), float(j)}), velocity, {}, identity, rigidity});
    }
  };
  add_block({0.1F, 0.1F}, {0.35F, 0.5F}, {0, 0}, 0);
  add_block({0.55F, 0.4F}, {0.15F, 0.15F}, {0.5F, 0}, 60);
  add_block({0.65F, 0.7F}, {0.2F, 0.1F}, {-1, 0}, 60);
  return particles;
}

sheen::array<particle> simulate(sheen::array<particle> particles, world in, int steps, const sheen::device& device) {
  const auto to_grid = [in](const particle& p, sheen::sums<node, 2> grid) {
    const stencil near(p.position, in.cells);
    const mat2 gradient = momentum_gradient(p, in);
    for (int j = 0; j < 3; ++j) {
      for (int i = 0; i < 3; ++i) {
        const float weight = near.up[j] * near.across[i];
        grid[near.row + j, near.column + i] += {weight * (p.velocity + (gradient * near.offset(j, i))), weight};
      }
    }
  };

  const auto on_grid = [in](sheen::index<2> at, node sum) { return node_velocity(at.y, at.x, sum, in); };

  const auto from_grid = [in](const particle& p, const sheen::array<vec2, 2>& grid) {
    const stencil near(p.position, in.cells);
    vec2 velocity{};
    mat2 spread{};
    for (int j = 0; j < 3; ++j) {
      for (int i = 0; i < 3; ++i) {
        const vec2 share = (near.up[j] * near.across[i]) * grid[near.row + j, near.column + i],
                   offset = near.offset(j, i);
        velocity = velocity + share;
        spread = spread + mat2{offset.x * share, offset.y * share};
      }
    }
    return advanced(p, velocity, spread, in);
  };

  const auto velocities = sheen::step(to_grid).over(in.cells + 1, in.cells + 1) | sheen::step(on_grid);
  return (std::move(particles) | sheen::repeat(steps, sheen::step(from_grid, velocities))).run(device);
}

sheen::array<rgb, 2> draw(const sheen::array<particle>& particles, int pixels, const sheen::device& device) {
  const auto cover = [](const particle& p, sheen::maxima<int, 2> picture) {
    const int last = picture.extent(0) - 1;
    const int shade =
        p.rigidity > 0 ? 256 : std::min(int(64 * std::abs(p.velocity.x) + 64 * std::abs(p.velocity.y)), 255);
    picture[last - int(p.position.y * float(last)), int(p.position.x * float(last))].update(shade);
  };
  const auto colour = [](int shade) {
    if (shade < 0) return rgb{16, 24, 32};
    return shade > 255 ? rgb{240, 110, 70} : rgb{std::uint8_t(shade), std::uint8_t(128 + (shade / 2)), 255};
  };
  return (particles | sheen::step(cover).over(pixels, pixels) | sheen::step(colour)).run(device);
}

}  // namespace examples::mpm
