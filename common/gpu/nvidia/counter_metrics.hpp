// Each of our counters, as a sum of the metrics that CUPTI and Nsight Compute know.
#pragma once

#include <string>
#include <vector>

#include "common/measure/sampling/counters.hpp"

namespace gpubench::gpu {

struct MetricSum {
  double factor;
  std::vector<std::string> metrics;  ///< Metrics that a chip lacks are left out.
};

inline MetricSum metrics_of(Counter counter) {
  const auto each = [](const std::string& start, std::vector<std::string> ends) {
    for (std::string& end : ends) end.insert(0, start);
    return ends;
  };
  switch (counter) {
    case Counter::shared_requests:
      return {1,
              each("smsp__inst_executed_op_", {"shared_ld", "shared_st", "shared_atom", "ldsm"})};
    case Counter::shared_wavefronts:
      return {1, each("l1tex__data_pipe_lsu_wavefronts_mem_shared_op_", {"ld", "st", "atom"})};
    case Counter::shared_bytes: return {1, {"smsp__sass_data_bytes_mem_shared"}};
    case Counter::shuffle_bytes:
      return {4, {"smsp__sass_thread_inst_executed_op_inter_thread_communication_pred_on"}};
    case Counter::cluster_bytes: return {1, {"l1tex__m_xbar2l1tex_read_bytes_mem_dshared_op_ld"}};
    case Counter::global_requests: return {1, {"smsp__inst_executed_op_global_ld"}};
    case Counter::global_bytes: return {1, {"smsp__sass_data_bytes_mem_global_op_ld"}};
    case Counter::l1_bytes: return {1, {"l1tex__t_bytes"}};
    case Counter::l2_bytes: return {32, each("lts__t_sectors_srcunit_tex_op_", {"read", "write"})};
    case Counter::dram_bytes: return {1, {"dram__bytes"}};
    case Counter::atomics:
      return {32, each("smsp__inst_executed_op_", {"shared_atom_dot_alu", "global_red"})};
    case Counter::fp16_ops: return {4, {"smsp__sass_thread_inst_executed_op_hfma_pred_on"}};
    case Counter::fp32_ops: return {2, {"smsp__sass_thread_inst_executed_op_ffma_pred_on"}};
    case Counter::fp64_ops: return {2, {"smsp__sass_thread_inst_executed_op_dfma_pred_on"}};
    case Counter::int32_ops: return {2, {"smsp__sass_thread_inst_executed_op_integer_pred_on"}};
    default:
      return {1, each("sm__ops_path_tensor_src_",
                      {"fp16", "fp16_dst_fp32", "fp16_bf16_tf32_dst_fp32", "bf16_dst_fp32",
                       "tf32_dst_fp32", "fp8", "fp8_dst_fp32", "fp4_fp6_fp8_dst_fp32", "fp64"})};
  }
}

}  // namespace gpubench::gpu
