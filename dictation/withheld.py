"""Dictations that may be passwords, because the focus could not be checked.

They reach History only if the owner says so, and wait for that in memory.
"""

from common.undo import Recent
from dictation.models import HistoryEntry

DAY_SECONDS = 24 * 3600

withheld: Recent[HistoryEntry] = Recent(DAY_SECONDS)
