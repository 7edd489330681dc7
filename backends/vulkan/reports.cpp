#include "vulkan/reports.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "runtime/diagnostics/report.hpp"
#include "vulkan/gate.hpp"

namespace sheen::detail::vulkan {

// Until it is known, only buffers of its own device hold it, and they keep that open.
class reports::awaited_verdict final : public verdict {
 public:
  awaited_verdict(reports& all, const std::shared_ptr<pending>& own) : owner(&all), launch(own) {}

  reports* owner;
  std::weak_ptr<pending> launch;

 private:
  // The wait holds no lock, since another thread may have the next item to enqueue.
  void settle() override {
    if (const auto waited = launch.lock()) waited->on_host.front().read();
    owner->collect();
  }
};

reports::pending::pending(memory& pool, placement working, std::size_t bytes)
    : owner(&pool),
      size(bytes),
      on_device(pool.take(working, bytes, lane::compute)),
      on_host(pool.take(placement::host, bytes, lane::compute)) {}

reports::pending::~pending() {
  owner->give_back(on_device);
  owner->give_back(on_host);
}

std::optional<reports::ticket> reports::begin(const launch& work) {
  const kernel_abi::kernel_description& kernel = work.kernel->describe();
  std::vector<std::shared_ptr<verdict>> origins = origins_of(work);
  ticket made;
  if (origins.empty() && kernel.report.size() == 0) return made;

  const auto own_verdict = [this](verdict& each) {
    const auto* awaited = dynamic_cast<const awaited_verdict*>(&each);
    return awaited != nullptr && awaited->owner == this ? awaited : nullptr;
  };
  for (const auto& origin : origins) {
    if (own_verdict(*origin) == nullptr) origin->await();
  }
  made.lock = std::unique_lock(mutex_);
  collect_locked();
  for (const auto& origin : origins) {
    if (!origin->is_known()) {
      made.doubted.push_back(own_verdict(*origin)->launch.lock());
    } else if (origin->await() != nullptr) {
      set_origin(work, origin);
      return std::nullopt;
    }
  }
  if (made.doubted.empty() && kernel.report.size() == 0) {
    set_origin(work, nullptr);
    return ticket{};
  }

  const std::size_t size = status_size(kernel);
  made.own = std::make_shared<pending>(*memory_, working_, size);
  made.own->kernel = &kernel;
  made.own->extents = work.extents;
  made.own->origins = std::move(origins);
  block& status = made.own->on_device.front();
  queues_->record(lane::compute, std::array{&status.as_output()}, {}, fill_command{.to = status.place(), .size = size},
                  {.category = "report", .name = "clear the report", .bytes = size});
  return made;
}

void reports::end(ticket used, const launch& work) {
  if (!used.own) return;
  block& from = used.own->on_device.front();
  block& to = used.own->on_host.front();
  queues_->record(lane::compute, std::array{&to.as_output()}, std::array{&from.as_input()},
                  copy_command{.from = from.place(), .to = to.place(), .size = used.own->size},
                  {.category = "report", .name = "copy the report", .bytes = used.own->size});
  used.own->outcome = std::make_shared<awaited_verdict>(*this, used.own);
  set_origin(work, used.own->outcome);
  waiting_.push_back(std::move(used.own));
}

void reports::collect() {
  const std::scoped_lock lock(mutex_);
  collect_locked();
}

void reports::collect_locked() {
  for (; !waiting_.empty() && waiting_.front()->on_host.front().is_written(); waiting_.pop_front()) {
    pending& next = *waiting_.front();
    const auto report = std::span(next.on_host.front().read(), next.size).subspan(sizeof(launch_status));
    std::optional<contract_violation> violation;
    for (const auto& origin : next.origins) {
      if (const contract_violation* inherited = origin->await(); inherited != nullptr && !violation)
        violation = *inherited;
    }
    if (!violation) violation = violation_in(report, *next.kernel, next.extents);
    print_messages(report, *next.kernel);
    next.outcome->pronounce(std::move(violation));
  }
}

}  // namespace sheen::detail::vulkan
