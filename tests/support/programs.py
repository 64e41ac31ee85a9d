import shutil

import pytest


def need(program):
    """The path of a system program. Without it the test is skipped, which CI counts as failing."""
    return shutil.which(program) or pytest.skip(f"{program} is not installed")
