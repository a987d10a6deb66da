"""The address and the certificate of `serve --lan`."""

import os

import pytest
from ifaddr import IP, Adapter

from simulator.web.errors import ExportError
from simulator.web.serve.lan import certificate_for, fingerprint, lan_address


def adapters(**addresses):
    return [
        Adapter(name, name, [IP(address, 24, name), IP(("::1", 0, 0), 64, name)]) for name, address in addresses.items()
    ]


def test_the_wifi_is_preferred_to_virtual_networks():
    assert (
        lan_address(adapters(lo="127.0.0.1", virbr0="192.168.122.1", docker0="172.17.0.1", en0="10.0.0.7"))
        == "10.0.0.7"
    )


def test_a_public_address_is_never_chosen():
    with pytest.raises(ExportError, match="--host"):
        lan_address(adapters(lo="127.0.0.1", eth0="203.0.113.5"))


def test_a_certificate_is_private_and_kept_until_it_is_damaged(tmp_path):
    path = certificate_for("127.0.0.1", tmp_path)
    first = fingerprint(path)
    assert os.name == "nt" or path.stat().st_mode & 0o077 == 0
    assert fingerprint(certificate_for("127.0.0.1", tmp_path)) == first
    path.write_bytes(path.read_bytes()[:-100])
    assert fingerprint(certificate_for("127.0.0.1", tmp_path)) != first
