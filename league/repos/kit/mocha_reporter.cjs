// A Mocha reporter that writes one line of JSON for each test.
const { openSync, writeSync } = require("node:fs");
const { setImmediate } = require("node:timers");

module.exports = function report(runner) {
  const report = openSync(`${process.env.REPORT}.jsonl`, "w");
  for (const [event, outcome] of Object.entries({ pass: "passed", fail: "failed", pending: "skipped" })) {
    runner.on(event, (test, error) => {
      const titles = test.titlePath ? test.titlePath().join(" > ") : test.fullTitle().trim();
      writeSync(report, `${JSON.stringify({ test: `${test.file}::${titles}`, outcome, error: error?.message })}\n`);
    });
  }
  // A test may leave a server open. Mocha's own --exit is an error before version 4.
  runner.on("end", () => setImmediate(() => process.exit()));
};
