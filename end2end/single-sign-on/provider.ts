import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { type IncomingMessage, type ServerResponse, createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";

export const CLIENT = { client_id: "turnwise", client_secret: "a secret~with+odd/signs" };

/** In place of the package's own, which fetches a font from another host. */
const LOGIN = `<!doctype html><title>Provider</title><form method="post"><label>Account <input name="account"></label>
  <button>Approve</button><button name="cancel" value="yes">Cancel</button></form>`;

/** The real `oidc-provider` on loopback. To a browser `localhost` is another site than `127.0.0.1`, as a company's is. */
export class CompanyProvider {
  issuer = "";
  private readonly server = createServer();

  /** `accounts` has the claims of each subject. */
  async start(callback: string, accounts: Record<string, object>): Promise<void> {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    this.issuer = `http://localhost:${(this.server.address() as AddressInfo).port}`;
    const key = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" });
    const provider = new Provider(this.issuer, {
      clients: [{ ...CLIENT, redirect_uris: [callback] }],
      jwks: { keys: [key] },
      cookies: { keys: ["only for tests"] },
      pkce: { required: () => true },
      claims: { email: ["email", "email_verified"], profile: ["name", "groups"] },
      features: { devInteractions: { enabled: false } },
      ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
      findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...accounts[sub] }) }),
      renderError: (context, out) => void (context.body = out),
    });
    const answer = provider.callback();
    this.server.on("request", (request, response) => {
      if (request.url?.startsWith("/interaction/")) void interact(provider, request, response);
      else void answer(request, response);
    });
  }

  stop(): void {
    this.server.close();
    this.server.closeAllConnections();
  }
}

async function interact(provider: Provider, request: IncomingMessage, response: ServerResponse): Promise<void> {
  if (request.method === "GET") return void response.setHeader("content-type", "text/html").end(LOGIN);
  const form = new URLSearchParams(await text(request));
  if (form.has("cancel")) return provider.interactionFinished(request, response, { error: "access_denied" });
  const accountId = form.get("account")!;
  const grant = new provider.Grant({ accountId, clientId: CLIENT.client_id });
  grant.addOIDCScope("openid email profile");
  await provider.interactionFinished(request, response, { login: { accountId }, consent: { grantId: await grant.save() } });
}
