"""Personal data in a few words without context: a file's name, or a document's author."""

import re
from functools import lru_cache

from inkout.gate.generic import is_generic
from inkout.text import scan
from pipeline.findings import Kind
from pipeline.policy import Policy


@lru_cache(maxsize=1024)
def kinds_in_name(name: str, policy: Policy) -> frozenset[Kind]:
    """Files and programs are named in odd words, so it takes two capitalized ones to make a person."""
    spoken = re.sub(r"_|(?<=[a-z])-(?=[A-Z])", " ", name)
    return frozenset(
        found.kind
        for found in scan(spoken, policy=policy)
        if not is_generic(spoken, found)
        and (found.kind is not Kind.PERSON or sum(map(str.istitle, spoken[found.start : found.end].split())) > 1)
    )
