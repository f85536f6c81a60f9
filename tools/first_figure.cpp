// A program with only the benchmark that run.sh shows first. It builds much faster than gpubench.
#include <gpubench.hpp>

#include "benches/list.hpp"

int main(int argc, char** argv) { return gpubench::run(argc, argv, {gpubench::shmem_benchmark()}); }
