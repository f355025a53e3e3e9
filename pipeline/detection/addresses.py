"""Postal addresses, whole: flat, street, number, postcode and town."""

import re
from collections.abc import Iterable, Iterator

import regex

from pipeline.detection.labels import label_of
from pipeline.detection.rule import Finder, pattern
from pipeline.detection.spans import Span
from pipeline.detection.words import any_of, is_common
from pipeline.findings import Finding, Kind

_ENGLISH_STREETS = any_of("""
    street, st, road, rd, avenue, ave, lane, ln, drive, dr, boulevard, blvd, close, court, ct, crescent, terrace, place,
    pl, square, sq, way, gardens, grove, mews, row, walk, parade, parkway, pkwy, highway, hwy, circle, trail, alley,
    plaza, hill, green, rise, quay, wharf, broadway
""")
_GERMAN_STREETS = any_of("""
    straße, strasse, str., str, weg, gasse, gässchen, platz, allee, damm, ufer, chaussee, steig, stieg, pfad, promenade,
    graben, twiete, zeile
""")
_ITALIAN_STREETS = any_of("""
    via, viale, v.le, piazza, p.zza, p.za, piazzale, piazzetta, corso, c.so, largo, vicolo, strada, contrada, località,
    borgo, lungomare, lungotevere, salita, calle, frazione
""")
_ITALIAN_LINKS = r"(?:d(?:i|e|ei|el|ella|elle|ello|egli|a|al) |d(?:ell)?'|e )"
_GERMAN_LINKS = r"(?:Am|An de[rnm]|Im|In de[rn]|Auf de[rm]|Zu[mr]|Beim?|Hinter de[rm]|Unter de[rnm]|Vor de[rm])"

_WORD = r"\p{Lu}[\p{L}'-]{1,40}(?![\p{L}'-])"
_NO_QUANTITY = r"(?![\w%]|[.,:/]\d| ?(?:[%€]|Uhr|km|mg|ml|Euro|EUR|Jahre|Tage|[Mm]in)\b)"
_NUMBER = (
    rf"\d{{1,4}}(?:[a-zA-Z]| [a-dA-D](?=[,\n]|$| \d))?(?: ?[/-] ?(?:\d{{1,3}}[a-z]?|[A-Za-z])\b){{0,3}}{_NO_QUANTITY}"
)
_BREAK = r"(?:,? ?\n[ \t]{0,40}|, {0,2}| [-·•|] | {1,2})"
_STREETS = (
    rf"\d{{1,6}}[a-zA-Z]?(?:[/-]\d{{1,4}})?,? (?:(?:{_WORD}|[NSEW]\.?|St\.|\d{{1,3}}(?:st|nd|rd|th))[ \n]){{1,4}}"
    rf"(?=\p{{Lu}})(?i:{_ENGLISH_STREETS})\b(?:\.(?=,))?(?: [NS]?[EW]\b| [NS]\b)?",
    rf"(?:{_GERMAN_LINKS} |(?:Alte|Neue|Große|Kleine|Obere|Untere)r? |(?:Dr|St|Prof)\.-)?"
    rf"(?:\p{{Lu}}[\p{{L}}-]{{2,40}}(?i:{_GERMAN_STREETS})|{_WORD}(?<=er|ER|[^n]e)[ \n](?=\p{{Lu}})(?i:{_GERMAN_STREETS}|ring))"
    rf"[ \n]?(?:Nr\. ?)?{_NUMBER}",
    rf"(?:(?=\p{{Lu}})|(?<=\b(?:in|di|da|a|,) ))(?i:{_ITALIAN_STREETS}) (?:{_ITALIAN_LINKS}?(?:{_WORD}|\p{{Lu}}\.|\d\d?(?= \p{{Lu}}))[ \n]??){{1,5}}"
    rf",?[ \n](?:n[.°] ?|nr\. ?|civico )?(?!(?:19|20)\d\d){_NUMBER}",
    r"(?i:p\.? ?o\.? box|postfach|casella postale) \d{1,6}(?: \d\d){0,3}\b",
)
_UNIT = (
    r"(?:(?i:flat|apt|apartment|suite|ste|unit|floor|room|building|wohnung|whg|top|stiege|tür|interno|int|scala|piano)"
    r"\.? (?:#|Nr\. ?)?(?:\d{1,4}[A-Za-z]?|[A-Z]\d{0,3})\b|#\d{1,4}[A-Z]?\b|\d\d?(?:st|nd|rd|th) [Ff]loor"
    r"|\d\d?\. (?:OG|Stock|Etage)(?: links| rechts)?)"
)
_TOWN = (
    rf"(?:(?:Bad|Sankt|St\.|San|Santa|Reggio|La|Castel|Monte|Neu|Alt|Groß|Klein|Schwäbisch) )?{_WORD}"
    rf"(?: (?:am|an der|im|in der|ob der|vor der|bei|a\. ?d\.|a\.|i\.|sul|sull'|di|del|al|in) ?{_WORD}\.?(?<!\p{{L}}{{3}}\.)|/{_WORD}"
    rf"|(?: {_WORD}){{1,2}}(?= ?\(|[,.\n\t]|$))?"
    rf"(?: ?\({_WORD}\)| [A-Z]{{2}}(?=[,.\n\t]|$))?"
)
_ENGLISH_TOWN = rf"(?:St\.? )?{_WORD}(?: (?:upon |on |under )?{_WORD}){{0,3}}"
_UK_POSTCODE = r"[A-Z]{1,2}\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{2}\b"
_ENGLISH_POSTCODE = rf"(?:{_UK_POSTCODE.replace(' ', ' ?')}|\d{{5}}(?:-\d{{4}})?{_NO_QUANTITY}|[A-Z]\d[A-Z] ?\d[A-Z]\d\b|(?<=[A-Z]{{2}} )\d{{4}}\b)"
_POSTCODE_AND_TOWN = rf"(?:(?:D|A|CH|I|DE|AT|FL)[- ])?\d{{4,5}}(?: [A-Z]{{2}}(?= ))?(?:[ \n]| - | {{2}}){_TOWN}"

_STREET = pattern(rf"(?<![\w.-])(?=[\d\p{{Lu}}vpcl])(?:{'|'.join(_STREETS)})")
_LAST_LINE = pattern(
    rf"(?<![\w.,/-])(?=[\d\p{{Lu}}])(?:(?P<european>{_POSTCODE_AND_TOWN})|{_UK_POSTCODE}|(?<=\p{{Ll}}, )[A-Z]{{2}} \d{{5}}(?:-\d{{4}})?\b)"
)
_STREET_BEFORE = pattern(
    rf"(?r)(?:(?<=^|[\n\t])\p{{Lu}}[\p{{L}}.'-]*(?: [\p{{L}}.'-]+){{1,3}}(?=.{{0,12}}\n)|(?:{_GERMAN_LINKS} (?:{_WORD} )?|(?<![\w-])){_WORD})"
    rf"\.?,? \d{{1,4}}(?: ?[a-zA-Z])?(?:[/-]\w{{1,3}})?(?:{_BREAK}| in )"
)
_TOWN_BEFORE = pattern(
    rf"(?r)(?<![\w-])(?:\d{{1,5}}[a-z]?,? (?:{_WORD} ){{0,3}}{_WORD}{_BREAK}(?:{_ENGLISH_TOWN}{_BREAK})?)?{_ENGLISH_TOWN}{_BREAK}"
)
_UNIT_BEFORE = pattern(
    rf"(?r)\b(?:{_UNIT}{_BREAK}(?:\p{{Lu}}\p{{L}}+ (?:House|Court|Building|Mansions){_BREAK})?|(?<![\w.,/:-])\d{{1,5}}[a-z]?,? (?=\p{{Lu}}\D*$))"
)
_REST = pattern(
    rf"(?:(?<=[\p{{L}}.]) {_NUMBER})?(?:\.?{_BREAK}{_UNIT}){{0,3}}"
    rf"(?:\.?(?:{_BREAK}| in | a )(?:{_POSTCODE_AND_TOWN}|(?:{_ENGLISH_TOWN}\.?{_BREAK}){{0,3}}{_ENGLISH_POSTCODE})"
    rf"|(?P<town>, {_TOWN}(?:, [A-Z]{{2}}\b)?)(?![\w:]))?"
)
_WORDS = pattern(
    r"(?:[\p{Lu}\d][\p{L}\d'./-]*+|#\d+)(?:,? (?:(?:[a-z]{1,5}[ ']){0,2}[\p{Lu}][\p{L}\d'./-]*+|#?\d[\w/-]*+|\(\p{Lu}+\)|- ?\d+))*+"
)
_SENTENCE_END = pattern(r"(?<=\d|\p{L}{5})(?<!(?i:str))\.(?: \p{Lu}|$)")
_MACHINE = pattern(r"[@_=(){}<>\[\]$%\\]|://|:\d|\d\.\d|^0x|\p{L}\.\p{Ll}{2}|^/")
_PROVINCE_OR_COUNTRY = pattern(r"^\p{Lu}{1,2}-\d|\(\p{Lu}{2}\)$")
REACH = 120


def find_streets(text: str) -> Iterator[Finding]:
    for match in _STREET.finditer(text):
        yield Finding(*match.span(), Kind.ADDRESS)


def find_last_lines(text: str) -> Iterator[Finding]:
    """A postcode and a town give away the street before them, whatever it is called."""
    for match in _LAST_LINE.finditer(text):
        start, end = match.span()
        before = (_STREET_BEFORE if match["european"] else _TOWN_BEFORE).match(text, max(0, start - REACH), start)
        if not match["european"] or _is_european_address(text, match, before):
            yield Finding(before.start() if before else start, end, Kind.ADDRESS)


def _is_european_address(text: str, line: re.Match[str], street: re.Match[str] | None) -> bool:
    """`12000 Einwohner` and `2019 Annual Report` have the same shape."""
    if _PROVINCE_OR_COUNTRY.search(line[0]):
        return True
    code, town = regex.findall(r"\d+|\p{L}{3,}|$", line[0])[:2]
    if not town or is_common(town) or label_of(town) or regex.fullmatch(r"(?:19|20)\d\d", code):
        return False
    if street:
        return not all(map(is_common, regex.findall(r"\p{L}+", street[0]))) or len(code) == 5
    fills_its_line = text[line.start() - 1 : line.start()] in "\n" and text[line.end() : line.end() + 1] in "\n"
    return fills_its_line and len(code) == 5


def made_whole(findings: Iterable[Finding], text: str) -> Iterator[Finding]:
    for found in findings:
        if found.kind is not Kind.ADDRESS:
            yield found
            continue
        before = _UNIT_BEFORE.match(text[max(0, found.start - REACH) : found.end], 0, min(found.start, REACH))
        rest = _REST.match(text, found.end, found.end + 2 * REACH)
        end = rest.end() if rest else found.end
        if rest and rest["town"] and (is_common(town := rest["town"][2:].split()[0]) or label_of(town)):
            end = rest.start("town")
        yield Finding(found.start - len(before[0]) if before else found.start, end, found.kind, found.score)


def words_of_address(text: str, start: int, end: int, *, closed: bool) -> Span | None:
    """What a label announces as an address. In the open, it ends where a sentence goes on."""
    if closed:
        is_address = any(map(str.isalnum, text[start:end])) and not _MACHINE.search(
            regex.sub(r"\(\w+\)", "", text[start:end])
        )
        return (start, end) if is_address else None
    if not (words := _WORDS.match(text, start, end)) or text[words.end() : words.end() + 1] in tuple("_(["):
        return None
    stop = _SENTENCE_END.search(text, start, words.end())
    return None if _MACHINE.search(words[0].partition(" (")[0]) else (start, stop.start() if stop else words.end())


FINDERS: dict[str, Finder] = {"streets": find_streets, "postcodes and towns": find_last_lines}
