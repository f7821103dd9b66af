// Times how long an edit takes to reach everyone else on a busy flow. It judges nothing: see docs/performance.md.
import { once } from "node:events";
import { Agent, request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocket } from "../end2end/support/socket.ts";
import { PASSWORD, expect, test } from "../end2end/support/team.ts";
import { generated } from "./flows.ts";
import { type Below, seeded } from "./random.ts";

// Four keystrokes a second is about fifty words a minute. Each is sent alone, and nobody ever pauses.
const { PEOPLE = "50", NODES = "1000", SECONDS = "20", KEYS_A_SECOND = "4", SEED = "1" } = process.env;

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

/** With Node's plainest client, which takes the least processor time from the server. */
function post(address: string, cookie: string, body: object): Promise<{ text: string; cookie: string }> {
  return new Promise((resolve, reject) => {
    const sent = request(address, { method: "POST", agent, headers: { cookie } }, (reply) => {
      let text = "";
      const cookie = reply.headers["set-cookie"]?.[0].split(";")[0] ?? "";
      reply.setEncoding("utf8").on("data", (chunk: string) => (text += chunk));
      reply.on("end", () => (reply.statusCode! < 300 ? resolve({ text, cookie }) : reject(new Error(text))));
    });
    sent.on("error", reject).end(JSON.stringify(body));
  });
}

/** The wait for the next of events that come at random, `rate` times a second. */
const gap = (below: Below, rate: number): number => (-1000 / rate) * Math.log((1 + below(1e6)) / 1e6);

const flow = generated(Number(NODES), Number(SEED));

function percentiles(times: number[]): object {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (share: number): number => Math.round(sorted[Math.floor((sorted.length - 1) * share)] * 10) / 10;
  return { "p50, ms": at(0.5), "p95, ms": at(0.95), "p99, ms": at(0.99), "most, ms": at(1) };
}

/** Brings everyone into the flow. What it returns has them type, and gives the time from each sending to each receipt. */
async function gather(origin: string, id: string, invite: (role: "editor") => Promise<string>): Promise<() => Promise<number[]>> {
  const api = `${origin}/api/flows/${id}`;
  const [below, places] = [seeded(Number(SEED)), prompts(flow.text, flow.field)];
  const sentAt = new Map<string, number>();
  const delays: number[] = [];

  const arrive = async (index: number) => {
    const secret = new URL(await invite("editor")).hash.slice(1);
    const account = { secret, name: `Editor ${index}`, sign_in_name: `editor${index}`, password: PASSWORD };
    const { cookie } = await post(`${origin}/api/sign-in/join`, "", account);
    const socket = new WebSocket(`${api.replace("http", "ws")}/live?events=true`, { headers: { cookie } });
    const person = { index, cookie, socket, revision: 0 };
    socket.on("message", (data: Buffer) => {
      const { commit }: { commit?: { id: string; revision: number } } = JSON.parse(data.toString());
      if (!commit) return;
      person.revision = commit.revision;
      if (!commit.id.startsWith(`${index}-`)) delays.push(performance.now() - sentAt.get(commit.id)!);
    });
    await once(socket, "message");
    return person;
  };
  const people: Awaited<ReturnType<typeof arrive>>[] = [];
  for (let index = 0; index < Number(PEOPLE); index++) people.push(await arrive(index));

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
      await post(`${api}/edits?after=${person.revision}`, person.cookie, { id, edits });
    }
  };
  return async () => {
    const end = performance.now() + Number(SECONDS) * 1000;
    await Promise.all(people.map((person) => type(person, end)));
    await expect.poll(() => delays.length, "every edit reaches everyone else").toBe(sentAt.size * (people.length - 1));
    people.forEach(({ socket }) => socket.close());
    console.log(`${people.length} people made ${sentAt.size} edits to ${NODES} nodes in ${SECONDS} s`);
    return delays;
  };
}

test("an edit reaches the others", async ({ server, upload, invite }) => {
  const type = await gather(server.origin, await upload(flow), invite);
  console.table({ "sent to received": percentiles(await type()) });
});

test("a page keeps painting while they all type", async ({ server, edit, invite, page }) => {
  const editor = await edit(flow, `node=${flow.node}`);
  const type = await gather(server.origin, editor.id, invite);
  const watch = (ms: number): Promise<number[]> =>
    new Promise((done) => {
      const times: number[] = [];
      const frame = (now: number): unknown =>
        times.push(now) && now - times[0] < ms ? requestAnimationFrame(frame) : done(times.slice(1).map((time, i) => time - times[i]));
      requestAnimationFrame(frame);
    });
  const [frames] = await Promise.all([page.evaluate(watch, Number(SECONDS) * 1000), type()]);
  await expect(editor.field(flow.field)).toHaveValue(JSON.parse(await editor.stored()).graph.nodes[2].data[flow.field]);
  console.table({ "between frames": percentiles(frames) });
});
