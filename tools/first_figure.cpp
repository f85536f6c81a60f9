// The one benchmark that run.sh shows. It is built long before the whole program is.
#include <gpubench.hpp>

#include "benches/list.hpp"

int main(int argc, char** argv) { return gpubench::run(argc, argv, {gpubench::shmem_benchmark()}); }
