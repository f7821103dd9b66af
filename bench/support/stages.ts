// The two canvases that gestures are made on.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { Editor, type Point } from "../../end2end/support/index.ts";
import { type Box, middleNode } from "../features/gestures.ts";
import type { Subject } from "../flows/subjects.ts";
import type { Page } from "./browser.ts";

export interface Canvas {
  name: string;
  /** The page that shows the flow as it was generated, at that view. */
  address: (view: string) => Promise<string>;
  /** Where the middle node now stands. */
  position: (page: Page) => Promise<Point>;
}

export async function open(page: Page, address: string): Promise<void> {
  await page.goto(address, { waitUntil: "commit" });
  // Unlike a locator's polling, this costs nothing while it waits, and answers at once.
  await page.evaluate(
    () =>
      new Promise((done) => {
        const look = (): unknown => document.querySelector("[data-canvas][data-view]") && requestAnimationFrame(done);
        new MutationObserver((_, observer) => look() && observer.disconnect()).observe(document, { subtree: true, attributeFilter: ["data-view"] });
        look();
      }),
  );
}

export function turnwise(origin: string, upload: () => Promise<string>, flow: Subject): Canvas {
  let id = "";
  return {
    name: "Turnwise",
    address: async (view) => `${origin}/flows/${(id = await upload())}?view=${view}`,
    position: async (page) => JSON.parse(await new Editor(page, id).exported()).graph.nodes[middleNode(flow.nodes)].position,
  };
}

const PEER_FILES = { "react-flow.html": "text/html", "dist/react-flow.js": "text/javascript", "dist/react-flow.css": "text/css" };

/** Serves React Flow in its default and culled modes, with its canvas where ours is. */
export async function reactFlow(flow: Subject, { x, y, width, height }: Box): Promise<{ modes: Canvas[]; stop: () => void }> {
  const read = (name: string): Buffer => readFileSync(new URL(`../peers/${name}`, import.meta.url));
  const files = new Map(Object.entries(PEER_FILES).map(([name, type]) => [`/${name}`, { type, body: read(name) }]));
  files.set("/flow.json", { type: "application/json", body: Buffer.from(flow.text) });
  const server = createServer(({ url = "" }, reply) => {
    const file = files.get(url.split("?")[0]);
    reply.writeHead(file ? 200 : 404, { "content-type": file?.type ?? "text/plain" }).end(file?.body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const start = `http://127.0.0.1:${(server.address() as AddressInfo).port}/react-flow.html?box=${[x, y, width, height]}`;
  const { id }: { id: string } = JSON.parse(flow.text).graph.nodes[middleNode(flow.nodes)];
  const position = (page: Page): Promise<Point> =>
    page.locator(`.react-flow__node[data-id=${id}]`).evaluate(({ style }) => {
      const { e, f } = new DOMMatrix(style.transform);
      return { x: e, y: f };
    });
  const mode = (name: string): Canvas => ({ name: `React Flow, ${name}`, address: async (view) => `${start}&${name}&view=${view}`, position });
  return { modes: ["default", "culled"].map(mode), stop: () => server.close() };
}
