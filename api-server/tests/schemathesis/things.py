"""What exists on the server, so that a request can name it. Whatever a request may use up is made anew for it."""

import json
import os
import random
from collections.abc import Callable
from functools import cached_property
from itertools import count
from typing import Any

import requests

PASSWORD = "a pot of green tea"
FORMATS = ["turing", "turing-spec", "turing-ts", "superdialog", "react-flow", "vfdl", "playbook"]
TESTS = "mocks:\n  stock: {body: {left: 3}}\ntests:\n  - name: Green\n    steps: [{say: Green, at: end}]\n"
# It has faults, with fixes.
FAULTY = """{"name": "Tea", "nodes": [{"id": "start", "type": "start"}, {"id": "end", "type": "end"},
{"id": "ask", "type": "aiQuestion", "aiInstrution": "Tea, {{nme}}?", "outputVariable": "name"}],
"edges": [{"source": "start", "target": "ask"}, {"source": "ask", "target": "ned"}]}"""

chance = random.Random(os.environ["SEED"])
serials = count()
http = requests.Session()


def call(method: str, path: str, body: Any = None, token: str = os.environ["TOKEN"]) -> Any:
    data = body.encode() if isinstance(body, str) else json.dumps(body) if body is not None else None
    reply = http.request(method, os.environ["ORIGIN"] + path, data=data, headers={"authorization": f"Bearer {token}"})
    http.cookies.clear()
    reply.raise_for_status()
    return reply.json() if reply.content else None


def fresh_id() -> str:
    return f"made-{next(serials)}"


def flow_with(words: str) -> str:
    return FAULTY.replace("Tea", json.dumps(words)[1:-1])


def tests_with(words: str) -> str:
    return TESTS.replace("Green", json.dumps(words))


def secret_of(link: Any) -> str:
    return str(link["url"].split("#")[1])


def invitation() -> str:
    return secret_of(call("POST", "/api/invitations", {"role": "editor"}))


class Member:
    def __init__(self) -> None:
        self.name = fresh_id()
        account = {"secret": invitation(), "name": self.name, "sign_in_name": self.name, "password": PASSWORD}
        joined = requests.post(os.environ["ORIGIN"] + "/api/sign-in/join", json=account)
        self.id: str = joined.json()["id"]
        self.cookie = "; ".join(f"{name}={value}" for name, value in joined.cookies.items())

    @cached_property
    def token(self) -> str:
        url = os.environ["ORIGIN"] + "/api/account/tokens"
        return str(requests.post(url, json={"name": "Tests"}, headers={"cookie": self.cookie}).json()["secret"])


TEMPLATES = [template["id"] for template in call("GET", "/api/templates")]
for template in TEMPLATES:
    call("POST", "/api/flows", {"template": template})
call("POST", "/api/flows/import", FAULTY)
FLOWS = [flow["id"] for flow in sorted(call("GET", "/api/flows"), key=lambda flow: (flow["name"], flow["updated_at"]))]
# Asks for the reviews, which the caller can then judge.
AUTHOR = Member()
# Has their role changed.
MEMBER = Member()


class Things:
    """For one request to a route."""

    def __init__(self, method: str, route: str) -> None:
        self.method, self.route = method, route
        self.is_deletion = method == "DELETE"

    @cached_property
    def flow_path(self) -> str:
        if "/reviews" in self.route and self.method != "GET" or self.route.endswith("/rollback"):
            return self.changed_flow()
        path = f"/api/flows/{chance.choice(FLOWS)}"
        if self.is_deletion and self.route == "/api/flows/{id}":
            return "/api/flows/" + str(call("POST", f"{path}/duplicate")["id"])
        return path

    def changed_flow(self) -> str:
        path = "/api/flows/" + str(call("POST", "/api/flows/import", FAULTY)["id"])
        call("PUT", f"{path}/source?revision=0", FAULTY.replace("Tea, ", "Coffee, "), AUTHOR.token)
        if self.route.endswith("/reviews"):
            return path
        version = call("POST", f"{path}/reviews", {"revision": 1}, AUTHOR.token)["review"]["version"]
        if self.route.endswith(("/publish", "/rollback")):
            call("PUT", "/api/settings/approvals", {"count": 1})
            call("POST", f"{path}/reviews/1/verdicts", {"verdict": "approve", "version": version, "against": 1})
        if self.route.endswith("/rollback"):
            call("POST", f"{path}/reviews/1/publish", {"version": version, "against": 1})
        return path

    @cached_property
    def summary(self) -> Any:
        return call("GET", self.flow_path)

    @cached_property
    def thread(self) -> str:
        comment = {"id": fresh_id(), "text": f"Is this right, <@{AUTHOR.id}>?"}
        return str(call("POST", f"{self.flow_path}/threads", {"anchor": {"kind": "flow", "key": 0}, "comment": comment})["id"])

    def conversation(self) -> str:
        path = f"{self.flow_path}/conversations"
        known = [it for it in call("GET", path)["conversations"] if it["status"] != "ended"]
        return str((known[0] if known else call("POST", path, {}, AUTHOR.token))["id"])

    def own_id(self) -> str:
        match self.route.split("/")[2]:
            case "flows":
                return self.flow_path.split("/")[-1]
            case "templates":
                return str(chance.choice(TEMPLATES))
            case "people":
                return (Member() if self.is_deletion else MEMBER).id
            case "invitations":
                invitation()
                return str(call("GET", "/api/invitations")[0]["id"])
            case _:
                return str(call("POST", "/api/account/tokens", {"name": "Spare"})["id"])

    def latest_version(self) -> int:
        return int(call("GET", f"{self.flow_path}/versions?limit=1")["versions"][0]["number"])

    def number(self) -> int:
        return 1 if "/reviews" in self.route else chance.randint(1, self.latest_version())

    def secret(self) -> str:
        is_reset = self.route.endswith("/reset") or not self.route.endswith("/join") and chance.random() < 0.5
        return secret_of(call("POST", f"/api/people/{MEMBER.id}/reset-link")) if is_reset else invitation()

    def in_path(self) -> dict[str, Callable[[], Any]]:
        return {
            "id": self.own_id,
            "number": self.number,
            "revision": lambda: self.summary["revision"],
            "thread": lambda: self.thread,
            "comment": lambda: self.thread,
            "conversation": self.conversation,
            "token": lambda: call("POST", f"{self.flow_path}/tokens", {"name": "Spare"})["token"]["id"],
            "hash": lambda: call("POST", f"{self.flow_path}/checkouts", {"flow": FAULTY, "tests": TESTS})["hash"],
        }

    def in_query_or_body(self) -> dict[str, Callable[[], Any]]:
        """One is used only in place of a value of its own type."""
        published = lambda: self.summary["published"]
        is_signing_in = self.route == "/api/sign-in"
        return {
            **dict.fromkeys(["key", "parent", "base", "within"], lambda: chance.choice([0, chance.randrange(30)])),
            "id": fresh_id,
            "revision": lambda: self.summary["revision"],
            "against": published,
            "from": published,
            "version": published if self.route.endswith("/deploy") else self.latest_version,
            "author": lambda: "owner",
            "to": lambda: 1 if self.route.endswith("/rollback") else chance.choice(FORMATS),
            "dialect": lambda: chance.choice(["turing", "superdialog", "vfdl"]),
            "template": lambda: chance.choice(TEMPLATES),
            "secret": self.secret,
            "password": lambda: PASSWORD,
            "old_password": lambda: PASSWORD,
            "sign_in_name": lambda: AUTHOR.name if is_signing_in else fresh_id(),
        }

    def body_around(self, body: Any) -> Any:
        """For a route that takes what no schema can generate, one with the generated words in it."""
        match self.route.split("/")[-1], body:
            case "import" | "source", str():
                return flow_with(body)
            case "tests", str():
                return tests_with(body)
            case "import-checkout" | "checkouts", {"flow": str(first), "tests": str(second)}:
                return {"flow": flow_with(first), "tests": tests_with(second)}
            case "import-together", {"files": [{"text": str(words)} as first, *_]}:
                return {"files": [first | {"text": flow_with(words)}, first | {"text": FAULTY}]}
            case "change", {"request": str(words)}:
                return {"request": f"Offer {words}"[:200]}
            case "threads", {"comment": {"text": str(words)}}:
                return {"anchor": {"kind": "flow", "key": 0}, "comment": {"id": fresh_id(), "text": f"On {words}"}}
            case "ask", dict():
                question = {"compose": {"at": {"flow": 0, "node": 0, "id": "start"}}}
                return {"question": question, "prompt": {"messages": [{"system": json.dumps(body)}], "other_tools": []}}
        return body
