// A model that follows a script, in the wire formats of Anthropic's Messages and OpenAI's Chat Completions.
import { json } from "node:stream/consumers";
import { listen, sendJson } from "./loopback.mjs";

export const KEY = "test-key-that-must-stay-in-the-host";

/** Text, and a tool call. `pieces` are strings, and promises to wait for between them. */
export const says = (...pieces) => ({ pieces });
export const uses = (name, ...pieces) => ({ name, pieces });

async function each(pieces, send) {
  for (const piece of pieces) {
    if (typeof piece === "string") send(piece);
    else await piece;
  }
}

const anthropic = {
  path: "/v1/messages",
  key: ({ "x-api-key": key }) => key,
  env: { ANTHROPIC_API_KEY: KEY },
  toolNames: ({ tools = [] }) => tools.map(({ name }) => name),
  whole: (text) => ({
    id: "msg_1",
    type: "message",
    role: "assistant",
    model: "scripted",
    content: [{ type: "text", text }],
    stop_reason: "end_turn",
    usage: { input_tokens: 9, output_tokens: 9 },
  }),
  async stream(blocks, turn, write) {
    const event = (type, fields) => write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
    event("message_start", { message: { ...anthropic.whole(""), content: [], stop_reason: null } });
    event("ping");
    for (const [index, { name, pieces }] of blocks.entries()) {
      const content_block = name
        ? { type: "tool_use", id: `toolu_${turn}_${index}`, name, input: {} }
        : { type: "text", text: "" };
      event("content_block_start", { index, content_block });
      await each(pieces, (piece) => {
        const delta = name
          ? { type: "input_json_delta", partial_json: piece }
          : { type: "text_delta", text: piece };
        event("content_block_delta", { index, delta });
      });
      event("content_block_stop", { index });
    }
    const stop_reason = blocks.some(({ name }) => name) ? "tool_use" : "end_turn";
    event("message_delta", { delta: { stop_reason, stop_sequence: null }, usage: { output_tokens: 9 } });
    event("message_stop");
  },
};

const openai = {
  path: "/v1/chat/completions",
  key: ({ authorization }) => authorization?.replace("Bearer ", ""),
  env: { OPENAI_API_KEY: KEY },
  toolNames: ({ tools = [] }) => tools.map((tool) => tool.function.name),
  whole: (content) => ({
    id: "chatcmpl-1",
    object: "chat.completion",
    created: 1,
    model: "scripted",
    choices: [{ index: 0, message: { role: "assistant", content }, finish_reason: "stop" }],
    usage: { prompt_tokens: 9, completion_tokens: 9, total_tokens: 18 },
  }),
  async stream(blocks, turn, write) {
    const { usage, ...head } = { ...openai.whole(""), object: "chat.completion.chunk" };
    const chunk = (fields) => write(`data: ${JSON.stringify({ ...head, ...fields })}\n\n`);
    const delta = (delta, finish_reason = null) => chunk({ choices: [{ index: 0, delta, finish_reason }] });
    delta({ role: "assistant", content: "" });
    let calls = 0;
    for (const { name, pieces } of blocks) {
      if (!name) {
        await each(pieces, (content) => delta({ content }));
        continue;
      }
      const index = calls++;
      const id = `call_${turn}_${index}`;
      delta({ tool_calls: [{ index, id, type: "function", function: { name, arguments: "" } }] });
      await each(pieces, (piece) => delta({ tool_calls: [{ index, function: { arguments: piece } }] }));
    }
    delta({}, calls ? "tool_calls" : "stop");
    chunk({ choices: [], usage });
    write("data: [DONE]\n\n");
  },
};

/** Each turn is a list of blocks, or an HTTP status to fail with. `options` are for the `host` fixture. */
export async function modelEndpoint(provider, turns) {
  const format = { anthropic, openai }[provider];
  const requests = [];
  const { origin, close } = await listen(async (request, response) => {
    const fail = (status, message) =>
      sendJson(response, status, { type: "error", error: { type: "api_error", message } });
    if (request.url !== format.path) return fail(404, `no route ${request.url}`);
    if (format.key(request.headers) !== KEY) return fail(401, "the key is wrong");
    const body = await json(request);
    const turn = turns[requests.length] ?? 500;
    requests.push({ body, text: JSON.stringify(body), tools: format.toolNames(body) });
    if (typeof turn === "number") return fail(turn, "the model is overloaded");
    if (!body.stream) return sendJson(response, 200, format.whole(turn[0].pieces.join("")));
    response.writeHead(200, { "content-type": "text/event-stream" });
    await format.stream(turn, requests.length, (text) => response.write(text));
    response.end();
  });
  const flags = ["--model", `${provider}::scripted`, "--model-url", `${origin}/v1`];
  return { requests, close, options: { flags, env: format.env } };
}
