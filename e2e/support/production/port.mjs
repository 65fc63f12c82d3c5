import { listen } from "../hosting/loopback.mjs";

/** A port for a program that must know its own before it starts. */
export async function freePort() {
  const { server } = await listen();
  const { port } = server.address();
  await new Promise((closed) => server.close(closed));
  return port;
}
