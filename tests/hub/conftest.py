from contextlib import closing

import pytest
from hub_classroom import HubClassroom


@pytest.fixture
def classroom(hub):
    with closing(HubClassroom(hub)) as classroom:
        yield classroom


@pytest.fixture
def sandbox(hub, missing):
    if trouble := hub.service.health.sandbox_trouble:
        missing(f"needs a sandbox: {trouble}")
    return hub.service.sandbox
