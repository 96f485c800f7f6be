export * from "./checks.js";
export * from "./client.js";
export * from "./command.js";
export * from "./server.js";
