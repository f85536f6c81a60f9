// Arithmetic throughput on random data. A multiply-add counts as two operations.
#include <algorithm>

#include "benches/compute/kernels.hpp"
#include "benches/list.hpp"

namespace gpubench {
namespace {

/// The clock under the power limit differs from chip to chip, and with the cooling.
constexpr double kTensorVariability = 0.07;

bool is_tensor(const std::string& type) { return type.starts_with("tensor"); }

Case plan(const Device& device, const Fields& params) {
  const auto type = params.choice<Arithmetic>("type");
  const bool is_matrix = is_tensor(name_of(type));
  const std::int64_t sms = device.sms();
  Case result{
      .unit = arithmetic_unit(type),
      .work = is_matrix ? 0
                        : static_cast<double>(2 * sms * kFmaThreads * fma_chains_per_thread(type) *
                                              kFmaStepsPerRepeat),
      .limit = arithmetic_limit(device, type),
      .claim = {counter_of_type(type)},
      .run =
          [=](Harness& harness) { return (is_matrix ? run_matrix : run_fma)(harness, type, sms); },
      .variability = is_matrix ? kTensorVariability : kPowerVariability,
      .limited_by = is_matrix ? LimitedBy::power : LimitedBy::gpu};
  if (value_or(device.architecture.ops_per_clock(type), 1.0) == 0)
    result.skip_reason = result.limit.at(std::nullopt).reason;
  return result;
}

Description description() {
  // The tensor cores draw the most power, so a weak supply or cooler shows there first.
  return {.metrics = {{"instruction", "instruction"}},
          .headlines = {{"fp16", "type=fp16"},
                        {"fp32", "type=fp32"},
                        {"fp64", "type=fp64"},
                        {"Tensor fp16", "type=tensor-fp16"},
                        {"Tensor tf32", "type=tensor-tf32", {}, true},
                        {"Tensor fp8", "type=tensor-fp8"},
                        {"Tensor fp64", "type=tensor-fp64", {}, true}},
          .smoke = {{"type=fp32", SmokeRow::Part::arithmetic},
                    {"type=tensor-fp16", SmokeRow::Part::tensor}},
          .plot = std::nullopt};
}

}  // namespace

Benchmark compute_benchmark() {
  // Tensor rows draw the most power. They run last, so no other row waits for the clock to recover.
  std::vector<Value> types = choices_of<Arithmetic>();
  std::ranges::stable_partition(types, [](const Value& type) { return !is_tensor(to_text(type)); });
  return {.name = "compute",
          .summary = "Arithmetic throughput of the vector units and the tensor cores",
          .axes = {{.name = "type", .help = "The operand type", .choices = types}},
          .plan = plan,
          .description = description()};
}

}  // namespace gpubench
