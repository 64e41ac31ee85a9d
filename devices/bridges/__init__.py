"""Clients of `/v1/audio` that talk to hardware. Nothing here imports Django."""
