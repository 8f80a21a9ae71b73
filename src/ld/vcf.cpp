#include "ld/vcf.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <stdexcept>
#include <string>

#include "variants/fields.h"

namespace h2d2r {
namespace {

using Fields = std::vector<std::string_view>;

void split(std::string_view text, char mark, char other_mark, Fields& fields) {
  fields.clear();
  std::size_t start = 0;
  for (std::size_t i = 0; i <= text.size(); ++i) {
    if (i < text.size() && text[i] != mark && text[i] != other_mark) continue;
    fields.push_back(text.substr(start, i - start));
    start = i + 1;
  }
}

// NaN for the missing value.
double number_within(std::string_view text, double most) {
  if (text.empty() || text == ".") return NAN;
  double value = text[0] - '0';
  bool is_number = value >= 0 && value <= 9;
  if (text.size() > 1) {
    const std::string copy(text);
    char* end = nullptr;
    value = std::strtod(copy.c_str(), &end);
    is_number = *end == '\0';
  }
  // Dosages are sums of rounded probabilities.
  if (!is_number || !(value >= 0 && value <= most + 0.01)) {
    throw std::runtime_error("has the impossible call or dosage " +
                             std::string(text));
  }
  return std::min(value, most);
}

}  // namespace

VcfRecord parse_vcf_record(std::string_view line, int people) {
  constexpr int kFixed = 9;
  Fields fields;
  split(line, '\t', '\t', fields);
  if (static_cast<int>(fields.size()) != kFixed + people) {
    throw std::runtime_error("does not have a field for each person");
  }
  VcfRecord record{fields[0], fields[1], fields[2], fields[3], {}, {}};
  split(fields[4], ',', ',', record.alts);
  const std::size_t alts = record.alts.size();
  record.dosages.resize(alts * people);
  const std::string_view format = fields[8];
  const bool has_dosages = !vcf_field(format, format, "DS").empty();
  if (!has_dosages && vcf_field(format, format, "GT").empty()) {
    throw std::runtime_error("has neither calls (GT) nor dosages (DS)");
  }
  Fields calls;
  Fields dosages;
  for (int i = 0; i < people; ++i) {
    const std::string_view sample = fields[kFixed + i];
    split(vcf_field(format, sample, "GT"), '/', '|', calls);
    if (has_dosages) split(vcf_field(format, sample, "DS"), ',', ',', dosages);
    if (calls.size() > 2) throw std::runtime_error("is polyploid");
    const double first = number_within(calls.front(), alts);
    const double second = number_within(calls.back(), alts);
    const bool is_haploid = calls.size() == 1 && !std::isnan(first);
    for (std::size_t k = 0; k < alts; ++k) {
      double dosage =
          dosages.size() == alts ? number_within(dosages[k], 2) : NAN;
      // A haploid dosage is at most 1, unless it has been doubled already.
      if (is_haploid && dosage <= 1) dosage *= 2;
      if (std::isnan(dosage) && !std::isnan(first + second)) {
        dosage = double(first == k + 1) + double(second == k + 1);
      }
      record.dosages[k * people + i] = dosage;
    }
  }
  return record;
}

}  // namespace h2d2r
