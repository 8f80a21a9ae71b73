#ifndef H2D2R_PARALLEL_TASKS_H
#define H2D2R_PARALLEL_TASKS_H

#include <functional>

namespace h2d2r {

// Runs task(0), ..., task(count - 1) on up to `threads` threads, and rethrows
// the first task's exception on the calling thread. Tasks must not touch R.
// A forked process runs them serially, because TBB does not survive a fork.
void run_tasks(int count, int threads, const std::function<void(int)>& task);

// Calls task(begin, end) for consecutive ranges of up to `length` that cover
// [0, count), as run_tasks() would.
void run_ranges(int count, int length, int threads,
                const std::function<void(int, int)>& task);

}  // namespace h2d2r

#endif
