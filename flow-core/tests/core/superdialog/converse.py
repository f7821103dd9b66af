"""Has the real package hold the recorded conversations on standard input, and prints what it did in each turn.

Nothing leaves the process: the model's client and the HTTP client are stand-ins that answer from the recording.
With `is_timed`, the judge is the recording itself, so that no time goes on building prompts.
"""

import asyncio
import contextlib
import copy
import functools
import gc
import io
import json
import logging
import sys
import time
import warnings
from collections.abc import AsyncIterator
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

import httpx
from superdialog import Flow
from superdialog.flow.models import FlowNode
from superdialog.machine.adapters import toolcall_adapter
from superdialog.machine.machine import DialogStateMachine
from superdialog.machine.models import CriteriaResult

Map = dict[str, Any]

STAY = "__stay_on_node__"
# Ends an instruction that stands in for a model's words.
DESCRIBED = "\0"


class Exchange:
    """The answers for one event, and what has been asked so far."""

    current: "Exchange"

    def __init__(self, recorded: Map, edge_ids: set[str]) -> None:
        self.edge_ids = edge_ids
        self.event: Map = recorded["event"] or {}
        self.words: str | None = recorded["words"]
        self.verdicts: list[Map] = recorded["verdicts"]
        self.responses: list[Map] = recorded["responses"]
        self.verdict: Map = {}
        self.offered: list[list[Any]] = []
        self.requests: list[list[Any]] = []

    def next_verdict(self) -> Map:
        self.verdict = self.verdicts.pop(0) if self.verdicts else {"choice": {"id": STAY, "values": {}}}
        return self.verdict


class Server:
    """Stands in for `httpx.AsyncClient`."""

    def __init__(self, timeout: float) -> None:
        self.timeout = timeout

    async def __aenter__(self) -> "Server":
        return self

    async def __aexit__(self, *_: object) -> None:
        return None

    async def request(self, method: str, url: str, headers: dict[str, str], **body: Any) -> SimpleNamespace:
        try:
            encoded = httpx.Request(method, "http://localhost", **body)
        except ValueError as error:  # Its words depend on the version of Python.
            raise ValueError("the body has a number that JSON cannot hold") from error
        if "content-type" in encoded.headers and "content-type" not in map(str.lower, headers):
            headers = {**headers, "Content-Type": encoded.headers["content-type"]}
        Exchange.current.requests.append([method, url, list(headers.items()), encoded.content.decode(), self.timeout])
        mock = Exchange.current.responses.pop(0)
        if mock["outcome"] == "timeout" or (mock["outcome"] == "failure" and "status" not in mock):
            raise httpx.TransportError(mock.get("body", "timed out"))
        data = mock.get("body", "")
        return SimpleNamespace(
            status_code=mock.get("status", 200),
            headers=httpx.Headers(mock.get("headers", {})),
            text=data,
            json=lambda: json.loads(data) if isinstance(data, str) else data,
        )


async def complete(tools: list[Map], **_: object) -> AsyncIterator[SimpleNamespace]:
    """Stands in for a model that streams one tool call."""
    offered: dict[str, list[Any]] = {}
    for tool in (tool["function"] for tool in tools):
        if tool["name"] in Exchange.current.edge_ids:
            offered.setdefault(tool["name"], [tool["name"], tool["description"], tool["parameters"].get("required")])
    Exchange.current.offered.append(list(offered.values()))
    choice = Exchange.current.next_verdict()["choice"]
    call = SimpleNamespace(function=SimpleNamespace(name=choice["id"], arguments=json.dumps(choice["values"])))

    async def chunks() -> AsyncIterator[SimpleNamespace]:
        yield SimpleNamespace(choices=[SimpleNamespace(delta=SimpleNamespace(tool_calls=[call]), finish_reason=None)])

    return chunks()


def chosen(node: FlowNode, name: str, values: Map) -> CriteriaResult:
    reply = values.pop("brief_response", None) if name == STAY else None
    edge = None if name == STAY else name
    return CriteriaResult(node_id=node.id, recommended_edge_id=edge, extracted_slots=values, response=reply)


class Adapter(toolcall_adapter.ToolCallAdapter):
    is_timed = False
    has_stayed_silently = False

    async def evaluate_criteria(
        self, node: FlowNode, history: list[Map], userdata: Map, silent: bool = False
    ) -> CriteriaResult:
        exchange = Exchange.current
        exchange.verdict = {}
        # A silent judge that stays is asked again, and has not changed its mind.
        if self.has_stayed_silently:
            self.has_stayed_silently = False
            return CriteriaResult(node_id=node.id)
        if "tool" in exchange.event and not silent:
            result = chosen(node, exchange.event["tool"], exchange.event.get("args", {}))
        elif self.is_timed:
            choice = exchange.next_verdict()["choice"]
            result = chosen(node, choice["id"], choice["values"])
        else:
            result = await super().evaluate_criteria(node, history, userdata, silent)
        self.has_stayed_silently = silent and not result.recommended_edge_id
        result.all_required_met = exchange.verdict.get("criteria", "met") == "met"
        result.user_insisting = exchange.verdict.get("criteria") == "insisting"
        result.response = result.response or exchange.verdict.get("reply")
        return result

    async def _generate_via_llm(self, instruction: str, history: list[Map], node_id: str = "") -> str:
        words = Exchange.current.words
        return instruction + DESCRIBED if words is None else words


async def respond(machine: DialogStateMachine, event: Map) -> str:
    if not event:
        await machine.fire_initial_on_enter()
        return await machine._generate_node_response(machine.current_node)
    if "set" in event:
        machine.context.userdata.update(event["set"])
        return ""
    return (await machine.process_turn(event.get("say", ""))).response


async def hold(flow: Flow, dialogue: Map, adapter: Adapter) -> Map:
    machine = adapter._machine = await DialogStateMachine.from_flow(flow, adapter=adapter)
    machine.context.userdata.update(dialogue["variables"])
    edge_ids = {edge.id for edges in [flow.global_edges, *(node.edges for node in flow.nodes)] for edge in edges}
    seen: list[Any] = []
    seconds = 0.0
    for recorded in dialogue["exchanges"]:
        exchange = Exchange.current = Exchange(recorded, edge_ids)
        taken, began = len(machine.context.transition_log), time.perf_counter()
        try:
            said = await respond(machine, exchange.event)
        except Exception:
            seen.append("fault")
            break
        seconds += time.perf_counter() - began if exchange.event else 0.0
        seen.append(
            {
                "node": machine.state,
                "has_ended": machine.is_complete,
                "edges": [[move.edge_id, move.to_node] for move in machine.context.transition_log[taken:]],
                "said": said.strip(),
                "requests": exchange.requests,
                "offered": exchange.offered,
                "variables": list(machine.context.userdata.items()),
            }
        )
    return {"seen": seen, "seconds": seconds}


async def hold_all(case: Map, is_timed: bool) -> list[Map]:
    flow = Flow.from_json_string(case["flow"])
    compiled = functools.cache(Adapter()._jinja_env.from_string)
    held = []
    for dialogue in case["dialogues"]:
        adapter = Adapter(environment_variables=flow.environment_variables)
        adapter.is_timed = is_timed
        if not is_timed:  # The package compiles a template each time that it renders it.
            setattr(adapter._jinja_env, "from_string", compiled)
        with contextlib.redirect_stdout(io.StringIO()):
            held.append(await hold(flow, dialogue, adapter))
    return held


async def main(order: Map) -> list[list[Map]]:
    model = SimpleNamespace(base_url="", chat=SimpleNamespace(completions=SimpleNamespace(create=complete)))
    connect = patch.object(toolcall_adapter, "_make_openai_client", lambda: model)
    with connect, patch.object(httpx, "AsyncClient", Server):
        if order["is_timed"]:  # Neither first imports nor collecting this script's input is part of a turn.
            for case in order["cases"]:
                await hold_all(copy.deepcopy(case), True)
            gc.collect()
            gc.freeze()
        return [await hold_all(case, order["is_timed"]) for case in order["cases"]]


logging.disable(logging.CRITICAL)
warnings.simplefilter("ignore")
print(json.dumps(asyncio.run(main(json.load(sys.stdin)))))
