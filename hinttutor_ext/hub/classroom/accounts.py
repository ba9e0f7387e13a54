"""The classroom's accounts: NativeAuthenticator, for any length of password and with true refusals."""

from base64 import b64encode
from hashlib import sha256
from typing import Any

from jupyterhub.app import JupyterHub
from nativeauthenticator import NativeAuthenticator

from hinttutor_ext.hub.classroom.config import MIN_PASSWORD_LENGTH, NAME_RULE

_BCRYPT_BYTES = 72


def _fitted(password: str) -> str:
    """bcrypt refuses a long password, so its digest stands in for it."""
    encoded = password.encode(errors="replace")
    return (b64encode(sha256(encoded).digest()) if len(encoded) > _BCRYPT_BYTES else encoded).decode()


class Accounts(NativeAuthenticator):  # type: ignore[misc]
    def get_handlers(self, app: JupyterHub) -> list[tuple[str, type]]:
        """Its own login page fails on JupyterHub 6, and the Hub's does the same job."""
        handlers = (route for route in super().get_handlers(app) if route[0] != "/login")
        return [(path, type(handler.__name__, (_Form, handler), {})) for path, handler in handlers]

    async def authenticate(self, handler: Any, data: dict[str, str]) -> Any:
        return await super().authenticate(handler, data | {"password": _fitted(data["password"])})

    def set_password(self, name: str, password: str) -> None:
        change = self.change_password if self.user_exists(name) else self.create_user
        change(name, _fitted(password))


class _Form:
    """Goes before each of NativeAuthenticator's pages."""

    authenticator: Accounts

    def get_body_argument(self, name: str, *default: str, strip: bool = True) -> str:
        typed: str = super().get_body_argument(name, *default, strip=strip)  # type: ignore[misc]
        return _fitted(typed) if "password" in name else typed

    def get_result_message(self, user: Any, *findings: bool) -> tuple[str, str]:
        """Only the sign-up page has this. Where it knows no cause, it lists rules that are not ours."""
        alert, message = super().get_result_message(user, *findings)  # type: ignore[misc]
        _, is_taken, is_confirmed, _ = findings
        if user or is_taken or not is_confirmed:
            return alert, message
        name = self.authenticator.normalize_username(self.get_body_argument("username", strip=False))
        is_name = self.authenticator.validate_username(name)
        return alert, f"A password needs at least {MIN_PASSWORD_LENGTH} characters." if is_name else NAME_RULE
