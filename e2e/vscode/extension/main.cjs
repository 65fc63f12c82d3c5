// Stands in for Copilot: starts the server that TRIAL names, and answers one chat request by calling its tool.
const vscode = require("vscode");

const { command, args, tool } = JSON.parse(process.env.TRIAL);
const findTool = () =>
  vscode.lm.tools.find(({ name }) => name.startsWith("mcp_") && name.endsWith(`_${tool}`));
const MODEL = {
  id: "none",
  name: "None",
  family: "none",
  version: "1",
  maxInputTokens: 1e5,
  maxOutputTokens: 1e3,
  isDefault: true,
  isUserSelectable: true,
  capabilities: { toolCalling: true },
};

exports.activate = async () => {
  vscode.lm.registerLanguageModelChatProvider("copilot", {
    provideLanguageModelChatInformation: () => [MODEL],
    provideLanguageModelChatResponse: async () => {},
    provideTokenCount: async () => 1,
  });
  vscode.lm.registerMcpServerDefinitionProvider("app", {
    provideMcpServerDefinitions: () => [new vscode.McpStdioServerDefinition("app", command, args)],
  });
  vscode.chat.createChatParticipant("mcpane.scripted", async ({ toolInvocationToken }, _, stream) => {
    await vscode.lm.invokeTool(findTool().name, { input: {}, toolInvocationToken });
    stream.markdown("Called.");
  });
  while (!findTool()) {
    await vscode.commands.executeCommand("workbench.mcp.startServer", "*");
    await new Promise((done) => setTimeout(done, 1000));
  }
  await vscode.commands.executeCommand("workbench.action.chat.open", {
    query: `Call ${tool}`,
    mode: "agent",
  });
  await vscode.commands.executeCommand("workbench.action.maximizeAuxiliaryBar");
};
