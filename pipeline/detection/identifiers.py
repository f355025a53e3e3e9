"""Bank, card and identity numbers whose shape or check digit gives them away without a label."""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module

from pipeline.detection.rule import ALONE_AFTER, ALONE_BEFORE, SPACE, Finder, Rule, digits_of, pattern
from pipeline.findings import Finding, Kind

_FISCAL_DIGIT = r"[\dLMNP-V]"

# Each shape, and the python-stdnum module that must accept it where the shape alone says too little.
_IDENTITY_NUMBERS = {
    "US social security or taxpayer number": (r"\d{3}-\d\d-\d{4}", None),
    "US social security number, spaced": (r"(?<!\d )\d{3} \d\d \d{4}(?! \d)", "us.ssn"),
    "US Medicare number": (r"\d[A-Z][A-Z\d]\d-[A-Z][A-Z\d]\d-[A-Z]{2}\d\d", None),
    "US federal court case": (r"\d:\d\d-[a-z]{2}-\d{3,6}(?:-[A-Z]{2,4}){0,2}", None),
    "UK national insurance number": (r"[A-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]", None),
    "UK NHS number": (r"(?<!\d )\d{3} \d{3} \d{4}(?! \d)", "gb.nhs"),
    "UK driving licence": (r"[A-Z][A-Z9]{4} ?\d[0156]\d[0-3]\d\d ?[A-Z][A-Z9]\d[A-Z]{2}", None),
    "UK VAT number": (r"GB ?\d{3} ?\d{4} ?\d\d(?: ?\d{3})?", None),
    "UK number plate": (r"[A-HK-PR-Y]{2}[0-25-7]\d (?!EUR|USD|GBP|CHF)[A-HJ-PR-Z]{3}", None),
    "German tax identifier": (r"(?<!\d )\d\d \d{3} \d{3} \d{3}(?! \d)", "de.idnr"),
    "German tax number": (r"(?<!/)[1-9]\d\d?/(?:\d{3}/\d{5}|\d{4}/\d{4})(?!/)", None),
    "German pension number": (r"\d\d ?[0-3]\d[01]\d{3} ?[A-Z] ?\d\d ?\d", None),
    "German health insurance number": (r"[A-Z]\d{9}", None),
    "German identity card or passport": (
        r"[CLMNPRT][CFGHJ-NPRTV-Z\d](?=\w*[GHJ-Z])(?=\w*\d)[CFGHJ-NPRTV-Z\d]{7}",
        None,
    ),
    "German VAT number": (r"DE ?\d{3} ?\d{3} ?\d{3}(?! ?\d)", None),
    "German number plate": (r"(?!HLA)[A-ZÄÖÜ]{1,3}-[A-Z]{1,2} [1-9]\d{1,3}[EH]?(?! ?(?:\w{1,4}/|%|,\d))", None),
    "Austrian insurance number": (r"(?<!\d )\d{4} [0-3]\d[01]\d{3}", "at.vnr"),
    "Austrian VAT number": (r"ATU ?\d{8}", None),
    "Swiss social security number": (r"756[.\s]\d{4}[.\s]\d{4}[.\s]\d\d", None),
    "Swiss social security number, bare": (r"756\d{10}", "ch.ssn"),
    "Swiss business or VAT number": (r"CHE[- ]?\d{3}\.?\d{3}\.?\d{3}", None),
    "Italian fiscal code": (
        rf"(?i:[A-Z]{{3}} ?[A-Z]{{3}} ?\d{_FISCAL_DIGIT}[A-EHLMPRST]{_FISCAL_DIGIT}{{2}}"
        rf" ?[A-Z]{_FISCAL_DIGIT}{{3}} ?[A-Z])",
        None,
    ),
    "Italian fiscal code, all letters": (r"[A-Z]{6}[LMNP-V][A-Z\d]{9}", "it.codicefiscale"),
    "Italian VAT number": (r"IT ?\d{11}", None),
    "Italian identity card": (r"C[A-Z] ?\d{5} ?[A-Z]{2}", None),
    "Italian number plate": (r"[A-H][A-HJ-NPR-TV-Z](?: \d{3} |\d{3})(?![A-F]{2}|[KMGT]B)[A-HJ-NPR-TV-Z]{2}", None),
    "machine-readable line of a passport": (r"(?=[A-Z\d<]{0,40}[A-Z\d]<)[A-Z\d<]{28,44}", None),
}
_IDENTITY_CHECKS = [check for _, check in _IDENTITY_NUMBERS.values()]
# A line can wrap at any space within a number. Spaces in lookarounds and classes stay as they are.
_IDENTITY_SHAPES = [re.sub(r"(?<!!) (?![)\]])", r"[ \\n]", shape) for shape, _ in _IDENTITY_NUMBERS.values()]
_IDENTITY = pattern(
    rf"{ALONE_BEFORE}(?=[A-ZÄÖÜ\d][A-ZÄÖÜ\d<:-]|[a-z]{{6}}\d)"
    rf"(?:{'|'.join(f'{shape}()' for shape in _IDENTITY_SHAPES)}){ALONE_AFTER}"
)

_IBAN = pattern(rf"(?<![^\W_])(?:IBAN)?(?=(([A-Za-z]{{2}}) ?\d\d(?:(?:{SPACE}|[.-])?+[A-Za-z\d]){{11}}))")
_CARD = pattern(
    rf"{ALONE_BEFORE}(?=[2-6])(?:\d{{13,19}}"
    rf"|\d{{4}}(?:(?:(?:{SPACE}|[.-])\d{{4}}){{3}}|(?:{SPACE}|-)\d{{6}}(?:{SPACE}|-)\d{{4,5}})){ALONE_AFTER}"
)
_PART_OF_A_CARD = pattern(
    r"(?:(?<![*•Xx])(?:[*•Xx]{4}[ -]?){3}|(?i:card|visa|amex|karte|carta)[^\n.\d]{0,20}"
    r" (?:ending(?: in| with)?|ends (?:in|with)|endet auf|endziffern|termina con|finale) )(?P<value>\d{4})(?!\d)"
)
_CARD_ISSUERS = {
    "Visa": r"4(?:\d{12}|\d{15}|\d{18})",
    "Mastercard": r"(?:5[1-5]|2[2-7])\d{14}",
    "American Express": r"3[47]\d{13}",
    "Diners Club": r"3[0689]\d{12}",
    "JCB": r"35\d{14}",
    "Discover, Maestro and UnionPay": r"(?:5[06-8]|6\d)\d{14}",
}
_ISSUED = pattern("|".join(_CARD_ISSUERS.values()))

_CLINICAL = pattern(r"[Pp]atient|Diagnos|Klinik|[Pp]aziente")
_IN_A_CLINIC = pattern(
    r"(?:(?:[Ss]tation|\b[Ww]ard|\bZi(?:mmer)?|\bBett|\b[Bb]ed|\b[Ll]etto)\.?:? (?=[A-Z]{0,3}[ -]?\d)"
    r"|\b[A-Z]-Nr\.?:? ?(?=\d{4}))(?P<value>(?:[A-Z]{1,3}[ -]?)?\d{1,12}[A-Za-z]?(?:[/-]\d{1,6})?)"
    r"(?!\w|[.,:]\d| ?(?:x|mal|times|days|Tage)\b)"
)
"""A ward, room or bed places a patient, and laboratories number their specimens as `H-Nr.`."""


def find_identity_numbers(text: str) -> Iterator[Finding]:
    for match in _IDENTITY.finditer(text):
        check = _IDENTITY_CHECKS[(match.lastindex or 0) - 1]
        if check is None or _is_valid(check, match[0].replace("\n", " ")):
            yield Finding(*match.span(), Kind.ID)


def find_ibans(text: str) -> Iterator[Finding]:
    """The country fixes the length. In capitals and mostly digits, a wrong check digit is taken for a slip."""
    done = 0
    for match in _IBAN.finditer(text):
        shape = _iban_shape(match[2].upper()) if match.start() >= done else None
        if shape and (iban := shape.match(text, match.start(1))):
            compact = re.sub(r"\W", "", iban[0])
            digits = len(digits_of(compact))
            is_plain = compact.isupper() and digits >= len(compact) - 7
            if is_plain or (3 * digits > len(compact) and _is_valid("iso7064.mod_97_10", compact[4:] + compact[:4])):
                done = iban.end()
                yield Finding(*iban.span(), Kind.IBAN)


@cache
def _iban_shape(country: str) -> re.Pattern[str] | None:
    from stdnum import numdb

    fields = numdb.get("iban").info(country)[0][1].get("bban", "")
    length = sum(map(int, re.findall(r"\d+", fields)))
    character = r"[A-Za-z\d]" if "a" in fields or "c" in fields else r"\d"
    return pattern(rf"\w\w ?\d\d(?:(?:{SPACE}|[.-])?{character}){{{length}}}(?![^\W_])") if length else None


def _is_card(number: str) -> bool:
    digits = digits_of(number)
    return bool(_ISSUED.fullmatch(digits)) and _is_valid("luhn", digits)


def _is_valid(module: str, number: str) -> bool:
    """python-stdnum takes 20 ms to import, and most texts never need it."""
    return bool(import_module(f"stdnum.{module}").is_valid(number))


FINDERS: dict[str, Finder] = {
    "identity numbers": find_identity_numbers,
    "numbers in clinics": Rule(Kind.ID, _IN_A_CLINIC, sign=_CLINICAL),
    "IBANs": find_ibans,
    "cards": Rule(Kind.CARD, _CARD, _is_card),
    "last digits of cards": Rule(Kind.CARD, _PART_OF_A_CARD, sign=pattern(r"[*•Xxgnhfe][ -]?\d{4}(?!\d)")),
}
