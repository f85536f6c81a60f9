"""A right checksum does not show that each access was issued. The machine code does."""

import re
from collections import Counter

from machine_code import accesses, count, has_loop_of, variants

WIDTHS = (32, 64, 128)
BOTH = (0, 1)


def test_a_stream_thread_makes_the_accesses_that_are_counted(kernels):
    arrays_read_and_written = [(1, 0), (0, 1), (1, 1), (1, 1), (2, 1), (2, 1), (2, 0)]
    for kernel in variants(kernels, "stream_kernel", range(7), WIDTHS, (16, 64)):
        mode, bits, bytes_per_thread = kernel.template_arguments()
        loads, stores = (n * bytes_per_thread * 8 // bits for n in arrays_read_and_written[mode])
        claimed = Counter({("global load", bits): loads, ("global store", bits): stores})
        assert accesses(kernel.instructions) == claimed, (kernel.arch, kernel.name)


def test_a_step_through_a_slice_moves_64_bytes(kernels):
    kinds = ["global load", "global load", "global store", "texture load"]
    for kernel in variants(kernels, "slice_kernel", range(4), WIDTHS, BOTH):
        mode, bits, _ = kernel.template_arguments()
        where = (kernel.arch, kernel.name)
        if kinds[mode] != "texture load":
            claimed = Counter({(kinds[mode], bits): 512 // bits})
            assert claimed in map(accesses, kernel.loops()), where
        elif not kernel.arch.startswith("gfx9"):
            assert has_loop_of(kernel, "TLD|buffer_load_format", 512 // bits), where
        if kernel.arch.startswith("sm_"):
            skip_l1 = count(r"LDG.*(STRONG.GPU|CG)", kernel.instructions)
            assert skip_l1 == (512 // bits if mode == 1 else 0), where


def constant_bits(opcode):
    if opcode.startswith("s_load_b"):
        return int(opcode.removeprefix("s_load_b"))
    if opcode.startswith("s_load_dword"):
        return 32 * int(opcode.removeprefix("s_load_dword").lstrip("x") or 1)
    if opcode.startswith(("LDC", "ULDC")):
        return next((bits for bits in (64, 128) if f".{bits}" in opcode), 32)
    return 0


def test_a_repeat_reads_256_bytes_of_constants(kernels):
    for kernel in variants(kernels, "constant_kernel", BOTH, WIDTHS):
        loop = max(kernel.loops(), key=len)
        # AMD reads divergent constants as it does global memory.
        bits = sum(constant_bits(i.opcode) for i in loop)
        bits += sum(width * n for (_, width), n in accesses(loop).items())
        # Some compilers also reload an argument or two.
        assert 2048 <= bits <= 2048 + 64, (kernel.arch, kernel.name)


def test_a_chase_makes_31_hops_in_a_repeat(kernels):
    for name, hop in (
        ("shared_chase_kernel", ("shared load", 32)),
        ("global_chase_kernel", ("global load", 64)),
    ):
        for kernel in variants(kernels, name):
            assert Counter({hop: 31}) in map(accesses, kernel.loops()), (kernel.arch, name)


def test_a_chase_of_one_line_makes_31_atomics_in_a_repeat(kernels):
    for kernel in variants(kernels, "line_chase_kernel"):
        assert has_loop_of(kernel, "ATOMG?.*CAS|global_atomic_cmpswap", 31), kernel.arch


def test_a_strided_thread_makes_8_loads(kernels):
    for kernel in variants(kernels, "stride_kernel", BOTH, WIDTHS):
        claimed = Counter({("global load", kernel.template_arguments()[1]): 8})
        assert accesses(kernel.instructions) == claimed, (kernel.arch, kernel.name)


def test_atomics_are_neither_merged_nor_dropped(kernels):
    for kernel in variants(kernels, "atomics_kernel", BOTH, (32, 64)):
        pattern = ["ATOMS|ds_add_u", "RED|ATOMG|global_atomic_add"][kernel.template_arguments()[0]]
        assert count(pattern, kernel.instructions) == 9, (kernel.arch, kernel.name)
        assert count("SHFL.(UP|DOWN|BFLY)|REDUX|v_readlane|ds_bpermute", kernel.instructions) == 0


def test_the_copy_kernel_moves_128_bits_at_a_time(kernels):
    for kernel in variants(kernels, "copy_kernel"):
        claimed = Counter({("global load", 128): 1, ("global store", 128): 1})
        assert claimed in map(accesses, kernel.loops()), kernel.arch


def spills(instructions):
    return sum(n for (kind, _), n in accesses(instructions).items() if kind == "spill")


def test_no_timed_kernel_spills(kernels):
    timed = [k for k in kernels if "gpubench" in k.name and "gpu::detail::" not in k.name]
    assert timed
    for kernel in timed:
        kinds = {kind for kind, _ in accesses(kernel.instructions)}
        if "FactorBatch" in kernel.name:
            # The compiler may park one register for the solve, to fit more blocks on an SM.
            assert spills(kernel.instructions) <= 2, (kernel.arch, kernel.name)
            assert not any(map(spills, kernel.loops())), (kernel.arch, kernel.name)
        else:
            assert "spill" not in kinds, (kernel.arch, kernel.name)
        # The toolkit's own grid barrier and launches, and another block's shared memory.
        may_be_generic = re.search(r"barrier_kernel<true>|SharedMode\)5|parent_kernel", kernel.name)
        assert "generic" not in kinds or may_be_generic, kernel.name
