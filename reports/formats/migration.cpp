#include "reports/formats/migration.hpp"

namespace gpubench {

namespace {

/// 0.1.0 marked the host's part in most figures by a wide variability.
LimitedBy limit_in_first_release(const Result& row) {
  using enum LimitedBy;
  const double variability = row.variability.value_or(0);
  if (row.benchmark == "transfer") {
    const bool fills_the_link =
        row.params["memory"] != Value("pageable") && as_number(row.params["size"]) >= 16 << 20;
    return fills_the_link ? gpu_and_host : host;
  }
  if (row.benchmark == "latency") return row.params["memory"] == Value("host") ? host : gpu;
  if (row.benchmark == "atomics") return gpu;
  if (row.benchmark == "launch" || row.benchmark == "factor") return variability > 0.3 ? host : gpu;
  if (variability > 0.3) return variability > 0.4 ? host : gpu_and_host;
  const bool is_dense_product = row.benchmark == "gemm" && row.params["kernel"] != Value("cutoff");
  return is_dense_product || row.id.starts_with("compute/type=tensor-") ? power : gpu;
}

}  // namespace

void add_limited_by(Result& row) {
  if (!row.limited_by) row.limited_by = limit_in_first_release(row);
}

}  // namespace gpubench
