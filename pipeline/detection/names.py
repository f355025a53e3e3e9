"""The shape of a name, names that a title or a mailbox gives away, and the edges of the tagger's names."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from pipeline.detection.labels import label_of
from pipeline.detection.programs import is_camel_case
from pipeline.detection.rule import Finder, Rule, pattern
from pipeline.detection.spans import Span
from pipeline.detection.words import any_of, fold, is_common, listed
from pipeline.findings import Finding, Kind

PARTICLES = """
    von, vom, van, zu, zur, der, den, ten, ter, de, del, della, dalla, dal, dei, degli, di, da, dos, du, la, le, lo, al,
    el, bin, ben, ibn
"""
_FORMS_OF_ADDRESS = """
    mr, mrs, ms, miss, mx, dr, prof, professor, herr, herrn, frau, hr, fr, frl, familie, dott, dott.ssa, dr.ssa,
    prof.ssa, dottor, dottore, dottoressa, sig, sig.ra, sig.na, signor, signora, signore, avv, ing, geom, rag
"""
_DEGREES = """
    univ, univers, h.c, dipl, dipl.-ing, dipl.-psych, pd, doz, priv.-doz, i. a, i. v, i.a, i.v, ppa, gez, oa, doktor,
    doctor, professorin, sir, dear
"""
_SHORT_DEGREES = "med, dent, vet, phil, jur, rer, nat, pol, habil, mag, priv, prim, rev"
"""With a capital and without a dot, these are names."""
_NO_NAMES = frozenset(
    listed("""
    none, null, nil, true, false, undefined, unknown, n/a, na, tbd, yes, no, str, string, bytes, int, bool, boolean,
    any, optional, required, object, text, varchar, self, other, value, default, example, test, admin, anonymous,
    redacted, hidden, same, total, unbekannt, keine, entfallt, summe, gesamt, sconosciuto, nessuno, totale, kollege,
    kollegin, kollegen, oberarzt, oberarztin, chefarzt, chefarztin, rechtsanwalt, rechtsanwaltin, prasident,
    prasidentin, vorsitzende, vorsitzender, minister, ministerin, burgermeister, direktor, president, presidente,
    chairman, speaker, sindaco, direttore, giudice, madam, doktor, doctor
    """)
)

_LABELS_AND_NAMES = frozenset(
    listed("""
    price, street, tan, pan, pat, born, land, ring, call, card, ort, alter, kunde, gast, mutter, vater, arzt, kaufer,
    schuler, carta, medico, guest, nurse, driver, brand, preis, menge, staff, sender, tessera, marca, colore, reg
    """)
)
_PARTICLES = frozenset(listed(PARTICLES))
_FILLERS = "jr, sr, med, the, and, und"
_NEVER_ALONE = _NO_NAMES.union(listed(f"{PARTICLES}, {_FORMS_OF_ADDRESS}, {_DEGREES}, {_FILLERS}")) - {"ben", "al"}

_PARTICLE = any_of(PARTICLES)
_WORD = r"(?:[dl]'|[ae]l-)?\p{Lu}(?:\p{L}|['-](?=\p{L}{2}))++(?![\w(\[=@]|\.\p{Ll}|://)"
_INITIAL = r"\p{Lu}(?:\.-?|(?= \p{Lu}))"
_PART = rf"(?:{_PARTICLE} ){{0,2}}(?:{_WORD}|(?:{_INITIAL}){{1,3}})"
_TITLES = (
    rf"(?:(?i:{any_of(f'{_FORMS_OF_ADDRESS}, {_DEGREES}')})(?:\.[ \n]?|[ \n])"
    rf"|{any_of(_SHORT_DEGREES)}(?:\.[ \n]?| )|(?:Mag|Priv|Prim|Rev|Med)\. ?)"
)
_NAME = pattern(rf"{_TITLES}*+({_PART}(?:(?:,? |(?<=\.)){_PART})?(?:(?: |(?<=\.)){_PART}){{0,3}})")
_LEADING_TITLES = pattern(rf"{_TITLES}++")
_TITLED = pattern(
    rf"\b(?=\p{{Lu}}|sig|dott|avv)(?P<title>(?i:{any_of(_FORMS_OF_ADDRESS)}))(?:\.[ \n]?|[ \n]){_TITLES}{{0,5}}+"
    rf"(?P<name>(?:{_INITIAL} ?){{0,3}}(?:{_PARTICLE} ){{0,2}}(?P<word>{_WORD})|\p{{Lu}}\.)"
)
_AMBIGUOUS_TITLES = frozenset(
    listed("MS, ms, MR, HR, Hr, FR, Fr, DR, Miss, Familie, Professor, Signore, SIG, ING, RAG")
)
_A_NOUN_AFTER = pattern(r"(?i)\b(?:eine[rn]?|die|seine[r]?|meine[r]?|\w+jährige[rn]?|junge[rn]?) $")
_BEFORE_A_MAILBOX = pattern(rf"""(?r)(?<![\w-])({_WORD}(?:,? {_PART}){{1,3}})["']? <(?=[^\s<>@]{{1,64}}@)""")
_COMPANY = pattern(
    r",? (?:& |and (?:Sons|Co)\b)|(?:[ ,]+\p{Lu}[\p{L}-]*){0,2},? "
    r"(?:GmbH|AG|KG|OHG|GbR|UG|SE|e\.V\.|Ltd|Limited|LLC|LLP|Inc|Corp|PLC|plc|S\.?p\.?A|S\.?r\.?l|S\.n\.c|S\.a\.s)\b"
)
_ENDS_AS_A_COMPANY = pattern(
    r"\b(?:GmbH|AG|KG|OHG|GbR|Ltd|Limited|LLC|LLP|Inc|Corp|Corporation|Company|Group|Holdings|Bank|PLC|SpA|Srl|Team)\b"
)
_HEAD = pattern(r"\b(?:(?:D|O|Dell|Dall|Sant)'|(?:(?<![Ii]ch )bin|ibn|van(?: de[rn]?)?|Abu|De|Lo) )\Z")
_TAIL = pattern(r" (?:II|III|IV|VI{1,3}|XI{1,3}|XI?VI{0,3})\b")
_ACCOUNT = pattern(
    r"""(?:[uU]ser(?:_?[nN]ame)?|login|owner|author)["']?[=:] ?["']?(?P<value>[a-z]{2,20}\.[a-z]{3,30})(?![\w.(@\[])"""
)
_PROFILE = pattern(r"(?:linkedin\.com/in|xing\.com/profile|facebook\.com|instagram\.com)/(?P<value>[\w.-]{3,80}[^\W_])")
_VCARD = pattern("BEGIN:VCARD")
_ON_A_VCARD = r"(?m)^(?:{})(?:;[^:\n]*)?:;*+(?P<value>.*[^;\s])"
LOWER_CASE_NAME = pattern(r"\p{L}{2,}(?:[ '-]\p{L}+){0,3}")


def is_no_name(word: str) -> bool:
    return fold(word) in _NO_NAMES


def is_a_company(name: str) -> bool:
    return bool(_ENDS_AS_A_COMPANY.search(name))


def is_a_label(words: str) -> bool:
    return fold(words) not in _LABELS_AND_NAMES and bool(label_of(words))


def is_particle(word: str) -> bool:
    return word.lower() in _PARTICLES


def is_a_title(word: str) -> bool:
    return not (is_particle(word) or may_stand_alone(word))


def may_stand_alone(part: str) -> bool:
    """Whether this part of a name still means the person without the rest."""
    return fold(part) not in _NEVER_ALONE


def name_at(text: str, start: int, end: int) -> Span | None:
    """Words with capitals, without the titles before them. A company is no name."""
    name = _NAME.match(text, start, end)
    if (
        not name
        or is_camel_case(name[1])
        or is_no_name(name[1])
        or _ENDS_AS_A_COMPANY.search(name[1])
        or _COMPANY.match(text, name.end(), end)
    ):
        return None
    return name.span(1)


def find_titled(text: str) -> Iterator[Finding]:
    """Only the first word after a title is sure, since German goes on with capitals."""
    for match in _TITLED.finditer(text):
        word = match["word"] or ""
        may_be_a_noun = match["title"] in _AMBIGUOUS_TITLES or _A_NOUN_AFTER.search(
            text[max(0, match.start() - 20) : match.start()]
        )
        if is_no_name(word) or is_a_label(word) or (may_be_a_noun and (is_common(word) or match["title"].isupper())):
            continue
        if "\n" not in match[0] or not is_common(word):
            yield Finding(*match.span("name"), Kind.PERSON)


def find_senders(text: str) -> Iterator[Finding]:
    for match in _BEFORE_A_MAILBOX.finditer(text) if " <" in text and "@" in text else ():
        words = list(re.compile(r"[\w.'-]+").finditer(text, *match.span(1)))
        rare = [word for word in words if not is_common(word[0])]
        if rare and not _ENDS_AS_A_COMPANY.search(match[1]):
            yield Finding(min(rare[0].start(), words[-2:][0].start()), match.end(1), Kind.PERSON)


def _is_first_and_last(account: str) -> bool:
    return not any(is_common(part) or is_no_name(part) or label_of(part) for part in account.split("."))


def completed(name: Finding, text: str) -> Finding:
    """With what the tagger tends to leave out: `Dell'Orto`, `bin Salem`, `III`."""
    head, tail = _HEAD.search(text, max(0, name.start - 30), name.start), _TAIL.match(text, name.end)
    return replace(name, start=head.start() if head else name.start, end=tail.end() if tail else name.end)


def without_titles(findings: Iterable[Finding], text: str) -> Iterator[Finding]:
    for found in findings:
        titles = _LEADING_TITLES.match(text, found.start, found.end + 2) if found.kind is Kind.PERSON else None
        if not titles:
            yield found
        elif titles.end() < found.end:
            yield replace(found, start=titles.end())


FINDERS: dict[str, Finder] = {
    "names after titles": find_titled,
    "names before mailboxes": find_senders,
    "names in links to profiles": Rule(Kind.PERSON, _PROFILE),
    "names of accounts": Rule(Kind.PERSON, _ACCOUNT, _is_first_and_last),
    "names on vCards": Rule(Kind.PERSON, pattern(_ON_A_VCARD.format("N|FN|NICKNAME")), sign=_VCARD),
    "addresses on vCards": Rule(Kind.ADDRESS, pattern(_ON_A_VCARD.format("ADR|LABEL")), sign=_VCARD),
}
