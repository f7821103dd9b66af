"""Has the real playbook runtime hold the recorded conversations on standard input, and prints what it did in each turn.

Nothing leaves the process: the director, the talker's model and the HTTP client all answer from the recording.
"""

import asyncio
import json
import sys
import warnings
from collections.abc import AsyncIterator
from typing import Any

import httpx
from superdialog.playbook.events import AdvanceEvent, ExternalEvent, UtteranceEvent
from superdialog.playbook.models import Playbook
from superdialog.playbook.render import render_template
from superdialog.playbook.runtime import PlaybookRuntime
from superdialog.playbook.talker import Talker

Map = dict[str, Any]


class Host:
    """Lets the talker speak once the runtime has settled, and logs what it says."""

    def __init__(self, playbook: Playbook) -> None:
        self.playbook = playbook
        self.runtime = PlaybookRuntime(playbook, self, self.send)
        self.exchange: Map = {}
        self.requests: list[list[Any]] = []

    async def complete(self, messages: list[dict[str, str]], **kwargs: Any) -> str:
        return str(self.exchange["verdict"])

    async def stream(self, messages: list[dict[str, str]], **kwargs: Any) -> AsyncIterator[str]:
        state = self.runtime.state
        checkpoint = self.playbook.checkpoint(state.checkpoint_id or "")
        guidance = render_template(checkpoint.guidance, self.playbook, state)
        yield guidance if guidance.strip() else checkpoint.goal

    async def send(self, method: str, url: str, headers: dict[str, str], body: Any, timeout: float) -> tuple[int, Any]:
        encoded = httpx.Request(method, "http://localhost", json=body)
        if body is not None and "content-type" not in map(str.lower, headers):
            headers = {**headers, "Content-Type": encoded.headers["content-type"]}
        self.requests.append([method, url, list(headers.items()), encoded.content.decode(), timeout])
        response = self.exchange["responses"].pop(0)
        if response["outcome"] == "timeout":
            raise httpx.ReadTimeout("")
        if response["outcome"] != "success" and "status" not in response:
            raise httpx.ConnectError("refused")
        data = response.get("body", "")
        return response.get("status", 200), {"text": data} if isinstance(data, str) else data

    async def talk(self, since: int) -> list[str]:
        state = self.runtime.state
        line = "".join([chunk.text async for chunk in Talker(self.playbook, self).speak(state)])
        if self.playbook.checkpoint(state.checkpoint_id or "").say_verbatim is None:
            return [line]
        since = max(since, state.checkpoint_entered_version)
        just_said = [it.text.strip() for it in state.transcript if it.role == "assistant" and it.version > since]
        if just_said[-1:] == [line]:
            return []
        self.runtime.log.append(UtteranceEvent(role="assistant", text=line))
        return [line]

    async def lines(self, event: Map | None, since: int) -> list[str]:
        if event is None:
            return await self.runtime.start() + await self.talk(since)
        if "say" in event:
            had_ended = self.runtime.state.ended
            return await self.runtime.on_user_text(event["say"]) + ([] if had_ended else await self.talk(since))
        kind, _, name = event.get("ui_event", "silence.").partition(".")
        return [(await self.runtime.on_external(ExternalEvent(kind=kind, name=name))).prompt or ""]

    async def seen(self, exchange: Map) -> Map:
        self.exchange, self.requests = exchange, []
        since = self.runtime.log.version
        said = await self.lines(exchange["event"], since)
        state = self.runtime.state
        results = state.tool_results
        advances = [it for it in self.runtime.log.events[since:] if isinstance(it, AdvanceEvent)]
        return {
            "visited": [it.to_checkpoint for it in advances],
            "checkpoint": state.checkpoint_id,
            "has_ended": state.ended,
            "slots": [[name, slot.value] for name, slot in state.slots.items()],
            "provisional": sorted(name for name, slot in state.slots.items() if slot.status == "provisional"),
            "results": [[name, it.ok, it.status, it.data, it.status and it.error] for name, it in results.items()],
            "has_note": state.steering_note is not None,
            "said": [line for line in said if line],
            "requests": self.requests,
        }


async def hold(playbook: Playbook, exchanges: list[Map]) -> list[Map]:
    host, turns = Host(playbook), []
    for exchange in exchanges:
        try:
            turns.append(await host.seen(exchange))
        except (TypeError, ValueError, ArithmeticError) as error:
            return [*turns, {"crashed": True, "why": repr(error)}]
    return turns


async def main() -> None:
    warnings.simplefilter("ignore", SyntaxWarning)
    held = []
    for case in json.load(sys.stdin):
        playbook = Playbook.model_validate(case["playbook"])
        held.append([await hold(playbook, exchanges) for exchanges in case["dialogues"]])
    json.dump(held, sys.stdout)


asyncio.run(main())
