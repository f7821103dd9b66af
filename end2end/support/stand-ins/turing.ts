import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { type IncomingMessage, createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export interface StoredFlow {
  id: string;
  name: string;
  enabled: number;
  definitionJson: string;
}

const FLOWS = "/api/ai-agent/agent-1/chat-flow";
const LOGIN = { TURING_USERNAME: "deployer", TURING_PASSWORD: "pässword: of the test" };

/** Stands in for Turing's REST API: Basic sign-in, a CSRF token with its cookie, and imports that always create. */
export class Turing {
  readonly flows: StoredFlow[] = [];
  private csrf = "";
  private readonly server = createServer(async (request, response) => {
    const [status, answer] = this.answer(request, await text(request));
    response.writeHead(status, { "set-cookie": `XSRF-TOKEN=${this.csrf}; Path=/` }).end(JSON.stringify(answer));
  });

  /** Returns the variables that lead to it. */
  async start(): Promise<Record<string, string>> {
    await once(this.server.listen(0, "127.0.0.1").unref(), "listening");
    const { port } = this.server.address() as AddressInfo;
    return { ...LOGIN, TURING_URL: `http://127.0.0.1:${port}/`, TURING_AGENT_ID: "agent-1" };
  }

  private answer({ method, url, headers }: IncomingMessage, body: string): [number, unknown] {
    const basic = Buffer.from(`${LOGIN.TURING_USERNAME}:${LOGIN.TURING_PASSWORD}`).toString("base64");
    if (headers.authorization !== `Basic ${basic}`) return [401, {}];
    if (url === "/api/csrf") return [200, { token: (this.csrf = randomUUID()), headerName: "X-XSRF-TOKEN" }];
    if (headers["x-xsrf-token"] !== this.csrf || headers.cookie !== `XSRF-TOKEN=${this.csrf}`) return [403, {}];
    if (method === "GET" && url === FLOWS) return [200, this.flows];
    if (headers["content-type"] !== "application/json") return [415, {}];
    if (method === "POST" && url === `${FLOWS}/import-bundle`) {
      const made: StoredFlow[] = JSON.parse(body).map((item: { chatFlow: object }) => ({ ...item.chatFlow, id: randomUUID() }));
      if (!made.length || made.some((flow) => !flow.name || typeof flow.definitionJson !== "string")) return [400, {}];
      this.flows.push(...made);
      return [200, made];
    }
    const place = this.flows.findIndex((flow) => url === `${FLOWS}/${flow.id}`);
    return method === "PUT" && place >= 0 ? [200, (this.flows[place] = JSON.parse(body))] : [404, {}];
  }
}
