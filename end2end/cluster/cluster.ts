import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { Server } from "../support/server.ts";

const MANUAL = new URL("../../docs/operating/several-servers.md", import.meta.url);

function postgres(): string {
  const url = process.env.TURNWISE_TEST_POSTGRES;
  if (!url) throw new Error("TURNWISE_TEST_POSTGRES must name a PostgreSQL in which databases may be created");
  return url;
}

async function freePort(): Promise<number> {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), "close");
  return port;
}

/** Two real servers on a database of their own, and nginx in front. Its origin is nginx's. */
export class Cluster extends Server {
  readonly members = [new Server(), new Server()];
  /** The host and port of each member. */
  readonly addresses: string[] = [];
  private readonly name = `turnwise_test_${randomUUID().replaceAll("-", "")}`;
  private nginx?: ChildProcess;

  override async start(): Promise<void> {
    execFileSync("psql", ["-qc", `CREATE DATABASE ${this.name}`, postgres()]);
    const database = new URL(postgres());
    database.pathname = this.name;
    this.origin = `http://127.0.0.1:${await freePort()}`;
    for (const member of this.members) {
      this.addresses.push(`127.0.0.1:${await freePort()}`);
      member.origin = `http://${this.addresses.at(-1)}`;
      member.database = database.href;
      member.flags = ["--public-url", this.origin];
    }
    await Promise.all(this.members.map((member) => member.start()));
    this.signInLink = this.members[0].signInLink;

    // Under root, its workers are another user.
    chmodSync(this.data, 0o755);
    writeFileSync(join(this.data, "nginx.conf"), this.configuration());
    this.nginx = spawn("nginx", ["-p", this.data, "-c", "nginx.conf", "-e", "error.log"], { stdio: "inherit" });
    await expect.poll(() => fetch(`${this.origin}/healthz`).then((reply) => reply.ok, () => false)).toBe(true);
  }

  /** The manual's own, with our ports. */
  private configuration(): string {
    const shown = readFileSync(MANUAL, "utf8")
      .match(/```nginx\n([^`]+)```/)![1]
      .replace(/127\.0\.0\.1:468(\d)/g, (_, member) => this.addresses[Number(member)])
      .replace("listen 80;", `listen ${new URL(this.origin).host};`);
    const folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`);
    return `daemon off; pid nginx.pid; events {}
      http { log_format reached '$upstream_addr'; access_log access.log reached; ${folders.join(" ")} ${shown} }`;
  }

  /** How many finished requests nginx has offered to each member. */
  offered(): number[] {
    const lines = readFileSync(join(this.data, "access.log"), "utf8").split("\n");
    return this.addresses.map((address) => lines.filter((line) => line.includes(address)).length);
  }

  override async dispose(): Promise<void> {
    if (this.nginx?.exitCode === null && this.nginx.kill()) await once(this.nginx, "exit");
    await Promise.all(this.members.map((member) => member.dispose()));
    execFileSync("psql", ["-qc", `DROP DATABASE IF EXISTS ${this.name} WITH (FORCE)`, postgres()]);
    await super.dispose();
  }
}
