"""`home_region`: the countries whose vendors the user accepts."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ...profile import raw_settings
from ..language import inert, say
from .finding import SETTINGS, Finding, Guard, Level

EU = "AT BE BG CY CZ DE DK EE ES FI FR GR HR HU IE IT LT LU LV MT NL PL PT RO SE SI SK"
EEA = f"{EU} IS LI NO"
# YAML reads an unquoted NO as false.
NAMES = {"EU": EU, "EEA": EEA, "EWR": EEA, "UK": "GB", "USA": "US", "FALSE": "NO"}


def flagged(findings: list[Finding]) -> Iterator[Finding]:
    """A vendor from elsewhere makes its finding one step worse, and an unknown one makes it at least amber."""
    setting = raw_settings().get("home_region")
    words = re.findall(r"\w+", "" if setting is None else str(setting).upper())
    countries = {country for word in words for country in NAMES.get(word, word).split()}
    if odd := sorted(country for country in countries if not re.fullmatch("[A-Z]{2}", country)):
        detail, by_hand = say("finding.odd_region", words=inert(", ".join(odd))), say("mend.region", key=SETTINGS)
        yield Finding("home-region", Level.AMBER, Guard.NEEDLESS, "home_region", detail, by_hand=by_hand)
    for finding in findings:
        yield _flagged(finding, countries, ", ".join(words)) if countries and not odd else finding


def _flagged(finding: Finding, countries: set[str], region: str) -> Finding:
    vendors = [vendor for recipient in finding.recipients for vendor in recipient.vendors]
    if foreign := dict.fromkeys(str(vendor) for vendor in vendors if vendor.country not in countries):
        level = Level(min(finding.level + 1, Level.RED))
        remark = say("finding.outside_region", count=len(foreign), vendors=", ".join(foreign), region=region)
    elif any(not (recipient.vendor or recipient.local) for recipient in finding.recipients):
        level, remark = max(finding.level, Level.AMBER), say("finding.country_unknown", region=region)
    else:
        return finding
    by_hand = finding.by_hand if finding.changes or finding.by_hand else say("mend.other_provider")
    return replace(finding, level=level, detail=f"{finding.detail} {remark}", by_hand=by_hand)
