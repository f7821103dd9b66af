import { type BrowserContext, test as base, expect } from "@playwright/test";
import { Editor } from "./editor.ts";
import type { FlowFile } from "./flows.ts";
import { Server } from "./server.ts";

export { expect };
export * from "./editor.ts";
export * from "./flows.ts";

interface Fixtures {
  /** A server of the test's own, on which `page` is signed in. */
  server: Server;
  /** Imports a file through the API and returns its id. */
  upload: (file: FlowFile) => Promise<string>;
  /** Imports a file and opens it in `page`. */
  edit: (file: FlowFile, query?: string) => Promise<Editor>;
}

export function watchForCrashes(context: BrowserContext, crashes: string[]): void {
  context.on("weberror", (error) => crashes.push(String(error.error())));
  context.on("console", (message) => {
    if (/panicked|Content Security Policy/.test(message.text())) crashes.push(message.text());
  });
}

export const test = base.extend<Fixtures>({
  server: async ({}, use) => {
    const server = new Server();
    await server.start();
    await use(server);
    await server.dispose();
  },
  baseURL: ({ server }, use) => use(server.origin),
  context: async ({ context, server }, use) => {
    const crashes: string[] = [];
    watchForCrashes(context, crashes);
    await context.request.get(server.signInLink);
    await use(context);
    expect(crashes).toEqual([]);
  },
  upload: ({ context }, use) =>
    use(async ({ name, text }) => {
      const address = `/api/flows/import?filename=${encodeURIComponent(name)}`;
      const reply = await context.request.post(address, { data: Buffer.from(text) });
      expect(reply.status(), await reply.text()).toBe(201);
      return (await reply.json()).id;
    }),
  edit: ({ page, upload }, use) => use(async (file, query) => new Editor(page, await upload(file)).open(query)),
});
export * from "./samples.ts";
