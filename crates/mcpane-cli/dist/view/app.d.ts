import { type RegisteredTool, type Schema, type ToolConfig } from "./tools.ts";
import type * as T from "./types.ts";
type EventName = keyof T.AppEventMap;
type Listener<Name extends EventName> = (params: T.AppEventMap[Name]) => void;
type Responder<Params, Result> = (params: Params, extra: T.RequestExtra) => Result | Promise<Result>;
/**
 * A view's connection to its host. `Input` and `Output` are the types of the tool that it shows, and
 * `Server` those of the tools that it may call; `mcpane types` writes all three.
 *
 * A handler that is attached late still gets the latest input, result or cancellation, and a request
 * made during the handshake waits for it.
 */
export declare class App<Input = T.Fields, Output = T.Fields, Server extends T.ToolTypes = T.AnyTools> {
    #private;
    ontoolinput?: Listener<"toolinput">;
    ontoolinputpartial?: Listener<"toolinputpartial">;
    ontoolresult?: Listener<"toolresult">;
    ontoolcancelled?: Listener<"toolcancelled">;
    onhostcontextchanged?: Listener<"hostcontextchanged">;
    /** The host waits for this before it removes the view. */
    onteardown?: Responder<T.Fields, unknown>;
    /** Takes the place of the tools from `registerTool`, together with `onlisttools`. */
    oncalltool?: Responder<T.ToolCall, T.ToolResult>;
    onlisttools?: Responder<T.Fields, {
        tools: T.Tool[];
    }>;
    /** Hears of a failed handshake. */
    onerror?: (error: Error) => void;
    onclose?: () => void;
    constructor(info?: T.Implementation, capabilities?: T.AppCapabilities, options?: T.AppOptions);
    /**
     * Shakes hands with the host. Rejects if the host refuses, or is silent for `timeout` (10 s).
     * Calling it again gives the same promise.
     */
    connect(_transport?: undefined, options?: T.RequestOptions): Promise<void>;
    /** Stops listening, and rejects the requests that are still open. */
    close(): Promise<void>;
    /** Calls `subscriber` now and after each change, until the returned function is called. */
    subscribe: (subscriber: (snapshot: T.Snapshot<Input, Output>) => void) => () => undefined;
    /** The same object until something changes. */
    getSnapshot: () => T.Snapshot<Input, Output>;
    addEventListener<Name extends EventName>(name: Name, listener: Listener<Name>): void;
    removeEventListener<Name extends EventName>(name: Name, listener: Listener<Name>): void;
    getHostVersion(): T.Implementation | undefined;
    getHostCapabilities(): T.HostCapabilities | undefined;
    getHostContext(): T.HostContext | undefined;
    /** A tool that fails resolves, with `isError`. A call that the host refuses rejects. */
    callServerTool<Result = never, Name extends keyof Server = keyof Server>(params: T.CallOf<Server, Name>, options?: T.RequestOptions): Promise<T.ToolResult<[Result] extends [never] ? Server[Name]["output"] : NoInfer<Result>>>;
    /**
     * Calls a tool and makes its outcome the snapshot's, as if the host had sent it. The last result
     * stays while the call runs and when it fails, and a newer call overtakes an older one.
     */
    load<Name extends T.Giving<Server, Output>>(params: T.CallOf<Server, Name>, options?: T.RequestOptions): Promise<T.Snapshot<Input, Output>>;
    readServerResource(params: {
        uri: string;
    }, options?: T.RequestOptions): Promise<{
        contents: T.ResourceContents[];
    }>;
    listServerResources(params?: {
        cursor?: string;
    }, options?: T.RequestOptions): Promise<{
        resources: ({
            uri: string;
            name: string;
        } & T.Fields)[];
        nextCursor?: string;
    }>;
    createSamplingMessage(params: T.SamplingRequest, options?: T.RequestOptions): Promise<T.SamplingResult>;
    /** Adds a message to the conversation, as the user. */
    sendMessage(params: {
        role: "user";
        content: T.ContentBlock[];
    }, options?: T.RequestOptions): Promise<T.Outcome>;
    /** Replaces what the model is told of this view on its next turn. */
    updateModelContext(params: {
        content?: T.ContentBlock[];
        structuredContent?: T.Fields;
    }, options?: T.RequestOptions): Promise<T.Fields>;
    openLink(params: {
        url: string;
    }, options?: T.RequestOptions): Promise<T.Outcome>;
    downloadFile(params: {
        contents: T.ResourceBlock[];
    }, options?: T.RequestOptions): Promise<T.Outcome>;
    /** Resolves with the mode that the host chose, which may be another. */
    requestDisplayMode(params: {
        mode: T.DisplayMode;
    }, options?: T.RequestOptions): Promise<{
        mode: T.DisplayMode;
    }>;
    /**
     * Saves state for the next time that this view is shown; read it as `getHostContext().viewState`.
     * Where the host keeps none, it lasts as long as the page and `stored` is false.
     */
    setViewState(state: T.Fields | null, options?: T.RequestOptions): Promise<{
        stored: boolean;
    }>;
    sendLog(params: T.LogEntry): Promise<void>;
    sendSizeChanged(params: {
        width?: number;
        height?: number;
    }): Promise<void>;
    /** Starts what `autoResize` does, and returns the function that stops it. */
    setupSizeChangedNotifications(): () => void;
    /** Asks the host to remove the view. If it agrees, `onteardown` runs. */
    requestTeardown(): Promise<void>;
    /** Offers a tool to the host. Register the first one before `connect()`, which declares them. */
    registerTool<Arguments = T.Fields>(name: string, config: ToolConfig<Arguments> & {
        inputSchema: Schema<Arguments>;
    }, handler: Responder<Arguments, T.ToolResult>): RegisteredTool;
    registerTool(name: string, config: Omit<ToolConfig, "inputSchema">, handler: (extra: T.RequestExtra) => T.ToolResult | Promise<T.ToolResult>): RegisteredTool;
    sendToolListChanged(): Promise<void>;
}
export {};
