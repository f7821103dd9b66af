import io
import os
from pathlib import Path
from urllib.request import Request, urlopen
from zipfile import ZipFile

from superdialog import Flow, FlowSet

ADDRESS = "<address>"


def published_flows() -> FlowSet:
    headers = {"Authorization": "Bearer " + os.environ["TURNWISE_TOKEN"]}
    with urlopen(Request(ADDRESS, headers=headers), timeout=30) as answer:
        if answer.headers.get_content_type() == "application/zip":
            archive = ZipFile(io.BytesIO(answer.read()))
            files = {name: archive.read(name) for name in archive.namelist()}
        else:
            files = {answer.headers.get_filename(): answer.read()}
    return FlowSet({Path(name).stem: Flow.from_json_string(file.decode()) for name, file in files.items()})


flows = published_flows()
