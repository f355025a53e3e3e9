"""Made-up snippets of what pages say."""

import string
from random import Random

from faker import Faker

from pipeline.detection.words import COMMON_WORDS_FILE

MAIN_LOCALES = ("en_US", "en_GB", "de_DE", "it_IT")
OTHER_LOCALES = ("fr_FR", "es_ES", "pt_PT", "pl_PL", "cs_CZ", "tr_TR", "ro_RO", "hu_HU", "sv_SE", "da_DK", "hr_HR")
FIELDS = ("name", "name", "last_name", "street_address", "city", "phone_number", "email", "iban", "company", "url")
NUMBERS = ("##.##.####", "##/##/##", "#,###.##", "##:##", "#", "##", "####", "$##.##", "##,## €", "##%", "??-#####")
SLIGHT_WORDS = (*(3 * [*"aaeèiiIoà", "il", "Il"]), "li", "di", "if", "it", *string.ascii_uppercase)
"""Easily taken for dirt."""
WRAPPINGS = ("{},", "{}.", "{}:", "{}:", "({})", "{};", "{}?", '"{}"', "{}'s", "{} -", "{} &", "{} /", "#{}", "[{}]")


class Phrases:
    def __init__(self, random: Random, alphabet: list[str]) -> None:
        self._random = random
        self._fakers = [Faker(locale) for locale in 5 * MAIN_LOCALES + OTHER_LOCALES]
        self._common = COMMON_WORDS_FILE.read_text(encoding="utf-8").split()
        self._short = [word for word in self._common if len(word) < 5]
        self._signs = [sign for sign in alphabet if len(sign.strip()) == 1]
        self._foreign = [Faker(locale) for locale in ("ru_RU", "uk_UA", "el_GR")]

    def latin(self) -> str:
        random, faker = self._random, self._random.choice(self._fakers)
        makers = {
            lambda: random.choice(self._common): 20,
            lambda: random.choice(self._common).capitalize(): 12,
            lambda: random.choice(self._short): 12,
            lambda: random.choice(SLIGHT_WORDS): 9,
            faker.word: 10,
            lambda: getattr(faker, random.choice(FIELDS))(): 20,
            lambda: faker.bothify(random.choice(NUMBERS), string.ascii_uppercase): 10,
            lambda: f"{random.choice(string.ascii_uppercase)}.": 3,
            lambda: f"{faker.user_name()[-7:]}@{faker.domain_name()[: random.randint(3, 14)]}": 7,
            lambda: faker.numerify(random.choice(("0## ###", "(###) ###-####", "+## ##0", "#00#", "0####/###"))): 5,
            lambda: "".join(random.choices(string.ascii_letters + string.digits, k=random.randint(1, 7))): 2,
            lambda: random.choice(self._short) + random.choice(self._signs) + random.choice(self._short): 3,
            lambda: random.choice(string.punctuation.replace("|", "").replace("_", "")): 2,
        }
        text = " ".join(random.choices(list(makers), list(makers.values()))[0]().split())
        return random.choice(WRAPPINGS).format(text) if random.random() < 0.22 else text

    def cyrillic_or_greek(self) -> str:
        faker = self._random.choice(self._foreign)
        return self._random.choice((faker.first_name, faker.last_name, faker.word))()

    def gibberish(self, first: int, last: int) -> str:
        return "".join(chr(self._random.randint(first, last)) for _ in range(self._random.randint(2, 8)))
