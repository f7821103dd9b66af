import type { FlowFile } from "./flows.ts";

/** A small flow in which `ask` leads to `bye`, and whose `field` of `ask` holds `wording`. */
export interface Sample extends FlowFile {
  format: string;
  field: string;
  wording: string;
}

const wording = "Ask which day suits them.";

const node = (id: string, type: string, x: number, y: number, data = {}) => ({
  id,
  type,
  position: { x, y },
  data: { label: id, type, ...data },
});

export const turing: Sample = {
  format: "Turing",
  name: "visit.chat-flow.json",
  field: "aiInstruction",
  wording,
  text: JSON.stringify(
    {
      name: "Visit",
      graph: {
        nodes: [
          node("start", "start", 0, 0),
          node("ask", "aiQuestion", 340, 0, { aiInstruction: wording, outputVariable: "day", reviewed: "007" }),
          node("bye", "end", 680, 0),
          node("later", "end", 680, 260),
        ],
        edges: [
          { id: "e1", source: "start", target: "ask" },
          { id: "e2", source: "ask", target: "bye" },
        ],
      },
    },
    null,
    2,
  ),
};

export const superDialog: Sample = {
  format: "SuperDialog",
  name: "visit.json",
  field: "instruction",
  wording,
  text: `{
    "system_prompt": "You book visits \\u2014 briefly.",
    "initial_node": "ask",
    "team": {"rate": 1.10},
    "nodes": [
        {
            "id": "ask",
            "name": "Ask",
            "instruction": "${wording}",
            "edges": [{"id": "agreed", "condition": "They name a day", "target_node_id": "bye"}]
        },
        {"id": "bye", "name": "Bye", "static_text": "See you then.", "is_final": true}
    ]
}
`,
};

export const vfdl: Sample = {
  format: "VFDL",
  name: "visit.yaml",
  field: "prompt",
  wording,
  text: `# Books a visit.
id: visit
version: "1.10"
initial_state: ask

states:
  # The only question.
  ask:
    agent:
      prompt: |
        Be brief.
        ${wording}
        Then call save_day.
      tools: [save_day]
    tools:
      save_day:
        description: 'no'   # not a bool
    transitions:
      on_tool_call:
        save_day: bye

  bye:
    agent:
      prompt: Say goodbye.
    transitions: {}
`,
};

export const samples = [turing, superDialog, vfdl];

/** A Turing flow of `size` questions in a grid. */
export function grid(size: number): FlowFile {
  const across = Math.ceil(Math.sqrt(size));
  const nodes = Array.from({ length: size }, (_, i) =>
    node(`n${i}`, i ? "aiQuestion" : "start", (i % across) * 340, Math.floor(i / across) * 200, i ? { aiInstruction: wording } : {}),
  );
  const edges = nodes.slice(1).map((_, i) => ({ id: `e${i}`, source: `n${i}`, target: `n${i + 1}` }));
  return { name: "grid.chat-flow.json", text: JSON.stringify({ name: "Grid", graph: { nodes, edges } }, null, 2) };
}
