"""Each path into and out of shared memory is taken by the instructions that it is named for."""

from collections import Counter

from machine_code import accesses, count, has_loop_of, named, variants

LOAD, STORE, MIXED, LDMATRIX, SHUFFLE, CLUSTER = range(6)
ONE_WAY = {8: 40, 16: 40, 32: 40, 64: 36, 128: 34}
EACH_WAY = {8: 24, 16: 24, 32: 24, 64: 20, 128: 18}


def traffic_kernels(kernels, *modes):
    found = [
        k for k in named(kernels, "shared_traffic_kernel") if k.template_arguments()[0] in modes
    ]
    assert found
    return [(kernel, *kernel.template_arguments()) for kernel in found]


def test_the_shared_loop_holds_the_accesses_that_are_counted(kernels):
    found = traffic_kernels(kernels, LOAD, STORE, MIXED)
    assert len({(mode, bits) for _, mode, bits in found}) == 15
    for kernel, mode, bits in found:
        loads, stores = [(ONE_WAY[bits], 0), (0, ONE_WAY[bits]), (EACH_WAY[bits],) * 2][mode]
        # The other loops copy the tile from and to global memory.
        timed = [
            found
            for found in map(accesses, kernel.loops())
            if found and not any(kind.startswith("global") for kind, _ in found)
        ]
        claimed = Counter({("shared load", bits): loads, ("shared store", bits): stores})
        assert timed == [claimed], (kernel.arch, kernel.name)


def test_the_other_paths_issue_the_instructions_that_are_counted(kernels):
    for kernel, mode, bits in traffic_kernels(kernels, LDMATRIX, SHUFFLE, CLUSTER):
        where = (kernel.arch, kernel.name)
        if mode == SHUFFLE:
            assert has_loop_of(kernel, "SHFL|ds_bpermute", 40), where
        elif mode == LDMATRIX and kernel.sm() >= 75:
            matrices = {32: "", 64: r"\.2", 128: r"\.4"}[bits]
            assert has_loop_of(kernel, f"LDSM.16.M88{matrices}$", 34), where
        elif mode == CLUSTER and kernel.sm() >= 90:
            claimed = Counter({("generic", bits): ONE_WAY[bits]})
            assert claimed in map(accesses, kernel.loops()), where


def test_staging_takes_the_way_that_it_names(kernels):
    ways = [(0, r"LDG\.|global_load"), (80, r"LDGSTS"), (90, "UBLKCP")]
    for kernel in variants(kernels, "staging_kernel", range(3), (1, 2, 4)):
        method, depth = kernel.template_arguments()
        if kernel.sm() >= ways[method][0]:
            used = [count(pattern, kernel.instructions) > 0 for _, pattern in ways]
            assert used == [way == method for way in range(3)], (kernel.arch, kernel.name)
            assert accesses(kernel.instructions)["shared load", 128] == 2 * depth


def test_a_table_is_probed_where_its_row_says(kernels):
    for kernel in variants(kernels, "lookup_kernel", (0, 2, 3), (0, 1), copies=2):
        probes_shared = any(kind == "shared load" for kind, _ in accesses(kernel.instructions))
        assert probes_shared == (kernel.template_arguments()[0] != 0), (kernel.arch, kernel.name)
