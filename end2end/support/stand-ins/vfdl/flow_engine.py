"""Stands in for the VFDL engine: its signatures, and its check of the first state. It keeps the text that it was given."""

import re
from dataclasses import dataclass
from pathlib import Path


@dataclass
class FlowConfig:
    text: str


def load_flow(file_path: str | Path) -> FlowConfig:
    return FlowConfig(Path(file_path).read_bytes().decode())


def validate_flow(flow: FlowConfig, registered_backend_tools: set[str]) -> list[str]:
    named = re.findall(r"^initial_state: (\w+)", flow.text, re.MULTILINE)
    return [f"no state is called {name}" for name in named if f"  {name}:" not in flow.text]
