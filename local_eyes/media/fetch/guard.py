"""The address guard: no request leaves without passing it."""

import socket
from functools import cached_property
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from ssl import SSLContext

import httpx2

from local_eyes.errors import LocalEyesError

# All public IPv6 addresses lie here. Outside it, `is_global` is true of site-local and IPv4-compatible ones too.
_GLOBAL_UNICAST = ip_network("2000::/3")
# On an IPv6-only network every public IPv4 address is reached through this prefix.
_NAT64 = ip_network("64:ff9b::/96")
# Global to some Python versions: protocol assignments, 6to4 and its relays, and Azure's service for its own machines.
_ALSO_PRIVATE = tuple(map(ip_network, ("192.0.0.0/24", "2002::/16", "192.88.99.0/24", "168.63.129.16/32")))
# Addresses tried for one name; each that does not answer costs a connection time-out.
_MAX_ADDRESSES = 4


def is_public(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        if address.ipv4_mapped or address in _NAT64:
            address = IPv4Address(address.packed[-4:])
        elif address not in _GLOBAL_UNICAST:
            return False
    return address.is_global and not address.is_multicast and not any(address in block for block in _ALSO_PRIVATE)


def resolve(host: str) -> list[str]:
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise LocalEyesError(
            "download_failed", f"The host {host} cannot be found.", "Check the URL's spelling and the network."
        ) from None
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


class GuardedTransport(httpx2.BaseTransport):
    """Resolves each request's host, checks the addresses, and connects to one of those very addresses.

    The name is never resolved a second time, when the answer could differ. It still goes into the Host header, and the
    certificate is verified against it.
    """

    def __init__(self, allow_private: bool, trusted_host: str | None = None) -> None:
        self._allow_private = allow_private
        self._trusted_host = trusted_host
        # A pool knows a connection by its address alone, and one verified for a name must not serve another.
        self._pools: dict[str, httpx2.HTTPTransport] = {}

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        host = request.url.raw_host.decode()
        *others, last = self._checked_addresses(host)
        for address in others:
            try:
                return self._send(request, host, address)
            except (httpx2.ConnectError, httpx2.ConnectTimeout):
                continue
        return self._send(request, host, last)

    def close(self) -> None:
        for pool in self._pools.values():
            pool.close()

    def _checked_addresses(self, host: str) -> list[str]:
        addresses = resolve(host)
        if not (self._allow_private or host == self._trusted_host or all(map(is_public, addresses))):
            raise LocalEyesError(
                "not_allowed",
                f"{host} is a private or local address, which media URLs may not name.",
                "Save the file and pass its path, or set LOCAL_EYES_ALLOW_PRIVATE_URLS=1.",
            )
        # The other family comes second: a machine with broken IPv6 would otherwise try nothing else.
        other_family = [address for address in addresses if (":" in address) != (":" in addresses[0])]
        return list(dict.fromkeys([addresses[0], *other_family[:1], *addresses]))[:_MAX_ADDRESSES]

    def _send(self, request: httpx2.Request, host: str, address: str) -> httpx2.Response:
        if host not in self._pools:
            self._pools[host] = httpx2.HTTPTransport(verify=self._tls)
        pinned = httpx2.Request(
            request.method,
            request.url.copy_with(host=address),
            headers=request.headers,
            stream=request.stream,
            extensions={**request.extensions, "sni_hostname": host},
        )
        return self._pools[host].handle_request(pinned)

    @cached_property
    def _tls(self) -> SSLContext:
        return httpx2.create_ssl_context()
