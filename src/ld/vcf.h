#ifndef H2D2R_LD_VCF_H
#define H2D2R_LD_VCF_H

#include <string_view>
#include <vector>

namespace h2d2r {

struct VcfRecord {
  std::string_view chr;
  std::string_view pos;
  std::string_view id;
  std::string_view ref;
  std::vector<std::string_view> alts;

  // People by ALT alleles, column-major, with NaN where missing.
  std::vector<double> dosages;
};

// Takes each person's DS, or else GT. Haploid people count as homozygous.
// Throws if the line is not a record of so many people.
VcfRecord parse_vcf_record(std::string_view line, int people);

}  // namespace h2d2r

#endif
