"""This app's `hex` subcommands."""

from devices.commands.devices import devices
from devices.commands.doctor import doctor

COMMANDS = (devices, doctor)
