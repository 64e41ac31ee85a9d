"""Where `hex` starts."""

import os
import sys


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "hexsite.settings"
    if sys.argv[1:2] == ["dictate"]:
        # Someone has begun to speak, and setting Django up would cost them their first word.
        from devices.dictation.command import dictate

        dictate(sys.argv[2:], prog_name="hex dictate")
    import django

    django.setup()
    from hexsite.group import hex_command

    hex_command(prog_name="hex")
