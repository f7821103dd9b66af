// For the benchmarks, which cannot see this folder's packages.
export { WebSocket } from "ws";
