"""Users, the App and its installations."""

_USER_LINKS = "events followers following gists organizations received_events repos starred subscriptions"


def stamp(moment):
    return moment and moment.strftime("%Y-%m-%dT%H:%M:%SZ")


def user(world, login, kind="User"):
    login = login or "ghost"
    url, account_id = f"{world.api_url}/users/{login}", world.account_ids[login]
    return {f"{link}_url": f"{url}/{link}" for link in _USER_LINKS.split()} | {
        "login": login,
        "id": account_id,
        "node_id": f"U_{account_id}",
        "type": "Bot" if login.endswith("[bot]") else kind,
        "url": url,
        "html_url": f"{world.web_url}/{login}",
        "avatar_url": f"{world.web_url}/{login}.png",
        "gravatar_id": "",
        "site_admin": False,
    }


def app(world):
    return {
        "id": world.app.id,
        "client_id": world.app.client_id,
        "node_id": f"A_{world.app.id}",
        "slug": world.app.slug,
        "name": world.app.slug,
        "owner": user(world, world.app.owner, "Organization"),
        "description": "",
        "external_url": "https://bot.example.test",
        "html_url": f"{world.web_url}/{'github-apps' if world.enterprise else 'apps'}/{world.app.slug}",
        "created_at": "2024-01-01T00:00:00Z",
        "updated_at": "2024-01-01T00:00:00Z",
        "permissions": dict(world.app.permissions),
        "events": list(world.app.events),
    }


def acting_app(world, login):
    """For `performed_via_github_app`."""
    if login == world.app.login:
        return app(world)
    if login and login.endswith("[bot]"):
        slug = login.removesuffix("[bot]")
        return app(world) | {"id": world.account_ids[login], "client_id": slug, "slug": slug, "name": slug}
    return None


def installation(installed):
    world = installed.world
    account = user(world, installed.account, "Organization")
    return {
        "id": installed.id,
        "app_id": world.app.id,
        "app_slug": world.app.slug,
        "account": account,
        "target_id": account["id"],
        "target_type": "Organization",
        "repository_selection": "selected",
        "single_file_name": None,
        "access_tokens_url": f"{world.api_url}/app/installations/{installed.id}/access_tokens",
        "repositories_url": f"{world.api_url}/installation/repositories",
        "html_url": f"{world.web_url}/settings/installations/{installed.id}",
        "permissions": dict(world.app.permissions),
        "events": list(world.app.events),
        "created_at": stamp(installed.created_at),
        "updated_at": stamp(installed.suspended_at or installed.created_at),
        "suspended_at": stamp(installed.suspended_at),
        "suspended_by": user(world, "maintainer") if installed.suspended_at else None,
    }


def delivery(sent):
    return {
        "id": sent.id,
        "guid": sent.guid,
        "delivered_at": stamp(sent.created_at),
        "redelivery": False,
        "duration": 0.1,
        "status": "OK" if sent.status < 300 else f"Invalid HTTP Response: {sent.status}",
        "status_code": sent.status,
        "event": sent.event,
        "action": sent.action,
        "installation_id": sent.installation.id,
        "repository_id": sent.payload.get("repository", {}).get("id"),
    }
