import type { ParseJob } from "../../app/ports.ts";
import { parseBatch } from "./parse_batch.ts";

const scope = self as unknown as {
  onmessage(event: MessageEvent<ParseJob[]>): void;
  postMessage(message: unknown): void;
};

// Answers go out in the order of their batches. A rejection ends the worker, and its work is done elsewhere.
let previous = Promise.resolve();
scope.onmessage = ({ data }) => {
  previous = previous.then(async () => scope.postMessage(await parseBatch(data)));
};
scope.postMessage("ready");
