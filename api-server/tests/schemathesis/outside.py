"""On loopback: a model that takes the first tool it is offered, a Turing with no flows, and a provider's entrance."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any


class Outside(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        issuer = f"http://{self.headers['host']}"
        provider: dict[str, Any] = {"issuer": issuer, "response_types_supported": ["code"], "subject_types_supported": ["public"]}
        provider |= {"id_token_signing_alg_values_supported": ["RS256"], "jwks_uri": f"{issuer}/keys"}
        provider |= {"authorization_endpoint": f"{issuer}/enter", "token_endpoint": f"{issuer}/token"}
        answers = {"/.well-known/openid-configuration": provider, "/keys": {"keys": []}}
        self.answer(200, "application/json", json.dumps(answers.get(self.path, [])))

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        if self.path != "/v1/chat/completions":
            return self.answer(400, "application/json", "{}")
        tools = json.loads(body).get("tools") or []
        calls = [{"index": 0, "function": {"name": tool["function"]["name"], "arguments": "{}"}} for tool in tools[:1]]
        choices = [{"delta": {"tool_calls": calls} if calls else {"content": "Hello."}}, {"delta": {}, "finish_reason": "stop"}]
        events = [*(json.dumps({"choices": [choice]}) for choice in choices), "[DONE]"]
        self.answer(200, "text/event-stream", "".join(f"data: {event}\n\n" for event in events))

    def answer(self, status: int, kind: str, body: str) -> None:
        self.send_response(status)
        self.send_header("content-type", kind)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, format: str, *args: Any) -> None:
        pass


def start() -> list[str]:
    """Returns the flags that name it to a server."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Outside)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    origin = f"http://127.0.0.1:{server.server_port}"
    flags = ["--llm", f"mock/small@{origin}/v1", "--turing-url", origin, "--turing-agent", "a", "--turing-token", "t"]
    return flags + ["--oidc-issuer", origin, "--oidc-client-id", "turnwise", "--oidc-client-secret", "a secret of the mock's"]
