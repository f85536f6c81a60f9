"""Writes plot files atomically, and never over a measured result."""

import os
import re
import secrets
import shutil
from pathlib import Path

from gpubench_plot.results import InputError

# How a result starts as JSON, CSV, Markdown and JUnit. It may be cut off, or its keys sorted.
RESULT = re.compile(
    rb'\{.*"(schema_version|devices|headlines)"'
    rb"|[^\n]*fraction_of_peak"
    rb"|## .*\| check \|"
    rb'|<\?xml[^\n]*\s*<testsuites name="gpubench"',
    re.DOTALL,
)
BYTE_ORDER_MARKS = b"\xef\xbb\xbf\xfe\xff"


def holds_result(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        # Without its zero bytes, UTF-16 reads as ASCII.
        start = file.read(1 << 16).replace(b"\0", b"")
    return RESULT.match(start.lstrip(BYTE_ORDER_MARKS).lstrip()) is not None


def check_target(path: Path) -> None:
    if path.is_dir():
        raise InputError(f"cannot write {path}: it is a directory")
    if holds_result(path):
        raise InputError(f"a plot would replace the result in {path}; name another file")
    if path.exists() and not os.access(path, os.W_OK):
        raise InputError(f"cannot write {path}: Permission denied")


def write_whole(path: Path, data: bytes) -> None:
    """Follows links, and keeps the mode of a file that it replaces."""
    if path.exists() and not path.is_file():
        path.write_bytes(data)  # A pipe or a device must not be renamed over.
        return
    target = Path(os.path.realpath(path))
    if target.is_symlink():
        raise InputError(f"cannot write {path}: its links form a loop")
    fresh = target.with_name(f".gpubench-{secrets.token_hex(4)}")
    try:
        with fresh.open("xb") as file:
            file.write(data)
        if target.exists():
            shutil.copymode(target, fresh)
        fresh.replace(target)
    finally:
        fresh.unlink(missing_ok=True)


def write_all(files: dict[Path, bytes]) -> None:
    """Checks every path first, so that nothing is written if one is rejected."""
    for path in files:
        check_target(path)
    for path, data in files.items():
        write_whole(path, data)
        print(path)
