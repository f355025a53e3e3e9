"""What the plugin's evidence commands ask of the service. Neither route adds anything to a vault."""

from functools import lru_cache
from typing import Annotated, NamedTuple

from fastapi import APIRouter, Depends
from pydantic import BaseModel

from hermes_plugin.evidence.terms import Term, readable
from inkout.hermes.routes import Body, _policy
from inkout.service.context import CurrentService
from pipeline.masking.fields import Field
from pipeline.masking.masker import Masker
from pipeline.masking.placeholders import bare_label
from pipeline.masking.vault import Vault
from pipeline.masking.vault_file import transaction, vault_names, vault_path
from pipeline.policy import Policy

router = APIRouter(prefix="/v1/hermes")


class Texts(BaseModel):
    texts: list[str]


class Span(NamedTuple):
    start: int
    end: int
    label: str
    placeholder: str
    """Numbered for this text alone."""


class Lookup(BaseModel):
    terms: tuple[str, ...]
    every_vault: bool = False


class Kept(NamedTuple):
    term: str
    vault: str
    placeholder: str
    value: str


@router.post("/findings")
def findings(
    body: Body, service: CurrentService, policy: Annotated[Policy, Depends(_policy)], vault: str
) -> dict[str, list[list[Span]]]:
    """What masking would replace in each of `texts`."""
    masker = Masker(policy, service.limits("attachment"), Vault(vault, policy), reversible=False)
    spans = []
    for hits in masker.find([Field(text) for text in Texts.model_validate_json(body).texts]):
        placeholders = Vault(None, policy).placeholders((hit.found.kind, hit.value) for hit in hits)
        spans.append(
            [
                Span(hit.found.start, hit.found.end, bare_label(hit.found.kind, policy), placeholder)
                for hit, placeholder in zip(hits, placeholders, strict=True)
            ]
        )
    return {"spans": spans}


@router.post("/lookup")
def lookup(body: Body, vault: str) -> dict[str, list[Kept]]:
    """The values that hold one of `terms`, in the profile's vault or in `every_vault`."""
    asked, kept = Lookup.model_validate_json(body), list[Kept]()
    for name in vault_names() if asked.every_vault else [vault]:
        with transaction(vault_path(name), write=False) as file:
            state = file.header(), file.count()
        kept += _kept(name, asked.terms, state)
    return {"kept": kept}


@lru_cache(maxsize=8)
def _kept(vault: str, terms: tuple[str, ...], _state: object) -> list[Kept]:
    """Cached, since the ledger asks for the canaries with every request."""
    wanted = [Term(term) for term in terms]
    with transaction(vault_path(vault), write=False) as file:
        if not (header := file.header()):
            return []
        values = {
            header.form.write(entry.kind, number, variant): readable(entry.value)
            for number, variant, entry in file.rows_after(0)
        }
    return [
        Kept(term.text, vault, placeholder, value)
        for placeholder, value in values.items()
        for term in wanted
        if term.pattern.search(value)
    ]
