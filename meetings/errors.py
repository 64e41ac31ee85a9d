from common.errors import OwnerError

LINE_GONE = "That line is no longer in this meeting."
LINE_CHANGED = "This line was changed somewhere else."


class MeetingError(OwnerError):
    pass


class Conflict(MeetingError):
    """Something was changed elsewhere since it was read."""
