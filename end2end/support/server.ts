import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const BINARY = process.env.TURNWISE_BIN ?? fileURLToPath(new URL("../../target/debug/turnwise", import.meta.url));

/** The real binary, serving a data folder of its own. */
export class Server {
  readonly data = mkdtempSync(join(tmpdir(), "turnwise-end2end-"));
  origin = "";
  signInLink = "";
  /** The model that it talks to from its next start. Empty is none, whatever the environment says. */
  model = "";
  /** Further flags for its next start. */
  flags: string[] = [];
  /** The URL of a database to use in place of the data folder. */
  database = "";
  /** Serves the demo, whose temporary folder is then in the data folder. */
  isDemo = false;
  private process?: ChildProcess;

  /** Starting again keeps the port and the data. */
  async start(): Promise<void> {
    const port = this.origin ? new URL(this.origin).port : "0";
    const kept = this.database ? ["--database", this.database] : ["--data", this.data];
    const storage = this.isDemo ? ["--demo"] : kept;
    const child = spawn(BINARY, ["serve", "--port", port, ...storage, "--no-open", "--llm", this.model, ...this.flags], {
      stdio: ["ignore", "pipe", "ignore"],
      env: this.isDemo ? { ...process.env, TMPDIR: this.data } : process.env,
    });
    this.process = child;
    for await (const line of createInterface(child.stdout)) {
      const link = line.match(/http:\/\/\S+/)?.[0];
      if (!link) continue;
      [this.signInLink, this.origin] = [link, new URL(link).origin];
      child.stdout.resume();
      return;
    }
    throw new Error("the server printed no sign-in link");
  }

  get pid(): number {
    return this.process!.pid!;
  }

  /** Leaves it no room to write, by a limit on the size of its files, or gives the room back. */
  setDiskFull(isFull: boolean): void {
    execFileSync("prlimit", [`--pid=${this.pid}`, `--fsize=${isFull ? 1 : "unlimited"}:`]);
  }

  /** As a crash would. */
  async kill(): Promise<void> {
    const child = this.process;
    this.process = undefined;
    if (child?.kill("SIGKILL")) await once(child, "exit");
  }

  async dispose(): Promise<void> {
    await this.kill();
    rmSync(this.data, { recursive: true, force: true });
  }

  newSignInLink(): string {
    const printed = execFileSync(BINARY, ["login-link", "--data", this.data]).toString();
    const { pathname, search } = new URL(printed.match(/http:\/\/\S+/)![0]);
    return this.origin + pathname + search;
  }
}
