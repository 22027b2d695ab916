// Microsoft's test client for debug adapters, worked from Python: a call on each line in, its outcome and events out.
const { DebugClient } = require("@vscode/debugadapter-testsupport");

const client = new DebugClient(process.argv[2], "debug", "hardpoint", {}, true);
const tell = (message) => process.stdout.write(JSON.stringify(message) + "\n");
console.log = console.error;
client.defaultTimeout = 60000;
for (const name of ["initialized", "stopped", "output", "breakpoint", "exited", "terminated"]) client.on(name, tell);

require("readline").createInterface({ input: process.stdin })
  .on("line", (line) => {
    const [method, ...args] = JSON.parse(line);
    client[method](...args).then(
      (response) => tell({ type: "response", success: true, body: response?.body }),
      (error) => tell({ type: "response", success: false, message: error.message }),
    );
  })
  .on("close", () => process.exit());
