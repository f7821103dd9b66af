import os
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import Request, urlopen

from vfdl.flow_engine import FlowConfig, load_flow, validate_flow

ADDRESS = "<address>"


def published_flow() -> FlowConfig:
    headers = {"Authorization": "Bearer " + os.environ["TURNWISE_TOKEN"]}
    with urlopen(Request(ADDRESS, headers=headers), timeout=30) as answer, TemporaryDirectory() as folder:
        file = Path(folder, "flow.yaml")
        file.write_bytes(answer.read())
        loaded = load_flow(file)
    if faults := validate_flow(loaded, set()):
        raise ValueError("; ".join(faults))
    return loaded


flow = published_flow()
