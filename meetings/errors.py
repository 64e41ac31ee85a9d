from streams.errors import OwnerError


class MeetingError(OwnerError):
    pass
