// A Turing flow in React Flow, set up as its own guide to performance advises, with cards like ours and nothing else.
// The query has `view=X,Y,ZOOM`, the canvas's `box=X,Y,WIDTH,HEIGHT`, and perhaps `culled`.
import { Background, type Edge, Handle, type Node, type NodeProps, Position, ReactFlow, type Viewport } from "@xyflow/react";
import "@xyflow/react/dist/style.css";
import { type ReactElement, memo } from "react";
import { createRoot } from "react-dom/client";

type Step = Node<{ label: string; aiInstruction?: string; conditionExpression?: string; outputVariable?: string }>;

const EXITS: Record<string, (string | undefined)[]> = { start: [undefined], aiQuestion: [undefined], condition: ["yes", "no"], end: [] };

const Card = memo(
  ({ id, type, data }: NodeProps<Step>): ReactElement => (
    <div className="card" data-node={id}>
      <Handle type="target" position={Position.Left} />
      <header>{data.label}</header>
      <p>{data.aiInstruction ?? data.conditionExpression}</p>
      {data.outputVariable && <div>→ {data.outputVariable}</div>}
      {EXITS[type].map((exit) => (
        <div className="exit" key={exit ?? ""}>
          {exit ?? "Next"}
          <Handle type="source" id={exit} position={Position.Right} />
        </div>
      ))}
    </div>
  ),
);

const query = new URLSearchParams(location.search);
const [x, y, zoom] = query.get("view")!.split(",").map(Number);
const [left, top, width, height] = query.get("box")!.split(",").map((length) => `${length}px`);
const canvas = document.querySelector<HTMLElement>("[data-canvas]")!;
Object.assign(canvas.style, { left, top, width, height });

const publish = ({ x, y, zoom }: Viewport): void => canvas.setAttribute("data-view", `${x},${y},${zoom}`);

/** Edges are drawn last, once the cards have been measured. */
function publishWhenPainted(): void {
  requestAnimationFrame(() => (canvas.querySelector(".react-flow__edge") ? publish({ x, y, zoom }) : publishWhenPainted()));
}

const { graph }: { graph: { nodes: Step[]; edges: Edge[] } } = await (await fetch("flow.json")).json();
// Given their sizes, it need not draw the cards that it culls even once.
const nodes = graph.nodes.map((node) => ({ ...node, initialWidth: 240, initialHeight: 140 }));

createRoot(canvas).render(
  <ReactFlow
    defaultNodes={nodes}
    defaultEdges={graph.edges}
    nodeTypes={Object.fromEntries(Object.keys(EXITS).map((type) => [type, Card]))}
    defaultViewport={{ x, y, zoom }}
    minZoom={0.01}
    onlyRenderVisibleElements={query.has("culled")}
    onInit={publishWhenPainted}
    onMoveEnd={(_, viewport) => publish(viewport)}
  >
    <Background />
  </ReactFlow>,
);
