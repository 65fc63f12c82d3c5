import type { Fields, Progress, RequestExtra, RequestOptions } from "./types.ts";

/** A JSON-RPC error: the host's, or a time-out (-32001) or a closed connection (-32000). */
export class RpcError extends Error {
  override name = "RpcError";
  code: number;
  data: unknown;

  constructor(code: number, message: string, data?: unknown) {
    super(message);
    this.code = code;
    this.data = data;
  }
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

/** JSON has no `bigint`, and a host would round a number beyond 2^53. Our servers read the digits as one. */
const exactly = (_key: string, value: unknown): unknown =>
  typeof value !== "bigint" ? value : Number.isSafeInteger(Number(value)) ? Number(value) : `${value}`;

interface Pending {
  resolve(result: unknown): void;
  reject(error: unknown): void;
  progress(progress: Progress): void;
}

type Answer = (method: string, params: Fields, extra: RequestExtra) => unknown;
type Hear = (method: string, params: Fields) => void;

// Shared, so that an answer meant for a closed channel is never taken for another's.
let lastId = 0;

/** JSON-RPC with the parent window. */
export class Channel {
  #pending = new Map<unknown, Pending>();
  #running = new Map<unknown, AbortController>();
  #open = new AbortController();

  constructor(answer: Answer, hear: Hear) {
    const receive = ({ source, data }: MessageEvent) => {
      if (source !== parent || data?.jsonrpc !== "2.0") return;
      const { id, method, error } = data;
      const params = data.params ?? {};
      if (method === undefined) {
        const pending = this.#pending.get(id);
        if (error) pending?.reject(new RpcError(error.code, error.message, error.data));
        else pending?.resolve(data.result ?? {});
      } else if (id !== undefined) this.#serve(id, (extra) => answer(method, params, extra));
      else if (method === "notifications/progress") this.#pending.get(params.progressToken)?.progress(params);
      else if (method === "notifications/cancelled")
        this.#running.get(params.requestId)?.abort(params.reason);
      else hear(method, params);
    };
    addEventListener("message", receive, { signal: this.#open.signal });
  }

  notify(method: string, params: object = {}) {
    this.#post({ method, params });
  }

  request<Result>(method: string, params: object, options: RequestOptions = {}) {
    const { timeout = 60_000, signal, onprogress } = options;
    const id = ++lastId;
    let timer: number | undefined;
    let abort: () => void;
    return new Promise<Result>((resolve, reject) => {
      signal?.throwIfAborted();
      const cancel = (error: unknown) => {
        // MCP forbids cancelling a handshake.
        if (method !== "ui/initialize") {
          this.notify("notifications/cancelled", { requestId: id, reason: messageOf(error) });
        }
        reject(error);
      };
      const expire = () =>
        cancel(new RpcError(-32001, `The host did not answer ${method} in ${timeout} ms.`));
      const wait = () => {
        clearTimeout(timer);
        // A longer delay overflows and fires at once.
        timer = setTimeout(expire, Math.min(timeout, 2 ** 31 - 1));
      };
      const progress = (report: Progress) => {
        wait();
        onprogress?.(report);
      };
      abort = () => cancel(signal?.reason);
      signal?.addEventListener("abort", abort);
      this.#pending.set(id, { resolve, reject, progress });
      wait();
      const token = onprogress && { _meta: { ...(params as { _meta?: Fields })._meta, progressToken: id } };
      this.#post({ id, method, params: { ...params, ...token } });
    }).finally(() => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
      this.#pending.delete(id);
    });
  }

  close() {
    this.#open.abort();
    for (const running of this.#running.values()) running.abort();
    for (const pending of this.#pending.values()) pending.reject(new RpcError(-32000, "The app was closed."));
  }

  async #serve(id: string | number, run: (extra: RequestExtra) => unknown) {
    const running = new AbortController();
    const { signal } = running;
    this.#running.set(id, running);
    try {
      const result = (await run({ signal, mcpReq: { id, signal } })) ?? {};
      if (!signal.aborted) this.#post({ id, result });
    } catch (error) {
      const code = error instanceof RpcError ? error.code : -32603;
      if (!signal.aborted) this.#post({ id, error: { code, message: messageOf(error) } });
    }
    this.#running.delete(id);
  }

  #post(message: Fields) {
    // Through JSON, since a framework's reactive proxies cannot be cloned and `undefined` is not JSON.
    // A view cannot know its host's origin.
    parent.postMessage(JSON.parse(JSON.stringify({ jsonrpc: "2.0", ...message }, exactly)), "*");
  }
}
