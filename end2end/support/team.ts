import { type APIResponse, type BrowserContext, type Page } from "@playwright/test";
import { Editor, expect, test as base, watchForCrashes } from "./index.ts";

export * from "./index.ts";

export type Role = "viewer" | "reviewer" | "editor" | "admin";

/** Everyone who joins through `join` has this one. */
export const PASSWORD = "a pot of green tea";

/** Someone signed in, in a browser of their own. `page.request` calls the API as them. */
export interface Member {
  id: string;
  name: string;
  signInName: string;
  page: Page;
  context: BrowserContext;
  /** Opens a flow's draft in their page. */
  open: (flowId: string, query?: string) => Promise<Editor>;
}

interface Fixtures {
  /** A page in a new browser, in which nobody is signed in. */
  visitor: () => Promise<Page>;
  /** The link of a new invitation from the owner. */
  invite: (role: Role) => Promise<string>;
  /** Invites someone and has them join, through the API. */
  join: (name: string, role: Role) => Promise<Member>;
}

async function bodyOf(request: Promise<APIResponse>): Promise<Record<string, string>> {
  const reply = await request;
  expect(reply.ok(), await reply.text()).toBe(true);
  return reply.json();
}

/** The usual fixtures, in which `page` is the owner's, and more people. */
export const test = base.extend<Fixtures>({
  visitor: async ({ browser, baseURL, viewport }, use) => {
    const contexts: BrowserContext[] = [];
    const crashes: string[] = [];
    await use(async () => {
      const context = await browser.newContext({ baseURL, viewport });
      contexts.push(context);
      watchForCrashes(context, crashes);
      return context.newPage();
    });
    for (const context of contexts) await context.close();
    expect(crashes).toEqual([]);
  },
  invite: ({ context }, use) => use(async (role) => (await bodyOf(context.request.post("/api/invitations", { data: { role } }))).url),
  join: ({ visitor, invite }, use) =>
    use(async (name, role) => {
      const page = await visitor();
      const signInName = `${name.toLowerCase().replaceAll(" ", ".")}@example.com`;
      const data = { secret: new URL(await invite(role)).hash.slice(1), name, sign_in_name: signInName, password: PASSWORD };
      const { id } = await bodyOf(page.request.post("/api/sign-in/join", { data }));
      return { id, name, signInName, page, context: page.context(), open: (flowId, query) => new Editor(page, flowId).open(query) };
    }),
});
