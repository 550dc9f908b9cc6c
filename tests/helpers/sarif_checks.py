"""What the SARIF 2.1.0 standard, and GitHub on top of it, demand of a report."""

import re

import attrs
import sarif_om

# sarif_om is generated from the schema. It knows each class's properties and which are required, but not their types.
CLASS_OF = {
    "runs": sarif_om.Run,
    "tool": sarif_om.Tool,
    "driver": sarif_om.ToolComponent,
    "rules": sarif_om.ReportingDescriptor,
    "shortDescription": sarif_om.MultiformatMessageString,
    "fullDescription": sarif_om.MultiformatMessageString,
    "help": sarif_om.MultiformatMessageString,
    "defaultConfiguration": sarif_om.ReportingConfiguration,
    "invocations": sarif_om.Invocation,
    "toolExecutionNotifications": sarif_om.Notification,
    "artifacts": sarif_om.Artifact,
    "location": sarif_om.ArtifactLocation,
    "description": sarif_om.Message,
    "results": sarif_om.Result,
    "message": sarif_om.Message,
    "locations": sarif_om.Location,
    "relatedLocations": sarif_om.Location,
    "physicalLocation": sarif_om.PhysicalLocation,
    "artifactLocation": sarif_om.ArtifactLocation,
    "region": sarif_om.Region,
    "logicalLocations": sarif_om.LogicalLocation,
}
LEVELS = {"none", "note", "warning", "error"}
URI = re.compile(r"(file://)?([A-Za-z0-9._~/-]|%[0-9A-F]{2})+")


def check_object(value, model):
    fields = {field.metadata["schema_property_name"]: field for field in attrs.fields(model)}
    required = {name for name, field in fields.items() if field.default is attrs.NOTHING}
    assert required <= value.keys() <= fields.keys(), model.__name__
    for name, member in value.items():
        assert member not in (None, ""), name
        if name == "originalUriBaseIds":
            for base in member.values():
                check_object(base, sarif_om.ArtifactLocation)
        elif name in CLASS_OF:
            assert isinstance(member, list) == name.endswith("s"), name
            for item in member if isinstance(member, list) else [member]:
                check_object(item, CLASS_OF[name])
        elif isinstance(member, dict):
            assert name in ("properties", "partialFingerprints")


def check_standard(log):
    check_object(log, sarif_om.SarifLog)
    assert log["version"] == "2.1.0"
    (run,) = log["runs"]
    assert run["columnKind"] == "unicodeCodePoints"
    uris = [artifact["location"]["uri"] for artifact in run["artifacts"]]
    assert len(uris) == len(set(uris))
    for result in run["results"]:
        assert result["level"] in LEVELS
        assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"]
        assert not re.search(r"[{}]|\]\(", re.sub(r"\{\{|\}\}", "", result["message"]["text"]))
        place = result["locations"][0]["physicalLocation"]
        artifact = place["artifactLocation"]
        assert URI.fullmatch(artifact["uri"])
        assert artifact["uri"] in uris
        if artifact["uri"].startswith("file:"):
            assert "uriBaseId" not in artifact
        else:
            assert artifact["uriBaseId"] in run["originalUriBaseIds"]
        if region := place.get("region"):
            assert region.get("startLine", 0) >= 1 or region["byteOffset"] >= 0


def check_github(log):
    """https://docs.github.com/en/code-security/reference/code-scanning/sarif-files/sarif-support"""
    assert log["$schema"]
    (run,) = log["runs"]
    for rule in run["tool"]["driver"]["rules"]:
        assert len(rule["name"]) <= 255
        assert 0 < len(rule["shortDescription"]["text"]) <= 1024
        assert 0 < len(rule["fullDescription"]["text"]) <= 1024
        assert rule["help"]["text"]
        assert rule["defaultConfiguration"]["level"] in LEVELS
        assert rule["properties"]["precision"] in ("very-high", "high", "medium", "low")
    for result in run["results"]:
        region = result["locations"][0]["physicalLocation"]["region"]
        assert (1, 1) <= (region["startLine"], region["startColumn"]) < (region["endLine"], region["endColumn"])
    hashes = [result["partialFingerprints"]["primaryLocationLineHash"] for result in run["results"]]
    assert len(hashes) == len(set(hashes))
