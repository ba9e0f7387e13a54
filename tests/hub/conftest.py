from contextlib import closing

import pytest
from hub_classroom import HubClassroom


@pytest.fixture
def classroom(hub):
    with closing(HubClassroom(hub)) as classroom:
        yield classroom
