// People who type into flows, for the benchmarks of editing together and of load.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "../../end2end/support/index.ts";
import { WebSocket } from "../../end2end/support/socket.ts";
import { type Below, seeded } from "../flows/random.ts";
import type { Subject } from "../flows/subjects.ts";
import type { Client } from "./client.ts";
import { promptsOf } from "./keys.ts";
import { IS_FULL, SEED } from "./settings.ts";

// Four keystrokes a second is about fifty words a minute. Each is sent alone, and nobody ever pauses.
const KEYS_A_SECOND = 4;
export const SECONDS = IS_FULL ? 20 : 5;

/** The wait for the next of events that come at random, `rate` times a second. */
const gap = (below: Below, rate: number): number => (-1000 / rate) * Math.log((1 + below(1e6)) / 1e6);

/** Has that many editors join the team. */
export async function recruit(owner: Client, count: number): Promise<Client[]> {
  const editors: Client[] = [];
  while (editors.length < count) editors.push(await owner.recruit(editors.length));
  return editors;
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
export async function gather(id: string, flow: Subject, clients: Client[], timed = clients.length): Promise<() => Promise<Delays>> {
  const [api, below, places] = [`/api/flows/${id}`, seeded(SEED + crowds++), promptsOf(flow)];
  const sentAt = new Map<string, number>();
  const delays: Delays = { acknowledged: [], received: [] };

  const arrive = async (client: Client, index: number) => {
    const { origin, cookie } = client;
    const socket = new WebSocket(`${origin.replace("http", "ws")}${api}/live?events=true`, { headers: { cookie }, skipUTF8Validation: true });
    const person = { index, client, socket, revision: 0, heard: 0 };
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
  const people = await Promise.all(clients.map(arrive));

  const type = async (person: (typeof people)[number], end: number): Promise<void> => {
    const own = places.filter((_, place) => place % people.length === person.index);
    let due = performance.now();
    for (let stroke = 0; (due += gap(below, KEYS_A_SECOND)) < end; stroke++) {
      await sleep(Math.max(0, due - performance.now()));
      // Each moves to another node now and then, and tells the others.
      const prompt = own[Math.floor(stroke / 20) % own.length];
      if (stroke % 20 === 0) person.socket.send(JSON.stringify({ at: { flow: 0, selected: [prompt.key], field: null } }));
      const [id, old] = [`${person.index}-${stroke}`, prompt.text];
      prompt.text += "etaoin "[below(7)];
      const edits = [{ set: { key: prompt.key, old: { text: old }, new: { text: prompt.text } } }];
      sentAt.set(id, performance.now());
      await person.client.text("POST", `${api}/edits?after=${person.revision}`, { id, edits });
      delays.acknowledged.push(performance.now() - sentAt.get(id)!);
    }
  };
  return async () => {
    const end = performance.now() + SECONDS * 1000;
    await Promise.all(people.map((person) => type(person, end)));
    await expect.poll(() => people.every(({ heard }) => heard === sentAt.size), "every edit reaches everyone").toBe(true);
    people.forEach(({ socket }) => socket.close());
    return delays;
  };
}
