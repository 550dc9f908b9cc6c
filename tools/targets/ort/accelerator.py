"""What the profiles of the providers that fall back to the CPU have in common."""

import itertools

from targets.ort import probes
from targets.ort.registry import Registry
from targets.ort.tables import OPTIMISED_AWAY, UNTRIED, Table
from targets.profile_toml import toml_lines

INTERNAL = {"MemcpyFromHost", "MemcpyToHost"}


def accelerator_profile(title: str, source: str, registry: Registry, cpu: Table, release: str) -> str:
    index = cpu.names.index(release)
    newest = cpu.newest[index]
    for operator in [each for each in registry.kernels if each.name in INTERNAL or each in OPTIMISED_AWAY]:
        del registry.kernels[operator]
    table = Table()
    table.add_release(release, registry, newest)
    for operator, opset in itertools.product(OPTIMISED_AWAY, range(1, newest[""] + 1)):
        table.add(operator, (0, opset))
    # A function that neither provider has a kernel for is expanded. Where the CPU cannot run the parts, this one may.
    for operator in probes.functions() & {each for each in registry.schemas if each.domain in newest}:
        for opset in range(1, newest[operator.domain] + 1):
            schema = registry.schema(operator, opset)
            if not schema or schema.deprecated or not probes.has_body(operator, opset):
                continue
            taken = registry.first_types(operator, opset) | cpu.first_types(operator, (index, opset))
            for type_name in schema.allowed.get(("inputs", 0), frozenset()) - taken:
                table.add_type(operator, (0, opset), type_name, UNTRIED)
    head = {"format": 1, "title": title, "source": source, "releases": [release], "fallback": f"onnxruntime:{release}"}
    return toml_lines(head) + table.operators_text()
