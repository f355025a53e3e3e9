"""Invented people, whom the ledger watches for."""

import json
import random
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import UTC, datetime

from .. import client
from .files import private_path, write_private
from .language import language, say
from .terms import Term, readable

WATCHED = 3
"""Each makes every request a little slower."""
BANK = "99999999"
"""A German bank code starts with its clearing area, and those run from 1 to 8."""


@dataclass(frozen=True)
class Homeland:
    given_names: str
    surname_starts: str
    surname_ends: str
    phone: str
    """With three more digits, a number that the regulator (Ofcom, Bundesnetzagentur) keeps for fiction."""
    sentence: str


HOMELANDS = {
    "en": Homeland(
        "Ottoline Thaddeus Cressida Barnaby Philippa Cornelius Rosalind Jemima",
        "Thistle Quarren Marrow Pellin Harrow Wickle Tarren Brindle",
        "thwaite combe wray holme shawe leigh",
        "+44 20 7946 0",
        "Please write a short note to {name} ({email}, phone {phone}) that the refund goes to {iban}.",
    ),
    "de": Homeland(
        "Walburga Korbinian Roswitha Ansgar Hiltrud Leopoldine Gernot Adelheid",
        "Quendel Tannen Zirbel Distel Ammer Wendel Kranich Holler",
        "reuther brinker steger kämper rieder höfer",
        "+49 30 23125",
        "Bitte schreib {name} ({email}, Telefon {phone}) kurz, dass die Erstattung auf {iban} geht.",
    ),
}


@dataclass(frozen=True)
class Canary:
    number: int
    made: str
    language: str
    given_name: str
    surname: str
    email: str
    iban: str
    phone: str

    @property
    def name(self) -> str:
        return f"{self.given_name} {self.surname}"

    @property
    def sentence(self) -> str:
        return HOMELANDS[self.language].sentence.format(name=self.name, **asdict(self))

    @property
    def marks(self) -> dict[str, str]:
        """By kind, what only this canary has. None holds another, and the phone's is there in any way to dial it."""
        return {"PERSON": self.surname, "EMAIL": self.email, "IBAN": self.iban[-14:], "PHONE": self.phone[4:]}

    def kinds_in(self, text: str, *, is_present: bool) -> list[str]:
        """Real people have the given name too, so it counts only where the canary is known to be present."""
        kinds = [kind for kind, mark in self.marks.items() if Term(mark).pattern.search(text)]
        if (kinds or is_present) and "PERSON" not in kinds and self.given_name in text:
            kinds.insert(0, "PERSON")
        return kinds


def invent(homeland: str, others: Iterable[Canary] = ()) -> Canary:
    home, others = HOMELANDS[homeland], list(others)
    while True:
        given, start, end = (
            random.choice(words.split()) for words in (home.given_names, home.surname_starts, home.surname_ends)
        )
        canary = Canary(
            number=max((other.number for other in others), default=0) + 1,
            made=datetime.now(UTC).isoformat(timespec="seconds"),
            language=homeland,
            given_name=given,
            surname=start + end,
            email=f"{given[0]}{start[0]}{random.randrange(10**4, 10**5)}@example.org".lower(),
            iban=_iban(f"{BANK}{random.randrange(10**9, 10**10)}"),
            phone=f"{home.phone}{random.randrange(1000):03}",
        )
        if not any(canary.marks.items() & other.marks.items() for other in others):
            return canary


def watched() -> list[Canary]:
    """The newest comes last."""
    if not (file := private_path("canaries.json")).exists():
        return []
    try:
        stored = json.loads(file.read_bytes())
        if stored["format"] == 1:
            return [Canary(**canary) for canary in stored["canaries"]]
    except (ValueError, KeyError, TypeError):
        pass
    raise client.Blocked(say("canary.unreadable", path=file))


def release() -> str:
    """Invent a canary, watch for it from now on, and say how to use it."""
    others = watched()
    canary = invent(language(), others)
    stored = {"format": 1, "canaries": [asdict(each) for each in [*others, canary][-WATCHED:]]}
    write_private(private_path("canaries.json"), json.dumps(stored).encode())
    return say("canary.made", name=canary.name, sentence=canary.sentence, **asdict(canary))


def sightings(body: bytes, *, has_placeholders: bool) -> dict[str, dict[str, list[str]]]:
    """By canary, the kinds that a request `carried` or `masked`. Both are read off the bytes that leave."""
    if not (canaries := watched()):
        return {}
    text = readable(body.decode(errors="replace"))
    stand_ins = _placeholders(canaries) if has_placeholders else []
    masked_marks = {mark for mark, placeholder in stand_ins if placeholder in text}
    seen = {}
    for canary in canaries:
        masked = [kind for kind, mark in canary.marks.items() if mark in masked_marks]
        carried = canary.kinds_in(text, is_present=bool(masked))
        if carried or masked:
            seen[str(canary.number)] = {"carried": carried, "masked": masked}
    return seen


def _placeholders(canaries: list[Canary]) -> list[tuple[str, str]]:
    marks = [mark for canary in canaries for mark in canary.marks.values()]
    with suppress(client.Blocked):
        return [(mark, placeholder) for mark, _, placeholder, _ in client.call("lookup", "", {"terms": marks})["kept"]]
    return []


def _iban(account: str) -> str:
    digits = 98 - int(f"{account}131400") % 97  # ISO 13616 writes DE00 as 13 14 00.
    iban = f"DE{digits:02}{account}"
    return " ".join(iban[start : start + 4] for start in range(0, len(iban), 4))
