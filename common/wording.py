"""Numbers in sentences."""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def clock(ms: int, *, padded: bool = False) -> str:
    """`02:03` or `1:02:03`. With `padded`, the hours always have two digits or more."""
    minutes, seconds = divmod(ms // 1000, 60)
    hours, minutes = divmod(minutes, 60)
    written = f"{hours:02}:{minutes:02}:{seconds:02}"
    return written if padded else written.removeprefix("0").removeprefix("0:")
