"""Values behind or beneath a label: in forms, settings, markup and plain sentences."""

from collections.abc import Iterator

from pipeline.detection.credentials import is_literal, looks_random
from pipeline.detection.labels import TAIL, Cue, cues_in, in_company
from pipeline.detection.rule import pattern
from pipeline.detection.spans import Stretches
from pipeline.detection.values import LONGEST_FIELD, SHAPES, WORDED, Field, read_words
from pipeline.detection.vocabulary import QUALIFIERS, Label
from pipeline.detection.words import any_of
from pipeline.findings import Finding, Kind

NEARBY = 160
"""Characters within which labels belong to one record."""

_LINK = any_of(
    "is, was, reads, at, on, to, as, under, ist, lautet, war, am, unter, im, in, è, e', il, al, allo, nel, l'"
)
_PUNCTUATION = r"""(?!_\w)(?:[ \t:=#.°'"*_|>/`-]|[(\[](?!\d+\)|\+)){0,60}+"""
_DIRECTLY = pattern(
    rf"(?:[ ._/-]{{0,3}}(?i:{any_of(QUALIFIERS)}|{_LINK}|me|us|mich|uns|n(?=[.° ]))(?![A-Za-z]|-[A-Z\d]|(?<=[A-Z])\d)){{0,4}}"
    rf"(?: ?\([^()\n\d]{{1,30}}\))?{_PUNCTUATION}(?:\n{{1,2}}{_PUNCTUATION})?"
)
_FURTHER_ON = pattern(
    rf"""(?:,?[ \n]\(?[^\W\d_][^\W\d]{{0,24}}(?:['.-][^\W\d]{{1,24}})?\)?){{0,8}}?"""
    rf"""(?:[ \n](?:{_LINK}|number|no\.|Nr\.|n\.|Nummer|numero):?|[:,])[ \n\t]["']?(?=\(?\+?[A-Z]{{0,6}}[ -]?\d|[A-Z][a-z]+\.? \d)"""
)
"""`born in Leeds on`, `the passport of the applicant is`."""

_SEPARATOR = pattern(
    rf"""{TAIL}(?:(?P<beside>(?:["']\]?|[*_]{{0,3}}) {{0,40}}(?:: ?[\w\[\]| ]{{3,20}} = (?=["'])|:(?!:)|=>?(?!=)|\t|\||>|[._]{{3}}| {{2}})"""
    r"""[ \t*|._]{0,80}+)(?P<wrapped>\n {0,40}(?:- )?)?|(?P<beneath> ?\n{1,2}))"""
)
_QUOTED = pattern(r"""\[?[bfru]?(?:"([^"\n]*)"|'([^'\n]*)'|`([^`\n]*)`)|(?<=>)([^<\n]*)</""")
_REST_OF_CELL = pattern(r"(?:[^\s|]| (?![ #])){1,4096}+")
_STARTS_A_CELL = pattern(r"(?:^|[\n\t|]| {2})[ *#>-]{0,8}$")
_AN_ENVIRONMENT_VARIABLE = pattern(r"[A-Z\d_]{2,}=\S")

_SPOKEN_PASSWORD = pattern(
    r"""(?: [^\W\d_]{1,20}){0,5}?:? (?:["'`](?P<quoted>[^\s"'`]{4,64})["'`]"""
    r"""|(?P<bare>(?=\S{0,63}[A-Za-z])(?=\S{0,63}(?:\d|[!#$%^&*+@?]\w)|[^\s.]{5,63}[!#$%^&*+@])[^\s"'`]{6,64}?)(?=[,.]?(?:\s|$)))"""
)
_KEY = pattern(r"[\w+/=.-]{16,}")
_NO_PASSWORD = pattern(
    r"\S+@[\w-]+\.\w|\w+://|\w+\(\)|[A-Za-z]+!$|\d+-[a-z]+$|(?i:sha|md|aes|utf|pbkdf|argon|base)-?\d|\w+="
)

_ONLY_DIRECTLY = {Label.NUMBERED, Label.ROLE, Label.PARTY, Label.PIN, Label.EMAIL}
_PEOPLE = {Label.ROLE, Label.PARTY, Label.ANY_NAME, Label.CALL}


def find_in_forms(text: str, tagged: Stretches, headers: Stretches) -> Iterator[Finding]:
    cues = [cue for cue in cues_in(text) if not headers.touch(cue.start, cue.end)]
    for index, cue in enumerate(cues):
        following = cues[index + 1 : index + 5]
        if cue.label in SHAPES and (found := _shaped_value(text, cue, following)):
            yield found
        if cue.label in WORDED or cue.label is Label.TOWN:
            if field := _field(text, cue, following, tagged):
                yield from read_words(_label_in_context(text, cue, cues[max(0, index - 3) : index] + following), field)
            elif cue.label in (Label.PASSWORD, Label.TOKEN):
                yield from _spoken_secret(text, cue)


def _shaped_value(text: str, cue: Cue, following: list[Cue]) -> Finding | None:
    shape = SHAPES[cue.label]
    if (gap := _DIRECTLY.match(text, cue.end)) and (found := shape.at(text, gap.end())):
        return found
    if cue.label in _ONLY_DIRECTLY or not (gap := _FURTHER_ON.match(text, cue.end)):
        return None
    if any(other.start < gap.end() and other.label not in _PEOPLE for other in following):
        return None
    return shape.at(text, gap.end(), least_digits=0 if cue.label is Label.BIRTHDATE else 5)


def _field(text: str, cue: Cue, following: list[Cue], tagged: Stretches) -> Field | None:
    separator = _SEPARATOR.match(text, cue.end)
    if not separator:
        return None
    if (separator["beneath"] or separator["wrapped"]) and not _starts_a_cell(text, cue):
        return None
    start = separator.end()
    if quoted := _QUOTED.match(text, start, start + 4096):
        return Field(text, *quoted.span(quoted.lastindex or 0), True, tagged)
    if not (rest := _REST_OF_CELL.match(text, start, start + (4096 if cue.label is Label.TOKEN else LONGEST_FIELD))):
        return None
    # On a line with several fields, the next label ends this value.
    ends = (other.start for other in following if start < other.start < rest.end() and _is_next_field(text, other))
    value = text[start : next(ends, rest.end())].rstrip()
    if value.endswith(":") or (separator["wrapped"] and ": " in value):
        return None
    if " = " in separator[0] and value.islower() and cue.label is Label.NAME:
        return None
    is_setting = _AN_ENVIRONMENT_VARIABLE.fullmatch(text, cue.end - 2, start + 1) and value.isalnum()
    return Field(text, start, start + len(value), bool(is_setting), tagged)


def _is_next_field(text: str, cue: Cue) -> bool:
    separator = _SEPARATOR.match(text, cue.end)
    is_label = cue.label is Label.BIRTHDATE or bool(separator and ":" in separator[0])
    return is_label and text[cue.start - 1] == " "


def _starts_a_cell(text: str, cue: Cue) -> bool:
    return bool(_STARTS_A_CELL.search(text[max(0, cue.start - 10) : cue.start]))


def _label_in_context(text: str, cue: Cue, others: list[Cue]) -> Label:
    near = [other for other in others if abs(other.start - cue.start) < NEARBY]
    label = in_company(cue.label, [other.label for other in near if _SEPARATOR.match(text, other.end)])
    # A form says `Name:` of a person, where a program says `name:` of anything.
    is_printed = label is Label.ANY_NAME and text[cue.start : cue.end] in ("Name", "NAME", "Nome", "NOME")
    return Label.ROLE if is_printed and _starts_a_cell(text, cue) else label


def _spoken_secret(text: str, cue: Cue) -> Iterator[Finding]:
    if match := _SPOKEN_PASSWORD.match(text, cue.end):
        group = match.lastgroup or 0
        is_long_enough = cue.label is Label.PASSWORD or (_KEY.fullmatch(match[group]) and looks_random(match[group]))
        if is_long_enough and is_literal(match[group]) and not _NO_PASSWORD.match(match[group]):
            yield Finding(*match.span(group), Kind.SECRET)
