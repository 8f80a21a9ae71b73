#ifndef H2D2R_PARALLEL_BACKEND_H
#define H2D2R_PARALLEL_BACKEND_H

// Older RcppParallel uses std::iterator, whose deprecation R CMD check would
// report as this package's warning.
#pragma GCC system_header

#include <RcppParallel.h>

#endif
