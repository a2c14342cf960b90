import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename } from "node:path";

export interface ProcessIdentity {
  name: string;
  /** Tells this process from any other that had or will have its pid. Safe in a file name. */
  birth: string;
}

/** Who holds a pid now; nothing if the process has ended, even if it has not been reaped. */
export function identify(pid: number): ProcessIdentity | undefined {
  return process.platform === "linux" ? identifyFromProc(pid) : identifyFromPs(pid);
}

function identifyFromProc(pid: number): ProcessIdentity | undefined {
  let stat: string;
  try {
    stat = readFileSync(`/proc/${pid}/stat`, "utf8");
  } catch (error) {
    if (["ENOENT", "ESRCH"].includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
  const nameEnd = stat.lastIndexOf(")");
  const fields = stat.slice(nameEnd + 2).split(" ");
  if (fields[0] === "Z") return undefined;
  const boot = readFileSync("/proc/sys/kernel/random/boot_id", "utf8").slice(0, 8);
  return { name: stat.slice(stat.indexOf("(") + 1, nameEnd), birth: `${boot}-${fields[19]}` };
}

function identifyFromPs(pid: number): ProcessIdentity | undefined {
  const { stdout } = spawnSync("/bin/ps", ["-o", "state=,lstart=,comm=", "-p", String(pid)], {
    encoding: "utf8",
    env: { LC_ALL: "C", TZ: "UTC" },
  });
  const [state, ...fields] = stdout.trim().split(/\s+/);
  if (!state || state.startsWith("Z")) return undefined;
  return { name: basename(fields.slice(5).join(" ")), birth: fields.slice(0, 5).join("").replaceAll(":", "") };
}
