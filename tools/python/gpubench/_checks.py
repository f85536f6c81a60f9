"""Runs the caller's check."""

import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass

from gpubench._arrays import poisoned_copy
from gpubench._core import Error


def takes_an_argument(function: Callable[..., object]) -> bool:
    try:
        inspect.signature(function).bind()
    except TypeError:
        return True
    except ValueError:
        pass  # A built-in function may have no signature.
    return False


def verdict(check: Callable[..., object], *arguments: object) -> bool | str | None:
    """Text is the message of a failure."""
    try:
        answer = check(*arguments)
    except AssertionError as failure:
        return " ".join(str(failure).split())[:300]
    # Truth alone would pass a check that returns its error, such as 0.5.
    is_boolean = isinstance(answer, bool) or "bool" in str(getattr(answer, "dtype", ""))
    if answer is not None and not (is_boolean and math.prod(getattr(answer, "shape", ())) == 1):
        raise Error(f"check must return one True or False, and returned {answer!r:.80}")
    return None if answer is None else bool(answer)


def has_failed(answer: bool | str | None) -> bool:
    return answer is False or isinstance(answer, str)


@dataclass
class CheckedByResult:
    """A call whose check takes what it returned."""

    function: Callable[[], object]
    check: Callable[..., object]
    setup: Callable[[], object] | None
    has_outputs: bool
    result: object = None

    def call(self) -> None:
        self.result = None
        self.result = self.function()

    def verdict(self) -> bool | str | None:
        answer = verdict(self.check, self.result)
        twin = None if self.has_outputs or has_failed(answer) else poisoned_copy(self.result)
        if twin is None:
            return answer
        can_fail = answer or has_failed(verdict(self.check, twin))
        # A new result may lie in a freed block that holds an earlier, right one. The allocator
        # gave the twin the block that it would give next, so this call starts on poison.
        del twin
        if self.setup:
            self.setup()
        answer = verdict(self.check, self.function())
        return True if answer is None and can_fail else answer
