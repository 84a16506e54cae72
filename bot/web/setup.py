"""`/setup`: create the GitHub App through the manifest flow, and keep its credentials."""

import json
import secrets
from contextlib import suppress
from urllib.parse import urlsplit

from flask import Blueprint, abort, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from bot.web import context
from bot.web.sign_in import came_by_https, same_secret
from worker.github.api import GitHubError
from worker.github.app import creation_url, exchange_code, manifest
from worker.github.app_state import START_IN_SHADOW, load_app_setting, save_app_setting, store_credentials

routes = Blueprint("setup", __name__, url_prefix="/setup")

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")


@routes.get("")
def page(problem: str | None = None) -> str:
    in_shadow = context().read(load_app_setting, START_IN_SHADOW) == "yes"
    if not context().credentials:
        public_url = "" if urlsplit(_own_url()).hostname in LOOPBACK_NAMES else _own_url()
        return render_template("setup.html", public_url=public_url, problem=problem or _obstacle())
    app_url = None
    with suppress(GitHubError):
        app_url = context().app.api.get("/app")["html_url"]
    return render_template("setup_done.html", app_url=app_url, in_shadow=in_shadow)


@routes.post("")
def describe_app() -> ResponseReturnValue:
    public_url = request.form.get("public_url", "").strip().rstrip("/").removesuffix("/webhook")
    if problem := _obstacle():
        return page(problem), 409
    if not public_url.startswith(("https://", "http://")):
        return page("The public address must start with https://."), 400
    _save_shadow_choice()
    session["setup"] = state = secrets.token_urlsafe()
    described = manifest(
        request.form.get("name", "").strip() or f"knownfix-{secrets.token_hex(3)}",
        public_url,
        _own_url() + url_for(".created"),
        with_actions="actions" in request.form,
    )
    organization = request.form.get("organization", "").strip()
    target = creation_url(context().config.github_web_url, organization, state)
    return render_template("setup_confirm.html", target=target, app=described, manifest=json.dumps(described))


@routes.get("/created")
def created() -> ResponseReturnValue:
    if not same_secret(request.args.get("state"), session.get("setup")):
        abort(403, "This set-up was not started in this browser. Start again at /setup.")
    if problem := _obstacle():
        abort(409, problem)
    try:
        credentials = exchange_code(context().config, request.args.get("code", ""))
    except GitHubError as error:
        abort(502, f"{error}. Load this page again, or start again at /setup.")
    context().write(store_credentials, context().config, credentials)
    del session["setup"]
    return redirect(url_for(".page"), 303)


@routes.post("/shadow")
def choose_shadow() -> ResponseReturnValue:
    _save_shadow_choice()
    flash("Saved. It holds for repositories that are added from now on.")
    return redirect(url_for(".page"), 303)


def _save_shadow_choice() -> None:
    context().write(save_app_setting, START_IN_SHADOW, "yes" if "shadow" in request.form else "no")


def _obstacle() -> str | None:
    """Why no App can be created here now, if anything."""
    config = context().config
    if context().credentials:
        return "There is an App already."
    if config.database_url and not config.secret_key:
        # A key on this host's disk would be unknown to the workers, and lost with the disk.
        return "With DATABASE_URL, first set KNOWNFIX_SECRET_KEY to one long random text for every process."
    if config.github_webhook_secret:
        return "First unset GITHUB_WEBHOOK_SECRET: it would be used instead of the new App's secret."
    return None


def _own_url() -> str:
    """As the browser knows it. A form's origin is right even behind a proxy that rewrites `Host`."""
    if request.origin and request.origin.startswith(("https://", "http://")):
        return request.origin
    return f"{'https' if came_by_https() else 'http'}://{request.host}"
