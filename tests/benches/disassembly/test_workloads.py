"""The workloads use the instructions that their peaks and their designs rest on."""

from machine_code import accesses, count, named


def test_fp64_products_use_the_tensor_cores_where_there_are_such(kernels):
    for name in ("task_kernel", "resident_kernel", "grouped_kernel", "block_per_product_kernel"):
        found = named(kernels, name)
        assert found, name
        for kernel in found:
            pattern = "DMMA" if kernel.sm() >= 80 else "DFMA|v_fmac?_f64"
            assert count(pattern, kernel.instructions), (kernel.arch, kernel.name)


def test_a_balanced_thread_has_all_its_loads_outside_any_loop(kernels):
    found = named(kernels, "balanced_kernel")
    assert found
    for kernel in found:
        _, entries = kernel.template_arguments()
        looped = {i.address for loop in kernel.loops() for i in loop}
        straight = accesses(i for i in kernel.instructions if i.address not in looped)
        loads = sum(n for (kind, _), n in straight.items() if kind == "global load")
        assert loads >= 3 * entries, (kernel.arch, kernel.name)


def test_a_complex_product_gathers_each_element_of_x_in_one_load(kernels):
    for name in ("row_per_thread", "row_per_warp", "balanced", "sorted"):
        for real, bits in (("float", 64), ("double", 128)):
            found = [k for k in named(kernels, f"{name}_kernel") if f"Complex<{real}>" in k.name]
            assert found, (name, real)
            for kernel in found:
                assert accesses(kernel.instructions)["global load", bits], (
                    kernel.arch,
                    kernel.name,
                )
