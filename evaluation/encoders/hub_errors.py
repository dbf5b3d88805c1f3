"""Why a model could not be downloaded from Hugging Face, and what to do about it."""

import errno
import ssl
from collections.abc import Iterator
from typing import TYPE_CHECKING

import huggingface_hub as hub

from evaluation.encoders.messages import first_line

if TYPE_CHECKING:
    from huggingface_hub.errors import HfHubHTTPError

DISK_FULL = (errno.ENOSPC, errno.EDQUOT)
SIGN_IN = "run `hf auth login`, or set HF_TOKEN"
OR_FOLDER = "or give a folder that holds the model."


def explain(name: str, error: Exception) -> str:
    """The client wraps most failures in advice to check the connection, so the reason is sought among their causes."""
    # These classes bring in the HTTP client, which is slow to import.
    from huggingface_hub import errors

    for cause in causes(error):
        if isinstance(cause, errors.HFValidationError):
            return no_such_model(name)
        if isinstance(cause, errors.OfflineModeIsEnabled):
            return (
                f"{name} is not a folder and has not been downloaded, and offline mode is on. "
                f"Unset HF_HUB_OFFLINE and TRANSFORMERS_OFFLINE, {OR_FOLDER}"
            )
        if isinstance(cause, errors.HfHubHTTPError):
            return explain_answer(name, cause)
        # By name, since releases of the client differ in the HTTP library that they use.
        if type(cause).__name__ == "ProxyError":
            return refused_by_proxy(name, first_line(cause))
        if isinstance(cause, ssl.SSLCertVerificationError):
            return (
                f"{name} could not be downloaded, because the certificate given for Hugging Face is not trusted here. "
                f"If your network inspects traffic, name its certificate in SSL_CERT_FILE, {OR_FOLDER}"
            )
        if isinstance(cause, OSError) and (cause.filename or cause.errno in DISK_FULL):
            return (
                f"{name} could not be saved in {hub.constants.HF_HUB_CACHE}: {cause.strerror}. "
                "Set HF_HUB_CACHE to a folder that you can write and that has room."
            )
    return (
        f"{name} is not a folder and could not be downloaded from Hugging Face ({first_line(error)}). "
        f"Check the name and the connection, {OR_FOLDER}"
    )


def explain_answer(name: str, error: "HfHubHTTPError") -> str:
    from huggingface_hub import errors

    status, reason = error.response.status_code, (error.server_message or "").strip().rstrip(".")
    answer = f"{status}: {reason}" if reason else str(status)
    is_from_hub = bool(reason) or "X-Request-Id" in error.response.headers
    if isinstance(error, errors.GatedRepoError) and status == 401:
        return f"{name} is gated. Accept its terms on Hugging Face, then {SIGN_IN}."
    if isinstance(error, errors.GatedRepoError):
        return (
            f"{name} is gated, and your account has not been given access. "
            "Accept its terms on Hugging Face, and wait for its authors if they review requests."
        )
    if isinstance(error, errors.DisabledRepoError):
        return f"Hugging Face has disabled {name}. Choose another model."
    if isinstance(error, errors.RepositoryNotFoundError) or status == 404:
        return no_such_model(name)
    if status == 401:
        return f"Hugging Face does not accept your token ({answer}). Make a new one, then {SIGN_IN}."
    if status == 403 and is_from_hub:
        return (
            f"Your Hugging Face token may not read {name} ({answer}). In the token’s settings there, "
            "let it read this repository, or public gated ones. HF_TOKEN outranks the token from `hf auth login`."
        )
    if status in (403, 407):
        return refused_by_proxy(name, answer)
    if status == 429:
        return (
            f"Hugging Face is limiting your requests ({answer}), so {name} was not downloaded. "
            f"Try again in a few minutes. The limit is higher with a token: {SIGN_IN}."
        )
    if status >= 500:
        return f"Hugging Face failed to serve {name} ({answer}). The fault is not yours. Try again later."
    return f"Hugging Face refused to serve {name} ({answer}). Choose another model, {OR_FOLDER}"


def no_such_model(name: str) -> str:
    return (
        f"There is no folder or Hugging Face model named {name!r}. "
        "Check the spelling, or run `hf auth login` if the model is private."
    )


def refused_by_proxy(name: str, answer: str) -> str:
    return (
        f"A proxy or a firewall refused the download of {name} ({answer}). Check the address and password in "
        f"HTTPS_PROXY, ask whoever runs the network to allow Hugging Face, {OR_FOLDER}"
    )


def causes(error: BaseException | None) -> Iterator[BaseException]:
    seen: list[BaseException] = []
    while error and error not in seen:
        yield error
        seen.append(error)
        error = error.__cause__ or error.__context__
