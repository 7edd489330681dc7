#include "runtime/graph/dry_run.hpp"

#include <algorithm>
#include <format>
#include <memory>
#include <optional>
#include <utility>

#include "runtime/graph/evaluator.hpp"
#include "runtime/graph/tiles.hpp"
#include "runtime/memory/shape.hpp"

namespace sheen::detail {
namespace {

constexpr long long counted_iterations_limit = 100'000;

class stand_in final : public buffer {
 public:
  explicit stand_in(std::optional<std::size_t> giver = {}) : writer(giver) {}

  [[nodiscard]] bool host_visible() const override { return true; }
  const std::byte* read() override { return nullptr; }
  std::byte* write() override { return nullptr; }
  std::shared_ptr<buffer> download(std::size_t /*size*/) override { return std::make_shared<stand_in>(writer); }

  std::optional<std::size_t> writer;  ///< Among the explained nodes.
};

std::optional<std::size_t> writer_of(const buffer* data) {
  const auto* found = dynamic_cast<const stand_in*>(data);
  return found != nullptr ? found->writer : std::nullopt;
}

class dry_device final : public backend {
 public:
  explicit dry_device(const backend& real)
      : backend(real.info()),
        notes{.device = real.info().id + " (" + real.info().name + ")",
              .is_cpu = real.info().kind == device_kind::cpu,
              .has_vectors = real.info().id == "cpu"},
        real_(&real) {}

  [[nodiscard]] bool computes() const override { return false; }
  [[nodiscard]] bool is_gpu() const override { return real_->is_gpu(); }
  void check_support(const kernel_abi::kernel_description& kernel) const override { real_->check_support(kernel); }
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
    for (const launch_output& each : chain.back().outputs) {
      if (auto* output = dynamic_cast<stand_in*>(each.array.get())) output->writer = previous;
    }
    return true;
  }

  /// An array that comes from the host.
  untyped_array given(explained_node from) {
    const explained_node& added = notes.nodes.emplace_back(std::move(from));
    const bool has_elements = added.extents.count() > 0;
    return {added.extents, added.element_size,
            has_elements ? std::make_shared<stand_in>(notes.nodes.size() - 1) : nullptr};
  }

  /// The copies of an array share one.
  untyped_array stand_in_for(const untyped_array& real) {
    if (real.count() == 0) return real;
    const auto known = std::ranges::find_if(stand_ins_, [&](const auto& each) { return each.first.is_same_as(real); });
    if (known != stand_ins_.end()) return known->second;
    return stand_ins_
        .emplace_back(real, given({.name = "array", .extents = real.extents(), .element_size = real.element_size()}))
        .second;
  }

  explained_run notes;

 private:
  std::size_t find_node(const launch& work) {
    const auto found = std::ranges::find_if(notes.nodes, [&](const explained_node& each) {
      return each.kernel == work.kernel && each.extents == work.extents;
    });
    if (found != notes.nodes.end()) return found - notes.nodes.begin();
    notes.nodes.push_back({.name = std::string(work.kernel->describe().name),
                           .extents = work.extents,
                           .element_size = work.outputs.front().element.size,
                           .kernel = work.kernel,
                           .recomputes = work.recomputed.reader != nullptr});
    for (const launch_output& each : std::span(work.outputs).subspan(1))
      notes.nodes.back().further_outputs.emplace_back(each.extents, each.element.size);
    return notes.nodes.size() - 1;
  }

  std::size_t note(const launch& work, std::optional<std::size_t> previous) {
    const std::size_t number = find_node(work);
    explained_node& it = notes.nodes[number];
    std::uint64_t written = 0;
    std::uint64_t read = 0;
    std::uint64_t largest = 0;
    for (const launch_output& each : work.outputs) {
      written += each.array ? each.size() : 0;
      largest = std::max<std::uint64_t>(largest, each.array ? each.size() : 0);
      if (const auto kept = writer_of(each.array.get())) it.sources.insert(*kept);
    }
    for (const launch_argument& each : work.arguments) {
      const std::uint64_t size = each.array ? each.extents.count() * each.element_size : 0;
      read += size;
      largest = std::max(largest, size);
      const std::optional<std::size_t> source = each.is_produced ? previous : writer_of(each.array.get());
      if (source) it.sources.insert(*source);
    }
    ++it.launches;
    it.bytes_read += read;
    it.bytes_written += written;
    it.kept_in_cache += work.outputs.front().array ? 0 : 1;
    it.has_planes = work.outputs.front().plane_unit != 0;
    const bool can_run_in_tiles = work.kernel->host_group == nullptr && work.kernel->stored != stored_for::shader;
    it.exceeds_memory = can_run_in_tiles && exceeds_memory(*real_, read + written, largest);
    return number;
  }

  const backend* real_;
  std::vector<std::pair<untyped_array, untyped_array>> stand_ins_;
};

/// About a million elements.
shape typical_extents(int rank) {
  shape made{.rank = rank};
  std::fill_n(made.extents, rank, rank == 1 ? 1 << 20 : rank == 2 ? 1024 : 100);
  return made;
}

untyped_array assumed_result(dry_device& device, const operation& step, explained_node made) {
  device.notes.assumptions.insert(
      std::format("'{}' is not called, and is taken to give one array of {}.", step.name, to_string(made.extents)));
  return device.given(std::move(made));
}

struct host_stand_in {
  dry_device* device;
  const operation* step;

  static void call(const void* self, item& current) {
    const auto [device, step] = *static_cast<const host_stand_in*>(self);
    const shape& taken = current.data.extents();
    explained_node made{.name = std::format("{} (on the host)", step->name),
                        .extents = step->node.rank == taken.rank ? taken : typical_extents(step->node.rank),
                        .element_size = step->node.element_size};
    if (const auto source = writer_of(current.data.buffer_on(*device).get())) made.sources.insert(*source);
    if (step->node.kind == node_kind::sink) {
      made.element_size = 0;
      device->notes.nodes.push_back(std::move(made));
    } else {
      current.data = assumed_result(*device, *step, std::move(made));
    }
  }
};

/// `times` has how often the nodes in each of the open loops run.
void limit_repetitions(step_state& loop, std::vector<long long>& times, dry_device& device) {
  const long long most = counted_iterations_limit / times.back();
  if (loop.repetitions > most)
    device.notes.assumptions.insert(
        std::format("Only {} of a repeat's {} iterations are counted.", most, loop.repetitions));
  loop.repetitions = std::min(loop.repetitions, most);
  times.push_back(times.back() * std::max(loop.repetitions, 1LL));
}

/// Replaces whatever has elements or side effects.
void replace_with_stand_ins(bound_graph& graph, dry_device& device) {
  std::vector<long long> times{1};
  std::set<int> replaced_steps;
  for (int at = 1; at < graph.size(); ++at) {
    const kernel_abi::node& it = graph.node(at);
    step_state& state = graph.state(at);
    if (it.kind == node_kind::repeat && it.trips != kernel_abi::trip_count::all_but_one)
      limit_repetitions(state, times, device);
    if (it.kind == node_kind::end_repeat && it.trips != kernel_abi::trip_count::all_but_one) times.pop_back();
    if (it.kind == node_kind::loop_test)
      device.notes.assumptions.insert("'repeat_while' is taken to make all its iterations.");
    if (!replaced_steps.insert(it.step).second) continue;
    state.input = device.stand_in_for(state.input);
    for (bound_argument& bound : state.bound) bound.array = device.stand_in_for(bound.array);
    if (it.kind == node_kind::host_stage || it.kind == node_kind::sink) {
      state.function = std::make_shared<box>(box::of(host_stand_in{.device = &device, .step = &graph[at]}));
      state.process = &host_stand_in::call;
    } else if (it.kind == node_kind::algorithm && graph[at].name == std::string_view("filter")) {
      device.notes.assumptions.insert("'filter' is taken to keep every element.");
    }
  }
}

}  // namespace

explained_run dry_run(bound_graph graph, const backend& device) {
  const auto dry = std::make_shared<dry_device>(device);
  replace_with_stand_ins(graph, *dry);
  const operation& first = graph[1];
  if (first.node.kind == node_kind::source) {
    const explained_node source{.name = std::format("{} (on the host)", first.name),
                                .extents = typical_extents(first.node.rank),
                                .element_size = first.node.element_size};
    const int sink = graph.size() - 1;
    item last{.data = evaluate({.graph = &graph, .first = 2, .last = sink}, *dry, assumed_result(*dry, first, source)),
              .tag = {}};
    host_stand_in::call(graph.state(sink).function->get(), last);
  } else {
    evaluate(graph, *dry);
  }
  return std::move(dry->notes);
}

}  // namespace sheen::detail
