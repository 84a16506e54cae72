"""GitHub's published schemas, which keep the fake honest. npm fetches them once into .cache/."""

import functools
import json
import re
import subprocess
import tarfile
import tempfile
from pathlib import Path

from graphql import build_schema
from jsonschema import Draft4Validator
from jsonschema.exceptions import best_match

from tests.support import programs

CACHE = Path(__file__).parents[3] / ".cache" / "octokit"


def _packaged_file(package, member):
    cached = CACHE / re.sub(r"\W+", "-", package).strip("-") / Path(member).name
    if not cached.exists():
        cached.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as folder:
            command = [programs.require("npm"), "pack", "--loglevel=error", package]
            packing = subprocess.run(command, cwd=folder, capture_output=True, text=True)
            if packing.returncode:
                programs.missing(f"npm could not fetch {package}: {packing.stderr}")
            with tarfile.open(Path(folder, packing.stdout.strip())) as archive:
                Path(folder, "file").write_bytes(archive.extractfile(f"package/{member}").read())
            Path(folder, "file").rename(cached)
    return cached.read_text(encoding="utf-8")


@functools.cache
def graphql_schema():
    return build_schema(_packaged_file("@octokit/graphql-schema@16.0.0", "schema.graphql"), assume_valid=True)


def _as_json_schema(schema):
    """OpenAPI 3.0 says `nullable` where JSON Schema has a null type."""
    if schema.get("nullable") is not True:
        return schema
    return {"anyOf": [{"type": "null"}, {key: value for key, value in schema.items() if key != "nullable"}]}


@functools.cache
def _description():
    text = _packaged_file("@octokit/openapi@24.0.0", "generated/api.github.com.json")
    description = json.loads(text, object_hook=_as_json_schema)
    # A slip in the package: it asks for an account that is both a user and an enterprise.
    _, account = description["components"]["schemas"]["installation"]["properties"]["account"]["anyOf"]
    account["anyOf"] = account.pop("allOf")
    return description


def _check(value, content):
    schema = content["application/json"]["schema"] | {"components": _description()["components"]}
    if error := best_match(Draft4Validator(schema).iter_errors(value)):
        raise AssertionError(f"{error.json_path}: {error.message[:300]}")


def _operation(method, path):
    """The most specific published operation that covers this path."""
    paths = _description()["paths"]

    def covers(template):
        pattern = re.sub(r"\{(path|basehead)}", ".*", template)
        return method.lower() in paths[template] and re.fullmatch(re.sub(r"\{.*?}", "[^/]+", pattern), path)

    templates = sorted(filter(covers, paths), key=lambda template: template.count("{"))
    assert templates, f"GitHub publishes no {method} {path}"
    return paths[templates[0]][method.lower()]


def check_reply(method, path, status, body):
    replies = _operation(method, path)["responses"]
    assert str(status) in replies, f"GitHub publishes no status {status} for {method} {path}"
    reply = replies[str(status)]
    if "$ref" in reply:
        reply = _description()["components"]["responses"][reply["$ref"].split("/")[-1]]
    if "content" in reply:
        _check(json.loads(body), reply["content"])


def check_delivery(delivery):
    name = "-".join(filter(None, [delivery.event, delivery.action])).replace("_", "-")
    _check(json.loads(delivery.body), _description()["x-webhooks"][name]["post"]["requestBody"]["content"])
