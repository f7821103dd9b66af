import { once } from "node:events";
import { type ServerResponse, createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { test as base } from "./index.ts";
import { Server } from "./server.ts";

export interface ModelRequest {
  messages: { role: string; content: string }[];
  tools?: { function: { name: string } }[];
  tool_choice?: string;
}

export interface ModelReply {
  say?: string;
  /** A tool's name. */
  call?: string;
  args?: object;
  /** A refusal, in place of the rest. */
  status?: number;
  /** The reply stays unfinished, after its words, until this settles. */
  until?: Promise<unknown>;
}

/** An OpenAI-style model on loopback. */
export class MockModel {
  readonly requests: ModelRequest[] = [];
  /** Used up in order. After them, `otherwise` answers. */
  readonly replies: ModelReply[] = [];
  otherwise: (request: ModelRequest) => ModelReply = ({ tools, tool_choice }) =>
    tool_choice === "required" ? { call: tools?.[0]?.function.name } : { say: "Hello from the model." };
  /** As `--llm` takes it. */
  name = "";

  private readonly http = createServer(async (incoming, response) => {
    const request = (await json(incoming)) as ModelRequest;
    this.requests.push(request);
    await answer(response, this.replies.shift() ?? this.otherwise(request));
  });

  async start(): Promise<void> {
    await once(this.http.listen(0, "127.0.0.1"), "listening");
    this.name = `mock/small@http://127.0.0.1:${(this.http.address() as AddressInfo).port}/v1`;
  }

  stop(): void {
    this.http.close().closeAllConnections();
  }
}

async function answer(response: ServerResponse, { say, call, args = {}, status, until }: ModelReply): Promise<void> {
  if (status) return void response.writeHead(status).end(JSON.stringify({ error: { message: "Not today." } }));
  const send = (choice: object) => response.write(`data: ${JSON.stringify({ choices: [choice] })}\n\n`);
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const content of say?.split(/(?<= )/) ?? []) send({ delta: { content } });
  await until;
  if (call) send({ delta: { tool_calls: [{ index: 0, function: { name: call, arguments: JSON.stringify(args) } }] } });
  send({ delta: {}, finish_reason: "stop" });
  response.end("data: [DONE]\n\n");
}

/** As `test`, on a server that talks to `model`. */
export const testWithModel = base.extend<{ model: MockModel }>({
  model: async ({}, use) => {
    const model = new MockModel();
    await model.start();
    await use(model);
    model.stop();
  },
  server: async ({ model }, use) => {
    const server = new Server();
    server.model = model.name;
    await server.start();
    await use(server);
    await server.dispose();
  },
});
