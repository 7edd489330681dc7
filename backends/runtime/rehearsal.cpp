#include "runtime/rehearsal.hpp"

#include <algorithm>
#include <format>
#include <memory>
#include <optional>
#include <utility>

#include "runtime/evaluator.hpp"
#include "runtime/shape.hpp"
#include "runtime/tiles.hpp"

namespace sheen::detail {
namespace {

constexpr long long rehearsed_iterations_limit = 100'000;

class stand_in final : public buffer {
 public:
  explicit stand_in(std::optional<std::size_t> giver = {}) : waypoint(giver) {}

  [[nodiscard]] bool host_visible() const override { return true; }
  const std::byte* read() override { return nullptr; }
  std::byte* write() override { return nullptr; }
  std::shared_ptr<buffer> download(std::size_t /*size*/) override { return std::make_shared<stand_in>(waypoint); }

  std::optional<std::size_t> waypoint;  ///< That wrote it.
};

std::optional<std::size_t> waypoint_of(const buffer* data) {
  const auto* found = dynamic_cast<const stand_in*>(data);
  return found != nullptr ? found->waypoint : std::nullopt;
}

class note_taker final : public backend {
 public:
  explicit note_taker(const backend& real)
      : backend(real.info()),
        notes{.device = real.info().id + " (" + real.info().name + ")", .is_cpu = real.info().kind == device_kind::cpu},
        real_(&real) {}

  [[nodiscard]] bool computes() const override { return false; }
  [[nodiscard]] bool is_gpu() const override { return real_->is_gpu(); }
  [[nodiscard]] bool takes_planes(const launch& work) const override { return real_->takes_planes(work); }
  [[nodiscard]] bool can_tile(std::span<const launch> chain) const override { return real_->can_tile(chain); }
  [[nodiscard]] bool can_read(const buffer& /*candidate*/) const override { return true; }

  std::shared_ptr<buffer> allocate(std::size_t /*size*/) override { return std::make_shared<stand_in>(); }
  std::shared_ptr<buffer> allocate_host(std::size_t size) override { return allocate(size); }
  std::shared_ptr<buffer> upload(buffer& from, std::size_t size) override { return from.download(size); }
  void submit() override {}
  void finish() override {}

  void dispatch(const launch& work) override { dispatch_tiled({&work, 1}); }

  bool dispatch_tiled(std::span<const launch> chain) override {
    std::optional<std::size_t> previous;
    for (const launch& work : chain) previous = note(work, previous);
    if (auto* output = dynamic_cast<stand_in*>(chain.back().output)) output->waypoint = previous;
    return true;
  }

  /// An array that comes from the host.
  untyped_array given(waypoint from) {
    const waypoint& added = notes.waypoints.emplace_back(std::move(from));
    const bool has_elements = added.extents.count() > 0;
    return {added.extents, added.element_size,
            has_elements ? std::make_shared<stand_in>(notes.waypoints.size() - 1) : nullptr};
  }

  itinerary notes;

 private:
  std::size_t find_waypoint(const launch& work) {
    const auto found = std::ranges::find_if(notes.waypoints, [&](const waypoint& each) {
      return each.kernel == work.kernel && each.extents == work.extents;
    });
    if (found != notes.waypoints.end()) return found - notes.waypoints.begin();
    notes.waypoints.push_back({.name = std::string(work.kernel->describe().name),
                               .extents = work.extents,
                               .element_size = work.kernel->element_size,
                               .kernel = work.kernel});
    return notes.waypoints.size() - 1;
  }

  std::size_t note(const launch& work, std::optional<std::size_t> previous) {
    const std::size_t number = find_waypoint(work);
    waypoint& stop = notes.waypoints[number];
    const std::uint64_t written = work.output != nullptr ? work.extents.count() * stop.element_size : 0;
    std::uint64_t read = 0;
    std::uint64_t largest = written;
    if (const auto kept = waypoint_of(work.output)) stop.sources.insert(*kept);
    for (const launch_argument& each : work.arguments) {
      const std::uint64_t size = each.array ? each.extents.count() * each.element_size : 0;
      read += size;
      largest = std::max(largest, size);
      const std::optional<std::size_t> source = each.is_produced ? previous : waypoint_of(each.array.get());
      if (!source) continue;
      stop.sources.insert(*source);
      if (work.kernel->recomputing != nullptr && work.kernel->recomputing() != nullptr)
        notes.waypoints[*source].could_be_recomputed = true;
    }
    ++stop.launches;
    stop.bytes_read += read;
    stop.bytes_written += written;
    stop.kept_in_cache += work.output == nullptr ? 1 : 0;
    stop.has_planes = work.plane_unit != 0;
    const bool can_run_in_tiles = work.kernel->host_group == nullptr && work.kernel->end != fusion_end::shader;
    stop.exceeds_memory = can_run_in_tiles && exceeds_memory(*real_, read + written, largest);
    return number;
  }

  const backend* real_;
};

/// About a million elements.
shape typical_extents(int rank) {
  shape made{.rank = rank};
  std::fill_n(made.extents, rank, rank == 1 ? 1 << 20 : rank == 2 ? 1024 : 100);
  return made;
}

untyped_array assumed_result(note_taker& device, const operation& step, waypoint made) {
  device.notes.assumptions.insert(
      std::format("'{}' is not called, and is taken to give one array of {}.", step.name, to_string(made.extents)));
  return device.given(std::move(made));
}

struct host_stand_in {
  note_taker* device;
  const operation* step;

  static void call(const void* self, item& current) {
    const auto [device, step] = *static_cast<const host_stand_in*>(self);
    const shape& taken = current.data.extents();
    waypoint made{.name = std::format("{} (on the host)", step->name),
                  .extents = step->rank == taken.rank ? taken : typical_extents(step->rank),
                  .element_size = step->element_size};
    if (const auto source = waypoint_of(current.data.buffer_on(*device).get())) made.sources.insert(*source);
    if (step->kind == step_kind::sink) {
      made.element_size = 0;
      device->notes.waypoints.push_back(std::move(made));
    } else {
      current.data = assumed_result(*device, *step, std::move(made));
    }
  }
};

untyped_array stand_in_for(const untyped_array& real, note_taker& device) {
  if (real.count() == 0) return real;
  return device.given({.name = "array", .extents = real.extents(), .element_size = real.element_size()});
}

/// Replaces whatever has elements or side effects. The steps run `times` times.
// NOLINTNEXTLINE(misc-no-recursion): as deep as repeats and arguments nest in the chain's type.
void disarm(section steps, note_taker& device, long long times) {
  for (std::size_t at = 0; at < steps.size(); ++at) {
    const operation& step = steps.operations[at];
    step_state& state = steps.states[at];
    state.input = stand_in_for(state.input, device);
    const argument_plan* plan = step.argument_plans;
    for (bound_argument& bound : state.bound) {
      bound.array = stand_in_for(bound.array, device);
      if (!bound.chain) continue;
      auto states = std::make_shared<std::vector<step_state>>(*bound.chain);
      disarm({.operations = std::span(plan->operations, plan->count).last(states->size()), .states = *states}, device,
             times);
      bound.chain = std::move(states);
      ++plan;
    }
    if (step.kind == step_kind::host_stage || step.kind == step_kind::sink) {
      state.function = std::make_shared<box>(box::of(host_stand_in{.device = &device, .step = &step}));
      state.process = &host_stand_in::call;
    } else if (step.kind == step_kind::algorithm && step.name == std::string_view("filter")) {
      device.notes.assumptions.insert("'filter' is taken to keep every element.");
    } else if (step.kind == step_kind::repeat) {
      const long long most = rehearsed_iterations_limit / times;
      if (state.repetitions > most)
        device.notes.assumptions.insert(
            std::format("Only {} of a repeat's {} iterations are counted.", most, state.repetitions));
      state.repetitions = std::min(state.repetitions, most);
      disarm(steps.part(at + 1, step.body_length), device, times * std::max(state.repetitions, 1LL));
      at += step.body_length;
    }
  }
}

}  // namespace

itinerary rehearse(std::span<const operation> plan, std::vector<step_state> states, const backend& device) {
  const auto taker = std::make_shared<note_taker>(device);
  const section steps{.operations = plan, .states = states};
  disarm(steps, *taker, 1);
  const operation& first = plan.front();
  if (first.kind == step_kind::source) {
    const waypoint source{.name = std::format("{} (on the host)", first.name),
                          .extents = typical_extents(first.rank),
                          .element_size = first.element_size};
    evaluate(steps.part(1, steps.size() - 1), *taker, assumed_result(*taker, first, source));
  } else {
    evaluate(steps, *taker);
  }
  return std::move(taker->notes);
}

}  // namespace sheen::detail
