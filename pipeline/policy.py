"""What to hide, and how to name it."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import msgspec

from pipeline.errors import Refused, UsageError
from pipeline.findings import Kind

FORMAT = 1
STRICT_ONLY = frozenset({Kind.ORG, Kind.PLACE, Kind.DATE, Kind.URL, Kind.PICTURE})

MARK = r"""[^\w\s"\\\x00-\x1f]"""
PLACEHOLDER = re.compile(rf"({MARK}+)\w*\{{kind\}}(?:{MARK}|[_ ])?\{{number\}}({MARK}+)")

Term = Annotated[str, msgspec.Meta(pattern=r"\S")]


class Pattern(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    regex: str
    kind: Kind = Kind.TERM


class Policy(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Complete and hashable, so that it travels with a job and can key a cache."""

    kinds: frozenset[Kind] = frozenset(Kind) - STRICT_ONLY
    always_hide: tuple[Term, ...] = ()
    never_hide: tuple[Term, ...] = ()
    patterns: tuple[Pattern, ...] = ()
    threshold: Annotated[float, msgspec.Meta(gt=0, lt=1)] | None = None
    placeholder: str = "[{kind}_{number}]"
    language: Literal["en", "de", "it"] = "en"
    model: str | None = None
    scripts: Annotated[tuple[str, ...], msgspec.Meta(min_length=1)] = ("Latin",)
    ocr: Literal["auto", "always"] = "auto"
    ocr_languages: Annotated[tuple[str, ...], msgspec.Meta(min_length=1)] = ("Latin",)

    def __post_init__(self) -> None:
        # With the same mark at both ends, text and a placeholder beside it could make up another placeholder.
        marks = PLACEHOLDER.fullmatch(self.placeholder)
        if not marks or set(marks[1]) & set(marks[2]):
            raise UsageError(
                "`placeholder` needs {kind} and then {number} between two different marks, "
                "as in <{kind}_{number}>, and no double quote or backslash"
            )
        needed = {pattern.kind for pattern in self.patterns} | ({Kind.TERM} if self.always_hide else set())
        if unhidden := needed - self.kinds:
            raise UsageError(f"Its terms or patterns find {min(unhidden)}, which it does not hide. Add that to `hide`")


class _Changes(msgspec.Struct):
    """The settings of a policy file that are not the policy's own."""

    extends: Literal["default", "strict"] = "default"
    hide: frozenset[Kind] = frozenset()
    keep: frozenset[Kind] = frozenset()


PRESETS = {"default": Policy(), "strict": Policy(kinds=frozenset(Kind))}
SETTINGS = ("format", *_Changes.__struct_fields__, *Policy.__struct_fields__)


def load_policy(policy: Policy | str | Path | None = None) -> Policy:
    """Take a preset's name or the path of a TOML file."""
    if isinstance(policy, Policy):
        return policy
    if policy is None or policy in PRESETS:
        return PRESETS[str(policy or "default")]
    path = Path(policy).expanduser()
    try:
        return _parse(_read(path), path.parent)
    except OSError as error:
        advice = f"Choose {' or '.join(PRESETS)}, or give the path of a TOML file."
        raise UsageError(f"The policy {str(policy)!r} cannot be read ({error.strerror}). {advice}") from None
    except (ValueError, Refused) as error:
        raise UsageError(f"The policy {str(policy)!r} is not valid. {_explained(error)}") from None


def _read(path: Path) -> dict[str, Any]:
    from pipeline.masking.decoding import decode

    settings = tomllib.loads(decode(path.read_bytes()).text)
    if settings.pop("format", FORMAT) != FORMAT:
        raise UsageError(f"This inkout reads `format = {FORMAT}` only. Update inkout")
    if unknown := settings.keys() - SETTINGS:
        raise UsageError(f"There is no setting {min(unknown)!r}. The settings are {', '.join(SETTINGS)}")
    return settings


def _parse(settings: dict[str, Any], folder: Path) -> Policy:
    changes = msgspec.convert(settings, _Changes)
    if both := changes.hide & changes.keep:
        raise UsageError(f"{min(both)} is in both `hide` and `keep`. Take it out of one")
    kinds = msgspec.convert(settings.get("kinds", PRESETS[changes.extends].kinds), frozenset[Kind])
    own = {name: value for name, value in settings.items() if name in Policy.__struct_fields__}
    policy = msgspec.convert({**own, "kinds": (kinds | changes.hide) - changes.keep}, Policy)
    _check_expressions(policy)
    if policy.model is None:
        return policy
    if not (model := (folder / Path(policy.model).expanduser()).resolve()).is_dir():
        raise UsageError("`model` is not a folder. Give its path from the policy file's folder")
    return msgspec.structs.replace(policy, model=str(model))


def _check_expressions(policy: Policy) -> None:
    """Errors count the patterns instead of quoting them, since a pattern can name a person."""
    import regex

    for number, pattern in enumerate(policy.patterns, 1):
        try:
            regex.compile(pattern.regex)
        except regex.error as error:
            raise UsageError(f"Pattern {number} is not a regular expression: {error}") from None
    for script in policy.scripts:
        try:
            regex.compile(rf"\p{{Script={regex.escape(script)}}}")
        except regex.error:
            raise UsageError(f"{script!r} is not the name of a Unicode script, such as Latin or Greek") from None


def _explained(error: Exception) -> str:
    """Add the choices, which msgspec does not name."""
    message = str(error).replace("`$.", "`").removesuffix(".")
    if re.search(r"Invalid enum value.*(?:`(?:hide|keep|\$)\[|\.kind`)", message):
        return f"{message}. The kinds are {', '.join(Kind)}."
    for name in ("extends", "language", "ocr"):
        if message.endswith(f"at `{name}`"):
            choices = get_args((_Changes.__annotations__ | Policy.__annotations__)[name])
            return f"{message}. Choose one of {', '.join(choices)}."
    return f"{message}."
