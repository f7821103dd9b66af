// The HTTP API's features, as one flow's life from import to conversation. A new one is one row of `REQUESTS`.
import { expect } from "../../end2end/support/index.ts";
import { type Subject, reworded } from "../flows/subjects.ts";
import type { Client } from "../support/client.ts";
import { mustHave } from "../support/figures.ts";
import { promptsOf } from "../support/keys.ts";
import { TARGETS } from "./targets.ts";

/** What the rows share. Only the requests made through `timed` count. */
export interface Life {
  flow: Subject;
  timed: Client;
  owner: Client;
  /** Another editor, whose requests count too. */
  colleague: Client;
  /** The flow's address, once it is imported. */
  at: string;
}

export interface Request {
  name: string;
  on?: (flow: Subject) => boolean;
  /** Later rows need what it does, so it is run even if it is not asked for. */
  isNeeded?: true;
  /** Throws unless the server has done the job. */
  run: (life: Life) => Promise<unknown>;
}

const isSound = ({ isFaulty }: Subject): boolean => !isFaulty;
const summary = ({ owner, at }: Life): Promise<{ revision: number; published: number }> => owner.json("GET", at);
const stored = ({ owner, at }: Life): Promise<string> => owner.text("GET", `${at}/export`);

const reading = (name: string, path: string, wanted: (flow: Subject) => string, on?: Request["on"]): Request => ({
  name,
  on,
  run: async ({ timed, at, flow }) => mustHave(await timed.text("GET", `${at}/${path}`), wanted(flow)),
});

export const REQUESTS: Request[] = [
  {
    name: "import",
    isNeeded: true,
    run: async (life) => (life.at = `/api/flows/${(await life.timed.json("POST", `/api/flows/import?filename=${life.flow.name}`, life.flow.text)).id}`),
  },
  reading("open", "draft", ({ last }) => last),
  { name: "export, unedited", run: async ({ timed, at, flow }) => expect((await timed.text("GET", `${at}/export`)) === flow.text).toBe(true) },
  reading("problems", "problems", ({ isFaulty }) => (isFaulty ? "unknown-target" : '"findings"')),
  reading("thumbnail", "thumbnail.svg", () => "</svg>"),
  reading("diagram", "diagram?format=svg", () => "</svg>"),
  // The command line's part has every target.
  ...TARGETS.filter((target) => !target.includes("-")).map((target) => reading(`export to ${target}`, `export?to=${target}`, ({ last }) => last, isSound)),
  reading("coverage report", "conversion?to=playbook", () => '"carried"', isSound),
  {
    name: "20 edits",
    on: ({ name }) => name.endsWith(".json"),
    run: async (life) => {
      const [{ key, text }] = promptsOf(life.flow);
      for (let typed = 0; typed < 20; typed++) {
        const [old, now] = [typed, typed + 1].map((count) => ({ text: text + "!".repeat(count) }));
        await life.timed.json("POST", `${life.at}/edits`, { id: `edit-${typed}`, edits: [{ set: { key, old, new: now } }] });
      }
      mustHave(await stored(life), "!".repeat(20));
    },
  },
  {
    name: "replace the source, all reworded",
    isNeeded: true,
    run: async (life) => {
      await life.timed.text("PUT", `${life.at}/source?revision=${(await summary(life)).revision}`, reworded(life.flow, "Gladly"));
      mustHave(await stored(life), "Gladly");
    },
  },
  reading("compare", "compare?from=1&to=draft", () => "Gladly"),
  reading("blame", "blame", () => '"by"'),
  { name: "name a version", run: async ({ timed, at }) => expect(await timed.json("POST", `${at}/versions`, { name: "Kept" })).toMatchObject({ name: "Kept" }) },
  reading("list versions", "versions", () => '"number":2'),
  reading("export a version", "versions/1/export", ({ last }) => last),
  {
    name: "comment",
    run: async ({ timed, at }) => mustHave(await timed.text("POST", `${at}/threads`, { anchor: { kind: "flow", key: 0 }, comment: { id: "first", text: "Shorter?" } }), "Shorter?"),
  },
  {
    name: "store and run tests",
    on: isSound,
    run: async ({ timed, at }) => {
      const tests = Array.from({ length: 200 }, (_, number) => ({ name: `Opens ${number}`, expect: { ended: false } }));
      await timed.text("PUT", `${at}/tests`, { tests });
      expect(await timed.json("GET", `${at}/test-results`)).toMatchObject({ tests: 200, failures: [] });
    },
  },
  reading("proposal", "proposal", () => '"differs":true'),
  {
    name: "review: request, approve, publish",
    on: isSound,
    run: async (life) => {
      const { timed, colleague, at } = life;
      const { review, against } = await timed.json("POST", `${at}/reviews`, { revision: (await summary(life)).revision });
      const seen = { version: review.version, against };
      await colleague.text("POST", `${at}/reviews/${review.number}/verdicts`, { ...seen, verdict: "approve", note: "" });
      await timed.text("POST", `${at}/reviews/${review.number}/publish`, seen);
      expect((await summary(life)).published).toBe(review.version);
    },
  },
  reading("fetch what is published", "published", ({ last }) => last),
  {
    name: "conversation",
    on: isSound,
    run: async ({ timed, at, flow }) => {
      let step = await timed.json("POST", `${at}/conversations`, {});
      for (const event of flow.events) step = await timed.json("POST", `${at}/conversations/${step.id}/events`, event);
      expect(step).toMatchObject({ number: flow.events.length, variables: flow.isReal ? {} : { answer_1: "yes" } });
    },
  },
  {
    name: "restore a version",
    run: async (life) => {
      await life.timed.text("POST", `${life.at}/versions/1/restore`);
      expect((await stored(life)) === life.flow.text).toBe(true);
    },
  },
  { name: "duplicate", run: async ({ timed, at }) => expect(at).not.toContain((await timed.json("POST", `${at}/duplicate`)).id ?? "") },
  {
    name: "delete for ever",
    run: async ({ timed, owner, at }) => {
      for (const address of [at, `${at}?forever=true`]) await timed.text("DELETE", address);
      await expect(owner.text("GET", at)).rejects.toThrow("404");
    },
  },
];
