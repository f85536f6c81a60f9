// Stands in for librocm_smi64.so.1 with two GPUs. It is compiled against the real header, so its
// signatures and the layout of its metrics are the library's own.
#include <rocm_smi/rocm_smi.h>

#include <cstdio>
#include <cstring>

namespace {

constexpr uint32_t kBusy = 1;

template <class T>
rsmi_status_t give(T* out, T value) {
  *out = value;
  return RSMI_STATUS_SUCCESS;
}

rsmi_status_t give(char* out, uint32_t room, const char* text) {
  std::snprintf(out, room, "%s", text);
  return RSMI_STATUS_SUCCESS;
}

}  // namespace

rsmi_status_t rsmi_init(uint64_t) { return RSMI_STATUS_SUCCESS; }
rsmi_status_t rsmi_num_monitor_devices(uint32_t* count) { return give(count, 2U); }

rsmi_status_t rsmi_dev_pci_id_get(uint32_t index, uint64_t* id) {
  // 0000:c1:00.0, and the third partition of 0001:c1:00.0.
  return give<uint64_t>(id, index == kBusy ? 0x1'2000'c100 : 0xc100);
}

rsmi_status_t rsmi_version_str_get(rsmi_sw_component_t component, char* text, uint32_t room) {
  return component == RSMI_SW_COMP_DRIVER ? give(text, room, "6.8.5") : RSMI_STATUS_INVALID_ARGS;
}

rsmi_status_t rsmi_dev_ecc_enabled_get(uint32_t index, uint64_t* blocks) {
  return give<uint64_t>(blocks, index == kBusy ? RSMI_GPU_BLOCK_UMC : RSMI_GPU_BLOCK_GFX);
}

rsmi_status_t rsmi_dev_power_cap_get(uint32_t index, uint32_t, uint64_t* microwatts) {
  return give<uint64_t>(microwatts, index == kBusy ? 500'000'000 : 750'000'000);
}
rsmi_status_t rsmi_dev_power_cap_default_get(uint32_t, uint64_t* microwatts) {
  return give<uint64_t>(microwatts, 750'000'000);
}

rsmi_status_t rsmi_topo_get_link_type(uint32_t from, uint32_t, uint64_t* hops,
                                      RSMI_IO_LINK_TYPE* type) {
  *hops = 1;
  return give(type, from == kBusy ? RSMI_IOLINK_TYPE_XGMI : RSMI_IOLINK_TYPE_PCIEXPRESS);
}

// Older headers do not declare this one.
extern "C" rsmi_status_t rsmi_dev_compute_partition_get(uint32_t index, char* text, uint32_t room) {
  return give(text, room, index == kBusy ? "CPX" : "SPX");
}

rsmi_status_t rsmi_dev_gpu_metrics_info_get(uint32_t index, rsmi_gpu_metrics_t* metrics) {
  std::memset(static_cast<void*>(metrics), 0xff, sizeof(*metrics));
  if (index == kBusy) {
    metrics->current_gfxclk = 1700;
    metrics->throttle_status = 0x10;
    metrics->pcie_link_width = 8;
    metrics->pcie_link_speed = 160;
  }
  return RSMI_STATUS_SUCCESS;
}

rsmi_status_t rsmi_dev_energy_count_get(uint32_t index, uint64_t* counter, float* microjoules,
                                        uint64_t* time) {
  *microjoules = 15.25F;
  *time = 1;
  return index == kBusy ? give<uint64_t>(counter, 2'000'000) : RSMI_STATUS_NOT_SUPPORTED;
}
