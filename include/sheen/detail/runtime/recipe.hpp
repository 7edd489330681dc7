// The run-time half of a chain: its arrays, bound arguments and host functions. The other half is its type.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <stop_token>

#include <string>
#include <utility>
#include <vector>

#include <sheen/detail/runtime/operation.hpp>
#include <sheen/detail/runtime/shape.hpp>
#include <sheen/detail/runtime/untyped_array.hpp>
#include <sheen/device.hpp>
#include <sheen/explanation.hpp>

namespace sheen::detail {

/// Owns an object of a type that only the chain's type knows. Unlike `std::any`, it takes types that cannot be copied.
class box {
 public:
  box() = default;
  template <class T> static box of(T object) {
    box result;
    result.object_ = new T(std::move(object));
    result.destroy_ = [](void* owned) { delete static_cast<T*>(owned); };
    return result;
  }

  box(box&& other) noexcept : object_(std::exchange(other.object_, nullptr)), destroy_(other.destroy_) {}
  box& operator=(box&& other) noexcept {
    std::swap(object_, other.object_);
    std::swap(destroy_, other.destroy_);
    return *this;
  }
  ~box() {
    if (object_ != nullptr) destroy_(object_);
  }

  [[nodiscard]] void* get() const { return object_; }

 private:
  void* object_ = nullptr;
  void (*destroy_)(void*) = nullptr;
};

struct item {
  untyped_array data;
  box tag;
};

class stream;

/// Hands a source's item to the stream, and waits until there is room for the next. False if the stream has stopped.
bool emit(stream& destination, item next);

using source_call = void (*)(const void* function, stream& destination);
using item_call = void (*)(const void* function, item& current);

struct step_state;
struct value_parts;

/// One state for each step of a chain. What a state holds never changes, so copies share it.
class recipe {
 public:
  recipe() noexcept;
  recipe(const recipe& other);
  recipe(recipe&& other) noexcept;
  recipe& operator=(const recipe& other);
  recipe& operator=(recipe&& other) noexcept;
  ~recipe();

  // Each of these makes a recipe of one step.
  static recipe of_array(untyped_array input, const element_field* layout = nullptr);
  static recipe of_indices(const shape& extents);
  static recipe of_step();
  static recipe of_algorithm(box options, const element_field* layout);
  static recipe of_repeat(long long count);
  static recipe of_source(box function, source_call call);
  static recipe of_host_step(box function, item_call call);

  // These change the last step, which is a stage or a kernel.
  void bind(const void* value, std::size_t size, const element_field* layout = nullptr);
  void bind(untyped_array argument, const element_field* layout);
  void bind(const void* value, const value_parts& parts);
  void bind(recipe argument);
  void set_size(int slot, const shape& extents);
  void set_size(int slot, box function);

  void append(recipe next);

  /// The device that holds one of its arrays, or null.
  [[nodiscard]] std::shared_ptr<backend> holder() const;

  /// Runs a stream to its end, or enqueues a chain that starts with arrays and gives its results.
  void run(const chain_plan& plan, backend& device, untyped_array* results) &&;

  /// The states that a plan's nodes number: none, and then each step's followed by those of its arguments. Throws
  /// `error` if the chain was moved from.
  [[nodiscard]] std::vector<step_state> states_for(const chain_plan& plan) &&;

  /// What `run` would do.
  [[nodiscard]] std::string explain(const chain_plan& plan, const backend& device, explanation form) const;

 private:
  step_state& last();

  std::vector<step_state> steps_;
};

/// False if it was stopped.
bool run_stream(const recipe& steps, const chain_plan& plan, std::span<const device> devices,
                const std::stop_token& stop);

/// The device that holds one of its arrays, or else the default one.
device nearest_device(const recipe& steps);

}  // namespace sheen::detail
