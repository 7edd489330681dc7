// GLSL and SPIR-V as steps.
#pragma once

#include "steps.hpp"
#include "support/every_device.hpp"
#include "support/scoped_variable.hpp"
#include "support/scratch_folder.hpp"

namespace interop_test {

class shader_step : public on_every_device {};

INSTANTIATE_TEST_SUITE_P(, shader_step, testing::Values("vulkan", "non_coherent", "staged"), setup_name);

TEST_P(shader_step, runs_between_stages_and_in_a_stream) {
  for (const int count : {0, 1, 1000}) {
    EXPECT_EQ(values_of((array<int>(sequence(count)) | step<add>(1) | times()(3) | step<add>(1)).run(target)),
              sequence(count, 4, 3));
  }
  std::vector<int> ends;
  (step<rows>(20, 0) | times()(2) | negate()() | step<collect>(&ends)).run(target);
  EXPECT_EQ(ends, sequence(20, 0, -2));
}

TEST_P(shader_step, updates_a_copy_of_an_array_that_is_shared) {
  const array<int> input = (array<int>(sequence(100)) | step<add>(0)).run(target);
  EXPECT_EQ(values_of((input | negate()()).run(target)), sequence(100, 0, -1));
  EXPECT_EQ(values_of(input), sequence(100));
}

TEST_P(shader_step, does_not_hide_a_violation_before_it) {
  const array<int> result = (array<int>(sequence(10)) | step<halve>() | times()(2) | negate()()).run(target);
  EXPECT_THROW(static_cast<void>(result.host()), contract_violation);
}

TEST_P(shader_step, stays_inside_its_buffers) {
  const shader<void(std::span<int>)> overrun(glsl(R"(
    layout(local_size_x = 256) in;
    layout(binding = 0) buffer both { int values[]; };
    void main() { values[gl_GlobalInvocationID.x * 16] = -1; })"));
  const auto fresh = [&] { return (array<int>(sequence(10)) | step<add>(0)).run(target); };
  std::vector others = generated(24, [&](int) { return fresh(); });
  target.wait();
  others.erase(others.begin() + 12);
  EXPECT_EQ(values_of((fresh() | overrun()).run(target))[0], -1);
  for (const array<int>& each : others) EXPECT_EQ(values_of(each), sequence(10));
}

TEST_P(shader_step, gets_whole_structs_from_a_stage_and_is_explained) {
  const shader<void(std::span<const weighted>, std::span<int>)> shifts(glsl(R"(
    struct weighted { float weight; int shift; };
    layout(binding = 0) buffer a { weighted given[]; };
    layout(binding = 1) buffer b { int result[]; };
    void main() { result[gl_GlobalInvocationID.x] = given[gl_GlobalInvocationID.x].shift; })"));
  const auto steps = array<int>(sequence(50)) | step<weigh>() | shifts();
  EXPECT_TRUE(contains(steps.explain(target),
                       "#3 shader: 50 elements of 4 bytes, from #2\n   1 launch, 400 bytes read, 200 bytes written\n"
                       "   stored, because a shader may write any element of it"));
  EXPECT_EQ(values_of(steps.run(target)), sequence(50));
}

TEST_P(shader_step, takes_structs_arrays_and_extents_and_has_a_shape_of_its_own) {
  const shader<void(std::span<float>, std::span<const int>, std::span<const weighted>, int, std::array<float, 2>)> rows(
      glsl(R"(
    layout(local_size_x = 2, local_size_y = 2) in;
    struct weighted { float weight; int shift; };
    layout(binding = 0) buffer a { float sums[]; };
    layout(binding = 1) buffer b { int cells[]; };
    layout(binding = 2) buffer c { weighted columns[]; };
    layout(push_constant) uniform constants { int width; vec2 line; };
    void main() {
      uint row = gl_GlobalInvocationID.y;
      if (gl_GlobalInvocationID.x != 0 || row >= sums.length()) return;
      for (int x = 0; x < width; ++x) sums[row] += columns[x].weight * (cells[row * width + x] + columns[x].shift);
      sums[row] = line.x * sums[row] + line.y;
    })"));
  const array<int, 2> cells(sequence(6), 3, 2);
  const array<weighted> columns(std::vector<weighted>{{1, 0}, {0.5, 1}});
  const auto sums = [&](const auto& sized, int axis) {
    return values_of((cells | sized(columns, input_extent{axis}, std::array{2.0f, 1.0f})).run(target));
  };
  EXPECT_EQ(sums(rows.over(3, 1), 1), (std::vector<float>{3, 9, 15}));
  EXPECT_EQ(sums(rows.over(3, 1).groups(1, 1), 1), (std::vector<float>{3, 9, 0}));
  EXPECT_TRUE(contains(message_of<error>([&] { return sums(rows.over(3, 1), 2); }), "that an array of 3 x 2 lacks"));
}

TEST(shader_limits, are_named) {
  const auto refusal = [](const auto& step, const char* id, int count = 1) {
    return message_of<error>([&] { return (array<int>(count) | step).run(device::open(id)); });
  };
  EXPECT_TRUE(contains(refusal(negate()(), "cpu"), "shader 'negate' runs only on Vulkan, not on device 'cpu'"));
  const auto with = [](const std::string& declarations, const std::string& value) {
    return shader<void(std::span<int>)>(
        glsl(declarations + "layout(binding = 0) buffer a { int v[]; }; void main() { v[0] = " + value + "; }"))();
  };
  const simulated_driver driver({.max_group_count = 3, .wide_types = false});
  EXPECT_TRUE(contains(refusal(negate()(), "vulkan", 200), "needs 4 groups along x, but device"));
  EXPECT_TRUE(contains(refusal(with("", "int(double(v[0]) / 3)"), "vulkan"), "needs shaderFloat64"));
  EXPECT_TRUE(
      contains(refusal(with("shared vec3 s[65536];", "int(s[1].x)"), "vulkan"), "1048576 bytes of shared memory"));
  EXPECT_TRUE(contains(refusal(with("layout(local_size_x = 128, local_size_y = 128) in;", "1"), "vulkan"),
                       "16384 invocations in a group"));
}

TEST(shader_interface, must_be_that_of_the_signature) {
  using checked = shader<void(std::span<const int>, std::span<weighted>, unsigned)>;
  const std::string text = R"(
    struct weighted { float weight; int shift; };
    layout(binding = 0) buffer source { int given[]; };
    layout(binding = 1) buffer target { weighted result[]; };
    layout(push_constant) uniform constants { uint at; };
    void main() { result[0].shift = int(given[at]); })";
  EXPECT_NO_THROW(checked(glsl(text)));

  const std::vector<std::array<std::string, 3>> changes{
      {"int given", "float given",
       "'given[]' is a 32-bit float at byte 0, where parameter 1 has a 32-bit signed integer"},
      {"float weight; int shift;", "int shift; float weight;", "'result[].shift' is a 32-bit signed integer at byte 0"},
      {"int shift;", "int shift; int more;",
       "buffer 'target' at binding 1 has elements of 12 bytes, and parameter 2 of 8"},
      {"{ result[0]", "{ atomicAdd(given[0], 1); result[0]",
       "'source' at binding 0 is written, but parameter 1 is read-only"},
      {"result[0].shift =", "int unused =", "is never written, but parameter 2 is the result"},
      {"uint at;", "int at;", "'at' is a 32-bit signed integer at byte 0, where parameter 3 has a 32-bit unsigned"},
      {"uint at;", "uint at; uint more;",
       "'more' is a 32-bit unsigned integer at byte 4, where parameter 3 has no number"},
      {"uint at;", "layout(offset = 128) uint at;", "132 bytes of push constants, and only 128 work on every device"},
      {"layout(push_constant) uniform constants { uint at; }", "const uint at = 0",
       "0 push constants, and the signature 1"},
      {"push_constant", "binding = 2", "'constants' is a uniform buffer, an image or a sampler"},
      {"void main", "layout(binding = 2) buffer more { int v[]; }; void main",
       "3 storage buffers, and the signature 2 spans"},
      {"binding = 1", "binding = 0", "it has two buffers at binding 0"},
      {"binding = 1", "set = 1, binding = 1", "buffer 'target' must be in set 0"},
      {"int given[];", "int first; int given[];", "must hold one array without a size, and nothing else"},
      {"struct", "#extension GL_EXT_shader_explicit_arithmetic_types : require\nint16_t narrow; struct",
       "capability Int16"},
      {"given[at]", "missing", "does not compile:\nshader:7: error: 'missing'"},
  };
  for (const auto& [old_text, new_text, message] : changes) {
    const std::string changed = std::string(text).replace(text.find(old_text), old_text.size(), new_text);
    EXPECT_TRUE(contains(message_of<error>([&] { return checked(glsl(changed)); }), message));
  }
}

TEST(shader_module, comes_from_a_file_unless_that_is_damaged) {
  using in_place = shader<void(std::span<int>)>;
  const std::vector<std::uint32_t> words =
      glsl("layout(binding = 0) buffer a { int v[]; }; void main() { v[gl_GlobalInvocationID.x] += 2; }");
  const std::string bytes(reinterpret_cast<const char*>(words.data()), 4 * words.size());
  const scratch_folder folder;
  const auto loaded = [&](const std::string& contents) {
    put_file(folder / "a.spv", contents);
    return in_place(read_spirv(folder / "a.spv"));
  };
  EXPECT_EQ(values_of((array<int>(3) | loaded(bytes)()).run(device::open("vulkan"))), std::vector(3, 2));

  for (std::size_t length = 0; length < bytes.size(); length += 3) EXPECT_THROW(loaded(bytes.substr(0, length)), error);
  // A change that leaves the module valid may pass. Nothing but an `error` may come of any other.
  int refused = 0;
  for (std::size_t at = 0; at < words.size(); ++at) {
    std::vector<std::uint32_t> changed = words;
    ++changed[at];
    refused += message_of<error>([&] { return in_place(changed); }).starts_with("sheen: shader");
  }
  EXPECT_GT(refused, std::ssize(words) / 2);
  EXPECT_TRUE(contains(message_of<error>([&] { return loaded("#version 460"); }), "a.spv': it is not SPIR-V"));
  EXPECT_TRUE(contains(message_of<error>([&] { return read_spirv(folder / "b.spv"); }), "No such file"));
}

TEST(trace, shows_shaders_host_steps_and_the_cpu_back_end) {
  const scratch_folder folder;
  {
    const scoped_variable named("SHEEN_TRACE", folder / "trace.json");
    std::vector<int> ends;
    (step<rows>(1, 0) | step<add>(1) | step<collect>(&ends)).run(device::open("cpu"));
    static_cast<void>((array<int>(1) | negate()()).run(device::open("vulkan")));
  }
  static_cast<void>(device::open("cpu"));  // Ends the trace.
  const std::string text = contents_of(folder / "trace.json");
  for (const char* name : {"add", "collect", "negate"})
    EXPECT_TRUE(contains(text, "\"name\":\"" + std::string(name) + '"'));
}

}  // namespace interop_test
