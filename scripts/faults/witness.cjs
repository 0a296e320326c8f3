// Loaded into each review, to say which replies reached it: the router knows only which it sent.
const { subscribe } = require("node:diagnostics_channel");
const { writeSync } = require("node:fs");

const WITNESS_FD = 3;

subscribe("http.client.response.finish", ({ response }) => {
  const call = response.headers["x-call"];
  if (!call) return;
  response.once("end", () => {
    writeSync(WITNESS_FD, `arrived ${call}\n`);
    // No program can read and write in one step. It gets the rest of this turn of its event loop, and no more.
    setImmediate(() => writeSync(WITNESS_FD, `outlived ${call}\n`));
  });
});
