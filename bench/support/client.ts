// Calls the API as one person, with Node's plainest client, which takes the least processor time from the server.
import { Agent, request } from "node:http";
import { PASSWORD } from "../../end2end/support/team.ts";
import { ROW_SECONDS } from "./settings.ts";

type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
type Body = string | object;
/** Is given each request to make, so that it can be timed. */
type Around = <T>(send: () => Promise<T>) => Promise<T>;

const agent = new Agent({ keepAlive: true, noDelay: true });

export class Client {
  constructor(
    readonly origin: string,
    public cookie = "",
    private readonly around: Around = (send) => send(),
  ) {}

  static async signedIn(link: string): Promise<Client> {
    const { origin, pathname, search } = new URL(link);
    const client = new Client(origin);
    await client.text("GET", pathname + search);
    return client;
  }

  through(around: Around): Client {
    return new Client(this.origin, this.cookie, around);
  }

  /** Invites an editor, and has them join. */
  async recruit(number: number): Promise<Client> {
    const secret = new URL((await this.json("POST", "/api/invitations", { role: "editor" })).url).hash.slice(1);
    const editor = new Client(this.origin);
    await editor.text("POST", "/api/sign-in/join", { secret, name: `Editor ${number}`, sign_in_name: `editor${number}`, password: PASSWORD });
    return editor;
  }

  async json(method: Method, path: string, body?: Body): Promise<any> {
    return JSON.parse(await this.text(method, path, body));
  }

  /** A refusal is thrown. */
  async text(method: Method, path: string, body?: Body): Promise<string> {
    const bytes = Buffer.from(typeof body === "object" ? JSON.stringify(body) : (body ?? ""));
    return Buffer.concat(await this.around(() => this.send(method, path, bytes))).toString();
  }

  private send(method: Method, path: string, body: Buffer): Promise<Buffer[]> {
    return new Promise((resolve, reject) => {
      const sent = request(this.origin + path, { method, agent, headers: { cookie: this.cookie }, timeout: ROW_SECONDS * 1000 }, (reply) => {
        const chunks: Buffer[] = [];
        this.cookie = reply.headers["set-cookie"]?.[0].split(";")[0] ?? this.cookie;
        reply.on("data", (chunk: Buffer) => chunks.push(chunk)).on("error", reject);
        reply.on("end", () => (reply.statusCode! < 400 ? resolve(chunks) : reject(new Error(`${reply.statusCode} ${Buffer.concat(chunks)}`))));
      });
      sent.on("timeout", () => sent.destroy(new Error(`no answer in ${ROW_SECONDS} s`)));
      sent.on("error", reject).end(body);
    });
  }
}
