// People who type into flows, for the benchmarks of editing together and of load.
import { once } from "node:events";
import { Agent, request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocket } from "../end2end/support/socket.ts";
import { PASSWORD, expect } from "../end2end/support/team.ts";
import type { Subject } from "./flows.ts";
import { type Below, seeded } from "./random.ts";

// Four keystrokes a second is about fifty words a minute. Each is sent alone, and nobody ever pauses.
export const { SECONDS = "20", KEYS_A_SECOND = "4", SEED = "1" } = process.env;

interface Prompt {
  key: number;
  text: string;
}

/** An import numbers a file's entries in the order of its text. */
function prompts(file: string, field: string): Prompt[] {
  const found: Prompt[] = [];
  let next = 0;
  const visit = ([name, value]: [string, unknown]): void => {
    const key = next++;
    if (name === field && typeof value === "string") found.push({ key, text: value });
    if (value instanceof Object) Object.entries(value).forEach(visit);
  };
  visit(["", JSON.parse(file)]);
  return found;
}

const agent = new Agent({ keepAlive: true, noDelay: true });

/** With Node's plainest client, which takes the least processor time from the server. With a body it is a POST. */
export function call(address: string, cookie: string, body?: object): Promise<{ text: string; cookie: string }> {
  return new Promise((resolve, reject) => {
    const sent = request(address, { method: body ? "POST" : "GET", agent, headers: { cookie } }, (reply) => {
      let text = "";
      const cookie = reply.headers["set-cookie"]?.[0].split(";")[0] ?? "";
      reply.setEncoding("utf8").on("data", (chunk: string) => (text += chunk));
      reply.on("end", () => (reply.statusCode! < 300 ? resolve({ text, cookie }) : reject(new Error(text))));
    });
    sent.on("error", reject).end(body && JSON.stringify(body));
  });
}

/** The wait for the next of events that come at random, `rate` times a second. */
const gap = (below: Below, rate: number): number => (-1000 / rate) * Math.log((1 + below(1e6)) / 1e6);

export function percentiles(times: number[]): object {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (share: number): number => Math.round(sorted[Math.floor((sorted.length - 1) * share)] * 10) / 10;
  return { "p50, ms": at(0.5), "p95, ms": at(0.95), "p99, ms": at(0.99), "most, ms": at(1) };
}

/** Has that many editors join the team, and returns their cookies. */
export async function recruit(origin: string, count: number, invite: (role: "editor") => Promise<string>): Promise<string[]> {
  const cookies: string[] = [];
  for (let index = 0; index < count; index++) {
    const secret = new URL(await invite("editor")).hash.slice(1);
    const account = { secret, name: `Editor ${index}`, sign_in_name: `editor${index}`, password: PASSWORD };
    cookies.push((await call(`${origin}/api/sign-in/join`, "", account)).cookie);
  }
  return cookies;
}

/** In milliseconds from the sending of each edit. */
export interface Delays {
  acknowledged: number[];
  /** By each of the others who are timed. */
  received: number[];
}

/** So that each has a rhythm of its own. */
let crowds = 0;

const COMMIT = Buffer.from('{"commit":{"revision":');

/**
 * Brings people into a flow that has just been imported. What it returns has them type. Everyone is sent every edit,
 * but only the first `timed` read more than its revision, since reading takes processor time from the server.
 */
export async function gather(api: string, flow: Subject, cookies: string[], timed = cookies.length): Promise<() => Promise<Delays>> {
  const [below, places] = [seeded(Number(SEED) + crowds++), prompts(flow.text, flow.field)];
  const sentAt = new Map<string, number>();
  const delays: Delays = { acknowledged: [], received: [] };

  const arrive = async (cookie: string, index: number) => {
    const socket = new WebSocket(`${api.replace("http", "ws")}/live?events=true`, { headers: { cookie }, skipUTF8Validation: true });
    const person = { index, cookie, socket, revision: 0, heard: 0 };
    socket.on("message", (data: Buffer) => {
      if (data.length < COMMIT.length || COMMIT.compare(data, 0, COMMIT.length)) return;
      person.revision = parseInt(data.toString("latin1", COMMIT.length, COMMIT.length + 12));
      person.heard++;
      if (index >= timed) return;
      const { id }: { id: string } = JSON.parse(data.toString()).commit;
      if (!id.startsWith(`${index}-`)) delays.received.push(performance.now() - sentAt.get(id)!);
    });
    await once(socket, "message");
    return person;
  };
  const people = await Promise.all(cookies.map(arrive));

  const type = async (person: (typeof people)[number], end: number): Promise<void> => {
    const own = places.filter((_, place) => place % people.length === person.index);
    let due = performance.now();
    for (let stroke = 0; (due += gap(below, Number(KEYS_A_SECOND))) < end; stroke++) {
      await sleep(Math.max(0, due - performance.now()));
      // Each moves to another node now and then, and tells the others.
      const prompt = own[Math.floor(stroke / 20) % own.length];
      if (stroke % 20 === 0) person.socket.send(JSON.stringify({ at: { flow: 0, selected: [prompt.key], field: null } }));
      const [id, old] = [`${person.index}-${stroke}`, prompt.text];
      prompt.text += "etaoin "[below(7)];
      const edits = [{ set: { key: prompt.key, old: { text: old }, new: { text: prompt.text } } }];
      sentAt.set(id, performance.now());
      await call(`${api}/edits?after=${person.revision}`, person.cookie, { id, edits });
      delays.acknowledged.push(performance.now() - sentAt.get(id)!);
    }
  };
  return async () => {
    const end = performance.now() + Number(SECONDS) * 1000;
    await Promise.all(people.map((person) => type(person, end)));
    await expect.poll(() => people.every(({ heard }) => heard === sentAt.size), "every edit reaches everyone").toBe(true);
    people.forEach(({ socket }) => socket.close());
    return delays;
  };
}
