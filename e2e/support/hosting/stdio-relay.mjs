// The process that the host starts for a scripted server. It joins its stdio to a port of the test.
import { connect } from "node:net";

const socket = connect(Number(process.argv[2]), "127.0.0.1");
socket.write(`${JSON.stringify({ pid: process.pid, secret: process.env.FIXTURE_SECRET })}\n`);
process.stdin.pipe(socket, { end: !process.env.FIXTURE_IGNORES_EOF });
socket.pipe(process.stdout);
socket.on("close", () => {
  console.error("relay: the script hung up");
  process.exit(3);
});
