"""The operations that are counted are the instructions that are issued."""

from machine_code import count, has_loop_of, variants

FP16, BF16, FP32, FP64 = range(4)
TENSOR_FP16, TENSOR_BF16, TENSOR_TF32, TENSOR_FP8, TENSOR_FP64, INT32 = range(4, 10)

FMA = {
    FP16: "HFMA2|v_pk_fma_f16",
    BF16: "HFMA2.*BF16",
    FP32: "FFMA|v_(pk_)?fmac?_f32",
    FP64: "DFMA|v_fmac?_f64",
    INT32: r"IMAD$|v_mul_lo_u32|v_mad_u64_u32",
}


def generation(kernel):
    return int(kernel.arch.removeprefix("sm_").rstrip("a")) if kernel.arch[0] == "s" else 0


def numbers_per_instruction(kernel, kind):
    return 2 if kind in (FP16, BF16) or count("v_pk_fma_f32", kernel.instructions) else 1


def test_the_fma_loop_makes_128_steps_of_each_chain(kernels):
    for kernel in variants(kernels, "fma_kernel", FMA):
        (kind,) = kernel.template_arguments()
        if (kind == BF16 and generation(kernel) < 80) or (
            kind == INT32 and 0 < generation(kernel) < 70
        ):
            continue  # There is no such instruction.
        chains = 16 if kind in (FP16, BF16) else 8
        claimed = 128 * chains // numbers_per_instruction(kernel, kind)
        assert has_loop_of(kernel, FMA[kind], claimed), (kernel.arch, kernel.name)


def test_the_roofline_loop_makes_16_steps_on_128_bytes(kernels):
    for kernel in variants(kernels, "roofline_kernel", (FP32, FP64)):
        (kind,) = kernel.template_arguments()
        claimed = 16 * (32 if kind == FP32 else 16) // numbers_per_instruction(kernel, kind)
        assert claimed in (count(FMA[kind], loop) for loop in kernel.loops()), kernel.arch


def test_each_chip_uses_its_own_matrix_instruction_8_steps_at_a_time(kernels):
    floats = (TENSOR_FP16, TENSOR_BF16, TENSOR_TF32)
    expected = {
        "sm_75": {TENSOR_FP16: ("HMMA", 32)},
        "sm_80": dict.fromkeys(floats, ("HMMA", 32)) | {TENSOR_FP64: ("DMMA", 32)},
        "sm_89": {TENSOR_FP8: ("QMMA", 32)},
        "sm_90a": dict.fromkeys(floats, ("HGMMA", 8))
        | {TENSOR_FP8: ("QGMMA", 8), TENSOR_FP64: ("DMMA", 32)},
        "sm_100": dict.fromkeys(floats, ("HMMA", 32)),
        "sm_120": dict.fromkeys(floats, ("HMMA", 32)) | {TENSOR_FP8: ("QMMA", 32)},
        "gfx90a": dict.fromkeys((TENSOR_FP16, TENSOR_BF16, TENSOR_FP64), ("v_mfma", 32)),
        "gfx942": dict.fromkeys(range(TENSOR_FP16, INT32), ("v_mfma", 32)),
        "gfx1100": dict.fromkeys((TENSOR_FP16, TENSOR_BF16), ("v_wmma", 32)),
    }
    for kernel in variants(kernels, "matrix_kernel", range(TENSOR_FP16, INT32)):
        if claimed := expected.get(kernel.arch, {}).get(*kernel.template_arguments()):
            assert has_loop_of(kernel, *claimed), (kernel.arch, kernel.name)


def test_a_repeat_holds_64_block_barriers(kernels):
    for kernel in variants(kernels, "barrier_kernel", (0, 1)):
        if kernel.template_arguments() == (0,):
            assert has_loop_of(kernel, "BAR|s_barrier(_wait)?$", 64), kernel.arch
