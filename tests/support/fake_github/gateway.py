"""What every request passes through: the log, faults, authentication and quotas."""

import time
from functools import cache

from flask import Flask, g, jsonify, request
from werkzeug.exceptions import HTTPException

from tests.support.fake_github.access import authenticate
from tests.support.fake_github.routes import actions, app, code, graphql, issues, repositories, web
from tests.support.fake_github.traffic import Request
from tests.support.fake_github.world import RefusalError

API_VERSIONS = ("2022-11-28", "2026-03-10")


@cache
def create_gateway(enterprise):
    """Shared, since its routes are slow to compile. Each request brings its fake in `environ["github"]`."""
    gateway = Flask(__name__)
    prefix = "/api/v3" if enterprise else ""
    gateway.register_blueprint(web.routes)
    gateway.register_blueprint(graphql.routes, url_prefix=prefix.removesuffix("/v3"))
    gateway.register_blueprint(app.routes, url_prefix=prefix)
    for module in (actions, code, issues, repositories):
        for name, address in (("name", "repos/<owner>/<name>"), ("id", "repositories/<int:repository_id>")):
            gateway.register_blueprint(
                module.routes, name=f"{module.routes.name}_by_{name}", url_prefix=f"{prefix}/{address}"
            )
    gateway.before_request(lambda: _serve(gateway, request.environ["github"]))
    return gateway


def _serve(gateway, github):
    path = request.path.removeprefix("/api").removeprefix("/v3")
    body = request.get_json(force=True, silent=True) if request.blueprint != "web" else None
    g.github, g.world, g.quota = github, github.world, None
    g.logged = Request(request.method, path, request.args.to_dict(), body, dict(request.headers))
    with github.world.lock:
        github.requests.append(g.logged)
        fault = github.faults.take(g.logged)
        if not (fault and fault.status) or fault.after_accepting:
            response = _answer(gateway)
        if fault and fault.status:
            response = _refusal(RefusalError(fault.status, fault.message, fault.headers))
        if g.quota:
            response.headers.update({f"X-RateLimit-{k.title()}": v for k, v in g.quota.figures().items()})
            response.headers["X-RateLimit-Resource"] = g.resource
        g.logged.status = response.status_code
    if fault:
        time.sleep(fault.seconds)
    return response


def _answer(gateway):
    try:
        if request.blueprint != "web":
            if request.headers.get("X-GitHub-Api-Version", API_VERSIONS[0]) not in API_VERSIONS:
                raise RefusalError(400, "Unsupported 'X-GitHub-Api-Version'")
            g.caller = authenticate()
            _charge()
        return gateway.make_response(gateway.dispatch_request())
    except RefusalError as refusal:
        return _refusal(refusal)
    except HTTPException as error:
        return _refusal(RefusalError(error.code, error.name))


def _charge():
    g.resource = "graphql" if request.blueprint == "graphql" else "core"
    g.quota = None if g.caller.is_app else g.github.quotas.get(g.resource)
    if g.quota and g.resource == "core" and g.logged.path != "/rate_limit":
        if not g.quota.remaining:
            raise RefusalError(403, "API rate limit exceeded for installation ID 1.")
        g.quota.used += 1


def _refusal(refusal):
    response = jsonify(
        message=refusal.message, documentation_url="https://docs.github.com/rest", status=str(refusal.status)
    )
    response.status_code = refusal.status
    response.headers.update(refusal.headers)
    return response
