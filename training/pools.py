"""Long lists for the grammar: names, streets, towns and companies from Faker, Mimesis and the US census."""

import re
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from random import Random

import mimesis
import names
import regex
from faker import Faker
from faker.providers import person

from training.grammar import Choices

_LATIN = regex.compile(r"[\p{Latin}\d][\p{Latin}\d\s'’&.,/()-]+")
_HOME_LOCALES = {"en": ("en", "en-gb", "en-au"), "de": ("de", "de-at", "de-ch"), "it": ("it",)}
_FOREIGN_LOCALES = [
    "cs", "da", "es", "es-mx", "et", "fi", "fr", "hr", "hu", "is", "nl", "no", "pl", "pt", "pt-br", "sk", "sv", "tr",
]  # fmt: skip
_FOREIGN_ADDRESSES = [
    "cs_CZ", "da_DK", "en_AU", "en_CA", "en_IE", "en_IN", "en_NZ", "es_ES", "es_MX", "fi_FI", "fr_CH", "fr_FR", "hr_HR",
    "hu_HU", "nl_BE", "nl_NL", "no_NO", "pl_PL", "pt_BR", "pt_PT", "ro_RO", "sk_SK", "sl_SI", "sv_SE",
]  # fmt: skip
_FAKER_LOCALES = {"en": ("en_US", "en_GB"), "de": ("de_DE", "de_AT", "de_CH"), "it": ("it_IT",)}


def gather_pools(random: Random) -> Choices:
    Faker.seed(random.random())
    pools: Choices = {}
    for language, locales in _HOME_LOCALES.items():
        pools |= {f"{language}.{symbol}": values for symbol, values in _local_pools(locales, random).items()}
        fakers = [Faker(locale) for locale in _FAKER_LOCALES[language]]
        for symbol in ("first_name", "last_name", "city", "company", "job", "street_address", "country"):
            pools[f"{language}.faker_{symbol}"] = _drawn([getattr(faker, symbol) for faker in fakers], 1500)
    abroad = _local_pools(tuple(_FOREIGN_LOCALES), random)
    given = abroad["listed_given"] + list(_faker_names("first", random))
    surnames = abroad["listed_surname"] + list(_faker_names("last", random))
    census = [line.split()[0].capitalize() for line in Path(names.FILES["last"]).read_text().splitlines()]
    return pools | {
        "common.world_given": given,
        "common.world_surname": surnames,
        "common.census_surname": census,
        "common.spliced_given": _spliced(given, random),
        "common.spliced_surname": _spliced(surnames + census + pools["de.listed_surname"] * 5, random),
        "common.world_town": abroad["listed_town"],
        "common.world_address": _drawn([Faker(locale).address for locale in _FOREIGN_ADDRESSES], 250),
    }


def _local_pools(locales: tuple[str, ...], random: Random) -> Choices:
    people = [mimesis.Person(mimesis.Locale(locale), seed=random.random()) for locale in locales]
    places = [mimesis.Address(mimesis.Locale(locale), seed=random.random()) for locale in locales]
    firms = mimesis.Finance(mimesis.Locale(locales[0]), seed=random.random())
    count = max(1200, 6000 // len(locales))
    return {
        "listed_given": _drawn([someone.name for someone in people], count),
        "listed_surname": _drawn([someone.surname for someone in people], count),
        "listed_street": _drawn([place.street_name for place in places], count),
        "listed_town": _drawn([place.city for place in places], count),
        "listed_company": _drawn([firms.company], 1000),
        "listed_university": _drawn([people[0].university], 200),
    }


def _drawn(sources: list[Callable[[], str]], count: int) -> list[str]:
    return [value for source in sources for _ in range(count) if _LATIN.fullmatch(value := source().strip())]


def _faker_names(part: str, random: Random) -> Iterator[str]:
    """Up to 800 of each country, so that none outweighs the others."""
    for locale in sorted(Path(person.__file__).parent.glob("*/__init__.py")):
        provider = import_module(f"{person.__name__}.{locale.parent.name}").Provider
        lists = [values for key, values in vars(provider).items() if re.search(f"{part}.*_names", key)]
        found = {name for values in lists if isinstance(values, tuple | list | dict) for name in values}
        latin = sorted(name for name in found if isinstance(name, str) and _LATIN.fullmatch(name))
        yield from random.sample(latin, min(800, len(latin)))


def _spliced(real: list[str], random: Random) -> list[str]:
    """Names that no list holds, as most real ones are: the front of one and the back of another."""
    long = [name for name in real if len(name) > 5 and name.isalpha()]
    pairs = zip(random.choices(long, k=40_000), random.choices(long, k=40_000), strict=True)
    return [front[: len(front) // 2 + 1] + back[len(back) // 2 :] for front, back in pairs]
