import json
from base64 import b64encode
from os import environ
from typing import Any
from urllib.request import HTTPCookieProcessor, Request, build_opener, urlopen

ADDRESS = "<address>"
DEFAULTS = {"name": "<name>", "guardrailMethod": "LLM_JUDGE", "triggerMode": "ONCE"}
TURING = environ["TURING_URL"].rstrip("/")
LOGIN = b64encode(f"{environ['TURING_USERNAME']}:{environ['TURING_PASSWORD']}".encode()).decode()
session = build_opener(HTTPCookieProcessor())


def turing(method: str, path: str = "", body: Any = None) -> Any:
    headers = {"Authorization": "Basic " + LOGIN, "Accept": "application/json"}
    csrf = json.load(session.open(Request(TURING + "/api/csrf", headers=headers), timeout=30))
    headers |= {csrf.get("headerName") or "X-XSRF-TOKEN": csrf["token"], "Content-Type": "application/json"}
    url = f"{TURING}/api/ai-agent/{environ['TURING_AGENT_ID']}/chat-flow{path}"
    data = None if body is None else json.dumps(body).encode()
    return json.load(session.open(Request(url, data, headers, method=method), timeout=30))


def payload(flow: dict[str, Any]) -> dict[str, Any]:
    if "chatFlow" in flow:
        return flow
    beside = {key: flow.pop(key) for key in ("slots", "personas") if key in flow}
    if "definitionJson" not in flow:
        graph = flow.pop("graph", None) or {key: flow.pop(key, []) for key in ("nodes", "edges")}
        flow = DEFAULTS | flow | {"definitionJson": json.dumps(graph), "enabled": 1}
    return {"chatFlow": flow} | beside


request = Request(ADDRESS, headers={"Authorization": "Bearer " + environ["TURNWISE_TOKEN"]})
file = json.load(urlopen(request, timeout=30))
payloads = [payload(flow) for flow in (file if isinstance(file, list) else file.get("bundle", [file]))]

# An import always makes new flows, so the ones that they replace are switched off.
earlier = turing("GET")
names = {flow["name"] for flow in turing("POST", "/import-bundle", payloads)}
for flow in earlier:
    if flow["name"] in names and flow["enabled"]:
        turing("PUT", "/" + flow["id"], flow | {"enabled": 0})
