#include <gpubench.hpp>

#include "benches/list.hpp"

int main(int argc, char** argv) { return gpubench::run(argc, argv, gpubench::all_benchmarks()); }
