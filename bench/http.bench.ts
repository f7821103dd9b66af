// Times each request on each kind of flow, over loopback. Each flow gets a fresh server, so no answer comes from a cache of its own.
import { test } from "../end2end/support/index.ts";
import { Server } from "../end2end/support/server.ts";
import { type Life, REQUESTS } from "./features/requests.ts";
import { stopIfPastLimit } from "./features/targets.ts";
import { FORMATS } from "./flows/formats.ts";
import { type Subject, families } from "./flows/subjects.ts";
import { Client } from "./support/client.ts";
import { type Cost, type Recorder, climb } from "./support/figures.ts";
import { forgetPeak, megabytes, processorTime } from "./support/processes.ts";
import { isWanted, sizes } from "./support/settings.ts";

async function live(server: Server, flow: Subject, record: Recorder): Promise<void> {
  let cost: Cost;
  const timing = async <T>(send: () => Promise<T>): Promise<T> => {
    forgetPeak(server.pid);
    const [processor, began] = [processorTime(server.pid), performance.now()];
    const reply = await send().catch((error: Error) => {
      stopIfPastLimit(error.message);
      throw error;
    });
    cost.clock += performance.now() - began;
    cost.processor += processorTime(server.pid) - processor;
    cost.megabytes = Math.max(cost.megabytes, megabytes(server.pid, "VmHWM"));
    return reply;
  };
  const owner = await Client.signedIn(server.signInLink);
  const life: Life = { flow, owner, timed: owner.through(timing), colleague: (await owner.recruit(1)).through(timing), at: "" };
  for (const { name, run, isNeeded } of REQUESTS.filter(({ name, on, isNeeded }) => (isNeeded || isWanted(name)) && (on?.(flow) ?? true))) {
    cost = { clock: 0, processor: 0, megabytes: 0 };
    const outcome = await record(name, () => run(life).then(() => cost));
    if (isNeeded && !("cost" in outcome)) return;
  }
}

for (const family of families(sizes([2500, 10_000], [2500, 10_000, 50_000]), FORMATS.slice(0, 3))) {
  test(family.name, () =>
    climb("HTTP", family, async (flow, record) => {
      const server = new Server();
      await server.start();
      await live(server, flow, record).finally(() => server.dispose());
    }),
  );
}
