// Moves a real server's clock on, with libfaketime.

// jemalloc and libfaketime each need the other to start, so the usual allocator goes before both.
const LD_PRELOAD = "/usr/$LIB/faketime/libfaketimeMT.so.1 libc.so.6 libstdc++.so.6";

/** A sanitizer must be loaded first, so it cannot run with these. Pass it to `test` as `skip`. */
export const cannotMoveClock = Boolean(process.env.LAVEX_SANITIZERS) && "under a sanitizer";

/** Restarts the server with its clock this many hours ahead of the real one. */
export function restartAhead(server, hours) {
  const FAKETIME = `+${hours}h`;
  server.env = { ...server.env, LD_PRELOAD, FAKETIME, FAKETIME_DONT_FAKE_MONOTONIC: "1" };
  return server.restart();
}
