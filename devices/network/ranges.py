"""Addresses, as the owner lists them and as sockets report them."""

from contextlib import suppress
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

import psutil

Address = IPv4Address | IPv6Address
Range = IPv4Network | IPv6Network

PRIVATE = (
    "10.0.0.0/8, 172.16.0.0/12, 192.168.0.0/16, 169.254.0.0/16, 127.0.0.0/8, "
    "fc00::/7, fe80::/10, ::1/128"
)
MAPPED_BITS = 96


def peer_address(host: str) -> Address:
    """A socket that takes both kinds reports an IPv4 peer as `::ffff:a.b.c.d`."""
    address = ip_address(host.partition("%")[0])
    return getattr(address, "ipv4_mapped", None) or address


def parse(listed: str) -> list[Range]:
    """Raises ValueError, with the entry that is no range."""
    ranges: list[Range] = []
    for entry in listed.replace(",", " ").replace(";", " ").split():
        try:
            found = ip_network(entry, strict=False)
        except ValueError:
            raise ValueError(entry) from None
        first = peer_address(str(found.network_address))
        mapped = first.version != found.version
        ranges.append(ip_network(f"{first}/{found.prefixlen - MAPPED_BITS * mapped}"))
    return ranges


def reachable_at(bound: str) -> list[str]:
    """The addresses that a device could be told, for a listener on `bound`."""
    if not ip_address(bound).is_unspecified:
        return [bound]
    own = []
    for interface in psutil.net_if_addrs().values():
        for entry in interface:
            with suppress(ValueError):
                own.append(IPv4Address(entry.address))
    return [str(address) for address in own if not address.is_loopback] or ["127.0.0.1"]
