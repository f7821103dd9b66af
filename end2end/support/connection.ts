import type { Page, WebSocketRoute } from "@playwright/test";

export interface Connection {
  /** From now on the page can neither save nor hear of others. */
  cut: () => Promise<void>;
  mend: () => void;
}

/** Stands between a page and its server. Call it before the page opens a flow. */
export async function connectionOf(page: Page): Promise<Connection> {
  let isCut = false;
  const open: WebSocketRoute[] = [];
  await page.route("**/edits?*", (route) => (isCut ? route.abort() : route.continue()));
  await page.routeWebSocket(/\/live/, async (socket) => {
    if (isCut) await socket.close();
    else open.push(socket, socket.connectToServer());
  });
  return {
    cut: async () => {
      isCut = true;
      await Promise.all(open.splice(0).map((socket) => socket.close()));
    },
    mend: () => {
      isCut = false;
    },
  };
}
