"""Runs each recipe on each subject of a cohort. See docs/large-jobs.md."""

import json
import shlex
from pathlib import Path

TOMOLUX = shlex.split(config.get("tomolux", "tomolux"))
RESULTS = Path(config.get("results", "results"))
EXTENSION = config.get("extension", ".nii.gz")
MEMORY = ["--gpu-memory", config["gpu_memory"]] if "gpu_memory" in config else []

# Each recipe is named by its file, and each subject maps input names to paths.
RECIPES = {Path(path).stem: path for path in config["recipes"]}
SUBJECTS = {str(name): inputs for name, inputs in config["subjects"].items()}
if len(RECIPES) < len(config["recipes"]):
    raise WorkflowError("Two recipes have the same file name.")


def inputs_of(wildcards):
    """The subject's paths for the inputs that the recipe reads from files."""
    recipe = json.loads(Path(RECIPES[wildcards.recipe]).read_text(encoding="utf-8-sig"))
    given = SUBJECTS[wildcards.subject]
    used = {name: path for name, path in given.items() if name in recipe["inputs"]}
    if not used:
        raise WorkflowError(
            f"{wildcards.subject} has none of the inputs of {wildcards.recipe}: "
            + ", ".join(recipe["inputs"])
        )
    return used


rule all:
    input:
        expand(RESULTS / "{subject}" / ("{recipe}" + EXTENSION), subject=SUBJECTS, recipe=RECIPES),


rule run:
    input:
        recipe=lambda wildcards: RECIPES[wildcards.recipe],
        data=lambda wildcards: list(inputs_of(wildcards).values()),
    output:
        result=RESULTS / "{subject}" / ("{recipe}" + EXTENSION),
        report=RESULTS / "{subject}" / "{recipe}.report.json",
    log:
        RESULTS / "{subject}" / "{recipe}.log",
    params:
        flags=lambda wildcards: MEMORY
        + [f"--input={name}={path}" for name, path in inputs_of(wildcards).items()],
    resources:
        gpu=1,
    shell:
        "{TOMOLUX:q} run {input.recipe:q} {params.flags:q} -o {output.result:q} --json"
        " > {output.report:q} 2> {log:q}"
