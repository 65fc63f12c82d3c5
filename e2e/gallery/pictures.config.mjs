import config from "../playwright.config.mjs";

const { launchOptions } = config.use;

export default {
  ...config,
  // An emulated scale does not reach a cross-site frame.
  use: {
    launchOptions: { ...launchOptions, args: [...launchOptions.args, "--force-device-scale-factor=1.5"] },
  },
  testMatch: "pictures.mjs",
  outputDir: process.env.MCPANE_TEST_OUTPUT ?? "../../test-results",
};
