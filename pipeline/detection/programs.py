"""Signs of source code, logs and settings, where the names of things look like those of people."""

from itertools import islice

from pipeline.detection.rule import pattern
from pipeline.detection.words import fold, listed
from pipeline.findings import Finding

MARKS_WITHIN = {400: 3, 1500: 10}
"""So many marks within so many characters show code. The wider reach takes in long comments."""

_PROGRAMS = frozenset(
    listed("""
    cat, cd, cp, mv, rm, ls, ln, echo, sed, awk, grep, tar, tee, vim, nano, sudo, chmod, chown, mkdir, curl, wget, ssh,
    scp, rsync, git, pip, npm, npx, yarn, uv, ruff, mypy, pytest, cargo, bash, zsh, cron, nginx, apache, docker,
    kubectl, kubernetes, terraform, ansible, helm, grafana, prometheus, redis, celery, postgres, mysql, python, java,
    kotlin, perl, django, numpy, pandas, linux, ubuntu, debian, fedora, jira, github, gitlab, slack, excel, google,
    markdown, siri, chatgpt, gemini, copilot, codex, ollama, llama, mistral, qwen, nous, hermes, inkout
    """)
)
_ALSO_NAMES = frozenset(listed("jenkins, jackson, kafka, cassandra, catalina, hudson, travis, ruby, julia, claude"))

_MARK = pattern(
    r"_(?<=[a-z]_)[a-z]|_(?<=[A-Z]_)[A-Z]|\((?<=[a-z]\()(?![a-z]{1,3}\)(?!\W*\n))| [=!+<>]?= |==(?<=\w==)\d"
    r'|\n(?:(?<=[{};:,]\n) {2}| *(?:import|def|class|return) | +# |#\n|# [a-z])|>>> | # |"""|`(?<!\S`)[\w-]'
)
_IDENTIFIER = pattern(
    r"(?<=[\w)\]]\.)[a-z_]|(?<=[\\$%])|(?<=\s-)[a-z]|(?<=--)[a-z]|(?<=^name: )[a-z]|(?<=\sname: )[a-z]"
    r"|claude-|\w+(?:[(\[]|=| = |\.[a-z_]{2}|::)"
)
_CAMEL_CASE = pattern(r"(?!(?:Ma?c|[DL][aeiu]|Van|Fitz)[A-Z][a-z]+\b)[A-Za-z]*(?:[a-z][A-Z]|[A-Z]{2}[a-z]{2})")


def is_near(guess: Finding, text: str) -> bool:
    for reach, least in MARKS_WITHIN.items():
        marks = _MARK.finditer(text, max(0, guess.start - reach), guess.end + reach)
        if len(list(islice(marks, least))) == least:
            return True
    return False


def is_a_program(name: str) -> bool:
    return fold(name) in _PROGRAMS


def may_be_a_program(guess: Finding, text: str) -> bool:
    """Or one of its variables."""
    name, around = text[guess.start : guess.end], text[max(0, guess.start - 1500) : guess.end + 1500]
    return fold(name) in _ALSO_NAMES or any(
        use in around for use in (f".{name}", f"{name} = ", f"{name}(", f"_{name.lower()}")
    )


def is_an_identifier(guess: Finding, text: str) -> bool:
    """A call, an attribute, an option, or the name that a file of settings gives to something."""
    return bool(_IDENTIFIER.match(text, guess.start))


def is_camel_case(words: str) -> bool:
    return bool(_CAMEL_CASE.match(words))


def is_part_of_a_slug(guess: Finding, text: str) -> bool:
    """As in `span_finder` and `libjs-core`, or as the whole of a key."""
    before, after = text[guess.start - 1 : guess.start], text[guess.end : guess.end + 1]
    return bool({before, after} & {"_", "-", "/"}) or (not before and not after)
