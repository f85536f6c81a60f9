# A project of its own: cmake -S . -B build -DCMAKE_PREFIX_PATH=WHERE_GPUBENCH_IS_INSTALLED
cmake_minimum_required(VERSION 3.22)
set(GPU_LANGUAGE CUDA CACHE STRING "CUDA or HIP, as gpubench was built")
project(saxpy LANGUAGES CXX ${GPU_LANGUAGE})

find_package(gpubench REQUIRED)

add_executable(saxpy saxpy.cu)
set_source_files_properties(saxpy.cu PROPERTIES LANGUAGE ${GPU_LANGUAGE})
target_link_libraries(saxpy PRIVATE gpubench::gpubench)
