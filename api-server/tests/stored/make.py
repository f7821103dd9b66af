"""Makes the stored-data fixture of a release: python3 make.py TURNWISE NEW_FOLDER

It works a real server through its API, backs it up, and records what that server then answers.
"""

import base64
import hmac
import http.client
import http.server
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
import urllib.parse
from contextlib import closing
from pathlib import Path
from typing import Any

BINARY, OUT = sys.argv[1], Path(sys.argv[2])
PASSWORD = "a pot of green tea"
SECRET = "a secret that is long enough to sign with"
DAY = 86_400_000
TEA = """\ufeff{
  "name": "Tea order, чай 🍵",
  "nodes": [
    { "id": "start", "type": "start" },
    { "id": "ask", "type": "aiQuestion", "aiInstruction": "Ask which tea.", "outputVariable": "tea", "colour": 1.10 },
    { "id": "end", "type": "end" }
  ],
  "edges": [{ "source": "start", "target": "ask" }, { "source": "ask", "target": "end" }]
}
""".replace("\n", "\r\n")
# The keys of its entries, which an import numbers in the order of the text.
ROOT, START, ASK, ASK_TYPE, PROMPT, VARIABLE, COLOUR = 0, 3, 6, 8, 9, 10, 11
NEW = 1 << 40

Headers = dict[str, str]


class Outside(http.server.BaseHTTPRequestHandler):
    """A Turing that takes no flows, a webhook that keeps events waiting, and a provider whose codes are the claims."""

    def do_GET(self) -> None:
        issuer = f"http://{self.headers['host']}"
        provider = {name: f"{issuer}/{name}" for name in ("authorization_endpoint", "token_endpoint", "jwks_uri")}
        supported = {"response_types": "code", "subject_types": "public", "id_token_signing_alg_values": "HS256"}
        answers = {
            "/.well-known/openid-configuration": {
                "issuer": issuer,
                **provider,
                **{f"{name}_supported": [value] for name, value in supported.items()},
            },
            "/jwks_uri": {"keys": []},
            "/api/csrf": {"token": "t", "headerName": "X-Csrf"},
        }
        self.answer(200, json.dumps(answers.get(self.path, [])).encode())

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["content-length"])).decode()
        if self.path != "/token_endpoint":
            return self.answer(503 if self.path == "/hook" else 400, b"")
        signed = base64url(b'{"alg": "HS256"}') + "." + dict(urllib.parse.parse_qsl(body))["code"]
        token = signed + "." + base64url(hmac.digest(SECRET.encode(), signed.encode(), "sha256"))
        self.answer(200, json.dumps({"token_type": "Bearer", "access_token": "a", "id_token": token}).encode())

    def answer(self, status: int, body: bytes) -> None:
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        pass


class Studio:
    def __init__(self, data: str) -> None:
        self.data = data
        self.outside = http.server.HTTPServer(("127.0.0.1", 0), Outside)
        threading.Thread(target=self.outside.serve_forever, daemon=True).start()
        self.start()
        self.owner = bearer(self.command("token"))
        self.exchanges: list[str] = []

    def command(self, *words: str) -> str:
        return subprocess.check_output([BINARY, *words, "--data", self.data], env={}, text=True).strip()

    def start(self) -> None:
        outside = f"http://127.0.0.1:{self.outside.server_port}"
        words = [BINARY, "serve", "--no-open", "--port", "0", "--data", self.data, "--drain-timeout", "1"]
        words += ["--turing-url", outside, "--turing-agent", "a", "--turing-token", "t"]
        words += ["--webhook-url", f"{outside}/hook", "--webhook-secret", SECRET]
        words += ["--oidc-issuer", outside, "--oidc-client-id", "turnwise", "--oidc-client-secret", SECRET]
        words += ["--oidc-domain", "example.com=viewer"]
        self.process = subprocess.Popen(words, env={}, stdout=subprocess.PIPE, text=True)
        self.origin = next(line for line in self.process.stdout or [] if "://" in line).strip().split("/api/")[0]

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait()

    def restart_after(self, sql: str) -> None:
        """For what only time would do."""
        self.stop()
        with closing(sqlite3.connect(os.path.join(self.data, "turnwise.db"))) as database:
            database.executescript(sql)
        self.start()

    def send(self, method: str, path: str, body: str, headers: Headers) -> tuple[int, str, Any]:
        with closing(http.client.HTTPConnection(self.origin.removeprefix("http://"))) as connection:
            connection.request(method, path, body.encode(), headers)
            reply = connection.getresponse()
            return reply.status, reply.read().decode(), reply.headers

    def call(self, method: str, path: str, body: Any = "", who: Headers | None = None) -> Any:
        status, text, self.headers = self.send(method, path, written(body), self.owner if who is None else who)
        assert status < 400, (method, path, text)
        return json.loads(text) if text and not self.headers["content-disposition"] else text

    def record(self, path: str, body: Any = "", who: Headers | None = None, method: str = "GET", drop: str = "") -> Any:
        """`drop` names the fields that will differ next time, or are only wording that is not stored."""
        headers = self.owner if who is None else who
        status, text, said = self.send(method, path, written(body), headers)
        assert status < 500 and status != 404, (path, text)
        answer = text if said["content-disposition"] else without(json.loads(text), drop.split() + ["detail"] * (status > 299))
        exchange = dict(method=method, path=path, headers=list(headers.items()), body=written(body), status=status, answer=answer)
        self.exchanges.append(json.dumps(exchange, ensure_ascii=False, separators=(",", ":")) + "\n")
        return answer

    def revision(self, flow: str) -> int:
        return self.call("GET", flow)["revision"]

    def edit(self, flow: str, *edits: Any, who: Headers | None = None) -> None:
        self.call("POST", f"{flow}/edits", {"id": f"batch-{self.revision(flow) + 1}", "edits": edits}, who)

    def create(self, path: str, body: Any) -> str:
        return "/api/flows/" + self.call("POST", "/api/flows" + path, body)["id"]

    def join(self, name: str, role: str) -> tuple[Headers, str]:
        secret = secret_of(self.call("POST", "/api/invitations", {"role": role}))
        account = {"secret": secret, "name": name.title(), "sign_in_name": name, "password": PASSWORD}
        person = self.call("POST", "/api/sign-in/join", account, {})
        return self.cookies(), person["id"]

    def through_provider(self, path: str, body: Any, subject: str, who: Headers) -> Headers:
        entrance = self.call("POST", path, body, who)["url"]
        asked, now = dict(urllib.parse.parse_qsl(entrance.split("?")[1])), int(time.time())
        claims = {"iss": entrance.split("/authorization")[0], "aud": "turnwise", "iat": now, "exp": now + 60, "nonce": asked["nonce"]}
        claims |= {"sub": subject, "name": subject.title(), "email": f"{subject}@example.com", "email_verified": True}
        back = urllib.parse.urlencode({"code": base64url(json.dumps(claims).encode()), "state": asked["state"]})
        self.call("GET", f"/api/sign-in/sso/callback?{back}", who={"cookie": "; ".join([*who.values(), *self.cookies().values()])})
        assert "refused" not in self.headers["location"], self.headers["location"]
        return self.cookies()

    def cookies(self) -> Headers:
        return {"cookie": "; ".join(cookie.split(";")[0] for cookie in self.headers.get_all("set-cookie"))}


def written(body: Any) -> str:
    return body if isinstance(body, str) else json.dumps(body)


def without(value: Any, names: list[str]) -> Any:
    if isinstance(value, dict):
        return {name: without(held, names) for name, held in value.items() if name not in names}
    return [without(held, names) for held in value] if isinstance(value, list) else value


def base64url(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def bearer(token: str) -> Headers:
    return {"authorization": f"Bearer {token}"}


def secret_of(link: Any) -> str:
    return link["url"].split("#")[1]


def change(key: int, old: str, new: str) -> Any:
    return {"set": {"key": key, "old": {"text": old}, "new": {"text": new}}}


def make_every_edit(studio: Studio, flow: str, editor: Headers) -> None:
    studio.call("PUT", f"{flow}/source?revision=0", TEA.replace('"Ask which tea."', '"Ask  which tea."'))
    studio.edit(flow, change(PROMPT, "Ask  which tea.", "Ask which tea, kindly."), who=editor)
    values = ["null", {"bool": True}, {"number": "1.50"}, {"text": "nul \0"}, "list", "map"]
    rows = [{"key": NEW, "depth": 0, "name": "extra", "value": "list"}]
    rows += [{"key": NEW + 1 + index, "depth": 1, "value": value} for index, value in enumerate(values)]
    studio.edit(flow, {"insert": {"parent": ASK, "after": COLOUR, "rows": rows}})
    studio.edit(flow, {"remove": {"parent": NEW, "after": None, "rows": [{**rows[1], "depth": 0}]}})
    studio.edit(flow, {"rename": {"key": COLOUR, "old": "colour", "new": "shade"}})
    studio.edit(flow, {"reorder": {"key": VARIABLE, "old": PROMPT, "new": ASK_TYPE}})
    studio.edit(flow, {"place": {"key": ASK, "old": None, "new": {"x": 320.5, "y": -40}}})
    note = {"flow": ROOT, "corner": {"x": 10, "y": 20}, "text": "Milk?\nAsk later."}
    studio.edit(flow, {"note": {"key": NEW + 50, "old": None, "new": note}})
    silences = [{"silenced": {"rule": "unknown-key", "within": key}} for key in (ASK, START)]
    supplied = {"supplied": {"flow": ROOT, "variable": "shop"}}
    studio.edit(flow, *({"grant": waiver} for waiver in [*silences, supplied]))
    studio.edit(flow, {"revoke": silences[1]})
    tests = "mocks:\n  stock: {body: {left: 3}}\ntests:\n  - name: Green\n    steps: [{say: Green, at: end}]\n"
    studio.call("PUT", f"{flow}/tests?revision={studio.revision(flow)}", tests)


def discuss(studio: Studio, flow: str, reviewer: Headers, editor_id: str) -> None:
    anchors = [
        {"kind": "node", "key": ASK, "field": {"base": ASK, "path": ["aiInstruction"]}},
        {"kind": "flow", "key": ROOT},
        {"kind": "edge", "key": 16},
    ]
    for number, anchor in enumerate(anchors):
        comment = {"id": f"c{number}", "text": f"Is this right, <@{editor_id}>? 🍵"}
        studio.call("POST", f"{flow}/threads", {"anchor": anchor, "comment": comment}, reviewer)
    for id in ("reply", "slip"):
        studio.call("POST", f"{flow}/threads/c0/comments", {"id": id, "text": "Yes."})
    studio.call("PATCH", f"{flow}/threads/c0/comments/reply", {"text": "Yes, it is."})
    studio.call("DELETE", f"{flow}/threads/c0/comments/slip")
    for method, thread in [("PUT", "c1"), ("PUT", "c2"), ("DELETE", "c2")]:
        studio.call(method, f"{flow}/threads/{thread}/resolution")


def review(studio: Studio, flow: str, editor: Headers, reviewer: Headers, reviewer_id: str) -> None:
    def ask(method: str = "POST", number: str = "") -> int:
        body = {"revision": studio.revision(flow), "message": "Please look.", "reviewers": [reviewer_id]}
        studio.call(method, f"{flow}/reviews{number}", body, editor)
        return studio.call("GET", f"{flow}/versions")["versions"][0]["number"]

    def judge(number: int, verdict: str, version: int) -> None:
        body = {"verdict": verdict, "version": version, "against": 1, "note": "I have looked."}
        studio.call("POST", f"{flow}/reviews/{number}/verdicts", body, reviewer)

    judge(1, "request_changes", ask())
    studio.call("POST", f"{flow}/reviews/1/withdraw", who=editor)
    studio.call("POST", f"{flow}/reviews/2/looks", {"version": ask()}, reviewer)
    studio.edit(flow, change(PROMPT, "Ask which tea, kindly.", "Ask which tea, warmly."), who=editor)
    version = ask("PATCH", "/2")
    judge(2, "approve", version)
    studio.call("POST", f"{flow}/reviews/2/publish", {"version": version, "against": 1}, editor)
    studio.call("POST", f"{flow}/rollback", {"from": version})
    judge(3, "approve", ask())


def manage_accounts(studio: Studio, editor: Headers) -> dict[str, Headers]:
    leaver, leaver_id = studio.join("leaver", "viewer")
    _, viewer_id = studio.join("viewer", "editor")
    studio.call("PATCH", f"/api/people/{viewer_id}", {"role": "viewer"})
    studio.call("PUT", "/api/account/password", {"old_password": PASSWORD, "password": PASSWORD + "!"}, leaver)
    studio.call("DELETE", f"/api/people/{leaver_id}")
    link = studio.call("POST", f"/api/people/{viewer_id}/reset-link")
    studio.call("POST", "/api/sign-in/reset", {"secret": secret_of(link), "password": PASSWORD}, {})
    studio.call("PATCH", "/api/account", {"name": "Editor One"}, editor)
    studio.call("POST", "/api/invitations", {"role": "admin"})
    studio.call("DELETE", "/api/invitations/" + studio.call("GET", "/api/invitations")[0]["id"])
    revoked = studio.call("POST", "/api/account/tokens", {"name": "Old"}, editor)["secret"]
    studio.call("DELETE", "/api/account/tokens/" + studio.call("GET", "/api/account/tokens", who=editor)[0]["id"], who=editor)
    kept = studio.call("POST", "/api/account/tokens", {"name": "Script"}, editor)["secret"]
    studio.call("PUT", "/api/settings/approvals", {"count": 2})
    studio.through_provider("/api/sign-in/sso", {}, "joiner", {})
    joiner = studio.through_provider("/api/sign-in/sso", {}, "joiner", {})
    studio.through_provider("/api/account/sso", {"password": PASSWORD}, "editor", editor)
    studio.call("DELETE", "/api/account/sso", who=editor)
    _, linker_id = studio.join("linker", "viewer")
    link = studio.call("POST", f"/api/people/{linker_id}/reset-link")
    studio.through_provider("/api/sign-in/sso", {"secret": secret_of(link)}, "linker", {})
    return {"joiner": joiner, "leaver": leaver, "revoked": bearer(revoked), "kept": bearer(kept)}


def fill_and_record(studio: Studio) -> None:
    call, record = studio.call, studio.record
    long = studio.create("/import?filename=long.json", TEA)
    wording = ["Ask which tea.", *(f"Tea {day}" for day in range(1, 581))]
    for number, (old, new) in enumerate(zip(wording, wording[1:]), 1):
        studio.edit(long, change(PROMPT, old, new))
        if number == 2:
            call("PUT", f"{long}/revisions/2")
    call("POST", f"{long}/publish", {"revision": 580, "against": 1})
    call("POST", f"{long}/versions/1/restore")
    call("PATCH", long, {"name": "A year of tea"})
    playbook = studio.create("", {"template": "parcel-redelivery"})
    studio.edit(playbook, {"mode": {"old": None, "new": "playbook"}})
    call("POST", f"{playbook}/publish", {"revision": studio.revision(playbook), "against": 1})

    (editor, editor_id), (reviewer, reviewer_id) = studio.join("editor", "editor"), studio.join("reviewer", "reviewer")
    tea = studio.create("/import?filename=tea.json", TEA)
    make_every_edit(studio, tea, editor)
    call("POST", f"{tea}/versions", {"name": "Kinder"})
    discuss(studio, tea, reviewer, editor_id)
    review(studio, tea, editor, reviewer, reviewer_id)
    checkout = call("POST", f"{tea}/checkouts", {"flow": TEA, "tests": "tests: []\n"})
    call("POST", f"{tea}/deploy", {"version": 1})
    tokens = {}
    for purpose in ("fetch", "run"):
        call("POST", f"{tea}/tokens", {"name": "Old", "purpose": purpose})
        call("DELETE", f"{tea}/tokens/" + next(it["id"] for it in call("GET", f"{tea}/tokens") if it["name"] == "Old"))
        tokens[purpose] = bearer(call("POST", f"{tea}/tokens", {"name": "Shop", "purpose": purpose})["secret"])
    callers = manage_accounts(studio, editor)
    invitation = secret_of(call("POST", "/api/invitations", {"role": "viewer", "note": "For the new starter"}))

    binned, gone = (studio.create("", {"dialect": "vfdl", "empty": True}) for _ in range(2))
    for method, path in [("DELETE", binned), ("POST", f"{binned}/restore"), ("DELETE", binned), ("DELETE", gone)]:
        call(method, path)
    call("DELETE", f"{gone}?forever=true")

    returns, parcel, bike = (studio.create("", {"template": id}) for id in ("returns", "parcel-redelivery", "bike-repair"))
    # A turn before the backup, and one after it.
    talks = {
        returns: [{"say": "The teapot"}, {"say": "Refund"}],
        parcel: [{"tool": "welcome_to_look_up", "args": {"tracking_number": "SW1"}}, {"tool": "offer_to_held"}],
        bike: [{"tool": "note_problem", "args": {"problem": "a bell"}}, {"submit": {"name": "Sam", "phone": "07700 900123"}}],
        playbook: [{"say": "Hello"}, {"say": "It is SW1"}],
    }
    once = {**studio.owner, "idempotency-key": "first"}
    conversations = {flow: f"{flow}/conversations/" + call("POST", f"{flow}/conversations", {})["id"] for flow in talks}
    for flow, (first, _) in talks.items():
        call("POST", f"{conversations[flow]}/events", first, once)

    studio.edit(tea, change(PROMPT, "Ask which tea, warmly.", "Ask which tea, briefly."))
    studio.restart_after(f"""
        UPDATE flows SET updated_at = updated_at - {DAY};
        UPDATE commits SET created_at = created_at - {40 * DAY} WHERE flow_id = '{long.split("/")[-1]}';
        UPDATE tokens SET expires_at = expires_at + {36_500 * DAY} WHERE expires_at < 1 << 50""")
    time.sleep(2)
    assert studio.send("GET", f"{long}/edits?after=0", "", studio.owner)[0] == 410, "it was not compacted"
    studio.command("backup", str(OUT / "backup.gz"))

    for path in "flows flows?bin=true people accounts invitations settings/approvals reviews".split():
        record(f"/api/{path}")
    kinds = {entry["deed"]["kind"] for entry in record("/api/activity?limit=200")["entries"]}
    schemas = call("GET", "/api/openapi.json")["components"]["schemas"]
    deeds = {deed["properties"]["kind"]["enum"][0] for deed in schemas["Deed"]["oneOf"]}
    commits = record(f"{tea}/edits?after=0") + record(f"{playbook}/edits?after=0")
    edits = {kind for commit in commits for edit in commit["edits"] for kind in edit}
    lacking = (deeds - kinds) | ({edit["required"][0] for edit in schemas["Edit"]["oneOf"]} - edits)
    assert not lacking, f"the fixture lacks {lacking}"

    for flow in (tea, long, binned, *talks):
        for part in ("export", "tests", "published"):
            record(f"{flow}/{part}")
        for version in record(f"{flow}/versions")["versions"] if flow in (tea, long) else []:
            for part in ("export", "draft", "tests"):
                record(f"{flow}/versions/{version['number']}/{part}")
    for part in f"draft blame threads reviews reviews/1 reviews/2 reviews/3 tokens checkouts/{checkout['hash']}".split():
        record(f"{tea}/{part}")
    record(f"{tea}/publishing", drop="snippets address")
    for part in ("draft", "blame", "revisions/2", "edits?after=0", "edits?after=578"):
        record(f"{long}/{part}")
    for who in (editor, reviewer, *callers.values()):
        for path in ("/api/me", "/api/unread-threads", "/api/account/tokens"):
            record(path, who=who)
    record(f"{tea}/published", who=tokens["fetch"])

    record(f"{tea}/conversations", {}, tokens["run"], "POST", "id at moves")
    for flow, (first, second) in talks.items():
        record(f"{flow}/conversations")
        record(f"{conversations[flow]}/events")
        record(f"{conversations[flow]}/events", first, once, "POST")
        assert "said" in record(f"{conversations[flow]}/events", second, method="POST", drop="at moves stayed warnings")
    for name in ("editor", "reviewer", "viewer", "leaver"):
        record("/api/sign-in", {"sign_in_name": name, "password": PASSWORD}, {}, "POST")
    record("/api/sign-in/join", {"secret": invitation, "name": "New", "sign_in_name": "new", "password": PASSWORD}, {}, "POST", "id")
    record(f"{long}/edits", {"id": "batch-1", "edits": [change(PROMPT, *wording[:2])]}, method="POST")
    record(f"{long}/export")
    record(f"{tea}/edits", {"id": "next", "edits": [change(VARIABLE, "tea", "drink")]}, editor, "POST")
    record(f"{tea}/export")
    (OUT / "answers.jsonl").write_text("".join(studio.exchanges), encoding="utf-8")


OUT.mkdir()
with tempfile.TemporaryDirectory() as folder:
    served = Studio(folder)
    try:
        fill_and_record(served)
    finally:
        served.stop()
