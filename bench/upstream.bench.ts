// Times the command line against the `superdialog` package's, on its own largest sample.
import { test } from "../end2end/support/index.ts";
import { BINARY } from "../end2end/support/server.ts";
import { golfBooking } from "./flows/subjects.ts";
import { Folder, mustExit, steadyCost } from "./support/command.ts";
import { type Cost, mustHave, report } from "./support/figures.ts";
import { provided } from "./support/settings.ts";

/** Each command, and what our and their output must have. */
const COMMANDS = [
  ["lint", "1 file", "OK"],
  ["draw", "-->", "-->"],
];

for (const [command, ourSign, theirSign] of COMMANDS) {
  test(command, async () => {
    const [flow, folder] = [golfBooking(), new Folder(test.info().outputPath("flows"))];
    folder.write(flow.name, flow.text);
    const measure = (sign: string, ...program: string[]): Cost =>
      steadyCost(() => {
        const ran = folder.run([...program, command, flow.name]);
        mustExit(ran, 0);
        mustHave(ran.stdout, sign);
        return ran.cost;
      });
    const [ours, theirs] = [measure(ourSign, BINARY), measure(theirSign, provided("SUPERDIALOG"), "flow")];
    const times = { "Turnwise, ms": ours.clock, "superdialog, ms": theirs.clock, "Times as fast": theirs.clock / ours.clock };
    const memory = { "Turnwise, MB": ours.megabytes, "superdialog, MB": theirs.megabytes };
    await report(`Against superdialog's command line, on ${flow.name}`, [{ Command: command, ...times, ...memory }]);
  });
}
