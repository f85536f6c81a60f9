#!/usr/bin/env bash
# Sets up, builds, and runs the tests. Those that need a GPU are skipped without one.
# Arguments go to ctest: `tools/test.sh -L gpu` runs only those. With --require-gpu, a test
# fails where it would be skipped for lack of a GPU, a vendor library or compute-sanitizer.
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/setup.sh"

ctest_arguments=()
for argument; do
  if [[ $argument == --require-gpu ]]; then
    export GPUBENCH_REQUIRE_GPU=1
  else
    ctest_arguments+=("$argument")
  fi
done

set_up "${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}"
# Minimal toolkits come without the disassembler and nvml.h. Without conda their tests are skipped.
if ! have cuobjdump && [[ ${GPUBENCH_SETUP:-} != none ]]; then
  conda_create cuda-tools cuda-version=13.1 cuda-cuobjdump cuda-nvdisasm cuda-nvml-dev || true
fi
# The Python module needs nanobind. Without conda, it and its tests are left out.
python=()
if [[ ${GPUBENCH_SETUP:-} != none ]] && conda_create python "${PYTHON_PACKAGES[@]}"; then
  python=(-DGPUBENCH_PYTHON=ON "-DPython_EXECUTABLE=$PWD/.deps/python/bin/python")
fi
cmake --preset test --log-level=WARNING "${python[@]}"
cmake --build --preset test
ctest --preset test --parallel "$(nproc)" "${ctest_arguments[@]}"
