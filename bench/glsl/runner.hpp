// Just enough Vulkan to run hand-written shaders. It shares nothing with Sheen's back end, so that a slow path there
// cannot slow the baseline too.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

namespace bench::glsl {

enum class memory : std::uint8_t {
  device,  ///< The fastest for shaders. Mapped only where device and host share their memory.
  host,    ///< Mapped and cached.
};

struct allocation;

struct buffer {
  buffer(std::size_t byte_count, memory where);

  /// A device buffer that holds these values.
  template <class T> explicit buffer(const std::vector<T>& values) : buffer(values.size() * sizeof(T), memory::device) {
    upload(values.data());
  }

  template <class T> [[nodiscard]] std::vector<T> read() const {
    std::vector<T> values(size / sizeof(T));
    download(values.data());
    return values;
  }

  /// This buffer if it is mapped, and otherwise a new one of its size that is.
  [[nodiscard]] buffer mapped_twin() const { return mapped != nullptr ? *this : buffer(size, memory::host); }

  std::shared_ptr<allocation> storage;
  std::size_t size;
  std::uint64_t address = 0;
  void* mapped = nullptr;

 private:
  void upload(const void* bytes) const;
  void download(void* bytes) const;
};

struct device_traits {
  int lanes;         ///< Of the subgroups that a shader gets if it has specialisation constant 0, which is then this.
  int fewest_lanes;  ///< For a shader that would spill registers with more.
  bool scales_indices;  ///< It adds an index to an address more cheaply than an offset in bytes.
};

device_traits traits();

struct pipeline;

/// Compiled by shaderc.
struct shader {
  explicit shader(std::string_view source, bool optimised = true, int subgroup_size = traits().lanes);
  std::shared_ptr<pipeline> compiled;
};

struct groups {
  std::uint32_t x, y, z = 1;
};

/// The push constants of a `dispatch`: the extents, and up to two numbers.
struct arguments {
  std::int32_t rows, columns;
  float first = 0, second = 0;
};

/// The shader reads binding 0 and writes binding 1.
struct dispatch {
  shader program;
  buffer in, out;
  arguments values;
  groups count;
};

/// The shader's push constants are four addresses of buffers, `integers` and `floats`. A software driver checks the
/// bounds of each access to a binding, so addresses are faster there.
struct addressed_dispatch {
  shader program;
  std::vector<buffer> buffers;
  groups count;
  std::array<std::int32_t, 4> integers{};
  std::array<float, 6> floats{};
};

/// Does nothing if the two are one buffer.
struct copy {
  buffer from, to;
};

using command = std::variant<dispatch, addressed_dispatch, copy>;

struct recording;

/// Commands that are recorded once, with a barrier after each, and submitted as one.
class batch {
 public:
  explicit batch(std::vector<command> commands);
  void submit() const;
  void wait() const;
  void run() const {
    submit();
    wait();
  }

 private:
  std::shared_ptr<recording> recorded_;
};

/// An implementation whose data stays on the device.
template <class Element> struct resident {
  buffer output;
  batch commands;

  void run() const { commands.run(); }
  [[nodiscard]] std::vector<Element> result() const { return output.read<Element>(); }
};

/// What `Prepare` makes of a workload. Its type picks that overload.
template <class Workload, class Element, resident<Element> (*Prepare)(const Workload&)> struct prepared
    : resident<Element> {
  explicit prepared(const Workload& job) : resident<Element>(Prepare(job)) {}
};

inline std::uint32_t groups_for(std::uint32_t count, std::uint32_t group_size) {
  return (count + group_size - 1) / group_size;
}

}  // namespace bench::glsl
