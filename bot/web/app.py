"""The Flask app factory."""

import logging
from collections.abc import Callable

from flask import Flask, Response, render_template
from sqlalchemy.exc import SQLAlchemyError
from werkzeug.exceptions import HTTPException, ServiceUnavailable

from bot.web import dashboard, health, metrics, paste, reports, setup, sign_in, webhook
from bot.web.current import Services
from bot.web.filters import FILTERS
from classifier.text.secrets import mask_secrets
from knowledge.search.embedder import EmbedderError
from worker.broker import Doorbell
from worker.config import ConfigError
from worker.context import Context

log = logging.getLogger(__name__)

# Room for a report of GitHub's greatest length, in Chinese and percent-encoded.
MAX_FORM_BYTES = 1_000_000
SAFETY_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def create_app(context: Context | None = None, is_healthy: Callable[[], bool] = lambda: True) -> Flask:
    context = context or Context()
    app = Flask(__name__)
    app.config.update(MAX_CONTENT_LENGTH=MAX_FORM_BYTES, MAX_FORM_MEMORY_SIZE=MAX_FORM_BYTES)
    app.extensions["knownfix"] = Services(context, Doorbell(context.config), is_healthy)
    app.jinja_env.filters.update(FILTERS)
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    sign_in.guard(app, context.config)
    for module in (webhook, health, metrics, paste, sign_in, dashboard, reports, setup):
        app.register_blueprint(module.routes)
    app.after_request(_add_safety_headers)
    app.register_error_handler(HTTPException, _error_page)
    app.register_error_handler(SQLAlchemyError, _database_error_page)
    for kind in (ConfigError, EmbedderError):
        app.register_error_handler(
            kind, lambda error: _error_page(ServiceUnavailable(mask_secrets(str(error))))
        )
    return app


def _add_safety_headers(response: Response) -> Response:
    if response.mimetype == "text/html":
        for name, value in SAFETY_HEADERS.items():
            response.headers.setdefault(name, value)
    return response


def _error_page(error: HTTPException) -> tuple[str, int]:
    return render_template("error.html", error=error), error.code or 500


def _database_error_page(error: SQLAlchemyError) -> tuple[str, int]:
    log.error("The database is out of reach: %s", error)
    return _error_page(ServiceUnavailable("The database is out of reach. `knownfix doctor` says why."))
