"""A signed webhook delivery. Nothing sends it but the test, so the test chooses order, delay and loss."""

import hmac
import json
import uuid

import requests


class Delivery:
    """`installation`, `issue` and `comment` are the live things that it is about."""

    def __init__(self, world, event, payload, installation=None, issue=None, comment=None):
        self.event, self.payload, self.action = event, payload, payload.get("action")
        self.installation, self.issue, self.comment = installation, issue, comment
        self.id, self.guid, self.created_at = world.new_id(), str(uuid.uuid4()), world.now()
        self.status = None  # of the last answer that `post` got
        self.body = json.dumps(payload).encode()
        signature = hmac.new(world.app.webhook_secret.encode(), self.body, "sha256").hexdigest()
        self.headers = {
            "Content-Type": "application/json",
            "User-Agent": "GitHub-Hookshot/0000000",
            "X-GitHub-Event": event,
            "X-GitHub-Delivery": self.guid,
            "X-GitHub-Hook-ID": "1",
            "X-Hub-Signature-256": f"sha256={signature}",
        }

    def post(self, url, client=None):
        """Send it to a running server, or with `client` through Flask's test client."""
        if client:
            response = client.post(url, data=self.body, headers=self.headers)
        else:
            response = requests.post(url, data=self.body, headers=self.headers, timeout=30)
        self.status = response.status_code
        return response

    def __repr__(self):
        return f"<Delivery {self.event} {self.action}>"
