"""Who is the admin. Every route needs them unless it is listed here, and their forms need a CSRF token."""

import hmac
import secrets
from datetime import timedelta

from flask import Blueprint, Flask, Request, abort, redirect, render_template, request, session, url_for
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface
from flask.typing import ResponseReturnValue

from bot.web.current import context
from bot.web.tickets import new_session_id, session_id_in
from knowledge.storage.sessions import end_session, is_live_session, start_session
from worker.config import Config
from worker.credentials import admin_token

routes = Blueprint("sign_in", __name__)

PUBLIC_BLUEPRINTS = {"webhook", "health", "paste"}
PUBLIC_ENDPOINTS = {None, "static", "sign_in.by_link", "sign_in.by_token"}
SESSION_LIFETIME = timedelta(days=7)


def came_by_https() -> bool:
    return request.is_secure or request.headers.get("X-Forwarded-Proto") == "https"


class _Sessions(SecureCookieSessionInterface):
    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        return None if request.path == "/webhook" else super().open_session(app, request)

    def get_cookie_secure(self, app: Flask) -> bool:
        return came_by_https()


def guard(app: Flask, config: Config) -> None:
    app.config.update(
        SECRET_KEY=admin_token(config),  # so a new token signs everybody out
        SESSION_COOKIE_NAME="knownfix",
        SESSION_COOKIE_SAMESITE="Lax",  # Strict would lose the session on the way back from GitHub
        PERMANENT_SESSION_LIFETIME=SESSION_LIFETIME,
    )
    app.session_interface = _Sessions()
    app.before_request(_require_admin)


def is_admin() -> bool:
    return _has_bearer_token() or _is_signed_in()


def _is_signed_in() -> bool:
    """The cookie only names a session; the database says whether it still holds."""
    if "id" in session:
        with context().engine.connect() as connection:
            if is_live_session(connection, session["id"]):
                return True
    if session:
        session.clear()
    return False


def same_secret(given: str | None, expected: str | None) -> bool:
    return bool(given and expected and hmac.compare_digest(given.encode(), expected.encode()))


def _has_bearer_token() -> bool:
    given = request.authorization
    return bool(given and same_secret(given.token, admin_token(context().config)))


def _require_admin() -> ResponseReturnValue | None:
    if request.blueprint in PUBLIC_BLUEPRINTS or request.endpoint in PUBLIC_ENDPOINTS or _has_bearer_token():
        return None
    if not _is_signed_in():
        return _form()
    if request.method == "POST" and not same_secret(request.form.get("csrf"), session["csrf"]):
        abort(403, "The form has expired. Load the page again.")
    return None


@routes.get("/sign-in")
def by_link() -> ResponseReturnValue:
    if "ticket" not in request.args or request.method == "HEAD":
        return render_template("sign_in.html")
    session_id = session_id_in(context().config, request.args["ticket"])
    if (session_id and _sign_in(session_id)) or _is_signed_in():
        return _to_dashboard()
    return _form("That link has been used." if session_id else "That link has run out.")


@routes.post("/sign-in")
def by_token() -> ResponseReturnValue:
    if not same_secret(request.form.get("token", "").strip(), admin_token(context().config)):
        return _form("That is not the admin token.")
    _sign_in(new_session_id())
    return _to_dashboard()


@routes.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    _sign_out()
    return redirect(url_for("paste.page"), 303)


def _sign_in(session_id: str) -> bool:
    with context().engine.begin() as connection:
        if not start_session(connection, session_id, SESSION_LIFETIME):
            return False
    _sign_out()  # or a copy of this browser's earlier cookie would outlive its Sign out
    session.update(id=session_id, csrf=secrets.token_urlsafe())
    return True


def _sign_out() -> None:
    if "id" in session:
        with context().engine.begin() as connection:
            end_session(connection, session["id"])
    session.clear()


def _to_dashboard() -> ResponseReturnValue:
    return redirect(url_for("dashboard.overview"), 303)


def _form(problem: str | None = None) -> ResponseReturnValue:
    return render_template("sign_in.html", problem=problem), 401, {"WWW-Authenticate": "Bearer"}
