// Runs before each flow. It is also what `@viglet/turing-flow-dsl` means there.

type Traced = [json: string, sites: string];

interface Host {
  log(text: string): void;
  threw(site: number): void;
  refuse(message: string, site: number, key: string): void;
  transpile(json: string, sites: string): [isDone: boolean, wireOrMessage: string];
  result(exports: Record<string, unknown>): Traced;
}

declare const __turnwise: Host;
const host = __turnwise;
const sites = new WeakMap<object, number>();

function refuse(message: string, holder: object, key: string): never {
  host.refuse(message, sites.get(holder) ?? -1, key);
  throw new TypeError(message);
}

/** What a value is, if JSON would drop or change it. */
function oddity(value: unknown): string | undefined {
  if (typeof value === "number") return Number.isFinite(value) ? undefined : String(value);
  if (typeof value === "function" || typeof value === "symbol" || typeof value === "bigint") return `a ${typeof value}`;
  if (typeof value !== "object" || value === null || Array.isArray(value)) return undefined;
  const kind = Object.prototype.toString.call(value).slice(8, -1);
  return kind === "Object" || kind === "Module" ? undefined : `a ${kind}`;
}

function traced(data: unknown): Traced {
  const found: (number | null)[] = [];
  const json = JSON.stringify(data, function (this: object, key: string, value: unknown): unknown {
    if (typeof value === "string") return value;
    const odd = oddity(value);
    if (odd) refuse(`${key ? `\`${key}\`` : "the flow"} is ${odd}, but a flow is plain data`, this, key);
    if (typeof value === "object" && value) found.push(sites.get(value) ?? null);
    return value;
  });
  return [json ?? "null", JSON.stringify(found)];
}

host.result = (exports: Record<string, unknown>): Traced =>
  traced(exports.default ?? exports.flow ?? exports.flows ?? refuse("this module has no `default`, `flow` or `flows` export", host, ""));

function shown(value: unknown): string {
  if (typeof value !== "object" || value instanceof Error) return String(value);
  try {
    return JSON.stringify(value);
  } catch {
    return String(value);
  }
}

const log = (...values: unknown[]): void => host.log(values.map(shown).join(" "));

Object.assign(globalThis, {
  console: { log, info: log, warn: log, error: log, debug: log, dir: log, table: log },
  structuredClone: (value: unknown): unknown => JSON.parse(traced(value)[0]),
  __turnwiseMade: (value: object, site: number): object => (sites.set(value, site), value),
  __turnwiseThrown: (value: unknown, site: number): unknown => (host.threw(site), value),
});

export class FlowSpecError extends Error {
  override name = "FlowSpecError";
}

function transpile(data: unknown): unknown {
  const [isDone, text] = host.transpile(...traced(data));
  if (isDone) return JSON.parse(text);
  throw new FlowSpecError(text);
}

export const defineFlow = <Flow>(flow: Flow): Flow => flow;
export const defineBundle = <Flows>(flows: Flows): Flows => flows;

export function transpileFlow(flow: unknown): unknown {
  if (Array.isArray(flow)) throw new FlowSpecError("transpileFlow takes one flow; give a list to transpileBundle");
  return transpile(flow);
}

export function transpileBundle(flows: unknown): unknown {
  if (!Array.isArray(flows) || !flows.length) throw new FlowSpecError("transpileBundle takes a list of one or more flows");
  return transpile(flows);
}
