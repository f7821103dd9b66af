// Times each command on each kind of flow, from its start to its exit.
import { test } from "../end2end/support/index.ts";
import { BINARY } from "../end2end/support/server.ts";
import { COMMANDS, type Command } from "./features/commands.ts";
import { stopIfPastLimit } from "./features/targets.ts";
import { type Subject, families } from "./flows/subjects.ts";
import { Folder, mustExit } from "./support/command.ts";
import { type Cost, climb } from "./support/figures.ts";
import { isWanted, sizes } from "./support/settings.ts";

function measure({ words, files, input, status, check }: Command, flow: Subject, folder: Folder): Cost {
  for (const [inner, text] of Object.entries(files?.(flow) ?? {})) folder.write(`${inner}/${flow.name}`, text);
  const ran = folder.run([BINARY, ...words.replaceAll("FLOW", flow.name).split(" ")], input?.(flow));
  if (ran.status) stopIfPastLimit(ran.stderr);
  mustExit(ran, status?.(flow) ?? 0);
  check(ran, flow, folder);
  return ran.cost;
}

for (const family of families(sizes([2500, 10_000], [2500, 10_000, 50_000]))) {
  test(family.name, () =>
    climb("Command line", family, async (flow, record) => {
      const folder = new Folder(test.info().outputPath("flows"));
      folder.write(flow.name, flow.text);
      for (const command of COMMANDS.filter(({ name, on }) => isWanted(name) && (on?.(flow) ?? !flow.isFaulty))) {
        await record(command.name, () => measure(command, flow, folder));
      }
    }),
  );
}
