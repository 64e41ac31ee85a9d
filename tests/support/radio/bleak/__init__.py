"""A radio with one Omi pendant. `$OMI_VISITS` lists each connection's notifications.

The pendant stays connected until that file is removed.
"""

import asyncio
import json
import os
from pathlib import Path
from types import SimpleNamespace

SUFFIX = "-e8f2-537e-4f6c-d104768a1214"
VISITS = Path(os.environ["OMI_VISITS"])
visits = json.loads(VISITS.read_text())


class BleakScanner:
    @staticmethod
    async def find_device_by_filter(accepts):
        for address, services in (("11:11", []), ("0A:1B", [f"19b10000{SUFFIX}"])):
            device = SimpleNamespace(address=address)
            if visits and accepts(device, SimpleNamespace(service_uuids=services)):
                return device
        return None


class BleakClient:
    def __init__(self, device, disconnected_callback):
        assert device.address == "0A:1B"
        self._visit, self._on_gone = visits.pop(0), disconnected_callback

    async def __aenter__(self):
        return self

    async def __aexit__(self, *error):
        pass

    async def read_gatt_char(self, uuid):
        assert uuid == f"19b10002{SUFFIX}"
        return bytearray([self._visit["codec"]])

    async def start_notify(self, uuid, hear):
        assert uuid == f"19b10001{SUFFIX}"
        for notification in self._visit["notifications"]:
            hear(uuid, bytearray.fromhex(notification))
        self._leave_when_told()

    def _leave_when_told(self):
        if VISITS.exists():
            asyncio.get_running_loop().call_later(0.05, self._leave_when_told)
        else:
            self._on_gone(self)
