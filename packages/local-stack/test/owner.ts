// A process that owns both servers. On Ctrl-C it uses them once more, as an orderly shutdown does, and stops them.
import { startPostgres, startTemporal } from "@compactor/local-stack";
import { Connection } from "@temporalio/client";
import postgres from "postgres";

const options = { dataDir: process.argv[2], env: process.env };
const [database, temporal] = await Promise.all([startPostgres({ ...options, durable: false }), startTemporal(options)]);

process.once("SIGINT", async () => {
  const sql = postgres(database.url);
  await sql`SELECT 1`;
  await sql.end();
  await (await Connection.connect({ address: temporal.address })).close();
  await Promise.all([database.stop(), temporal.stop()]);
});
console.log(JSON.stringify({ url: database.url, ports: [database.port, temporal.port] }));
