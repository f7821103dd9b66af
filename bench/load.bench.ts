// One server under a company's load: many flows, many people, and then nobody. It judges nothing: see docs/performance.md.
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "../end2end/support/team.ts";
import { SECONDS, SEED, call, gather, percentiles, recruit } from "./crowd.ts";
import { type Subject, generated } from "./flows.ts";

const { FLOWS = "10000", PEOPLE = "200", NODES = "1000", IDLE_SECONDS = "50", DATABASE = "" } = process.env;
/** Of the flows over which people are spread. */
const SMALL_NODES = 100;

/** What Linux counts as resident, the program's own file included. */
function memory(pid: number): object {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  const megabytes = (name: string): number => Math.round(Number(status.match(`${name}:\\s+(\\d+)`)![1]) / 102.4) / 10;
  return { "resident, MB": megabytes("VmRSS"), "of which not from files, MB": megabytes("RssAnon") };
}

/** All that it has had, in milliseconds. */
function processorTime(pid: number): number {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 13);
  return 10 * (Number(user) + Number(system));
}

async function timed(rounds: number, work: () => Promise<unknown>, before?: () => Promise<unknown>): Promise<object> {
  const times: number[] = [];
  while (times.length < rounds) {
    await before?.();
    const began = performance.now();
    await work();
    times.push(performance.now() - began);
  }
  return percentiles(times);
}

test("the list, editing and memory under load", async ({ server, page }) => {
  test.setTimeout(900_000);
  await server.kill();
  server.database = DATABASE;
  await server.start();
  const { origin, pid } = server;
  const held: Record<string, object> = { fresh: memory(pid) };
  await page.request.get(server.signInLink);
  const owner = (await page.context().cookies()).map(({ name, value }) => `${name}=${value}`).join("; ");
  const api = `${origin}/api/flows`;

  const tiny = JSON.parse(generated(8, Number(SEED)).text);
  let made = 0;
  const store = async (): Promise<void> => {
    while (made < Number(FLOWS)) await call(`${api}/import?filename=flow-${++made}.json`, owner, { ...tiny, name: `Flow ${made}` });
  };
  await Promise.all([store(), store()]);
  console.log(`${made} flows are stored`);
  const list = () => call(api, owner);
  const first = await timed(1, list);
  const old: string[] = JSON.parse((await list()).text).map(({ id }: { id: string }) => `${api}/${id}`);
  // Until then each of the flows that have just been stored counts as a change.
  await sleep(1500);
  const [search, tiles] = [page.getByRole("searchbox"), page.locator(".tile-name")];
  console.table({
    "the whole list, the first time": first,
    "the whole list": await timed(40, list),
    "after a flow is renamed": await timed(20, list, () => page.request.patch(old.pop()!, { data: { name: "Renamed" } })),
    "after an old one is binned": await timed(5, list, () => page.request.delete(old.pop()!)),
    "the home page, to its first flow": await timed(3, () => page.goto("/").then(() => tiles.first().waitFor())),
    "a search on it": await timed(1, () => search.fill(`Flow ${made}`).then(() => expect(tiles).toHaveCount(1))),
  });
  await page.close();

  const invite = async (role: string): Promise<string> => JSON.parse((await call(`${origin}/api/invitations`, owner, { role })).text).url;
  const people = await recruit(origin, Number(PEOPLE), invite);
  const bring = async (flow: Subject, cookies: string[]) => {
    const { id } = JSON.parse((await call(`${api}/import`, owner, JSON.parse(flow.text))).text);
    return gather(`${api}/${id}`, flow, cookies, 0);
  };
  const acknowledgements: Record<string, object> = {};
  for (const together of [people.length, 5, 1]) {
    const flow = generated(together === people.length ? Number(NODES) : SMALL_NODES, Number(SEED));
    const crowds = [];
    for (let first = 0; first < people.length; first += together) crowds.push(await bring(flow, people.slice(first, first + together)));
    const before = processorTime(pid);
    const times = (await Promise.all(crowds.map((type) => type()))).flatMap(({ acknowledged }) => acknowledged);
    const cost = Math.round((100 * (processorTime(pid) - before)) / times.length) / 100;
    acknowledgements[`${together} to a flow`] = { edits: times.length, ...percentiles(times), "processor, ms an edit": cost };
  }
  console.log(`Acknowledgements, with ${PEOPLE} people typing for ${SECONDS} s`);
  console.table(acknowledgements);

  held["as the load ends"] = memory(pid);
  await sleep(Number(IDLE_SECONDS) * 1000);
  console.table({ ...held, [`${IDLE_SECONDS} s later`]: memory(pid) });
});
