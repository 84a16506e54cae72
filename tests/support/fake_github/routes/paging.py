"""REST paging, in the harder of GitHub's two styles: an opaque cursor and no `last` link."""

import base64
from datetime import datetime
from urllib.parse import urlencode

from flask import g, jsonify, request


def page_of(items, shape, under=None):
    """With `under`, the list is wrapped in an object beside its `total_count`."""
    items = list(items)
    size = min(request.args.get("per_page", 30, type=int), 100)
    start = (request.args.get("page", 1, type=int) - 1) * size
    if cursor := request.args.get("after"):
        start = int(base64.urlsafe_b64decode(cursor))
    shown = [shape(item) for item in items[start : start + size]]
    response = jsonify({"total_count": len(items), under: shown} if under else shown)
    if start + size < len(items):
        query = request.args.to_dict() | {"after": base64.urlsafe_b64encode(b"%d" % (start + size)).decode()}
        response.headers["Link"] = f'<{_address_by_id()}?{urlencode(query)}>; rel="next"'
    return response


def _address_by_id():
    if "owner" not in request.view_args:
        return request.base_url
    name = "{owner}/{name}".format_map(request.view_args)
    return request.base_url.replace(f"/repos/{name}", f"/repositories/{g.world.find_repository(name).id}", 1)


def updated_since(posts):
    if since := request.args.get("since"):
        return [post for post in posts if post.updated_at >= datetime.fromisoformat(since)]
    return list(posts)


def in_order(posts, default_direction):
    field = "updated_at" if request.args.get("sort") == "updated" else "created_at"
    descending = request.args.get("direction", default_direction) == "desc"
    return sorted(posts, key=lambda post: (getattr(post, field), post.id), reverse=descending)
