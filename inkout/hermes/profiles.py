"""What the conversations of one Hermes profile share: a vault, and the order in which it learnt its values."""

import threading
from functools import lru_cache

from pipeline.detection.known import KnownValues
from pipeline.limits import Limits
from pipeline.masking.masker import Masker
from pipeline.masking.placeholders import Form
from pipeline.masking.vault import Vault
from pipeline.policy import Policy


class Profile:
    def __init__(self, vault_name: str, policy: Policy, limits: Limits) -> None:
        self.vault_name = vault_name
        self.vault = Vault(vault_name, policy)
        self.form = Form.of(policy)
        self.masker = Masker(policy, limits, self.vault, reversible=True)
        self.lock = threading.RLock()
        self.vault_id = ""
        """Changes when the vault is forgotten, and with it all that placeholders meant."""
        self.value_count = 0
        self._known_after: dict[int, KnownValues] = {}

    def catch_up(self) -> None:
        """Note what this process and the workers have added to the vault."""
        with self.lock:
            while not (state := self.vault.state())[0]:
                self.vault.placeholders([])  # Creates it.
            if state != (self.vault_id, self.value_count):
                self.vault_id, self.value_count, self._known_after = str(state[0]), state[1], {}

    def known_after(self, count: int) -> KnownValues:
        """The values that a text has not been checked for, if it was masked when the vault held `count`."""
        if count not in self._known_after:
            self._known_after[count] = known = KnownValues() if count else self.vault.known()
            for entry in self.vault.added_after(count) if count else ():
                known.add(entry.value, entry.kind)
        return self._known_after[count]


open_profile = lru_cache(maxsize=16)(Profile)
