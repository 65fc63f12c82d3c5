// A view with a handshake written by hand, which records all that it gets and sends what the test asks.

function runInView({ capabilities, connect, height, name }) {
  const waiting = new Map();
  const post = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
  let ids = 0;
  const probe = {
    received: [],
    violations: [],
    /** Answers to the host's requests, by method. */
    answers: { "ui/resource-teardown": () => ({}) },
    notify: (method, params = {}) => post({ method, params }),
    /** Resolves with the whole reply, so that a test can look at `result` or `error`. */
    request: (method, params = {}) =>
      new Promise((resolve) => {
        waiting.set(++ids, resolve);
        post({ id: ids, method, params });
      }),
    async connect() {
      const appInfo = { name, version: "1.0.0" };
      const params = { appInfo, appCapabilities: capabilities, protocolVersion: "2026-01-26" };
      probe.host = (await probe.request("ui/initialize", params)).result;
      probe.context = { ...probe.host.hostContext };
      probe.notify("ui/notifications/initialized");
      probe.notify("ui/notifications/size-changed", { height });
    },
  };
  addEventListener("message", async ({ data }) => {
    probe.received.push(data);
    if (data.method === "ui/notifications/host-context-changed") Object.assign(probe.context, data.params);
    if (!data.method) waiting.get(data.id)?.(data);
    else if (probe.answers[data.method])
      post({ id: data.id, result: await probe.answers[data.method](data.params) });
  });
  addEventListener("securitypolicyviolation", (event) => probe.violations.push(event.effectiveDirective));
  window.probe = probe;
  if (connect) probe.connect();
}

export function probe({ body = "<p>Probe</p>", ...options } = {}) {
  const capabilities = { availableDisplayModes: ["inline", "fullscreen", "pip"] };
  const all = { capabilities, connect: true, height: 120, name: "probe", ...options };
  const script = `<script>(${runInView})(${JSON.stringify(all)})</script>`;
  return `<!doctype html><html lang="en"><head><title>Probe</title>${script}</head><body>${body}</body></html>`;
}
