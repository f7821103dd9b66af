// Scenes and gestures on a canvas, ours or React Flow's. They use only real mouse events and the canvas's `data-view`.
import { type Point, expect } from "../../end2end/support/index.ts";
import { PITCH, gridPosition } from "../flows/formats.ts";
import { type Page, nextFrame } from "../support/browser.ts";

export interface Box extends Point {
  width: number;
  height: number;
}

export interface View extends Point {
  zoom: number;
}

/** How many input events a gesture has. */
export const EVENTS = 40;
/** From a card's corner to a place on its header. */
const HEADER = { x: 110, y: 18 };

/** The index of the node in the middle of the grid. */
export function middleNode(nodes: number): number {
  const across = Math.ceil(Math.sqrt(nodes));
  return Math.floor(nodes / across / 2) * across + Math.floor(across / 2);
}

/** The zoom of each scene, for a canvas and a number of nodes. */
export const SCENES: Record<string, (box: Box, nodes: number) => number> = {
  close: () => 1,
  overview: ({ width, height }, nodes) => Math.min(width / PITCH.x, height / PITCH.y) / (Math.ceil(Math.sqrt(nodes)) + 2),
};

/** The view that has the middle node's header at the middle of the canvas, where every gesture starts. */
export function viewOf(zoom: number, { width, height }: Box, nodes: number): string {
  const { x, y } = gridPosition(middleNode(nodes), nodes);
  return [width / 2 - (x + HEADER.x) * zoom, height / 2 - (y + HEADER.y) * zoom, zoom].join();
}

export interface Stage {
  page: Page;
  box: Box;
  /** Where the middle node stands in the flow. */
  position: () => Promise<Point>;
}

export interface Gesture {
  name: string;
  make: (stage: Stage) => Promise<void>;
  /** How far the gesture has got: it must change this by `least` or more. */
  effect: (stage: Stage) => Promise<number>;
  least: number;
}

async function view({ page }: Stage): Promise<View> {
  const [x, y, zoom] = (await page.locator("[data-canvas]").getAttribute("data-view"))!.split(",").map(Number);
  return { x, y, zoom };
}

/** Chromium hands a move to the page as a frame starts, and answers only then, so each has a frame of its own. */
async function sweep({ page, box }: Stage, button: "left" | "middle"): Promise<void> {
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  await page.mouse.move(x, y);
  await page.mouse.down({ button });
  for (let step = 1; step <= EVENTS; step++) await page.mouse.move(x + 5 * step, y + 3 * step);
  await page.mouse.up({ button });
}

async function zoomIn({ page }: Stage): Promise<void> {
  await page.keyboard.down("Control");
  for (let step = 0; step < EVENTS; step++) {
    await page.mouse.wheel(0, -3);
    await nextFrame(page);
  }
  await page.keyboard.up("Control");
}

export const GESTURES: Gesture[] = [
  { name: "Drag", make: (stage) => sweep(stage, "left"), effect: async ({ position }) => (await position()).x, least: 150 },
  { name: "Pan", make: (stage) => sweep(stage, "middle"), effect: async (stage) => (await view(stage)).x, least: 150 },
  { name: "Zoom", make: zoomIn, effect: async (stage) => Math.log((await view(stage)).zoom), least: 0.05 },
];

/** Makes the gesture within `measure`, until its end is painted, and proves its effect. */
export async function perform<T>({ name, make, effect, least }: Gesture, stage: Stage, measure: (work: () => Promise<void>) => Promise<T>): Promise<T> {
  const before = await effect(stage);
  const measured = await measure(async () => {
    await make(stage);
    await nextFrame(stage.page);
    await nextFrame(stage.page);
  });
  await expect.poll(async () => (await effect(stage)) - before, `${name} has an effect`).toBeGreaterThan(least);
  return measured;
}
