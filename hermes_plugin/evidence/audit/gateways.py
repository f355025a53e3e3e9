"""Chat gateways. Hermes' own loader for their settings installs packages, so they are read here."""

import json
from collections.abc import Iterator

from hermes_cli.config import get_env_value

from ...profile import Json, hermes_home
from ..language import say
from ..vendors import Recipient
from .finding import Change, Finding, Guard, Level, unused

SWITCHED = {
    "discord": "DISCORD_BOT_TOKEN",
    "google_chat": "GOOGLE_CHAT_SERVICE_ACCOUNT_JSON",
    "irc": "IRC_SERVER",
    "line": "LINE_CHANNEL_ACCESS_TOKEN",
    "matrix": "MATRIX_HOMESERVER",
    "mattermost": "MATTERMOST_TOKEN",
    "ntfy": "NTFY_TOPIC",
    "photon": "PHOTON_PROJECT_ID",
    "raft": "RAFT_PROFILE",
    "relay": "GATEWAY_RELAY_URL",
    "signal": "SIGNAL_ACCOUNT",
    "simplex": "SIMPLEX_WS_URL",
    "slack": "SLACK_BOT_TOKEN",
    "teams": "TEAMS_CLIENT_ID",
    "telegram": "TELEGRAM_BOT_TOKEN",
}
"""The variable turns the platform on, unless `enabled: false` is set."""
FORCED = {
    "api_server": "API_SERVER_ENABLED API_SERVER_KEY",
    "bluebubbles": "BLUEBUBBLES_SERVER_URL",
    "dingtalk": "DINGTALK_CLIENT_ID",
    "email": "EMAIL_IMAP_HOST",
    "feishu": "FEISHU_APP_ID",
    "homeassistant": "HASS_TOKEN",
    "msgraph_webhook": "MSGRAPH_WEBHOOK_ENABLED",
    "qqbot": "QQ_APP_ID QQ_CLIENT_SECRET",
    "sms": "TWILIO_ACCOUNT_SID",
    "webhook": "WEBHOOK_ENABLED",
    "wecom": "WECOM_BOT_ID",
    "wecom_callback": "WECOM_CALLBACK_CORP_ID",
    "weixin": "WEIXIN_TOKEN WEIXIN_ACCOUNT_ID",
    "whatsapp": "WHATSAPP_ENABLED",
    "whatsapp_cloud": "WHATSAPP_CLOUD_ACCESS_TOKEN",
    "yuanbao": "YUANBAO_APP_ID",
}
"""Any of the variables turns the platform on, whatever `config.yaml` says."""


def gateways(config: Json) -> Iterator[Finding]:
    if not (platforms := enabled_platforms(config)):
        yield unused("gateways")
    for platform in platforms:
        recipient, variables = Recipient.named(platform), _set_variables(FORCED.get(platform, ""))
        section = platform if "enabled" in (config.get(platform) or {}) else f"platforms.{platform}"
        yield Finding(
            f"gateway.{platform}",
            Level.RED if recipient.vendor else Level.AMBER,
            Guard.NOTHING,
            say("route.gateway", name=platform),
            say("gets.gateway"),
            (recipient,),
            (Change(f"{section}.enabled", False),),
            by_hand=say("mend.remove_variables", variables=", ".join(variables)) if variables else "",
        )


def enabled_platforms(config: Json) -> list[str]:
    legacy = hermes_home() / "gateway.json"
    files = [json.loads(legacy.read_bytes()) if legacy.exists() else {}, config.get("gateway") or {}, config]
    sections = [file.get("platforms") or {} for file in files]
    sections.append({platform: config.get(platform) for platform in SWITCHED | FORCED})
    switches = {
        platform: _is_true(settings["enabled"])
        for section in sections
        for platform, settings in section.items()
        if isinstance(settings, dict) and "enabled" in settings
    }
    by_default = {platform: True for platform, variable in SWITCHED.items() if _set_variables(variable)}
    forced = {platform: True for platform, variables in FORCED.items() if _set_variables(variables)}
    return sorted(platform for platform, is_on in (by_default | switches | forced).items() if is_on)


def _set_variables(names: str) -> list[str]:
    return [name for name in names.split() if _is_true(get_env_value(name))]


def _is_true(value: object) -> bool:
    return str(value or "").strip().lower() not in ("", "0", "false", "no", "off")
