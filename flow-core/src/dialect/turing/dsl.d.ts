// Written by `turnwise schema turing-ts`. With this file in a project, its flows are type-checked without the package.

declare module "@viglet/turing-flow-dsl" {
  // The types.
  export type SlotSpec = NonNullable<FlowSpec["slots"]>[number];

  export type PersonaSpec = NonNullable<FlowSpec["personas"]>[number];

  /** Returns the flow as it is, once the compiler has checked it. */
  export function defineFlow(flow: FlowSpec): FlowSpec;

  /** Returns the flows as they are. Each needs an `id`, by which the others run it. */
  export function defineBundle(flows: readonly FlowSpec[]): FlowSpec[];

  /** The flow in the form that Turing imports. Throws a `FlowSpecError` if it has an error. */
  export function transpileFlow(flow: FlowSpec): WireFlow;

  /** As `transpileFlow`, and also checks that each sub-flow is in the bundle. */
  export function transpileBundle(flows: readonly FlowSpec[]): WireFlow[];

  export class FlowSpecError extends Error {}
}
