"""What `serve --lan` needs: this machine's address on the local network, and a certificate for it."""

from __future__ import annotations

import datetime
import ipaddress
import os
import ssl
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import ifaddr
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from simulator.web.errors import ExportError

_VALID_DAYS = 365  # iOS refuses a certificate that lasts over 825
_VIRTUAL_ADAPTERS = (
    "docker",
    "br-",
    "veth",
    "virbr",
    "vmnet",
    "vbox",
    "virtualbox",
    "vmware",
    "hyper-v",
    "utun",
    "tun",
)
_PRIVATE_NETWORKS = [ipaddress.ip_network(name) for name in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]


def lan_address(adapters: Iterable[ifaddr.Adapter] | None = None) -> str:
    """The private IPv4 address that a phone on the same Wi-Fi is most likely to reach."""
    candidates = [
        (adapter.nice_name.lower().startswith(_VIRTUAL_ADAPTERS), rank, address.ip)
        for adapter in (ifaddr.get_adapters() if adapters is None else adapters)
        for address in adapter.ips
        for rank, network in enumerate(_PRIVATE_NETWORKS)
        if isinstance(address.ip, str) and ipaddress.ip_address(address.ip) in network
    ]
    if not candidates:
        raise ExportError("This machine has no address on a private network. Join the phone's Wi-Fi, or give --host.")
    return min(candidates)[2]


def certificate_for(address: str, folder: Path) -> Path:
    """A file with a self-signed certificate for an IP address, and its key.

    The file is kept, so that a phone that has accepted the certificate does not ask again.
    """
    path = folder / f"{address.replace(':', '_')}.pem"
    now = datetime.datetime.now(datetime.UTC)
    with suppress(OSError, ValueError):
        server_context(path)
        if _read(path).not_valid_after_utc > now + datetime.timedelta(days=1):
            return path
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "pocketsim serve")])
    certificate = (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(name)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(now - datetime.timedelta(days=1))
        .not_valid_after(now + datetime.timedelta(days=_VALID_DAYS))
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address(address))]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([x509.oid.ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    try:
        folder.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(certificate.public_bytes(pem) + private)
    except OSError as error:
        raise ExportError(f"Cannot write the certificate {path}: {error.strerror}.") from None
    return path


def server_context(certificate: Path) -> ssl.SSLContext:
    """The TLS settings of a server with this certificate."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    return context


def fingerprint(certificate: Path) -> str:
    """The certificate's SHA-256 fingerprint, as a browser shows it."""
    return _read(certificate).fingerprint(hashes.SHA256()).hex(" ").upper()


def _read(certificate: Path) -> x509.Certificate:
    return x509.load_pem_x509_certificate(certificate.read_bytes())
