"""Times the npm package beside the native program, on the model of 100,000 nodes."""

import argparse
import os
import statistics
import subprocess
import time
from collections.abc import Callable

from contenders import BUILD, add_program_option
from measure import processor_seconds
from workloads import generate

LIBRARY = BUILD / "npm" / "package" / "lib"
RUNS = 9
# Prints the seconds on the clock and of the processor for each call.
CALLS = """
const [library, path, runs] = process.argv.slice(1);
const { check } = await import(library);
const model = (await import("node:fs")).readFileSync(path);
for (let run = 0; run < runs; run++) {
  const [start, used] = [performance.now(), process.cpuUsage()];
  if (!(await check(model)).passed) process.exit(1);
  const { user, system } = process.cpuUsage(used);
  console.log((performance.now() - start) / 1e3, (user + system) / 1e6);
}
"""

Times = list[tuple[float, float]]


def whole_processes(command: list[str]) -> Times:
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        processor, outcome = processor_seconds(command)
        times.append((time.perf_counter() - start, processor))
        if outcome.status != 0:
            raise SystemExit(outcome.stdout + outcome.stderr)
    return times


def later_calls(model: str) -> Times:
    script = ["node", "--input-type=module", "-e", CALLS, (LIBRARY / "node.js").as_uri(), model, str(RUNS + 1)]
    lines = map(str.split, subprocess.check_output(script, text=True).splitlines()[1:])
    return [(float(clock), float(processor)) for clock, processor in lines]


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench npm-speed", description=__doc__)
    add_program_option(parser)
    program = str(parser.parse_args().onnxlint)
    if not (LIBRARY / "cli.js").exists():
        parser.error("there is no package; `./dev npm` makes it")
    [model] = generate("chain").paths
    os.environ.pop("NODE_EXTRA_CA_CERTS", None)  # Or Node.js would read those certificates at every start.
    ways: dict[str, Callable[[], Times]] = {
        "The native program": lambda: whole_processes([program, "--isolated", model]),
        "The package's command": lambda: whole_processes(["node", str(LIBRARY / "cli.js"), "--isolated", model]),
        "Of that, starting Node.js and the module": lambda: whole_processes(
            ["node", str(LIBRARY / "cli.js"), "--version"]
        ),
        "`check`, after its first call": lambda: later_calls(model),
    }
    print("| Way | On the clock | Processor time |\n|---|--:|--:|")
    for title, measure in ways.items():
        clock, processor = map(statistics.median, zip(*measure(), strict=True))
        print(f"| {title} | {clock * 1000:,.0f} ms | {processor * 1000:,.0f} ms |", flush=True)


if __name__ == "__main__":
    main()
