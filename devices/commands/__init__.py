"""This app's `hex` subcommands."""

from devices.bridges.command import bridge
from devices.commands.autostart import autostart
from devices.commands.devices import devices
from devices.commands.doctor import doctor
from devices.commands.history import history
from devices.commands.network import network, pair
from devices.dictation.command import dictate

COMMANDS = (autostart, bridge, devices, dictate, doctor, history, network, pair)
