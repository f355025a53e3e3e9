"""How programs on this machine find the running service."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from pipeline.files import write_private
from pipeline.home import home_folder

SERVICE_FILE = "service.json"
KEY_FILE = "owner.key"
KEY_HEADER = "Inkout-Owner-Key"


class Address(NamedTuple):
    url: str
    token: str
    owner_key: str
    """The token gets passed on, to browsers and other programs. Naming files and folders takes this key too."""


def find_address() -> Address | None:
    home = home_folder()
    try:
        service = json.loads((home / SERVICE_FILE).read_bytes())
        return Address(service["url"], service["token"], (home / KEY_FILE).read_text())
    except FileNotFoundError:
        return None


@contextmanager
def published(address: Address) -> Iterator[None]:
    write_private(home_folder() / KEY_FILE, address.owner_key.encode())
    write_private(home_folder() / SERVICE_FILE, json.dumps({"url": address.url, "token": address.token}).encode())
    try:
        yield
    finally:
        withdraw_address()


def withdraw_address() -> None:
    for name in (SERVICE_FILE, KEY_FILE):
        (home_folder() / name).unlink(missing_ok=True)
