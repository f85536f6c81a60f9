"""Reads the kernels out of a built program."""

import itertools
import re
import shutil
import struct
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Instruction:
    address: int
    opcode: str
    branch_target: int | None


@dataclass
class Kernel:
    arch: str
    name: str
    instructions: list[Instruction] = field(default_factory=list)

    def template_arguments(self):
        """The numbers among them: `f<(Mode)1, 64, T>` gives (1, 64)."""
        found = re.search(r"_kernel<(.*?)>\(", self.name)
        arguments = found[1].replace("false", "0").replace("true", "1") if found else ""
        return tuple(int(number) for number in re.findall(r"\b\d+\b", arguments))

    def sm(self):
        """90 for sm_90a, and 0 for AMD."""
        found = re.match(r"sm_(\d+)", self.arch)
        return int(found[1]) if found else 0

    def loops(self):
        return [
            [i for i in self.instructions if end.branch_target <= i.address <= end.address]
            for end in self.instructions
            if end.branch_target is not None and end.branch_target < end.address
        ]


def run(*command, stdin=None):
    return subprocess.run(command, input=stdin, capture_output=True, text=True, check=True).stdout


def nvidia_kernels(program):
    kernels = []
    arch = None
    for line in run("c++filt", stdin=run("cuobjdump", "-sass", program)).splitlines():
        if found := re.match(r"arch = (\w+)", line):
            arch = found[1]
        elif found := re.match(r"\s*Function : (.*)", line):
            kernels.append(Kernel(arch, found[1]))
        elif found := re.match(r"\s*/\*([0-9a-f]{4,})\*/[\s{]+(?:@\S+ )?([\w.]+)([^;]*)", line):
            target = re.search(r"0x([0-9a-f]+)\s*$", found[3]) if found[2][:3] == "BRA" else None
            kernels[-1].instructions.append(
                Instruction(int(found[1], 16), found[2], int(target[1], 16) if target else None)
            )
    return kernels


def llvm_tool(name):
    return shutil.which(f"{name}-19") or shutil.which(name, path="/opt/rocm/llvm/bin") or name


def amd_code_objects(program):
    """Each (arch, ELF image) in the program's offload bundles: one bundle for each source file."""
    data = Path(program).read_bytes()
    for bundle in re.finditer(b"__CLANG_OFFLOAD_BUNDLE__", data):
        (entries,) = struct.unpack_from("<Q", data, bundle.end())
        at = bundle.end() + 8
        for _ in range(entries):
            offset, size, name_size = struct.unpack_from("<3Q", data, at)
            at += 24 + name_size
            if arch := re.search(r"gfx\w+", data[at - name_size : at].decode()):
                yield arch[0], data[bundle.start() + offset :][:size]


def amd_kernels(program):
    kernels = []
    for arch, image in amd_code_objects(program):
        with tempfile.NamedTemporaryFile() as file:
            file.write(image)
            file.flush()
            listing = run(llvm_tool("llvm-objdump"), "--disassemble", "--demangle", file.name)
        for line in listing.splitlines():
            if found := re.match(r"([0-9a-f]+) <(.*)>:", line):
                start = int(found[1], 16)
                kernels.append(Kernel(arch, found[2]))
            elif found := re.match(r"\s+(\w+).*// ([0-9A-F]+):", line):
                offset = re.search(r"\+0x([0-9a-f]+)>$", line)
                target = start + int(offset[1], 16) if offset else None
                kernels[-1].instructions.append(Instruction(int(found[2], 16), found[1], target))
    return kernels


NVIDIA_ACCESSES = {
    "LDS": "shared load",
    "STS": "shared store",
    "LDG": "global load",
    "STG": "global store",
    "TLD": "texture load",
    "LDL": "spill",
    "STL": "spill",
    "LD": "generic",
    "ST": "generic",
}


AMD_ACCESSES = {
    "ds_(read|load)": "shared load",
    "ds_(write|store)": "shared store",
    "global_load": "global load",
    "global_store": "global store",
    "buffer_load_format": "texture load",
    "(scratch|buffer)_(load|store)": "spill",
    "flat_(load|store)": "generic",
}


def amd_access_of(opcode):
    for pattern, kind in AMD_ACCESSES.items():
        if re.match(pattern, opcode):
            if re.match(r"ds_[a-z]+_?2", opcode):
                return f"paired {kind}", 0
            if words := re.search(r"dword(?:x(\d))?$", opcode):
                return kind, 32 * int(words[1] or 1)
            bits = re.search(r"_[bui](\d+)", opcode)
            return kind, int(bits[1]) if bits else 0
    return None


def access_of(opcode):
    """What a memory instruction does and how many bits it moves, or None for any other."""
    if opcode.islower():
        return amd_access_of(opcode)
    name, *modifiers = opcode.split(".")
    if name not in NVIDIA_ACCESSES:
        return None
    widths = [int(m.lstrip("US")) for m in modifiers if re.fullmatch(r"[US]?\d+", m)]
    return NVIDIA_ACCESSES[name], widths[0] if widths else 32


def accesses(instructions):
    return Counter(filter(None, (access_of(i.opcode) for i in instructions)))


def named(kernels, name):
    return [kernel for kernel in kernels if re.search(f"::{name}[<(]", kernel.name)]


def variants(kernels, name, *axes, copies=1):
    """The kernels of that name: on each architecture, `copies` for each combination of the axes."""
    found = named(kernels, name)
    arches = {kernel.arch for kernel in kernels if "::stamp_kernel" in kernel.name}
    assert arches
    assert sorted((k.arch, *k.template_arguments()) for k in found if k.arch in arches) == sorted(
        copies * list(itertools.product(arches, *axes))
    )
    return found


def count(pattern, instructions):
    return sum(bool(re.match(pattern, i.opcode)) for i in instructions)


def has_loop_of(kernel, pattern, number):
    """Whether the shortest loop that holds such instructions holds just that many."""
    loops = [loop for loop in kernel.loops() if count(pattern, loop)]
    return bool(loops) and count(pattern, min(loops, key=len)) == number
