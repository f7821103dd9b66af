"""Steers most generated requests to things that exist, which random ids and revisions would never reach."""

import codecs
import json
import os
from collections.abc import Callable
from typing import Any

import requests
import schemathesis
from schemathesis import Case, HookContext, Response
from schemathesis.core.failures import AcceptedNegativeData, Failure, MalformedJson
from schemathesis.openapi.checks import RejectedPositiveData

from things import AUTHOR, FLOWS, MEMBER, Things, call, chance

# What the run cannot go on without.
PRECIOUS = {*FLOWS, AUTHOR.id, MEMBER.id, *(token["id"] for token in call("GET", "/api/account/tokens"))}
# How the server begins to say that it cannot read a body or a parameter.
MISREAD = ("The body is not the JSON expected here", "The request is not as")
succeeded: set[str] = set()


def steered(value: Any, known: dict[str, Callable[[], Any]], share: float, name: str = "") -> Any:
    if isinstance(value, dict):
        return {name: steered(held, known, share, name) for name, held in value.items()}
    if isinstance(value, list):
        return [steered(held, known, share) for held in value]
    if name not in known or chance.random() >= share:
        return value
    real = known[name]()
    return real if type(real) is type(value) else value


def steer(case: Case[Any], share: float) -> None:
    things = Things(case.method.upper(), case.operation.path)
    case.path_parameters = steered(case.path_parameters, things.in_path(), 1)
    case.query = steered(case.query, things.in_query_or_body(), share)
    if isinstance(case.body, (dict, str)):
        body = steered(case.body, things.in_query_or_body(), share)
        case.body = things.body_around(body) if chance.random() < share else body


def with_spare_token(request: requests.PreparedRequest) -> requests.PreparedRequest:
    if os.environ["TOKEN"] in request.headers.get("Authorization", ""):
        request.headers["Authorization"] = "Bearer " + call("POST", "/api/account/tokens", {"name": "Spare"})["secret"]
    return request


@schemathesis.hook
def before_call(context: HookContext, case: Case[Any], kwargs: dict[str, Any]) -> None:
    # Otherwise one sign-in would let in the requests that are meant to have no credential.
    if session := kwargs.get("session"):
        session.cookies.clear()
    named = str((case.path_parameters or {}).get("id"))
    if named in PRECIOUS and case.operation.path.count("/") <= 4 and case.method.upper() in ("DELETE", "PATCH"):
        steer(case, 1)
    elif case.operation.label not in succeeded or chance.random() < 0.85:
        try:
            steer(case, 1 if case.operation.label not in succeeded else chance.choice([1, 1, 0.5]))
        except requests.HTTPError as refusal:
            # Earlier requests may have spoilt the flow for this one, which then goes as it is.
            if refusal.response.status_code >= 500:
                raise
    if case.operation.label == "POST /api/sign-out":
        kwargs["auth"] = with_spare_token


@schemathesis.hook
def after_call(context: HookContext, case: Case[Any], response: Response) -> None:
    label = f"{response.request.method} {case.operation.path}"
    if response.status_code < 400 and label not in succeeded:
        succeeded.add(label)
        with open(os.environ["SUCCESSES"], "a") as successes:
            print(label, file=successes)


@schemathesis.hook
def filter_failure(context: HookContext, failure: Failure, case: Case[Any], response: Response) -> bool:
    # A file comes back with the byte-order mark that it came with.
    if isinstance(failure, MalformedJson) and response.content.startswith(codecs.BOM_UTF8):
        return not isinstance(json.loads(response.content), (dict, list))
    # Serde also reads a record from the list of its values, and the generator's list for an object is this one.
    if isinstance(failure, AcceptedNegativeData):
        return not ("Incorrect type" in failure.message and "[null, null]" in json.dumps(case.body, default=str))
    if not isinstance(failure, RejectedPositiveData):
        return True
    # No schema can say that a text is a flow, or that a name is not blank. But what fits one must at least be read,
    # apart from `1.0`, which JSON Schema cannot tell from `1`.
    detail: str = response.json()["detail"]
    return detail.startswith(MISREAD) and "invalid type: floating point" not in detail
