// The `opencl` baseline on the processor: resident data, kernels whose arguments are set once, and one wait.
#include <CL/opencl.hpp>
#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "external/serve.hpp"
#include "opencl/kernels.hpp"

namespace bench::opencl {
namespace {

using external::bytes;
using external::job;
using external::prepared;

/// The size of a group is left to the driver, which knows its processor.
struct launch {
  cl::Kernel kernel;
  cl::NDRange range;
  cl::Buffer in, out;  // A kernel does not own its arguments.

  void enqueue() const { cl::CommandQueue::getDefault().enqueueNDRangeKernel(kernel, cl::NullRange, range); }
};

class program {
 public:
  // Relaxed maths, which is what GLSL has.
  explicit program(const char* source) : compiled_(std::string(kernels::preamble) + source) {
    try {
      compiled_.build("-cl-fast-relaxed-math");
    } catch (const cl::BuildError& failure) {
      throw std::runtime_error(failure.getBuildLog().at(0).second);
    }
  }

  template <class... Numbers> launch operator()(const char* name, const cl::NDRange& range, const cl::Buffer& in,
                                                const cl::Buffer& out, Numbers... numbers) const {
    cl::Kernel kernel(compiled_, name);
    kernel.setArg(0, in);
    kernel.setArg(1, out);
    [[maybe_unused]] int place = 2;
    (kernel.setArg(place++, numbers), ...);
    return {kernel, range, in, out};
  }

 private:
  cl::Program compiled_;
};

cl::Buffer blank(std::size_t size) { return {CL_MEM_READ_WRITE, size}; }

cl::Buffer upload(const bytes& values) {
  cl::Buffer made = blank(values.size());
  cl::enqueueWriteBuffer(made, CL_TRUE, 0, values.size(), values.data());
  return made;
}

prepared resident(const std::vector<launch>& launches) {
  const auto run = [launches] {
    for (const launch& each : launches) each.enqueue();
    cl::finish();
  };
  return {run, [out = launches.back().out] {
            bytes result(out.getInfo<CL_MEM_SIZE>());
            cl::enqueueReadBuffer(out, CL_TRUE, 0, result.size(), result.data());
            return result;
          }};
}

std::vector<launch> sobel_filter(const program& stage, const job& given, const cl::Buffer& image,
                                 const cl::Buffer& grey, const cl::Buffer& edges) {
  const int rows = given.integer("rows"), columns = given.integer("columns");
  return {stage("luma", rows * columns, image, grey),
          stage("edges", cl::NDRange(columns, rows), grey, edges, rows, columns)};
}

prepared sobel(const job& given) {
  const bytes& image = given.inputs.at("image");
  return resident(
      sobel_filter(program(kernels::sobel), given, upload(image), blank(image.size() / 3), blank(image.size() / 3)));
}

// The buffers use the host's memory, so that a driver on the processor copies nothing.
prepared sobel_stream(const job& given) {
  const std::size_t pixels = given.integer("rows") * given.integer("columns");
  const auto frames = std::make_shared<bytes>(given.inputs.at("frames"));
  const auto edges = std::make_shared<bytes>(frames->size() / 3);
  const program stage(kernels::sobel);
  const cl::Buffer grey = blank(pixels);
  std::vector<std::vector<launch>> filters;
  for (std::size_t first = 0; first < edges->size(); first += pixels) {
    filters.push_back(sobel_filter(stage, given, cl::Buffer(CL_MEM_USE_HOST_PTR, 3 * pixels, &(*frames)[3 * first]),
                                   grey, cl::Buffer(CL_MEM_USE_HOST_PTR, pixels, &(*edges)[first])));
  }
  const auto run = [filters, frames, edges, pixels] {
    for (const std::vector<launch>& filter : filters) {
      for (const launch& each : filter) each.enqueue();
      const cl::Buffer& out = filter.back().out;
      cl::enqueueUnmapMemObject(out, cl::enqueueMapBuffer(out, CL_FALSE, CL_MAP_READ, 0, pixels));
    }
    cl::finish();
  };
  return {run, [edges] { return *edges; }};
}

prepared latbol(const job& given) {
  const program stage(kernels::latbol);
  const int size = given.integer("size");
  const bytes& cells = given.inputs.at("start");
  const cl::Buffer start = upload(cells), collided = blank(cells.size()), state = blank(cells.size());
  std::vector<launch> launches;
  for (int step = 0; step < given.integer("steps"); ++step) {
    launches.push_back(stage("collide", size * size, step == 0 ? start : state, collided, given.real("rate")));
    launches.push_back(stage("stream", cl::NDRange(size, size), collided, state, size, given.real("lid_speed")));
  }
  return resident(launches);
}

prepared chain(const job& given) {
  const program stage(kernels::chain);
  const int count = given.integer("count");
  const cl::Buffer odd = blank(count * sizeof(float)), even = blank(count * sizeof(float));
  return resident({stage("times", count, upload(given.inputs.at("values")), odd, given.real("gain")),
                   stage("plus", count, odd, even, given.real("offset")), stage("absolute", count, even, odd),
                   stage("square", count, odd, even), stage("at_most", count, even, odd, given.real("ceiling"))});
}

prepared black_scholes(const job& given) {
  const program stage(kernels::black_scholes);
  const int count = given.integer("count");
  return resident({stage("price", count, upload(given.inputs.at("options")), blank(2 * sizeof(float) * count),
                         given.real("interest"), given.real("volatility"))});
}

prepared one_launch(const job& given) {
  const program stage(kernels::chain);
  return resident({stage("times", 1, upload(given.inputs.at("values")), blank(sizeof(float)), given.real("gain"))});
}

prepared blur(const job& given) {
  const program stage(kernels::blur);
  const int rows = given.integer("rows"), columns = given.integer("columns");
  const bytes& image = given.inputs.at("image");
  const cl::Buffer across = blank(image.size()), down = blank(image.size());
  return resident({stage("across", cl::NDRange(columns, rows), upload(image), across, columns),
                   stage("down", cl::NDRange(columns, rows), across, down, rows, columns),
                   stage("threshold", rows * columns, down, blank(rows * columns), given.real("level"))});
}

prepared heat(const job& given) {
  const program stage(kernels::heat);
  const int planes = given.integer("planes"), size = given.integer("size");
  const bytes& cells = given.inputs.at("start");
  const cl::Buffer start = upload(cells), states[] = {blank(cells.size()), blank(cells.size())};
  std::vector<launch> launches;
  for (int step = 0; step < given.integer("steps"); ++step) {
    launches.push_back(stage("diffuse", cl::NDRange(size, size, planes), step == 0 ? start : states[step % 2],
                             states[(step + 1) % 2], planes, size, given.real("rate")));
  }
  return resident(launches);
}

external::offer open_processor() try {
  const cl::Context context = cl::Context::setDefault(cl::Context(CL_DEVICE_TYPE_CPU));
  const cl::Device device = cl::Device::setDefault(context.getInfo<CL_CONTEXT_DEVICES>().at(0));
  const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
  return {"opencl",
          platform.getInfo<CL_PLATFORM_NAME>() + " " + device.getInfo<CL_DRIVER_VERSION>() + ", " +
              device.getInfo<CL_DEVICE_NAME>(),
          {{"sobel", sobel},
           {"sobel_stream", sobel_stream},
           {"latbol", latbol},
           {"chain", chain},
           {"black_scholes", black_scholes},
           {"launch", one_launch},
           {"blur", blur},
           {"heat", heat}}};
} catch (const cl::Error& failure) {
  throw std::runtime_error("there is no OpenCL driver for the processor (error " + std::to_string(failure.err()) + ")");
}

}  // namespace
}  // namespace bench::opencl

int main() { return bench::external::serve(bench::opencl::open_processor); }
