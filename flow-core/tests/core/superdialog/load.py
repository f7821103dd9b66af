"""Loads each flow text on standard input with the real package, and prints what it made of them."""

import json
import logging
import sys

from superdialog import Flow
from superdialog.cli.main import _lint_flow

logging.disable(logging.CRITICAL)


def verdict(text):
    try:
        flow = Flow.from_json_string(text) if text.startswith("{") else Flow.from_yaml_string(text)
    except Exception as refusal:
        return {"refusal": repr(refusal)}
    for node in flow.nodes:  # Empty wording and none mean the same to the runtime.
        node.instruction, node.static_text = node.instruction or None, node.static_text or None
    dangling = [issue for issue in _lint_flow(flow) if "unknown target" in issue]
    return {"model": flow.model_dump(mode="json"), "dangling": len(dangling)}


print(json.dumps([verdict(text) for text in json.load(sys.stdin)]))
