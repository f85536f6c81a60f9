// Stands in for libnvidia-ml.so.1 with a few GPUs. It is compiled against the real header, so its
// signatures and constants are NVML's own.
#include <nvml.h>

#include <array>
#include <cstdio>
#include <string_view>

struct nvmlDevice_st {
  std::string_view address;
  bool busy;
  unsigned processes = 1;
  unsigned percent = 0;
};

namespace {

std::array<nvmlDevice_st, 5> devices{{{"0000:17:00.0", false},
                                      {"0000:9B:00.0", true},
                                      {"alone", false, 1, 90},
                                      {"held", false, 2, 0},
                                      {"shared", false, 2, 90}}};

template <class T>
nvmlReturn_t give(T* out, T value) {
  *out = value;
  return NVML_SUCCESS;
}

}  // namespace

nvmlReturn_t nvmlInit_v2() { return NVML_SUCCESS; }

nvmlReturn_t nvmlSystemGetDriverVersion(char* version, unsigned length) {
  if (length < NVML_SYSTEM_DRIVER_VERSION_BUFFER_SIZE) return NVML_ERROR_INSUFFICIENT_SIZE;
  std::snprintf(version, length, "580.1");
  return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetHandleByPciBusId_v2(const char* address, nvmlDevice_t* device) {
  for (nvmlDevice_st& each : devices) {
    if (each.address == address) return give(device, &each);
  }
  return NVML_ERROR_NOT_FOUND;
}

nvmlReturn_t nvmlDeviceGetCurrPcieLinkGeneration(nvmlDevice_t, unsigned* out) {
  return give(out, 4U);
}
nvmlReturn_t nvmlDeviceGetCurrPcieLinkWidth(nvmlDevice_t, unsigned* out) { return give(out, 8U); }
nvmlReturn_t nvmlDeviceGetMaxPcieLinkGeneration(nvmlDevice_t, unsigned* out) {
  return give(out, 5U);
}
nvmlReturn_t nvmlDeviceGetMaxPcieLinkWidth(nvmlDevice_t, unsigned* out) { return give(out, 16U); }

nvmlReturn_t nvmlDeviceGetEnforcedPowerLimit(nvmlDevice_t device, unsigned* milliwatts) {
  return give(milliwatts, device->busy ? 500'000U : 700'000U);
}
nvmlReturn_t nvmlDeviceGetPowerManagementDefaultLimit(nvmlDevice_t, unsigned* milliwatts) {
  return give(milliwatts, 700'000U);
}

nvmlReturn_t nvmlDeviceGetClockInfo(nvmlDevice_t device, nvmlClockType_t type, unsigned* out) {
  return give(out, device->busy && type == NVML_CLOCK_SM ? 1755U : 345U);
}

nvmlReturn_t nvmlDeviceGetTotalEnergyConsumption(nvmlDevice_t device, unsigned long long* out) {
  return device->busy ? give(out, 2500ULL) : NVML_ERROR_NOT_SUPPORTED;
}

nvmlReturn_t nvmlDeviceGetP2PStatus(nvmlDevice_t from, nvmlDevice_t, nvmlGpuP2PCapsIndex_t index,
                                    nvmlGpuP2PStatus_t* out) {
  return give(out, from->busy && index == NVML_P2P_CAPS_INDEX_NVLINK
                       ? NVML_P2P_STATUS_OK
                       : NVML_P2P_STATUS_NOT_SUPPORTED);
}

nvmlReturn_t nvmlDeviceGetEccMode(nvmlDevice_t device, nvmlEnableState_t* current,
                                  nvmlEnableState_t* pending) {
  *pending = NVML_FEATURE_DISABLED;
  return device->busy ? give(current, NVML_FEATURE_ENABLED) : NVML_ERROR_NOT_SUPPORTED;
}

nvmlReturn_t nvmlDeviceGetMigMode(nvmlDevice_t device, unsigned* current, unsigned* pending) {
  *pending = NVML_DEVICE_MIG_ENABLE;
  return give<unsigned>(current, device->busy ? NVML_DEVICE_MIG_ENABLE : NVML_DEVICE_MIG_DISABLE);
}

nvmlReturn_t nvmlDeviceGetCurrentClocksThrottleReasons(nvmlDevice_t device,
                                                       unsigned long long* out) {
  return give<unsigned long long>(out, device->busy ? nvmlClocksThrottleReasonSwPowerCap |
                                                          nvmlClocksThrottleReasonHwThermalSlowdown
                                                    : nvmlClocksThrottleReasonGpuIdle);
}

nvmlReturn_t nvmlDeviceGetComputeRunningProcesses_v3(nvmlDevice_t device, unsigned* count,
                                                     nvmlProcessInfo_t*) {
  *count = device->processes;
  return NVML_ERROR_INSUFFICIENT_SIZE;
}

nvmlReturn_t nvmlDeviceGetUtilizationRates(nvmlDevice_t device, nvmlUtilization_t* out) {
  return give(out, {.gpu = device->percent, .memory = 0});
}
