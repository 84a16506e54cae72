import re

import pytest

from tests.support.service import ADMIN_TOKEN


@pytest.fixture
def admin(service):
    """A signed-in client, with its CSRF token as `csrf`."""
    client = service.app.test_client()
    page = client.post("/sign-in", data={"token": ADMIN_TOKEN}, follow_redirects=True)
    client.csrf = re.search(r'name="csrf" value="(.+?)"', page.text)[1]
    return client
