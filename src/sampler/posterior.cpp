#include "sampler/posterior.h"

#include <algorithm>
#include <cmath>

#include "parallel/tasks.h"

namespace h2d2r {
namespace {

// Series [first, first + count) of the chains' batches.
BatchEstimate estimate(const Chains& chains, int first, int count) {
  std::vector<std::vector<const float*>> batches;
  for (const auto& chain : chains) {
    batches.emplace_back();
    for (const auto& batch : chain->record().batches) {
      batches.back().push_back(batch.data() + first);
    }
  }
  return estimate_from_batches(batches, count,
                               chains[0]->record().batch_length());
}

void choose_levels(Posterior& posterior, int size, int studies) {
  BatchEstimate& level = posterior.level;
  level = studies > 1 ? posterior.pip
                      : BatchEstimate{std::vector<double>(size, -1),
                                      std::vector<double>(size),
                                      {}};
  posterior.mcse = level.mcse;
  posterior.rhat.assign(size, 1);
  for (int k = 0, at = 0; k < studies; ++k) {
    for (int j = 0; j < size; ++j, ++at) {
      const double mcse = posterior.sign.mcse[at];
      posterior.mcse[j] = std::max(posterior.mcse[j], mcse);
      posterior.rhat[j] = std::max(posterior.rhat[j], posterior.sign.rhat[at]);
      if (std::abs(posterior.sign.mean[at]) <= level.mean[j]) continue;
      level.mean[j] = std::abs(posterior.sign.mean[at]);
      level.mcse[j] = mcse;
    }
  }
  for (double& mean : level.mean) mean = std::min(mean, 1.0);
}

double largest(const std::vector<double>& values) {
  return *std::max_element(values.begin(), values.end());
}

}  // namespace

Posterior pool(const Model& model, const Chains& chains, int threads) {
  const int size = model.size();
  const int series = size * model.studies();
  const int count = static_cast<int>(chains.size());
  const double cycles = chains[0]->record().cycles() * count;
  const double sweeps = chains[0]->record().sweeps() * count;
  Posterior posterior;
  posterior.mean.resize(series);
  posterior.square.resize(series);
  posterior.draws.studies = model.studies();
  double log_b = 0;
  for (const auto& chain : chains) {
    const Recorder& record = chain->record();
    for (int at = 0; at < series; ++at) {
      posterior.mean[at] += record.moments[at] / cycles;
      posterior.square[at] += record.moments[series + at] / cycles;
    }
    posterior.draws.append(record.draws);
    log_b += record.log_b / sweeps;
    posterior.residual_variance += record.residual_variance / sweeps;
  }
  posterior.b = std::exp(log_b);
  run_tasks(2, threads, [&](int task) {
    if (task == 0) {
      posterior.pip = estimate(chains, 0, size);
    } else {
      posterior.sign = estimate(chains, size, series);
    }
  });
  choose_levels(posterior, size, model.studies());
  posterior.largest_mcse = largest(posterior.mcse);
  posterior.largest_rhat = largest(posterior.rhat);
  return posterior;
}

}  // namespace h2d2r
