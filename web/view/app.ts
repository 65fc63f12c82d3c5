import { Channel, messageOf, RpcError } from "./channel.ts";
import { settle } from "./settle.ts";
import { watchSize } from "./size.ts";
import { applyHostContext } from "./styles.ts";
import { type RegisteredTool, type Schema, type ToolConfig, Tools } from "./tools.ts";
import type * as T from "./types.ts";

type EventName = keyof T.AppEventMap;
type Listener<Name extends EventName> = (params: T.AppEventMap[Name]) => void;
type Responder<Params, Result> = (params: Params, extra: T.RequestExtra) => Result | Promise<Result>;

interface Handshake {
  hostInfo?: T.Implementation;
  hostCapabilities?: T.HostCapabilities;
  hostContext?: T.HostContext;
}

const UI = "ui/notifications/";
/** Tells an mcpane server that no model made the call. */
const FROM_VIEW = { "mcpane/view": true };
/** How such a server starts its refusal of an app-only tool. */
const APP_ONLY = "\"Only this app's view may call";
const EVENTS: EventName[] = [
  "toolinput",
  "toolinputpartial",
  "toolresult",
  "toolcancelled",
  "hostcontextchanged",
];

/** One listener's exception must not keep an event from the others. */
function tell<Value>(listener: (value: Value) => void, value: Value) {
  try {
    listener(value);
  } catch (error) {
    reportError(error);
  }
}

/**
 * A view's connection to its host. `Input` and `Output` are the types of the tool that it shows, and
 * `Server` those of the tools that it may call; `mcpane types` writes all three.
 *
 * A handler that is attached late still gets the latest input, result or cancellation, and a request
 * made during the handshake waits for it.
 */
export class App<Input = T.Fields, Output = T.Fields, Server extends T.ToolTypes = T.AnyTools> {
  declare ontoolinput?: Listener<"toolinput">;
  declare ontoolinputpartial?: Listener<"toolinputpartial">;
  declare ontoolresult?: Listener<"toolresult">;
  declare ontoolcancelled?: Listener<"toolcancelled">;
  declare onhostcontextchanged?: Listener<"hostcontextchanged">;
  /** The host waits for this before it removes the view. */
  declare onteardown?: Responder<T.Fields, unknown>;
  /** Takes the place of the tools from `registerTool`, together with `onlisttools`. */
  declare oncalltool?: Responder<T.ToolCall, T.ToolResult>;
  declare onlisttools?: Responder<T.Fields, { tools: T.Tool[] }>;
  /** Hears of a failed handshake. */
  declare onerror?: (error: Error) => void;
  declare onclose?: () => void;

  #info: T.Implementation;
  #capabilities: T.AppCapabilities;
  #options: T.AppOptions;
  #channel?: Channel;
  #connection?: Promise<void>;
  #host: Handshake = {};
  #stopSize?: () => void;
  #listeners = new Map(EVENTS.map((name) => [name, new Set<Listener<never>>()]));
  #latest: Partial<T.AppEventMap> = {};
  #subscribers = new Set<(snapshot: T.Snapshot<Input, Output>) => void>();
  #snapshot: T.Snapshot<Input, Output> = { status: "loading", connected: false };
  #turn = 0;
  #saves = 0;
  #lastSaved = 0;
  #tools = new Tools(() => {
    if (this.#snapshot.connected) this.sendToolListChanged();
  });

  constructor(
    info: T.Implementation = { name: document.title || "view", version: "0.0.0" },
    capabilities: T.AppCapabilities = {},
    options: T.AppOptions = {},
  ) {
    this.#info = info;
    this.#capabilities = { ...capabilities };
    this.#options = options;
    for (const name of EVENTS) {
      let handler: Listener<EventName> | undefined;
      const relay: Listener<EventName> = (params) => handler?.(params);
      Object.defineProperty(this, `on${name}`, {
        get: () => handler,
        // Through one relay, so that a handler which replaces another is not told the same thing again.
        set: (next?: Listener<EventName>) => {
          handler = next;
          if (next) this.addEventListener(name, relay);
          else this.removeEventListener(name, relay);
        },
      });
    }
  }

  /**
   * Shakes hands with the host. Rejects if the host refuses, or is silent for `timeout` (10 s).
   * Calling it again gives the same promise.
   */
  connect(_transport?: undefined, options?: T.RequestOptions): Promise<void> {
    this.#connection ??= this.#handshake(options);
    return this.#connection;
  }

  /** Stops listening, and rejects the requests that are still open. */
  async close() {
    const channel = this.#channel;
    this.#channel = this.#connection = undefined;
    if (!channel) return;
    channel.close();
    this.#stopSize?.();
    this.#update({ connected: false });
    this.onclose?.();
  }

  /** Calls `subscriber` now and after each change, until the returned function is called. */
  subscribe = (subscriber: (snapshot: T.Snapshot<Input, Output>) => void) => {
    this.#subscribers.add(subscriber);
    tell(subscriber, this.#snapshot);
    return () => void this.#subscribers.delete(subscriber);
  };

  /** The same object until something changes. */
  getSnapshot = () => this.#snapshot;

  addEventListener<Name extends EventName>(name: Name, listener: Listener<Name>) {
    const listeners = this.#listeners.get(name);
    if (!listeners) throw new Error(`There is no event ${name}. Use one of: ${EVENTS.join(", ")}.`);
    if (listeners.has(listener)) return;
    listeners.add(listener);
    const missed = this.#latest[name];
    if (missed) queueMicrotask(() => listeners.has(listener) && listener(missed as T.AppEventMap[Name]));
  }

  removeEventListener<Name extends EventName>(name: Name, listener: Listener<Name>) {
    this.#listeners.get(name)?.delete(listener);
  }

  getHostVersion() {
    return this.#host.hostInfo;
  }

  getHostCapabilities() {
    return this.#host.hostCapabilities;
  }

  getHostContext() {
    return this.#snapshot.hostContext;
  }

  /** A tool that fails resolves, with `isError`. A call that the host refuses rejects. */
  async callServerTool<Result = never, Name extends keyof Server = keyof Server>(
    params: T.CallOf<Server, Name>,
    options?: T.RequestOptions,
  ): Promise<T.ToolResult<[Result] extends [never] ? Server[Name]["output"] : NoInfer<Result>>> {
    if (!params?.name) throw new TypeError("callServerTool takes { name, arguments }.");
    // Progress is always asked for, as it keeps a slow call from timing out.
    const call = (marked: object) =>
      this.#request<T.ToolResult<never>>(
        "tools/call",
        { ...params, ...marked },
        { onprogress() {}, ...options },
      );
    const result = await call({ _meta: { ...params._meta, ...FROM_VIEW } });
    // The host has dropped the mark, so the tool did not run. No host drops an argument.
    const isRefused = result.isError && JSON.stringify(result.content)?.includes(APP_ONLY);
    return isRefused ? call({ arguments: { ...params.arguments, ...FROM_VIEW } }) : result;
  }

  /**
   * Calls a tool and makes its outcome the snapshot's, as if the host had sent it. The last result
   * stays while the call runs and when it fails, and a newer call overtakes an older one.
   */
  async load<Name extends T.Giving<Server, Output>>(
    params: T.CallOf<Server, Name>,
    options?: T.RequestOptions,
  ) {
    const turn = ++this.#turn;
    this.#update({ status: "loading", message: undefined });
    const change = await (this.callServerTool(params, options) as Promise<T.ToolResult<Output>>).then(
      (result) => (result.isError ? { ...settle(result), result: this.#snapshot.result } : settle(result)),
      (error) =>
        ({ status: options?.signal?.aborted ? "cancelled" : "error", message: messageOf(error) }) as const,
    );
    if (turn === this.#turn) this.#update(change);
    return this.#snapshot;
  }

  readServerResource(params: { uri: string }, options?: T.RequestOptions) {
    return this.#request<{ contents: T.ResourceContents[] }>("resources/read", params, options);
  }

  listServerResources(params: { cursor?: string } = {}, options?: T.RequestOptions) {
    type Page = { resources: ({ uri: string; name: string } & T.Fields)[]; nextCursor?: string };
    return this.#request<Page>("resources/list", params, options);
  }

  createSamplingMessage(params: T.SamplingRequest, options?: T.RequestOptions) {
    return this.#request<T.SamplingResult>("sampling/createMessage", params, options);
  }

  /** Adds a message to the conversation, as the user. */
  sendMessage(params: { role: "user"; content: T.ContentBlock[] }, options?: T.RequestOptions) {
    return this.#request<T.Outcome>("ui/message", params, options);
  }

  /** Replaces what the model is told of this view on its next turn. */
  updateModelContext(
    params: { content?: T.ContentBlock[]; structuredContent?: T.Fields },
    options?: T.RequestOptions,
  ) {
    return this.#request<T.Fields>("ui/update-model-context", params, options);
  }

  openLink(params: { url: string }, options?: T.RequestOptions) {
    return this.#request<T.Outcome>("ui/open-link", params, options);
  }

  downloadFile(params: { contents: T.ResourceBlock[] }, options?: T.RequestOptions) {
    return this.#request<T.Outcome>("ui/download-file", params, options);
  }

  /** Resolves with the mode that the host chose, which may be another. */
  async requestDisplayMode(params: { mode: T.DisplayMode }, options?: T.RequestOptions) {
    const result = await this.#request<{ mode: T.DisplayMode }>("ui/request-display-mode", params, options);
    // Some hosts send no change of context.
    if (result.mode) this.#mergeContext({ displayMode: result.mode });
    return result;
  }

  /**
   * Saves state for the next time that this view is shown; read it as `getHostContext().viewState`.
   * Where the host keeps none, it lasts as long as the page and `stored` is false.
   */
  async setViewState(state: T.Fields | null, options?: T.RequestOptions) {
    const save = ++this.#saves;
    const copy = JSON.parse(JSON.stringify(state));
    await this.#ready();
    const support = this.#host.hostCapabilities?.viewState;
    const stored = !!support && !support.readOnly;
    if (stored) await this.#request("ui/set-view-state", { state: copy }, options);
    if (save > this.#lastSaved) {
      this.#lastSaved = save;
      this.#mergeContext({ viewState: copy });
    }
    return { stored };
  }

  sendLog(params: T.LogEntry) {
    return this.#notify("notifications/message", params);
  }

  sendSizeChanged(params: { width?: number; height?: number }) {
    return this.#notify(`${UI}size-changed`, params);
  }

  /** Starts what `autoResize` does, and returns the function that stops it. */
  setupSizeChangedNotifications() {
    return watchSize((size) => this.#channel?.notify(`${UI}size-changed`, size));
  }

  /** Asks the host to remove the view. If it agrees, `onteardown` runs. */
  requestTeardown() {
    return this.#notify(`${UI}request-teardown`);
  }

  /** Offers a tool to the host. Register the first one before `connect()`, which declares them. */
  registerTool<Arguments = T.Fields>(
    name: string,
    config: ToolConfig<Arguments> & { inputSchema: Schema<Arguments> },
    handler: Responder<Arguments, T.ToolResult>,
  ): RegisteredTool;
  registerTool(
    name: string,
    config: Omit<ToolConfig, "inputSchema">,
    handler: (extra: T.RequestExtra) => T.ToolResult | Promise<T.ToolResult>,
  ): RegisteredTool;
  registerTool(name: string, config: ToolConfig<unknown>, handler: unknown) {
    this.#capabilities.tools ??= { listChanged: true };
    return this.#tools.add(name, config, handler as RegisteredTool["handler"]);
  }

  sendToolListChanged() {
    return this.#notify("notifications/tools/list_changed");
  }

  async #handshake(options?: T.RequestOptions) {
    const channel = new Channel(this.#answer, this.#hear);
    this.#channel = channel;
    try {
      if (parent === window)
        throw new Error("This page is an MCP Apps view, and needs a host: try `mcpane dev`.");
      if (this.oncalltool) this.#capabilities.tools ??= {};
      const hello = {
        appInfo: this.#info,
        appCapabilities: this.#capabilities,
        protocolVersion: "2026-01-26",
      };
      this.#host = await channel.request<Handshake>("ui/initialize", hello, { timeout: 10_000, ...options });
    } catch (error) {
      if (this.#channel === channel) {
        channel.close();
        this.#channel = undefined;
        this.#update({ status: "error", message: messageOf(error) });
        this.onerror?.(error as Error);
      }
      throw error;
    }
    channel.notify(`${UI}initialized`);
    this.#mergeContext(this.#host.hostContext ?? {}, { connected: true });
    if (this.#options.autoResize !== false) this.#stopSize = this.setupSizeChangedNotifications();
  }

  async #ready() {
    await this.#connection;
    if (!this.#channel) throw new Error("The app is not connected. Call connect() first.");
    return this.#channel;
  }

  async #request<Result>(method: string, params: object, options?: T.RequestOptions) {
    return (await this.#ready()).request<Result>(method, params, options);
  }

  async #notify(method: string, params?: object) {
    (await this.#ready()).notify(method, params);
  }

  #answer = (method: string, params: T.Fields, extra: T.RequestExtra) => {
    const call = params as unknown as T.ToolCall;
    switch (method) {
      case "ping":
        return {};
      case "ui/resource-teardown":
        return this.onteardown?.(params, extra);
      case "tools/list":
        return this.onlisttools ? this.onlisttools(params, extra) : this.#tools.list();
      case "tools/call":
        return this.oncalltool ? this.oncalltool(call, extra) : this.#tools.call(call, extra);
    }
    throw new RpcError(-32601, `The view has no method ${method}.`);
  };

  #hear = (method: string, params: T.Fields) => {
    const input = (params.arguments ?? {}) as Input;
    const loading = { status: "loading", message: undefined } as const;
    switch (method) {
      case `${UI}tool-input-partial`:
        return this.#emit("toolinputpartial", params, { ...loading, partialInput: input });
      case `${UI}tool-input`:
        this.#latest.toolinputpartial = undefined;
        return this.#emit("toolinput", params, { input, partialInput: undefined });
      case `${UI}tool-result`:
        this.#latest.toolcancelled = undefined;
        return this.#emit("toolresult", params, settle(params as T.ToolResult<Output>));
      case `${UI}tool-cancelled`: {
        const message = String(params.reason ?? "The call was cancelled.");
        return this.#emit("toolcancelled", params, { status: "cancelled", message });
      }
      case `${UI}host-context-changed`:
        this.#mergeContext(params);
        return this.#emit("hostcontextchanged", params);
    }
  };

  #emit(name: EventName, params: T.Fields, change?: Partial<T.Snapshot<Input, Output>>) {
    // Copied first: one that is added meanwhile gets this event as a missed one.
    const listeners = [...(this.#listeners.get(name) ?? [])];
    if (change) {
      this.#latest[name] = params as never;
      this.#update(change);
    }
    for (const listener of listeners) tell(listener, params as never);
  }

  #mergeContext(change: T.HostContext, also?: { connected: boolean }) {
    if (this.#options.hostStyles !== false) applyHostContext(change);
    this.#update({ ...also, hostContext: { ...this.#snapshot.hostContext, ...change } });
  }

  #update(change: Partial<T.Snapshot<Input, Output>>) {
    this.#snapshot = { ...this.#snapshot, ...change };
    for (const subscriber of [...this.#subscribers]) tell(subscriber, this.#snapshot);
  }
}
