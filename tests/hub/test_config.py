import asyncio

import pytest
from click.testing import CliRunner
from traitlets.config import Config

from hinttutor_ext.cli import serve
from hinttutor_ext.hub.callers import caller_of
from hinttutor_ext.hub.config import add_hinttutor

ACCESS = "access:services!service=hinttutor"


@pytest.mark.parametrize(
    "address", [{"base_url": "/jupyter/"}, {"bind_url": "http://127.0.0.1:8000/jupyter"}]
)
def test_what_the_hub_already_has_is_kept(address):
    c = Config(JupyterHub=address)
    c.JupyterHub.services.append({"name": "culler"})
    c.JupyterHub.load_roles = [{"name": "user", "scopes": ["self", "shares!user"]}]
    c.Spawner.environment.update({"TZ": "UTC"})
    c.KubeSpawner.environment = {"LANG": "C"}
    c.KubeSpawner.server_token_scopes = ["users:activity!user"]
    add_hinttutor(c, "/srv/hinttutor", {"red": ["teacher"], "Blue 2": []}, user="hinttutor")
    roles = {role["name"]: role["scopes"] for role in c.JupyterHub.load_roles}
    assert [(s["name"], s.get("user")) for s in c.JupyterHub.services] == [
        ("culler", None),
        ("hinttutor",) * 2,
    ]
    assert "load_groups" not in c.JupyterHub  # A Hub whose authenticator manages groups would not start.
    assert roles["user"] == ["self", "shares!user", ACCESS]
    assert c.Spawner.environment == {
        "TZ": "UTC",
        "HINTTUTOR_URL": "http://127.0.0.1:10101/jupyter/services/hinttutor/",
    }
    assert set(c.KubeSpawner.environment) == {"LANG", "HINTTUTOR_URL"}
    assert c.KubeSpawner.server_token_scopes == ["users:activity!user", ACCESS]


def test_the_roles_keep_the_scopes_that_jupyterhub_gives_them():
    from jupyterhub.roles import get_default_roles

    c = Config(JupyterHub={"extra_user_scopes": {"shares!user"}})
    add_hinttutor(c, "/srv/hinttutor", {})
    defaults = {role["name"]: [*role["scopes"], ACCESS] for role in get_default_roles()}
    roles = {role["name"]: role["scopes"] for role in c.JupyterHub.load_roles}
    assert ("user" in roles, roles["server"]) == (False, defaults["server"])
    assert c.JupyterHub.extra_user_scopes == {"shares!user", ACCESS}


def test_scopes_that_a_function_chooses_for_a_server_reach_the_service_too():
    c = Config(Spawner={"server_token_scopes": lambda spawner: [f"self-of-{spawner}"]})
    add_hinttutor(c, "/srv/hinttutor", {})
    assert asyncio.run(c.Spawner.server_token_scopes("one")) == ["self-of-one", ACCESS]


def test_one_name_is_not_taken_for_a_list_of_letters():
    with pytest.raises(TypeError, match=r"such as \['teacher'\]"):
        add_hinttutor(Config(), "/srv/hinttutor", {"red": "teacher"})


@pytest.mark.parametrize(
    ("filter", "teaches"), [("", ("blue", "red")), ("!group=red", ("red",)), ("!user=one", ()), ("s", ())]
)
def test_the_scope_says_which_cohorts(filter, teaches):
    user = {"name": "teacher", "groups": ["blue"], "scopes": [f"custom:hinttutor:instructor{filter}"]}
    assert caller_of(user, ["red", "blue"]).teaches == teaches


def test_serve_outside_a_hub_points_to_the_classroom(tmp_path):
    result = CliRunner().invoke(serve.command, ["--dir", str(tmp_path)], env={"JUPYTERHUB_API_TOKEN": None})
    assert result.exit_code == 1
    assert "hinttutor classroom" in result.output
