from collections.abc import Callable, Iterable
from typing import TypeVar

Item = TypeVar("Item")


def batches(items: Iterable[Item], size: Callable[[Item], int], room: int) -> list[list[Item]]:
    """At least one, each as full as the room allows. An item that is too large stands alone."""
    packed: list[list[Item]] = [[]]
    filled = 0
    for item in items:
        needed = size(item)
        if filled and filled + needed > room:
            packed.append([])
            filled = 0
        packed[-1].append(item)
        filled += needed
    return packed
