# Everything that building and testing needs, for a machine without root or without a CUDA toolkit.
name: gpubench
channels: [conda-forge]
dependencies:
  # The toolkit's major version must not be newer than the driver's. Use 12.9 before driver 580.
  - cuda-version=13.1
  - cuda-nvcc
  - cuda-cudart-dev
  - cuda-cudart-static
  - cuda-nvtx-dev
  - cuda-cupti-dev
  - cuda-nvml-dev
  - libcublas-dev
  - libcusolver-dev
  - libcusparse-dev
  - cuda-cuobjdump
  - cuda-nvdisasm
  - cxx-compiler
  - cmake
  - ninja
  - cli11
  - eigen
  - fmt
  - nlohmann_json
  - libarchive
  - bzip2
  - liblzma-static
  - zlib
  - gtest
  - gmock
  - pytest
  - jsonschema
  - matplotlib-base
