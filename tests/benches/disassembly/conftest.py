import os
import shutil

import machine_code
import pytest


@pytest.fixture(scope="session")
def kernels():
    tool, read = {
        "nvidia": ("cuobjdump", machine_code.nvidia_kernels),
        "amd": (machine_code.llvm_tool("llvm-objdump"), machine_code.amd_kernels),
    }[os.environ["GPUBENCH_VENDOR"]]
    if not shutil.which(tool) and "CI" not in os.environ:
        pytest.skip(f"{tool} is not on PATH")
    return read(os.environ["GPUBENCH"])
