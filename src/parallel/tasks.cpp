#include "parallel/tasks.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <vector>

#include "parallel/backend.h"

namespace h2d2r {
namespace {

const auto kLoadingProcess = getpid();

// Each worker takes the next unclaimed task, which balances uneven ones.
struct TaskQueue : RcppParallel::Worker {
  TaskQueue(int count, const std::function<void(int)>& task) : task(task) {
    errors.resize(count);
  }

  void operator()(std::size_t /*begin*/, std::size_t /*end*/) override {
    for (std::size_t i = next++; i < errors.size(); i = next++) {
      try {
        task(static_cast<int>(i));
      } catch (...) {
        errors[i] = std::current_exception();
      }
    }
  }

  const std::function<void(int)>& task;
  std::vector<std::exception_ptr> errors;
  std::atomic<std::size_t> next{0};
};

}  // namespace

void run_tasks(int count, int threads, const std::function<void(int)>& task) {
  TaskQueue queue(count, task);
  const int workers = std::min(count, threads);
  if (workers > 1 && getpid() == kLoadingProcess) {
    RcppParallel::parallelFor(0, workers, queue, 1, workers);
  } else {
    queue(0, 1);
  }
  for (const auto& error : queue.errors) {
    if (error) std::rethrow_exception(error);
  }
}

void run_ranges(int count, int length, int threads,
                const std::function<void(int, int)>& task) {
  run_tasks((count + length - 1) / length, threads, [&](int i) {
    task(i * length, std::min((i + 1) * length, count));
  });
}

}  // namespace h2d2r
