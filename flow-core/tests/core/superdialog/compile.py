"""Makes seeded flows and compiles them with the real package, or has it load playbooks of ours, or times it."""

import json
import random
import re
import sys
import timeit
from typing import Any

from jinja2 import ChainableUndefined, Environment
from superdialog import Flow
from superdialog.playbook import Playbook, compile_flow, coverage_report

Data = dict[str, Any]

CONDITIONS = ["Agrees", "Asks why", "r0.success == true", "R0.success is false", "not r1.success", "r1.status = 404",
              "r0.status is 409 — route to the start", "r0.success == false — unless new", "It failed", "An error",
              "No response", "Names {{city}}"]
TEXTS = ["Ask.", "In {{city}}: {{ r0.success|default(day) }}", "On a pay.done webhook", "A timer; the lock expires",
         "webhook", "  Long: " + "word # " * 20, "One\n\ttwo \n\n", "a\r\nb"]
PROPERTIES = [{"type": "integer"}, {"type": "number", "description": "How much"}, {"enum": ["yes", 1, None]}, {}]
NOTES = {
    "TextBody": r"tool (?P<a>\S+): non-JSON", "ExitActions": r"node (?P<a>\S+): non-on",
    "FoldedScript": r"node (?P<a>\S+): static", "FoldedTools": r"node (?P<a>\S+): on_enter",
    "TooDeep": r"hit at (?P<a>\S+)", "Loop": r"suppressed: (?P<b>\S+) returns to (?P<a>\S+)",
    "ChainCycle": r"cycle at (?P<a>\S+): branch (?P<b>\S+)", "TrunkStops": r"stops at (?P<b>\S+) .target (?P<a>\S+)",
    "BranchDropped": r"branch (?P<b>\S+): target (?P<a>\S+)", "BranchForModel": r"branch (?P<a>\S+) not det",
    "NoLanding": r"at (?P<a>\S+) .via (?P<b>\S+)\) ", "NoFailureBranch": r"at (?P<a>\S+): no failure.* (?P<b>\S+)$",
    "Pipelines": "^tool-bearing", "Dispatch": "^dispatch",
}
# What each says in the graph, given these values, is what its repaired form must say.
ENV = {"shop": 'Tea "&" Co }}', "API_TOKEN": "plain"}
SLOTS = {"city": "York", "slots": ["a", "b"], "n": 4}
REPAIRED = [
    "{{shop}}, {{ shop[:3]|upper }} {{ 'x' if shop == 'y' else city }}",
    "{% set c = city|lower %}{{c}} {% set city = city ~ '!' %}{{city}}",
    "{% for s in slots if s != city %}{{loop.index}}{{s}}{% endfor %}{{s}}",
    "{% if n is odd %}{% set city = 'Hull' %}{% endif %}{{city}} {{ n is not divisibleby(3) }}",
    "{% set slots = [n] %}{{slots}} {{city}}{% raw %}{{n}}{% endraw %}",
    "{% macro m(a, b=n) %}{{a}}{{b}}{% endmacro %}{{ m(city) }}{% with k = n %}{{k}}{% endwith %}",
    "{% set ns = namespace(t=0) %}{% for i in range(n) %}{% set ns.t = ns.t + i %}{% endfor %}{{ns.t}}",
]


def random_flow(seed: int) -> Data:
    rng = random.Random(seed)
    size, is_row = (14, True) if seed % 25 == 0 else (rng.randint(3, 10), False)

    def edge(name: str, to: int, conditions: list[str]) -> Data:
        made: Data = {"id": name, "condition": rng.choice(conditions), "target_node_id": f"n{to}"}
        if rng.random() < 0.3:
            names = rng.sample(["city", "day", "size"], 2)
            made["input_schema"] = {"properties": {it: rng.choice(PROPERTIES) for it in names}, "required": names[:1]}
        return made

    def node(at: int) -> Data:
        is_router = at > 0 and (is_row or rng.random() < 0.45)
        targets = [at + 1] if is_row else [rng.randint(0, size) for _ in range(rng.choice([0, 1, 1, 2, 2, 3, 4]))]
        calls = [{"trigger": rng.choice(["on_enter"] * 4 + ["on_exit"]), "action_id": f"a{rng.randrange(2)}"}
                 for _ in range(0 if is_row and seed % 2 else rng.choice([0, 0, 1, 2]))]
        return {"id": f"n{at}", "name": f"Node {at}", "node_type": "router" if is_router else None, "actions": calls,
                "instruction": rng.choice([None, *TEXTS]), "static_text": rng.choice([None, None, "Hello {{day}}"]),
                "auto_proceed": at > 0 and rng.random() < 0.15, "is_final": not targets, "max_turns": rng.choice([None, 2]),
                "edges": [edge(f"e{index}", to, CONDITIONS) for index, to in enumerate(targets)]}

    actions = [{"id": f"a{at}", "name": rng.choice(["Get", "Refresh"]), "method": rng.choice(["GET", "POST"]),
                "url": "{{BASE}}/{{city}}", "store_response_as": f"r{at}", "timeout": rng.choice([30, 5]),
                "body": rng.choice([None, {"a": "{{day}}", "b": [1]}, "a={{day}}"]), "string_fields": ["a"][:at],
                "condition": rng.choice([None, "{{BASE}}", "{{ r0.success and day }}"])} for at in range(2)]
    anywhere = [edge(f"g{at}", rng.randint(1, size), ["Wants help", "Token gone (403)"]) for at in range(rng.randrange(3))]
    return {"system_prompt": "Serve {{city}}.", "initial_node": "n0", "nodes": [node(at) for at in range(size)],
            "actions": actions, "global_edges": anywhere, "env_vars": {"BASE": "https://example.com"}}


def kind_of(note: str) -> list[Any]:
    kind, found = next((kind, found) for kind, pattern in NOTES.items() if (found := re.search(pattern, note)))
    return [kind, [subject for _, subject in sorted(found.groupdict().items())]]


def case(data: Data) -> Data:
    flow = Flow.model_validate(data)
    try:
        playbook = compile_flow(flow)
    except ValueError:
        return {"flow": data}
    report = coverage_report(flow, playbook).model_dump()
    return report | {"flow": data, "playbook": playbook.model_dump(mode="json", exclude_defaults=True),
                     "notes": [kind_of(note) for note in report["notes"]],
                     "dropped": {name: sorted(items) for name, items in report["dropped"].items()}}


def make(count: int) -> list[Data]:
    """So many that the package compiles, those on the way that it does not, and those that it gets wrong."""
    cases: list[Data] = []
    while count:
        cases.append(case(random_flow(len(cases))))
        count -= "playbook" in cases[-1]
    for text in [*REPAIRED, "{{API_TOKEN}}"]:
        start = {"id": "s", "name": "S", "node_type": "router", "instruction": text}
        flow = {"system_prompt": "", "initial_node": "s", "nodes": [start], "env_vars": ENV}
        cases.append({"flow": flow, "says": render(text, {"shop": ENV["shop"]} | SLOTS)})
    return cases


def render(text: str, values: Data) -> str:
    return Environment(undefined=ChainableUndefined).from_string(text).render(values)


def is_sound(ours: Data) -> bool:
    playbook = Playbook.from_yaml(ours["yaml"])
    says = ours["case"].get("says")
    is_same = bool(playbook.model_dump(mode="json", exclude_defaults=True) == ours["data"])
    return is_same and (says is None or says == render(playbook.checkpoint("main.s").guidance, {"slots": SLOTS}))


asked = json.load(sys.stdin)
if "make" in asked:
    json.dump(make(asked["make"]), sys.stdout)
elif "load" in asked:
    json.dump([ours for ours in asked["load"] if not is_sound(ours)], sys.stdout)
else:
    loaded = Flow.model_validate(asked["time"])
    json.dump(timeit.repeat(lambda: compile_flow(loaded), number=1, repeat=asked["rounds"]), sys.stdout)
