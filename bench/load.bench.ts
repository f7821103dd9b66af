// One server under a company's load: many flows, many people, and then nobody.
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "../end2end/support/index.ts";
import { generated } from "./flows/subjects.ts";
import { Client } from "./support/client.ts";
import { SECONDS, gather, recruit } from "./support/crowd.ts";
import { type Row, report } from "./support/figures.ts";
import { megabytes, processorTime } from "./support/processes.ts";
import { IS_FULL } from "./support/settings.ts";
import { percentiles } from "./support/statistics.ts";

const [FLOWS, PEOPLE, IDLE_SECONDS] = IS_FULL ? [10_000, 200, 50] : [2000, 50, 0];
/** Of the one flow that everyone shares, and of those over which people are spread. */
const [SHARED_NODES, SMALL_NODES] = [1000, 100];

async function timed(what: string, rounds: number, work: () => Promise<unknown>, before?: () => Promise<unknown>): Promise<Row> {
  const times: number[] = [];
  while (times.length < rounds) {
    await before?.();
    const began = performance.now();
    await work();
    times.push(performance.now() - began);
  }
  return { What: what, ...percentiles(times) };
}

test("the list, editing and memory under load", async ({ server, page }) => {
  await server.kill();
  server.database = process.env.DATABASE ?? "";
  await server.start();
  const { pid } = server;
  const reportMemory = (when: string): Promise<void> =>
    report("Load: memory", [{ When: when, "Resident, MB": megabytes(pid, "VmRSS"), "Of which not from files, MB": megabytes(pid, "RssAnon") }]);
  await reportMemory("Fresh");
  await page.request.get(server.signInLink);
  const owner = new Client(server.origin, (await page.context().cookies()).map(({ name, value }) => `${name}=${value}`).join("; "));

  const tiny = JSON.parse(generated(8).text);
  let made = 0;
  const store = async (): Promise<void> => {
    while (made < FLOWS) await owner.text("POST", `/api/flows/import?filename=flow-${++made}.json`, { ...tiny, name: `Flow ${made}` });
  };
  await Promise.all([store(), store()]);
  const list = (): Promise<string> => owner.text("GET", "/api/flows");
  const first = await timed("The whole list, the first time", 1, list);
  const old: string[] = JSON.parse(await list()).map(({ id }: { id: string }) => `/api/flows/${id}`);
  expect(old).toHaveLength(FLOWS);
  // Until then each of the flows that have just been stored counts as a change.
  await sleep(1500);
  const [search, tiles] = [page.getByRole("searchbox"), page.locator(".tile-name")];
  await report(`Load: a list of ${FLOWS} flows`, [
    first,
    await timed("The whole list", 40, list),
    await timed("After a flow is renamed", 20, list, () => owner.text("PATCH", old.pop()!, { name: "Renamed" })),
    await timed("After an old one is binned", 5, list, () => owner.text("DELETE", old.pop()!)),
    await timed("The home page, to its first flow", 3, () => page.goto("/").then(() => tiles.first().waitFor())),
    await timed("A search on it", 1, () => search.fill(`Flow ${made}`).then(() => expect(tiles).toHaveCount(1))),
  ]);
  await page.close();

  const people = await recruit(owner, PEOPLE);
  for (const together of [PEOPLE, 5, 1]) {
    const flow = generated(together === PEOPLE ? SHARED_NODES : SMALL_NODES);
    const crowds = [];
    for (let first = 0; first < PEOPLE; first += together) {
      const { id } = await owner.json("POST", "/api/flows/import", flow.text);
      crowds.push(await gather(id, flow, people.slice(first, first + together), 0));
    }
    const before = processorTime(pid);
    const times = (await Promise.all(crowds.map((type) => type()))).flatMap(({ acknowledged }) => acknowledged);
    const cost = (processorTime(pid) - before) / times.length;
    const row = { "People to a flow": together, Edits: times.length, ...percentiles(times), "Processor, ms an edit": cost };
    await report(`Load: acknowledgements, with ${PEOPLE} people typing for ${SECONDS} s`, [row]);
  }

  await reportMemory("As the load ends");
  await sleep(IDLE_SECONDS * 1000);
  if (IDLE_SECONDS) await reportMemory(`${IDLE_SECONDS} s later`);
});
