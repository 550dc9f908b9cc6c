"""Times the npm package beside the native program, on the model of 100,000 nodes."""

import argparse
import os
import statistics
import subprocess
import time

from contenders import BUILD, add_program_option
from measure import processor_seconds
from workloads import generate

PACKAGE = BUILD / "npm" / "package"
RUNS = 51
NATIVE = "The native program"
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


def whole_processes(commands: dict[str, list[str]]) -> dict[str, Times]:
    """The commands take turns, so that a busy spell of the machine slows them all."""
    times: dict[str, Times] = {title: [] for title in commands}
    for _ in range(RUNS):
        for title, command in commands.items():
            start = time.perf_counter()
            processor, outcome = processor_seconds(command)
            times[title].append((time.perf_counter() - start, processor))
            if outcome.status != 0:
                raise SystemExit(outcome.stdout + outcome.stderr)
    return times


def later_calls(model: str) -> Times:
    library = PACKAGE / "lib" / "node.js"
    script = ["node", "--input-type=module", "-e", CALLS, library.as_uri(), model, str(RUNS + 1)]
    lines = map(str.split, subprocess.check_output(script, text=True).splitlines()[1:])
    return [(float(clock), float(processor)) for clock, processor in lines]


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench npm-speed", description=__doc__)
    add_program_option(parser)
    program = str(parser.parse_args().onnxlint)
    command = PACKAGE / "bin" / "cli.js"
    if not command.exists():
        parser.error("there is no package; `./dev npm` makes it")
    [model] = generate("chain").paths
    os.environ.pop("NODE_EXTRA_CA_CERTS", None)  # Or Node.js would read those certificates at every start.
    commands = {
        NATIVE: [program, "--isolated", model],
        "The package's command": ["node", str(command), "--isolated", model],
        "Of that, starting Node.js and the module": ["node", str(command), "--version"],
    }
    ways = {**whole_processes(commands), "`check`, after its first call": later_calls(model)}
    native = statistics.median(clock for clock, _ in ways[NATIVE])
    print("| Way | On the clock | Ratio | Processor time |\n|---|--:|--:|--:|")
    for title, times in ways.items():
        clock, processor = map(statistics.median, zip(*times, strict=True))
        print(f"| {title} | {clock * 1000:,.0f} ms | {clock / native:.2f} | {processor * 1000:,.0f} ms |")


if __name__ == "__main__":
    main()
