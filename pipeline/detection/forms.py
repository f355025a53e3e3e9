"""Values behind or beneath a label: in forms, settings, markup and plain sentences."""

from collections.abc import Iterator

from pipeline.detection.credentials import is_literal, looks_random
from pipeline.detection.labels import TAIL, Cue, cues_in, in_company
from pipeline.detection.rule import pattern
from pipeline.detection.spans import Stretches
from pipeline.detection.values import LONGEST_FIELD, SHAPES, WORDED, Field, read_words
from pipeline.detection.vocabulary import QUALIFIERS, Label
from pipeline.detection.words import any_of, is_common
from pipeline.findings import Finding, Kind

NEARBY = 160
"""Characters within which labels belong to one record."""

_LINK = any_of("""
    is, was, reads, at, on, to, as, under, the, ist, lautet, war, am, unter, im, in, è, e', il, al, allo, nel, l'
""")
_PUNCTUATION = r"""(?!_\w)(?:[ \t:=#.°'"*_|>/`-]|[(\[](?![\d ]{1,7}\)|\+)){0,60}+"""
_DIRECTLY = pattern(
    rf"(?:[ ._/'-]{{0,3}}(?i:{any_of(QUALIFIERS)}|{_LINK}|me|us|mich|uns|(?<=')s|n(?=[.° ]))"
    r"(?![A-Za-z]|-[A-Z\d]|(?<=[A-Z])\d)){0,4}"
    r"""(?:(?: [\w:]{1,20}="[^"\n]{0,40}"){1,3}>)?"""
    rf"(?: ?\([^()\n\d]{{1,30}}\))?{_PUNCTUATION}(?:\n{{1,2}}{_PUNCTUATION})?"
)
_FURTHER_ON = pattern(
    r"(?:[,:]?[ \n](?!(?:und|and|ed?) )\(?[^\W\d_][^\W\d]{0,24}(?:['.-][^\W\d]{1,24})?\)?){0,8}?"
    rf"""(?:[ \n](?:{_LINK}|number|no\.|Nr\.|n\.|Nummer|numero):?|[:,])[ \n\t]["']?"""
    r"(?=\(?\+?[A-Z]{0,6}[ -]?\d|[A-Z][a-z]+\.? \d)"
)
"""`born in Leeds on`, `the passport of the applicant is`."""

_SEPARATORS = {
    "an annotated assignment": r""": ?[\w\[\]| ]{3,20} = (?=["'])""",
    "a pair of name and value": r""",?\s{0,40}["']?value["']?[:=]""",
    "a setter, or a variable's default": r"""\((?=["'][^"'\n]*["']\))|(?<=[A-Z]["']), (?=["'][^"'\n]*["']\))""",
    "XML with attributes": r"""(?: ?[\w:]{1,20}="[^"\n]{0,40}"){1,3}>""",
    "SQL": r"(?<=[A-Z] )(?=')",
    "forms and settings": r":=|:(?!:)|=>?(?!=)|\t|\||>|[._]{3}| {2}",
}
_SEPARATOR = pattern(
    rf"""{TAIL}(?:(?P<beside>(?:["']\]?|[*_]{{0,3}}) {{0,40}}(?:{"|".join(_SEPARATORS.values())})"""
    r"[ \t*|._]{0,80}+)(?P<wrapped>\n {0,40}(?:- )?)?|(?P<beneath> ?\n{1,2}))"
)
_QUOTED = pattern(r"""\[?[bfru]?(?:"([^"\n]*)"|'([^'\n]*)'|`([^`\n]*)`)|(?<=>)([^<\n]*)</""")
_REST_OF_CELL = pattern(r"(?:[^\s|]| (?![ #])){1,4096}+")
_STARTS_A_CELL = pattern(r"(?:^|[\n\t|]| {2})[ *#>-]{0,8}$")
_AN_ENVIRONMENT_VARIABLE = pattern(r"[A-Z\d_]{2,}=\S")

_SPOKEN_PASSWORD = pattern(
    r"(?:(?: [^\W\d_]{1,20}){0,6}?(?: (?:is|was|to|as|now|be|ist|lautet|auf|jetzt|è|in|con)|:))?:? "
    r"""(?:["'`“„](?P<quoted>[^\s"'`“”]{4,64})["'`“”]"""
    r"|(?P<bare>(?=\S{0,63}[A-Za-z])(?=\S{0,63}(?:\d|[!#$%^&*+@?]\w)|[^\s.]{5,63}[!#$%^&*+@])"
    r"""[^\s"'`]{6,64}?|\d{6,20})(?=[,.]?(?:\s|$)))"""
)
_OWN_PASSWORD = pattern(
    r"(?i:(?<=my password)|(?<=mein passwort)|(?<=mia password)) (?:is|ist|lautet|è) ([^\W\d]{5,40})[.,]?(?!\S)"
)
_SIGN_OF_A_SHAPE = pattern(r"[\d@©®]|-[A-Z]{5}")
_KEY = pattern(r"[\w+/=.-]{16,}")
_NO_PASSWORD = pattern(
    r"\S+@[\w-]+\.\w|\w+://|\w+\(\)|[A-Za-z]+!$|\d+-[a-z]+$|(?i:sha|md|aes|utf|pbkdf|argon|base|v)-?\d|\w+=|anonymous"
)

_ONLY_DIRECTLY = {
    Label.NUMBERED, Label.ROLE, Label.PARTY, Label.PIN, Label.EMAIL, Label.THING, Label.STREET, Label.POSTCODE
}  # fmt: skip
_PEOPLE = {Label.ROLE, Label.PARTY, Label.ANY_NAME, Label.CALL}


def find_in_forms(text: str, tagged: Stretches, headers: Stretches) -> Iterator[Finding]:
    cues = [cue for cue in cues_in(text) if not headers.touch(cue.start, cue.end)]
    for index, cue in enumerate(cues):
        following = cues[index + 1 : index + 5]
        if cue.label in SHAPES and _may_hold_a_shape(text, cue) and (found := _shaped_value(text, cue, following)):
            yield found
        if cue.label in WORDED or cue.label in (Label.TOWN, Label.NAME_PART):
            if field := _field(text, cue, following, tagged):
                yield from read_words(_label_in_context(text, cue, cues[max(0, index - 3) : index] + following), field)
            elif cue.label in (Label.PASSWORD, Label.TOKEN):
                yield from _spoken_secret(text, cue)


def _may_hold_a_shape(text: str, cue: Cue) -> bool:
    """Most labels are just words in a sentence."""
    return bool(_SIGN_OF_A_SHAPE.search(text, cue.end, cue.end + NEARBY))


def _shaped_value(text: str, cue: Cue, following: list[Cue]) -> Finding | None:
    shape = SHAPES[cue.label]
    if gap := _DIRECTLY.match(text, cue.end):
        is_a_field = text[cue.start].isupper() and (":" in gap[0] or "\t" in gap[0])
        is_numbered = cue.label is Label.NUMBERED and "#" in gap[0]
        if found := (SHAPES[Label.ID] if is_numbered else shape).at(text, gap.end(), 0, 2 if is_a_field else 4):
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
    if (own := _OWN_PASSWORD.match(text, cue.end)) and not is_common(own[1]) and not own[1].endswith(("ed", "ing")):
        yield Finding(*own.span(1), Kind.SECRET)
    elif match := _SPOKEN_PASSWORD.match(text, cue.end):
        group = match.lastgroup or 0
        is_long_enough = cue.label is Label.PASSWORD or (_KEY.fullmatch(match[group]) and looks_random(match[group]))
        if is_long_enough and is_literal(match[group]) and not _NO_PASSWORD.match(match[group]):
            yield Finding(*match.span(group), Kind.SECRET)
