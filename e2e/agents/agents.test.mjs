// What a model receives from our servers through each real terminal agent.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { runAgent } from "../support/agents/run.mjs";
import { GIT_AUTHOR } from "../support/hosting/process.mjs";

function untidyCheckout() {
  const cwd = test.info().outputPath("checkout");
  const git = (...args) => execFileSync("git", [...GIT_AUTHOR, ...args], { cwd });
  mkdirSync(cwd, { recursive: true });
  writeFileSync(`${cwd}/notes.txt`, "Tidy\n");
  git("init", "--quiet");
  git("add", "notes.txt");
  git("commit", "--quiet", "-m", "Add notes");
  writeFileSync(`${cwd}/notes.txt`, "Untidy \n");
  return cwd;
}

const schemaOf = (tool) => tool.parameters ?? tool.parametersJsonSchema ?? tool.input_schema;

for (const [agent, transport] of [
  ["claude-code", "stdio"],
  ["codex", "stdio"],
  ["codex", "HTTP"],
  ["gemini", "stdio"],
  ["gemini", "HTTP"],
  ["opencode", "stdio"],
]) {
  test(`${agent} over ${transport} gives its model what it needs, and no app-only tool`, async () => {
    const servers = {
      triage: ["example-triage", "--file", test.info().outputPath("queue.json")],
      deploy: ["example-deploy"],
      pdf: ["example-pdf"],
      build: ["example-build-status", "--dir", untidyCheckout()],
      sales: ["example-sales"],
      ground: ["examples/proving-ground"],
      clock: ["example-clock"],
    };
    const europe = { region: "Europe" };
    const plan = { service: "search", version: "5.1.0", environment: "production", change_ticket: "CHG-1" };
    const { tools, results } = await runAgent(agent, {
      servers,
      // The clock is always at a URL, so that each agent reads that form of snippet too.
      overHttp: transport === "HTTP" ? Object.keys(servers) : ["clock"],
      steps: {
        decide: ["triage_decide", { id: 1, verdict: "approved" }],
        queue: ["triage_triage"],
        deploy: ["deploy_deploy", plan],
        pdf: ["pdf_open_pdf"],
        build: ["build_build_status"],
        region: ["sales_region_sales", europe],
        rest: ["sales_region_sales", { ...europe, text_page: 1 }],
        error: ["sales_region_sales", { region: "Atlantis" }],
        area: [
          "ground_area",
          { shape: "square", side: 3, ...(agent === "gemini" && { wait_for_previous: true }) },
        ],
        mixed: ["ground_area", { shape: "square", width: 3 }],
        question: ["ground_ask"],
        time: ["clock_get_time"],
      },
    });

    const { soft } = expect;
    soft(
      Object.keys(tools)
        .filter((name) => /^(triage|deploy)_/.test(name))
        .sort(),
    ).toEqual(["deploy_plan_deployment", "triage_triage"]);
    soft(results.queue).toContain("Waiting (3)");
    soft(results.pdf).toContain("Rooftop solar");
    soft(results.build).toContain("trailing whitespace");
    soft(results.time).toMatch(/\d{4}-\d\d-\d\dT/);

    const rows = (text) => text.match(/^\| /gm).length;
    soft(Buffer.byteLength(results.region)).toBeLessThan(2500);
    soft(results.region).toContain('"text_page": 1');
    soft(schemaOf(tools.sales_region_sales).properties).toHaveProperty("text_page");
    soft(results.rest).toContain("(Page 1 of 1.)");
    soft(rows(results.rest)).toBeGreaterThan(rows(results.region));

    soft(results.error).toContain("`region`");
    soft(results.error).not.toContain("mcpane/");

    const limited = schemaOf(tools.ground_add).properties.a;
    if (agent === "codex") soft(limited.description).toContain("At most 100.");
    else soft(limited.maximum).toBe(100);

    const root = schemaOf(tools.ground_area);
    soft(Object.keys(root).filter((key) => key.endsWith("Of"))).toEqual([]);
    soft(root).toMatchObject({ type: "object", properties: { shape: { enum: ["square", "oblong"] } } });
    soft(results.area).toContain("The area is 9.");
    soft(results.mixed).toContain("Invalid arguments");

    // With no user, the two that can ask cancel the question at once.
    const canAsk = ["claude-code", "codex"].includes(agent);
    soft(results.question).toContain(canAsk ? "Not confirmed." : "which this client does not support");
  });
}
