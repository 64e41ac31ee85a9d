"""Hexsite and its peers, each behind the same `speak`, over its own real socket."""
