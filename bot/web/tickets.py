"""Sign-in links. They hold a signed ticket that runs out, so the admin token stays out of logs."""

import secrets
from datetime import timedelta

from itsdangerous import BadSignature, URLSafeTimedSerializer

from worker.config import Config
from worker.credentials import admin_token

TICKET_LIFETIME = timedelta(hours=1)


def sign_in_link(config: Config, base_url: str) -> str:
    """The ticket names the one session that it may start, so the link works once."""
    return f"{base_url.rstrip('/')}/sign-in?ticket={_signer(config).dumps(new_session_id())}"


def new_session_id() -> str:
    return secrets.token_urlsafe(12)


def session_id_in(config: Config, ticket: str) -> str | None:
    """None if the ticket is forged or has run out."""
    try:
        return str(_signer(config).loads(ticket, max_age=int(TICKET_LIFETIME.total_seconds())))
    except BadSignature:
        return None


def _signer(config: Config) -> URLSafeTimedSerializer:
    return URLSafeTimedSerializer(admin_token(config), salt="sign-in")
