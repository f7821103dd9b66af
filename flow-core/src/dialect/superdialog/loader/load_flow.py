import os
from urllib.request import Request, urlopen

from superdialog import Flow

ADDRESS = "<address>"


def published_flow() -> Flow:
    headers = {"Authorization": "Bearer " + os.environ["TURNWISE_TOKEN"]}
    with urlopen(Request(ADDRESS, headers=headers), timeout=30) as answer:
        return Flow.from_json_string(answer.read().decode("utf-8-sig"))


flow = published_flow()
