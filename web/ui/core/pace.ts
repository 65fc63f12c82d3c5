/** Our host refuses more than 100 requests a second, and a table and a chart may both be asking. */
const GAP_MS = 25;
let nextStart = 0;

/** Resolves when another request may leave. */
export async function pace(): Promise<void> {
  const wait = Math.max(nextStart - performance.now(), 0);
  nextStart = performance.now() + wait + GAP_MS;
  if (wait) await new Promise((resolve) => setTimeout(resolve, wait));
}
