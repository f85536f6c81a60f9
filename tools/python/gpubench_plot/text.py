"""Numbers and names as they are written in a figure."""


def printable(text: object) -> str:
    return "".join(c if c.isprintable() else "?" for c in str(text)[:200])


def format_number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def format_bytes(size: float) -> str:
    for unit in ("B", "KiB", "MiB"):
        if size < 1024:
            return f"{size:.4g} {unit}"
        size /= 1024
    return f"{size:.3g} GiB"


def format_count(count: float) -> str:
    if count < 100_000:
        return format_number(count)
    for prefix in (" k", " M"):
        count /= 1000
        if count < 1000:
            return f"{count:.3g}{prefix}"
    return f"{count / 1000:.3g} G"
