// Chains over images and volumes, which go through the passes that plain functions never meet: shared window loads,
// recomputed producers, planes, lane loops, bands and tiles.
#include <format>
#include <utility>

#include "operators.hpp"
#include "program.hpp"
#include "statements.hpp"

namespace random_programs {
namespace {

class grid_writer {
 public:
  explicit grid_writer(std::uint64_t seed) : names_(seed) {
    made_.seed = seed;
    made_.grid_rank = seed % 3 == 2 ? 3 : 2;
    made_.repeats = seed % 2 == 0;
    if (seed % 5 >= 3) {
      shared_edge_ = roll_.pick({"clamp", "wrap", "mirror"});
      next_axis_ = roll_.below(made_.grid_rank);
    }
  }

  program write() && {
    std::vector<node> parts{cell()};
    const shape first =
        made_.repeats && !roll_.one_in(5) ? shape{.parts = &names_.records.back()} : any_shape(names_, false);
    const int count = roll_.between(made_.repeats && !is_separable() ? 1 : 2, made_.repeats ? 2 : 3);
    const int windowed = made_.repeats ? roll_.below(count) : roll_.between(1, count - 1);
    shape input = first;
    for (int at = 0; at < count; ++at) {
      const shape result = made_.repeats && (at == count - 1 || !roll_.one_in(4)) ? first : any_shape(names_, false);
      parts.push_back(stage(input, result, at == windowed || roll_.one_in(4) != is_separable()));
      input = result;
    }
    made_.text = declaring(joined(parts), 0);
    made_.function_count = names_.function_count;
    return std::move(made_);
  }

 private:
  /// Each window then lies along another axis than the one before, and all have one border.
  [[nodiscard]] bool is_separable() const { return shared_edge_ != nullptr; }

  /// Mostly of fields that have one size, which can be kept in planes.
  node cell() {
    using enum scalar;
    record& made = names_.records.emplace_back();
    made.name = "cell";
    made.is_flat = true;
    made.number = names_.new_number();
    const int kind = roll_.below(6);
    std::string fields;
    for (int count = roll_.between(2, 4); count > 0; --count) {
      const scalar type = kind == 0   ? expressions_.any_type()
                          : kind == 1 ? roll_.pick({i64, u64, f64})
                                      : roll_.pick({i32, u32, f32});
      made.fields.push_back({.name = std::format("m{}", count), .form = {type}, .is_field = true});
      fields += declarator({type}, made.fields.back().name) + ";\n";
    }
    return declaring({"struct cell {\n" + fields + "};\n"}, made.number);
  }

  void offer(const std::string& text, const shape& form) { names_.variables.push_back({text, form, 0, false}); }

  std::string index_parameter() {
    offer("at.x", {scalar::i32});
    offer("at.y", {scalar::i32});
    if (made_.grid_rank == 3) offer("at.z", {scalar::i32});
    return std::format("sheen::index<{}> at, ", made_.grid_rank);
  }

  std::vector<int> any_radii() {
    std::vector<int> radii(made_.grid_rank);
    if (is_separable()) {
      radii[next_axis_] = roll_.pick({1, 1, 2, 2, 5});
      next_axis_ = (next_axis_ + roll_.between(1, made_.grid_rank - 1)) % made_.grid_rank;
      return radii;
    }
    for (int& radius : radii) radius = roll_.pick({0, 1, 1, 1, 2});
    if (made_.grid_rank == 2 && roll_.one_in(3)) radii.back() = roll_.between(2, 5);
    return radii;
  }

  std::string window_parameter(const shape& element) {
    const std::vector<int> radii = any_radii();
    for (int count = roll_.between(2, element.parts ? 3 : 6); count > 0; --count) {
      std::vector<int> distances;
      distances.reserve(radii.size());
      for (const int radius : radii) distances.push_back(roll_.between(-radius, radius));
      offer(std::format("w[{:n}]", distances), element);
    }
    return std::format("sheen::window<{}, std::array{{{:n}}}, {}, sheen::{}> w, ", name_of(element), radii,
                       made_.grid_rank,
                       is_separable() ? shared_edge_ : roll_.pick({"clamp", "wrap", "mirror", "zero"}));
  }

  node stage(const shape& input, const shape& result, bool has_window) {
    const scope::block inner(names_);
    std::string head = roll_.one_in(is_separable() ? 8 : 3) ? index_parameter() : "";
    std::vector<parameter> parameters;
    has_window ? void(head += window_parameter(input)) : parameters.push_back({input});
    parameters.push_back({{expressions_.any_type()}});
    return using_record(
        stage_definition(names_, made_, head, parameters, literal(roll_, parameters.back().form.type), result), input);
  }

  scope names_;
  dice& roll_ = names_.roll;
  expression_writer expressions_{names_};
  program made_;
  const char* shared_edge_ = nullptr;
  int next_axis_ = 0;
};

}  // namespace

program make_grid(std::uint64_t seed) { return grid_writer(seed).write(); }

}  // namespace random_programs
