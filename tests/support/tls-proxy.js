// HAProxy on a free loopback port, ending TLS in front of a server with a self-signed certificate.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";

import { eventually } from "./client.js";
import { scratchFolder } from "./command.js";
import { freePort } from "./postgres.js";

export async function startTlsProxy(server) {
  const [cwd, port] = [scratchFolder(), await freePort()];
  const certificate =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -subj /CN=127.0.0.1" +
    " -out site.pem -keyout site.pem.key";
  execFileSync("openssl", certificate.split(" "), { cwd, stdio: "ignore" });
  writeFileSync(
    join(cwd, "haproxy.cfg"),
    `global
  maxconn 100
listen lavex
  mode http
  bind 127.0.0.1:${port} ssl crt site.pem
  option forwardfor
  http-request set-header X-Forwarded-Proto https
  server lavex ${new URL(server.url).host}
`,
  );
  const command = ["--pdeathsig=KILL", "/usr/sbin/haproxy", "-db", "-f", "haproxy.cfg"];
  const child = spawn("setpriv", command, { cwd, stdio: "ignore" });
  await eventually(() => {
    const probe = connect(port, "127.0.0.1");
    return once(probe, "connect").then(
      () => probe.destroy(),
      () => false,
    );
  });
  return { url: `https://127.0.0.1:${port}`, stop: () => child.kill() };
}
