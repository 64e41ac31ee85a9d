import asyncio
import logging
import secrets
from ipaddress import ip_address

from zeroconf import Error, InterfaceChoice
from zeroconf.asyncio import AsyncServiceInfo, AsyncZeroconf

from devices.network.ranges import reachable_at

logger = logging.getLogger(__name__)

KIND = "_hex._tcp.local."


async def advertise(bound: str, port: int) -> None:
    """Until cancelled. It leaves the fingerprint out, since anyone can advertise anything."""
    name = f"hexsite-{secrets.token_hex(3)}"
    service = AsyncServiceInfo(
        KIND,
        f"{name}.{KIND}",
        port,
        properties={"api_version": "1"},
        server=f"{name}.local.",
        parsed_addresses=reachable_at(bound),
    )
    interfaces = InterfaceChoice.All if ip_address(bound).is_unspecified else [bound]
    try:
        async with AsyncZeroconf(interfaces) as zeroconf:
            # The name is random, so there is no need to ask first whether it is taken.
            await (await zeroconf.async_register_service(service, cooperating_responders=True))
            await asyncio.Future()
    except (Error, OSError, RuntimeError) as error:
        logger.warning("Bonjour is not available: %s", error)
