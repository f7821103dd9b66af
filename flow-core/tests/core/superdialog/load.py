"""Loads each flow text on standard input with the real package, and prints what it made of them."""

import asyncio
import json
import logging
import sys

from jinja2 import Environment, TemplateSyntaxError
from superdialog import Flow
from superdialog.cli.main import _lint_flow
from superdialog.machine.adapters.toolcall_adapter import ToolCallAdapter, _descriptors_to_openai_tools
from superdialog.machine.machine import DialogStateMachine

logging.disable(logging.CRITICAL)


def tools(text):
    flow = Flow.from_json_string(text)
    machine = asyncio.run(DialogStateMachine.from_flow(flow, adapter=ToolCallAdapter()))
    offered = {node.id: machine.get_tools_for_node(node) for node in flow.nodes if not node.is_final}
    return {id: [tool["function"] for tool in _descriptors_to_openai_tools(own)] for id, own in offered.items()}


def compiles(template):
    try:
        return bool(Environment().from_string(template))
    except TemplateSyntaxError:
        return False


def is_decided(condition):
    return ToolCallAdapter()._condition_to_jinja(condition) is not None


QUESTIONS = {"tools": tools, "compiles": compiles, "is_decided": is_decided}


def verdict(text):
    """`text` is a flow, or the name of a question and, after a space, what it is about."""
    question, _, subject = text.partition(" ")
    if question in QUESTIONS:
        return QUESTIONS[question](subject)
    try:
        flow = Flow.from_json_string(text) if text.startswith("{") else Flow.from_yaml_string(text)
    except Exception as refusal:
        return {"refusal": repr(refusal)}
    for node in flow.nodes:  # Empty wording and none mean the same to the runtime.
        node.instruction, node.static_text = node.instruction or None, node.static_text or None
    issues = _lint_flow(flow)
    dangling = [issue for issue in issues if "unknown target" in issue]
    return {"model": flow.model_dump(mode="json"), "dangling": len(dangling), "issues": issues}


print(json.dumps([verdict(text) for text in json.load(sys.stdin)]))
