"""This app's `hex` subcommands."""

import click

from meetings.commands import reading, rebuild, recording  # noqa: F401
from meetings.commands.group import meetings
from meetings.commands.labs import labs


@click.command()
def mcp() -> None:
    """Serve meetings to an agent, read-only, over MCP on standard input and output."""
    from meetings.api.mcp_server import server

    server.run()


COMMANDS = (meetings, labs, mcp)
