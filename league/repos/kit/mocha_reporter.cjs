// A Mocha reporter that writes one line of JSON for each test.
const { openSync, writeSync } = require("node:fs");

module.exports = function report(runner) {
  const report = openSync(`${process.env.REPORT}.jsonl`, "w");
  for (const [event, outcome] of Object.entries({ pass: "passed", fail: "failed", pending: "skipped" })) {
    runner.on(event, (test, error) => {
      const titles = test.titlePath ? test.titlePath().join(" > ") : test.fullTitle().trim();
      writeSync(report, `${JSON.stringify({ test: `${test.file}::${titles}`, outcome, error: error?.message })}\n`);
    });
  }
};
