"""This app's `hex` subcommands."""

from devices.commands.autostart import autostart
from devices.commands.devices import devices
from devices.commands.doctor import doctor
from devices.commands.history import history
from devices.dictation.command import dictate

COMMANDS = (autostart, devices, dictate, doctor, history)
