// Moves a real server's clock on, with libfaketime.
import { renameSync, writeFileSync } from "node:fs";

// jemalloc and libfaketime each need the other to start, so the usual allocator goes before both.
const LD_PRELOAD = "/usr/$LIB/faketime/libfaketimeMT.so.1 libc.so.6 libstdc++.so.6";

/** A sanitizer must be loaded first, so it cannot run with these. Pass it to `test` as `skip`. */
export const cannotMoveClock = Boolean(process.env.LAVEX_SANITIZERS) && "under a sanitizer";

/** Restarts the server on a clock that follows `file`. Returns what sets it some hours ahead. */
export async function restartOnMovableClock(server, file) {
  const setAhead = (hours) => {
    writeFileSync(`${file}.new`, `+${hours}h`);
    renameSync(`${file}.new`, file);
  };
  setAhead(0);
  server.env = {
    ...server.env,
    LD_PRELOAD,
    FAKETIME_TIMESTAMP_FILE: file,
    FAKETIME_NO_CACHE: "1",
    FAKETIME_DONT_FAKE_MONOTONIC: "1",
  };
  await server.restart();
  return setAhead;
}
