"""Clients of `/v1/audio` that talk to hardware. Nothing here imports Django."""

import logging

# A lost connection reaches the caller as a HexError. The library would print a traceback as well.
logging.getLogger("websockets.client").addHandler(logging.NullHandler())
